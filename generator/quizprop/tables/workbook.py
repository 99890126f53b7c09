"""Workbooks of results, whose numbers can be added up and whose text stays text."""

import io
from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from quizprop.tables.write import new_workbook


class Amount(NamedTuple):
    """A number that can be added up, with a word that is shown after it."""

    number: Decimal
    remark: str = ""


Cell = str | Amount


def workbook_bytes(sheets: Mapping[str, Sequence[Sequence[Cell]]]) -> bytes:
    """Sheets of results, by name, whose header and first two columns stay in view."""
    file = io.BytesIO()
    with new_workbook(file) as book:
        header = book.add_format({"bold": True, "bottom": 1})
        shown_with = cache(
            lambda remark: book.add_format({"num_format": f'0.00" {remark}"' if remark else "0.00"})
        )
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 2 if len(rows[0]) > 2 else 0)
            sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
            widths = [8] * len(rows[0])
            for y, row in enumerate(rows):
                for x, cell in enumerate(row):
                    if isinstance(cell, Amount):
                        sheet.write_number(y, x, float(cell.number), shown_with(cell.remark))
                    elif cell:
                        sheet.write_string(y, x, cell, None if y else header)
                    widths[x] = max(
                        widths[x], len(cell.remark) + 6 if isinstance(cell, Amount) else len(cell)
                    )
            for x, width in enumerate(widths):
                sheet.set_column(x, x, min(width + 2, 60))
    return file.getvalue()
