"""Spreadsheets in which text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import lru_cache
from typing import Any

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠](?!\d+(\.\d+)?\Z)")
# Where Excel splits at semicolons it pays no heed to our quotes, so a cell could start after any of these.
_INNER_FORMULA = re.compile(r'(?<=[;\t\r\n])(?="*[=+\-@])')


def csv_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    """UTF-8 with the mark that Excel needs. Text that could run as a formula gets a leading apostrophe."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [_inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return text.getvalue().encode("utf-8-sig", errors="replace")


@lru_cache(maxsize=1024)  # most cells are one of a few marks
def _inert(cell: str) -> str:
    cell = _INNER_FORMULA.sub(" ", cell)
    return f"'{cell}" if _FORMULA.match(cell) else cell


def xlsx_bytes(rows: Sequence[Sequence[str | None]]) -> bytes:
    """Whole columns are formatted as text, so that Excel leaves a `1/2` or `00123` typed later alone.

    A cell that is None does not apply to its row, and is shaded.
    """
    file = io.BytesIO()
    with new_workbook(file) as book:
        text = book.add_format({"num_format": "@"})
        header = book.add_format({"num_format": "@", "bold": True, "bottom": 1})
        shaded = book.add_format({"num_format": "@", "bg_color": "#BFBFBF"})
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        widths = [10] * max(map(len, rows), default=0)
        for y, row in enumerate(rows):
            for x, cell in enumerate(row):
                if cell:
                    sheet.write_string(y, x, cell, text if y else header)
                    widths[x] = max(widths[x], min(len(cell) + 2, 40))
                else:
                    sheet.write_blank(y, x, None, shaded if cell is None else text)
        for x, width in enumerate(widths):
            sheet.set_column(x, x, width, text)
    return file.getvalue()


@contextmanager
def new_workbook(file: io.BytesIO) -> Iterator[Any]:
    """An empty workbook, which is written to the file when the block ends."""
    from xlsxwriter import Workbook

    with Workbook(file, {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # the same rows give the same bytes
        yield book
