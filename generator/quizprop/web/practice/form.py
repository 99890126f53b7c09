"""From a question's form to the typed answers that are marked. A part's inputs are named by its label."""

from msgspec import Struct

from quizprop.answers import Array, Mark
from quizprop.answers.answer import visible
from quizprop.answers.inputs import Grid, Line, is_code
from quizprop.marking.marks import mark_question
from quizprop.questions.question import Part, Question
from quizprop.responses.cells import BadCells, cell_rule, join_cells
from quizprop.web.practice.progress import Fields


class Problem(Struct):
    """Why a part must be typed again."""

    reason: str  # to be translated
    cells: list[int] = []  # of a grid


def mark_form(question: Question, fields: Fields) -> tuple[dict[str, Mark], dict[str, Problem]]:
    """Mark a form, and list the parts that could not be read. If there are any, do not show the marks."""
    typed, problems = {}, {}
    for part in question.parts:
        try:
            typed[part.label] = _typed_answer(part, fields.get(part.label, []))
        except BadCells as bad:
            problems[part.label] = Problem(bad.args[0], bad.cells)
    marks = mark_question(question, typed)
    return marks, problems | {label: Problem(mark.reason) for label, mark in marks.items() if mark.unreadable}


def has_echo(part: Part) -> bool:
    """Say whether a line under the part's inputs shows how they are read. Code is read as it stands."""
    return isinstance(part.rule.input, Line | Grid) and not is_code(part.rule.input)


def echo(part: Part, values: list[str]) -> str:
    """Say how the inputs are read, as Markdown, unless that is plain to see. It never depends on the key."""
    rule, input = part.rule, part.rule.input
    if isinstance(rule, Array):
        cell = cell_rule(rule)
        shown = (cell.preview(text) for text in values[: len(rule.cells)] if not _is_plain_number(text))
        return "; ".join(filter(None, shown))
    text = "".join(values)
    takes_number = isinstance(input, Line) and input.characters in ("digits", "decimal")
    return "" if not has_echo(part) or (takes_number and _is_plain_number(text)) else rule.preview(text)


def shows_reason(part: Part, mark: Mark) -> bool:
    """Say whether a mark's reason may tell more than its verdict: which cells, what code, or the scale."""
    if mark.verdict != "wrong":
        return mark.verdict == "partial"
    input = part.rule.input
    return isinstance(input, Grid) or is_code(input) or (isinstance(input, Line) and input.unit == "%")


def _is_plain_number(text: str) -> bool:
    return text.strip().removeprefix("-").replace(".", "", 1).isdigit()


def _typed_answer(part: Part, values: list[str]) -> str:
    filled = list(filter(None, map(visible, values)))
    if filled and isinstance(part.rule, Array):
        return join_cells(part.rule, values)
    return ", ".join(filled)
