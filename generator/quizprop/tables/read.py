"""One reader for CSV, TSV, XLSX, XLS, ODS and HTML tables, and for ZIP archives of them."""

import csv
import io
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from quizprop.errors import QuizpropError
from quizprop.tables import limits
from quizprop.tables.table import Table, filled_rows

SUFFIXES = (".csv", ".tsv", ".txt", ".html", ".htm", ".xlsx", ".xlsm", ".xls", ".ods")

_ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# Broken XML is a SyntaxError, and an archive with a password a RuntimeError.
_DAMAGE = (
    BadZipFile,
    zlib.error,
    EOFError,
    OverflowError,
    LookupError,
    RuntimeError,
    SyntaxError,
    ValueError,
)
_SEPARATORS = "\t;,|"  # on a tie the first wins: a comma is the likeliest to stand inside a cell
# A quoted cell, whichever the separator. The last may be cut short with the sample.
_QUOTED = re.compile(rf"""(?<![^{_SEPARATORS}\n]) *"(?:[^"]|"")*+(?:"(?= *(?:[{_SEPARATORS}]|$))|\Z)""", re.M)
_FORMULA_GUARD = re.compile(r"'[=+\-@].*(?<!')", re.DOTALL)  # as Moodle and we write it


def read_tables(path: Path) -> list[Table]:
    """Every sheet of the file that holds anything."""
    try:
        tables = [table for table in _tables(path, _read_bytes(path)) if table.rows]
    except _DAMAGE as error:
        raise QuizpropError(
            f"{path} cannot be read as a spreadsheet: {error}.", "Save it as XLSX or CSV, with no password."
        ) from None
    return tables if len(tables) != 1 else [replace(tables[0], sheet="")]


def read_text(path: Path, hint: str = "Save it as text in UTF-8.") -> str:
    """`hint` says what to give instead of a file that is not text."""
    return decode_text(path, _read_bytes(path), hint)[0]


def _read_bytes(path: Path) -> bytes:
    if not path.exists() or path.is_dir():
        raise QuizpropError(f"There is no file {path}.")
    with path.open("rb") as file:
        data = file.read(limits.MAX_MEGABYTES * 1_000_000 + 1)  # a pipe or a device does not tell its size
    limits.check_size(path, len(data))
    return data


def _tables(path: Path, data: bytes) -> Iterator[Table]:
    if data.startswith(_ZIP):
        yield from _unpacked(path, data)
    elif data.startswith(_XLS):
        from quizprop.tables.xls import xls_tables

        yield from xls_tables(path, data)
    else:
        yield _text_table(path, data)


def _unpacked(path: Path, data: bytes) -> Iterator[Table]:
    with ZipFile(io.BytesIO(data)) as archive:
        limits.check_size(path, sum(member.file_size for member in archive.infolist()))
        names = archive.namelist()
        if "content.xml" in names:
            from quizprop.tables.ods import ods_tables

            yield from ods_tables(path, archive)
        elif "xl/workbook.xml" in names:
            from quizprop.tables.xlsx import xlsx_tables

            yield from xlsx_tables(path, data, archive)
        elif texts := [name for name in names if re.fullmatch(r"(?i)(?!__MACOSX/).*\.[ct]sv", name)]:
            yield from (replace(_text_table(path, archive.read(name)), sheet=name) for name in texts)
        else:
            raise ValueError("it is neither a workbook nor an archive of CSV files")


def _text_table(path: Path, data: bytes) -> Table:
    text, encoding = decode_text(path, data, "Save it as XLSX or CSV UTF-8.")
    if text.lstrip().startswith("<") and "<table" in text.lower():
        from quizprop.tables.html import html_rows

        grid = html_rows(text)
    else:
        grid = _delimited(path, text)
    is_sure = text.isascii() or encoding.lower().startswith("utf")
    return Table(path, filled_rows(grid), encoding="" if is_sure else encoding)


def decode_text(path: Path, data: bytes, hint: str) -> tuple[str, str]:
    """The text, and its encoding."""
    import chardet

    if not (encoding := chardet.detect(data, max_bytes=len(data) + 1)["encoding"]):
        raise QuizpropError(f"{path} is not a kind of file that can be read here.", hint)
    text = data.decode(encoding, "replace")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n"), encoding


def _delimited(path: Path, text: str) -> list[list[str]]:
    lines = _QUOTED.sub("", text[:100_000]).split("\n")[:200]
    separator = max(_SEPARATORS, key=lambda candidate: _fit(lines, candidate))
    limits.check_count(path, text.count("\n"), text.count(separator))
    text = re.sub(r"\A(sep=.|```\w*)\n|\n```\s*\Z", "\n", text)  # a note to Excel, or a chat's code fence
    grid: list[list[str]] = []
    try:
        for cells in csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True):
            grid.append([_unguarded(cell) if cell[:1] == "'" else cell.strip() for cell in cells])
    except csv.Error as error:
        raise QuizpropError(
            f"{path}, row {len(grid) + 1} cannot be read: {error}.",
            'A cell that starts with " must end with one, and a " inside it is doubled.',
        ) from None
    return grid


def _fit(lines: list[str], separator: str) -> tuple[int, int]:
    """How many rows the separator splits, and how many of them into the same number of cells."""
    widths = Counter(line.count(separator) for line in lines if separator in line)
    return widths.total(), max(widths.values(), default=0)


def _unguarded(cell: str) -> str:
    return (cell[1:] if _FORMULA_GUARD.fullmatch(cell) else cell).strip()
