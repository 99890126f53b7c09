"""Telling a download from an online form from a sheet that a marker typed."""

import re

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
    return any(2 * sum(map(_is_stamp, cells)) > len(rows) for cells in columns)


def _is_stamp(text: str) -> bool:
    return len(text) < 60 and bool(_CLOCK.search(text)) and len(re.findall(r"\d+", text)) >= 4
