"""XLSX workbooks. Calamine reads the values; it tells neither their formats nor, beforehand, a sheet's size."""

import io
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from quizprop.tables.cells import PLAIN, Look, cell_text, look_of
from quizprop.tables.limits import check_extent
from quizprop.tables.table import Table, column_number, filled_rows

# Of the formats that a workbook knows by number alone, those that have a look.
_BUILT_IN = {
    **dict.fromkeys((3, 4, 61, 62), "#,##0"),
    **dict.fromkeys((5, 6, 7, 8, *range(37, 45)), "#,##0;(#,##0)"),
    **dict.fromkeys((9, 10, 67, 68), "0%"),
}
# A sheet is searched with patterns, since an XML parser takes several times as long as calamine.
_FILLED = re.compile(rb"""<(?:\w+:)?c(?:\s[^<>]*?)??\sr=["']([A-Z]{1,3})(\d{1,9})[^<>]*+(?<!/)>(?!</)""")
_FAR = re.compile(rb"""r=["'](?:[A-Z]{3}|[A-Z]{1,2}\d{5})""")  # past column ZZ or row 9,999


def xlsx_tables(path: Path, data: bytes, archive: ZipFile) -> Iterator[Table]:
    """Raises ValueError for a damaged workbook."""
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        looks, parts = _looks(archive), _sheet_parts(archive)
        for about in book.sheets_metadata:
            xml = archive.read(parts[about.name])
            if _FAR.search(xml):  # calamine would set aside memory for the whole rectangle
                check_extent(path, about.name, *_extent(xml))
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
            values = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            grid = [list(map(cell_text, row)) if row.count("") < len(row) else [] for row in values]
            for y, x, look in _styled_cells(xml, looks):
                if y < len(grid) and x < len(grid[y]):
                    grid[y][x] = cell_text(values[y][x], look)
            yield Table(path, filled_rows(grid), about.name, hidden=about.visible != SheetVisibleEnum.Visible)
    except CalamineError as error:
        raise ValueError(error) from None


def _extent(xml: bytes) -> tuple[int, int]:
    """How many rows and columns the filled cells reach over."""
    cells = _FILLED.findall(xml)
    columns = (column_number(letters.decode()) + 1 for letters in {letters for letters, _ in cells})
    return max(map(int, {row for _, row in cells}), default=0), max(columns, default=0)


def _styled_cells(xml: bytes, looks: dict[bytes, Look]) -> Iterator[tuple[int, int, Look]]:
    """The row, column and look of each cell that has one."""
    if not looks:
        return
    if b"0" in looks:  # a cell that names no style has the first
        xml = re.sub(rb"(<(?:\w+:)?c)(?=\s)(?![^<>]*\ss=)", rb'\1 s="0"', xml)
    for style in re.finditer(rb"""s=["'](%b)["']""" % b"|".join(looks), xml):
        if cell := _FILLED.match(xml, xml.rfind(b"<", 0, style.start())):
            yield int(cell[2]) - 1, column_number(cell[1].decode()), looks[style[1]]


def _part(archive: ZipFile, name: str) -> Element:
    return fromstring(archive.read(name)) if name in archive.namelist() else Element("missing")


def _looks(archive: ZipFile) -> dict[bytes, Look]:
    """By style, for those that change how a number reads."""
    styles = _part(archive, "xl/styles.xml")
    formats = _BUILT_IN | {
        int(own.get("numFmtId", 0)): own.get("formatCode", "") for own in styles.iterfind("{*}numFmts/*")
    }
    looks = (look_of(formats.get(int(xf.get("numFmtId", 0)), "")) for xf in styles.iterfind("{*}cellXfs/*"))
    return {b"%d" % style: look for style, look in enumerate(looks) if look is not PLAIN}


def _sheet_parts(archive: ZipFile) -> dict[str, str]:
    """The archive's member for each sheet."""
    members = {name.lower(): name for name in archive.namelist()}
    targets = {
        link.get("Id"): link.get("Target", "") for link in _part(archive, "xl/_rels/workbook.xml.rels")
    }
    return {
        sheet.get("name", ""): members[posixpath.normpath(posixpath.join("/xl", targets[link]))[1:].lower()]
        for sheet in _part(archive, "xl/workbook.xml").iterfind("{*}sheets/*")
        for attribute, link in sheet.items()
        if attribute.endswith("}id")
    }
