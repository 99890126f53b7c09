"""Reading an array that was typed with one number in each cell of a grid."""

import re
from typing import Any

import numpy as np

from quizprop.answers import Array, Integer, Number
from quizprop.answers.answer import Unreadable, visible
from quizprop.answers.numeric import entries
from quizprop.locale import message, sentences

_LABEL = re.compile(r"\s*[^\W\d][^=:]*[=:]")


class BadCells(Unreadable):
    """A grid cannot be read because of these cells."""

    def __init__(self, reason: str, cells: list[int]) -> None:
        super().__init__(reason)
        self.cells = cells


def cell_rule(rule: Array) -> Integer | Number:
    """Make the rule that reads one cell. It knows nothing of the key."""
    is_whole = rule.input.characters == "digits" and not (rule.accept or rule.allow)
    return Integer(0, rule.unit) if is_whole else Number(0, unit=rule.unit, allow=rule.allow)


def join_cells(rule: Array, values: list[str]) -> str:
    """Join a grid's cells into one answer. Each is read alone, so that the comma of 0,5 cannot split it."""
    keys, cell = entries(rule.value), cell_rule(rule)
    texts = (values + [""] * len(keys))[: len(keys)]
    if empty := [index for index, text in enumerate(texts) if not visible(text)]:
        raise BadCells(
            message("Some boxes are empty. Fill them all, with a guess if need be, or clear them all."), empty
        )
    labelled = [index for index, text in enumerate(texts) if _LABEL.match(text)]
    if labelled and rule.names:  # it might be the name of another box
        raise BadCells(message("Each box takes one number, without a label."), labelled)
    readings = [cell.readings(text) for text in texts]
    if unread := [index for index, found in enumerate(readings) if not found]:
        raise BadCells(
            sentences(message("Each box takes one number."), cell.mark(texts[unread[0]]).reason), unread
        )
    numbers = np.array(list(map(_nearest_reading, readings, keys)), dtype=object)
    return str(numbers.reshape(rule.input.shape).tolist())


def _nearest_reading(readings: list[Any], key: float) -> int | float:
    """Pick the reading nearest the key: as on paper, text with two honest readings gets the better one."""
    nearest = min(readings, key=lambda reading: abs(reading - key))
    return nearest if isinstance(nearest, int) else float(nearest)
