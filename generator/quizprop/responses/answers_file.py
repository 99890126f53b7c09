"""The file that a paper's HTML page saves. `render/browser/static/paper.js` writes it.

A student can edit it, so it holds nothing but what they answered, and on which paper.
"""

import html
import re

import msgspec
from msgspec import Struct

from quizprop.answers import Array
from quizprop.answers.answer import visible
from quizprop.errors import QuizpropError
from quizprop.papers.index import Papers
from quizprop.questions.question import Part
from quizprop.responses.cells import BadCells, join_cells
from quizprop.responses.submission import Submission

FORMAT = 1  # `render/browser/files.py` puts it into the page
_MARK = re.compile(r'"quizprop"\s*:\s*"answers"')
# The page keeps its answers here too, so a browser's "Save page as" can carry them.
_IN_PAGE = re.compile(r'<meta name="quizprop-answers" content="([^"]*)"')


class AnswersFile(Struct):
    """By printed label, each part's text, or a text for each of its boxes."""

    format: int
    paper: str
    answers: dict[str, str | list[str]]
    name: str = ""  # asked for only on a paper that is nobody's


def read_answers_file(text: str, place: str, papers: Papers) -> list[Submission] | None:
    """Read an answers file, or the page itself. None if the text is neither."""
    if page := _IN_PAGE.search(text):
        text = html.unescape(page[1])
    if not (text.lstrip().startswith("{") and _MARK.search(text)):
        return None
    try:
        saved = msgspec.json.decode(text, type=AnswersFile)
    except (msgspec.DecodeError, RecursionError) as error:
        raise QuizpropError(
            f"{place} is damaged: {error}.", "Save the answers from the page again."
        ) from None
    if saved.format > FORMAT:
        raise QuizpropError(
            f"{place} has format {saved.format}, and this quizprop reads up to format {FORMAT}."
        )
    paper = papers.by_code.get(saved.paper)
    name = "" if paper and paper.student else saved.name.strip()
    parts = {part.label: part for part in paper.parts} if paper else {}
    submission = Submission(place, paper=saved.paper, name=name, answers=dict.fromkeys(parts, ""))
    for label, boxes in saved.answers.items():
        _put(submission, label, parts.get(label), boxes)
    if page and submission.is_empty:
        raise QuizpropError(f"{place} is the paper's page, and not the answers file that the page saves.")
    return [submission]


def _put(submission: Submission, label: str, part: Part | None, boxes: str | list[str]) -> None:
    """Join a part's boxes into its answer. A grid with an empty or unreadable cell is left to a person."""
    if isinstance(boxes, str):
        submission.answers[label] = boxes.strip()
    elif part and isinstance(part.rule, Array) and any(map(visible, boxes)):
        try:
            submission.answers[label] = join_cells(part.rule, boxes)
        except BadCells:
            submission.answers[label] = " | ".join(box.strip() or "(empty)" for box in boxes)
            submission.doubts[label] = "Not every box of the grid holds one number."
    else:
        submission.answers[label] = ", ".join(box.strip() for box in boxes if visible(box))
