"""From a question's form to the typed answers that are marked. A part's inputs are named by its label."""

import re
from math import prod
from typing import Any

import numpy as np
from msgspec import Struct

from quizprop.answers import Array, Formula, Integer, Mark, Number, Shape
from quizprop.answers.answer import Unreadable, visible
from quizprop.answers.formulas import FUNCTIONS
from quizprop.answers.numeric import entries, shape_of
from quizprop.marking.marks import mark_question
from quizprop.questions.question import Part, Question
from quizprop.web.practice.progress import Fields

_LABEL = re.compile(r"\s*[^\W\d][^=:]*[=:]")


class Problem(Struct):
    """Why a part must be typed again."""

    reason: str
    cells: list[int] = []  # of a grid


class BadCells(Unreadable):
    """A grid cannot be read because of these cells."""

    def __init__(self, reason: str, cells: list[int]) -> None:
        super().__init__(reason)
        self.cells = cells


def grid_shape(part: Part) -> tuple[int, int, int]:
    """How many grids an array is typed into, and their rows and columns."""
    assert isinstance(part.rule, Array)
    *outer, rows, columns = (1, *shape_of(part.rule.value))
    return prod(outer), rows, columns


def mark_form(question: Question, fields: Fields) -> tuple[dict[str, Mark], dict[str, Problem]]:
    """Mark a form, and list the parts that could not be read. If there are any, do not show the marks."""
    typed, problems = {}, {}
    for part in question.parts:
        try:
            typed[part.label] = _text(part, fields.get(part.label, []))
        except BadCells as bad:
            problems[part.label] = Problem(str(bad), bad.cells)
    marks = mark_question(question, typed)
    return marks, problems | {label: Problem(mark.reason) for label, mark in marks.items() if mark.unreadable}


def echo(part: Part, values: list[str]) -> str:
    """Say how the inputs are read, as Markdown, unless that is plain to see. It never depends on the key."""
    rule = part.rule
    if isinstance(rule, Array):
        cell = _cell_rule(rule)
        shown = (cell.echo(text) for text in values[: len(entries(rule.value))] if not _is_plain(text))
        return "; ".join(filter(None, shown))
    if isinstance(rule, Formula):  # its own vocabulary would tell which functions the key uses
        rule = Formula("1", rule.variables, tuple(FUNCTIONS.keys() - rule.variables.keys()))
    elif isinstance(rule, Shape):  # it prefers a reading with the key's number of axes, which names show
        rule = rule if rule.names else rule.with_value(())
    elif not isinstance(rule, Integer | Number) or _is_plain("".join(values)):
        return ""
    return rule.echo("".join(values))


def _is_plain(text: str) -> bool:
    return text.strip().removeprefix("-").replace(".", "", 1).isdigit()


def _text(part: Part, values: list[str]) -> str:
    filled = list(filter(None, map(visible, values)))
    if filled and isinstance(part.rule, Array):
        return _grid_text(part.rule, values)
    return ", ".join(filled)


def _cell_rule(rule: Array) -> Integer | Number:
    exact = rule.digits is None and rule.decimals is None and not (rule.accept or rule.allow)
    return Integer(0, rule.unit) if exact else Number(0, unit=rule.unit, allow=rule.allow)


def _grid_text(rule: Array, values: list[str]) -> str:
    """Join a grid's cells into one answer. Each is read alone, so that the comma of 0,5 cannot split it."""
    keys, cell = entries(rule.value), _cell_rule(rule)
    texts = (values + [""] * len(keys))[: len(keys)]
    if empty := [index for index, text in enumerate(texts) if not visible(text)]:
        raise BadCells(
            "Some boxes are empty. Fill them all, with a guess if need be, or clear them all.", empty
        )
    labelled = [index for index, text in enumerate(texts) if _LABEL.match(text)]
    if labelled and rule.names:  # it might be the name of another box
        raise BadCells("Each box takes one number, without a label.", labelled)
    readings = [cell.readings(text) for text in texts]
    if unread := [index for index, found in enumerate(readings) if not found]:
        raise BadCells(f"Each box takes one number. {cell.mark(texts[unread[0]]).reason}", unread)
    numbers = np.array(list(map(_nearest_reading, readings, keys)), dtype=object)
    return str(numbers.reshape(shape_of(rule.value)).tolist())


def _nearest_reading(readings: list[Any], key: float) -> int | float:
    """Pick the reading nearest the key: as on paper, text with two honest readings gets the better one."""
    nearest = min(readings, key=lambda reading: abs(reading - key))
    return nearest if isinstance(nearest, int) else float(nearest)
