"""Telling a download from an online form from a sheet that a marker typed, and when its rows were sent."""

import re
from collections.abc import Iterable
from datetime import datetime
from functools import partial

from quizprop.responses.timestamps import SERIAL, read_times
from quizprop.tables.columns import Columns
from quizprop.tables.people import heading
from quizprop.tables.table import Row, Table

_CLOCK = re.compile(r"(?<![\d:\[])\d\d?:[0-5]\d(?![\d\]])|\s\d\d?\.[0-5]\d\.[0-5]\d")
_LONGEST_HEADING = 40
_SAMPLED = 50  # rows


def is_form(table: Table, header: Row) -> bool:
    """Whether students typed the rows themselves: a form stamps each with a date and time, in any language."""
    if max(map(len, header.cells)) > _LONGEST_HEADING:  # a question's title
        return True
    rows = [row for row in table.rows[: _SAMPLED + 1] if row.number > header.number]
    columns = ([row.cell(column) for row in rows] for column in range(len(header.cells)))
    return any(2 * sum(_is_stamp(x, text) for text in cells) > len(rows) for x, cells in enumerate(columns))


def hand_in_times(columns: Columns, others: Iterable[int], deadline: datetime | None) -> dict[int, datetime]:
    """By row number, when a form says that each row was sent. `others` are the columns that hold no answers.

    Google Forms has one column of times. Microsoft Forms has the start, the completion and the last edit.
    """
    stamped = [x for x in others if columns.mostly(x, partial(_is_stamp, x))]
    # The form's own come first, side by side. One further on is a question, which students fill in.
    own = [x for x in stamped if x <= stamped[0] + 1 or heading(columns.header.cell(x)) == "lastmodifiedtime"]
    read = [read_times([row.cell(x) for row in columns.rows], deadline) for x in own]
    rows = zip(columns.rows, zip(*read, strict=True), strict=False)
    return {row.number: max(filter(None, times)) for row, times in rows if any(times)}


def _is_stamp(column: int, text: str) -> bool:
    if column == 0 and SERIAL.fullmatch(text):  # further on, it may be an answer
        return True
    return len(text) < 60 and bool(_CLOCK.search(text)) and len(re.findall(r"\d+", text)) >= 4
