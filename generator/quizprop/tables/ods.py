"""ODS workbooks, whose cells hold both a value and the text that shows it."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from quizprop.tables.cells import cell_text, look_of
from quizprop.tables.limits import check_extent
from quizprop.tables.table import DateCell, Row, Table

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "style", "table", "text")
)
_CELLS = (f"{_TABLE}table-cell", f"{_TABLE}covered-table-cell")
_SPACES = {f"{_TEXT}s": " ", f"{_TEXT}tab": "\t", f"{_TEXT}line-break": "\n"}


def ods_tables(path: Path, archive: ZipFile) -> Iterator[Table]:
    hiding: set[str | None] = set()  # the styles of hidden sheets
    rows: list[Row] = []
    name, height, width = "", 0, 0
    for event, element in iterparse(archive.open("content.xml"), ("start", "end")):
        if event == "start":
            if element.tag == f"{_TABLE}table":
                name, rows, height, width = element.get(f"{_TABLE}name", ""), [], 0, 0
        elif element.tag == f"{_TABLE}table-row":
            top, height = height, height + int(element.get(f"{_TABLE}number-rows-repeated", 1))
            cells: list[str] = []
            for start, end, text in _filled_cells(element):
                check_extent(path, name, height, width := max(width, end))
                cells += [""] * (start - len(cells)) + [text] * (end - start)
            if cells:
                rows += [Row(y + 1, cells) for y in range(top, height)]
            element.clear()
        elif element.tag == f"{_TABLE}table":
            yield Table(path, rows, name, hidden=element.get(f"{_TABLE}style-name", "") in hiding).squared()
        elif element.tag == f"{_STYLE}style" and any(e.get(f"{_TABLE}display") == "false" for e in element):
            hiding.add(element.get(f"{_STYLE}name"))


def _filled_cells(row: Element) -> Iterator[tuple[int, int, str]]:
    """Each text, after the columns at which its repeats start and end."""
    end = 0
    for cell in row:
        if cell.tag in _CELLS:
            start, end = end, end + int(cell.get(f"{_TABLE}number-columns-repeated", 1))
            if text := _text(cell):
                yield start, end, text


def _text(cell: Element) -> str:
    shown = "\n".join(_words(line) for line in cell if line.tag == f"{_TEXT}p").strip()
    match kind := cell.get(f"{_OFFICE}value-type"):
        case "date" | "time":
            return DateCell(cell.get(f"{_OFFICE}date-value", "").replace("T", " ") or shown or kind)
        case "boolean":
            return cell_text(cell.get(f"{_OFFICE}boolean-value", "").lower() == "true")
        case "float" | "percentage" | "currency" if not re.match("#[A-Z]|Err:", shown):
            number = float(cell.get(f"{_OFFICE}value", ""))
            return cell_text(number, look_of("0%" if kind == "percentage" else _format(number, shown)))
    return shown or cell.get(f"{_OFFICE}string-value", "").strip()


def _format(number: float, shown: str) -> str:
    """A number format that would show the number so, whatever the language's own signs."""
    if shown.endswith("%"):
        return '0"%"'
    digits = re.sub(r"[^0-9]", "", shown)
    if not digits or float(digits) != abs(number):
        return ""
    if re.fullmatch(r"\D*[1-9]\d{0,2}([,.\s'’]\d{3})+\D*", shown):
        return "#,##0;(#,##0)" if "(" in shown else "#,##0"
    return "".join("0" if sign.isdigit() else f"\\{sign}" for sign in shown)


def _words(element: Element) -> str:
    if space := _SPACES.get(element.tag):
        return space * min(int(element.get(f"{_TEXT}c", 1)), 1000)
    return (element.text or "") + "".join(_words(child) + (child.tail or "") for child in element)
