"""The student's answer sheet and the marker's key sheet, for the functions of `layouts/answer_sheet.typ`.

A box's place and size follow from the parts' inputs alone. So they are the same on every paper of an exam and
on its key sheet, and say nothing about the answer.
"""

import re
from collections.abc import Iterator, Sequence
from math import ceil
from string import ascii_uppercase
from typing import assert_never

from quizprop.answers.inputs import Grid, Input, Line, Ordering, Prose, Selection, is_code, names_in
from quizprop.locale import gettext
from quizprop.papers.key import Paper
from quizprop.questions.question import Part, Question
from quizprop.render import wording
from quizprop.render.document import code_label, content, student_fields
from quizprop.render.typst_math import string
from quizprop.render.typst_text import to_typst

IMPORT = '#import "/answer_sheet.typ": *'

_COLUMNS = 12  # of the grid on which the boxes stand
_QUARTER = _COLUMNS // 4
_COLUMN_EM, _LABEL_EM = 3.5, 2.6  # at the normal size of type
_CELL_EM, _LETTER_EM = 4.2, 1.95
_CHARACTERS_PER_COLUMN = 5
_MOST_ACROSS = 12  # cells in one row


def sheet_source(paper: Paper, *, keyed: bool, title: str, zoom: float = 1) -> Iterator[str]:
    """The lines of the answer sheet, or of the key sheet if `keyed`. `zoom` is the type's size over the normal."""
    heading = "Key sheet" if keyed else gettext("Answer sheet")
    texts = ", ".join(map(string, (heading, title, paper.id)))
    fields = student_fields(paper.name, paper.student)
    yield f"#sheet-head({str(keyed).lower()}, {texts}, {code_label()}, {fields}){content(_advice(paper, keyed))}"
    numbers = {question.slot: number for number, question in enumerate(paper.questions, 1)}
    for question in paper.by_slot:
        yield _question(numbers[question.slot], question, keyed, zoom)
    if keyed:
        yield "#long-keys"


def names_argument(part: Part) -> str:
    """The last argument of a layout function that draws the part's boxes; empty if they have no names."""
    names = "".join(f"{content(name)}," for name in wording.box_names(part))
    return f", names: ({names})" if names else ""


def _advice(paper: Paper, keyed: bool) -> str:
    if keyed:
        return "For the marker only. It matches the answer sheet of this paper, box for box."
    advice = gettext(
        "Write one final answer in each box, rounded as the question asks. Fill in the bubbles you choose."
    )
    if [question.slot for question in paper.questions] == list(range(len(paper.questions))):
        return advice
    warning = gettext("**The rows are not in the order of your paper: find each by its question number.**")
    return wording.paragraph(advice, warning)


def _question(number: int, question: Question, keyed: bool, zoom: float) -> str:
    cells = []
    for row in _rows(question.parts, zoom):
        has_names = str(any(names_in(part.rule.input) for part, _ in row)).lower()
        cells += [
            f'slot({span}, "{part.label}", {has_names}, {_boxes(part, keyed, zoom)})' for part, span in row
        ]
        if spare := _COLUMNS - sum(span for _, span in row):
            cells.append(f"gap({spare})")
    name, topic = wording.short_question_name(number), wording.topic_title(question.topic)
    return f"#sheet-question({string(name)}, {string(topic)}, {', '.join(cells)})"


def _rows(parts: list[Part], zoom: float) -> list[list[tuple[Part, int]]]:
    """Group the parts that stand side by side, each with its width in columns."""
    rows: list[list[tuple[Part, int]]] = []
    for part in parts:
        span = min(ceil(_span(part.rule.input) * zoom), _COLUMNS)
        if not rows or span + sum(used for _, used in rows[-1]) > _COLUMNS:
            rows.append([])
        rows[-1].append((part, span))
    return rows


def _span(input: Input) -> int:
    """An input's width in columns, rounded up to quarters of the row so that the boxes line up."""
    match input:
        case Line() if input.names:
            columns = (len(input.names) * _CELL_EM + _LABEL_EM) / _COLUMN_EM
        case Line():
            columns = input.length / _CHARACTERS_PER_COLUMN
        case Grid():
            columns = (input.columns * _CELL_EM + _LABEL_EM) / _COLUMN_EM
        case Selection() | Ordering():
            columns = (len(input.options) * _LETTER_EM + _LABEL_EM) / _COLUMN_EM
        case Prose():
            columns = _COLUMNS
        case _:
            assert_never(input)
    return min(_QUARTER * ceil(columns / _QUARTER), _COLUMNS)


def _boxes(part: Part, keyed: bool, zoom: float) -> str:
    """Draw the part's input, with its key if `keyed`."""
    rule, label, across, names = part.rule, string(part.label), int(_MOST_ACROSS / zoom), names_argument(part)
    match input := rule.input:
        case Line():
            return f"cells({label}, 1, 100%, {_line_key(part) if keyed else 'none'}{names})"
        case Grid():
            cells = _cells(label, rule.cells, min(input.columns, across), "5.4em", keyed, names)
            return f"example({cells})" if keyed and rule.is_example else cells
        case Selection():
            chosen = "".join(f"{ascii_uppercase.index(letter)}," for letter in rule.cells if keyed)
            return f"bubbles({len(input.options)}, {str(input.many).lower()}, ({chosen}))"
        case Ordering():
            return _cells(label, rule.cells, across, "2.4em", keyed)
        case Prose():
            return f"ruled({label}, {_prose_key(part) if keyed else 'none'})"
    assert_never(input)


def _cells(label: str, keys: Sequence[str], across: int, widest: str, keyed: bool, names: str = "") -> str:
    texts = (string(key.replace("-", "−")) if keyed else "none" for key in keys)
    return f"cells({label}, {min(across, len(keys))}, {widest}, {', '.join(texts)}{names})"


def _line_key(part: Part) -> str:
    if is_code(part.rule.input):  # a long line needs places where it may wrap
        code = re.sub(r"(\S{60})(?=\S)", "\\1\u200b", " ".join(part.answer.split()))
        return f"mono({string(code)})"
    return content(part.rule.shown(part.answer))


def _prose_key(part: Part) -> str:
    """The numbered criteria, or the model answer if there are none."""
    criteria = [f"**{number}.** {text}" for number, text in enumerate(part.rule.criteria, 1)]
    return f"[{'#linebreak()'.join(map(to_typst, criteria or [part.rule.shown(part.answer)]))}]"
