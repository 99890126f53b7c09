"""Excel's older XLS workbooks."""

import io
import struct
from collections.abc import Iterator
from pathlib import Path

import xlrd

from quizprop.tables.cells import cell_text, look_of
from quizprop.tables.limits import check_extent
from quizprop.tables.table import DateCell, Table, filled_rows


def xls_tables(path: Path, data: bytes) -> Iterator[Table]:
    """Raises ValueError for a damaged workbook."""
    try:
        book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except (xlrd.XLRDError, xlrd.compdoc.CompDocError, struct.error, AssertionError) as error:
        raise ValueError(error) from None
    for sheet in book.sheets():
        rows = filled_rows([_text(cell, book) for cell in row] for row in sheet.get_rows())
        if rows:
            check_extent(path, sheet.name, rows[-1].number, max(len(row.cells) for row in rows))
        yield Table(path, rows, sheet.name, hidden=bool(sheet.visibility)).squared()


def _text(cell: xlrd.sheet.Cell, book: xlrd.Book) -> str:
    match cell.ctype:
        case xlrd.XL_CELL_NUMBER:
            number_format = book.format_map.get(book.xf_list[cell.xf_index].format_key)
            return cell_text(cell.value, look_of(getattr(number_format, "format_str", None) or ""))
        case xlrd.XL_CELL_DATE if 0 <= cell.value < 2_900_000:  # later days have no date
            return DateCell(str(xlrd.xldate_as_datetime(cell.value, book.datemode)).removesuffix(" 00:00:00"))
        case xlrd.XL_CELL_BOOLEAN:
            return cell_text(bool(cell.value))
        case xlrd.XL_CELL_ERROR:
            return str(xlrd.error_text_from_code[cell.value])
    return cell_text(cell.value)
