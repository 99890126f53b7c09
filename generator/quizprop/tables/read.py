"""One reader for CSV, TSV, XLSX, XLS, ODS and HTML tables."""

import csv
import io
import locale
import re
import zipfile
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from quizprop.errors import QuizpropError
from quizprop.tables.table import DateCell, Row, Table

MAX_MEGABYTES = 100  # of a file, and of a workbook once unpacked
MAX_ROWS = 500_000
MAX_CELLS = 10_000_000
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
SUFFIXES = (".csv", ".tsv", ".txt", ".html", ".htm", *WORKBOOKS)

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# One `×` among digits is as good a Thai or Cyrillic letter, so such a code page is a candidate only where
# it is this computer's own, and so the one in which its Excel saves.
_LOCAL = {locale.getencoding()} & {"cp874", "cp949", "cp950", *(f"cp{page}" for page in range(1250, 1259))}
_ENCODINGS = (*_UNICODE, "cp1252", "gb18030", "cp932", *_LOCAL)
# No Western word has four of these in a row. Thai, Greek or Cyrillic that is taken for Windows-1252 has.
_GARBLED = re.compile("[¡-ÿ]{4,}")
_SAVE_AS = "Save it as XLSX or CSV UTF-8."
_SEPARATORS = "\t;,|"  # on a tie the first wins: a comma is the likeliest to stand inside a cell
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_FORMULA_GUARD = re.compile(r"'[=+\-@].*(?<!')", re.DOTALL)  # as Moodle and we write it


def read_tables(path: Path) -> list[Table]:
    """Every sheet of the file that holds anything."""
    data = _read_bytes(path)
    if data.startswith(_WORKBOOK_STARTS):
        sheets = _workbook(path, data)
    elif (text := _decode(path, data, _SAVE_AS)).lstrip().startswith("<") and "<table" in text.lower():
        from quizprop.tables.html import html_rows

        sheets = {"": html_rows(text)}
    else:
        sheets = {"": _delimited(path, text)}
    filled = {name: rows for name, cells in sheets.items() if (rows := _rows(cells))}
    return [Table(path, rows, name if len(filled) > 1 else "") for name, rows in filled.items()]


def read_text(path: Path, hint: str = "Save it as text in UTF-8.") -> str:
    """`hint` says what to give instead of a file that is not text."""
    return _decode(path, _read_bytes(path), hint)


def _read_bytes(path: Path) -> bytes:
    if not path.exists() or path.is_dir():
        raise QuizpropError(f"There is no file {path}.")
    with path.open("rb") as file:
        data = file.read(MAX_MEGABYTES * 1_000_000 + 1)  # a pipe or a device does not tell its size
    _check_size(path, len(data))
    return data


def _decode(path: Path, data: bytes, hint: str) -> str:
    import chardet

    encoding = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)["encoding"]
    text = data.decode(encoding or "utf-8", "replace")  # it names none for a short text with a control code
    if not encoding and ("\0" in text or "\ufffd" in text):
        raise QuizpropError(f"{path} is not a kind of file that can be read here.", hint)
    if encoding == "Windows-1252" and (garbled := _GARBLED.search(text)):
        raise QuizpropError(
            f"{path} is in an old encoding, such as Thai Windows-874, and would read as {garbled[0][:20]!r}.",
            hint,
        )
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _check_size(path: Path, size: int) -> None:
    if size > MAX_MEGABYTES * 1_000_000:
        raise QuizpropError(f"{path} holds more than {MAX_MEGABYTES} MB, the limit for one file.")


def _check_extent(path: Path, rows: int, cells: int) -> None:
    if rows > MAX_ROWS or cells > MAX_CELLS:
        raise QuizpropError(f"{path} is past the limit of {MAX_ROWS:,} rows or {MAX_CELLS:,} cells.")


def _rows(grid: Iterable[list[str]]) -> list[Row]:
    return [Row(number, cells) for number, cells in enumerate(grid, 1) if any(cells)]


def _delimited(path: Path, text: str) -> list[list[str]]:
    separator = max(_SEPARATORS, key=lambda candidate: _fit(text[:100_000], candidate))
    _check_extent(path, text.count("\n"), text.count(separator))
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


def _fit(sample: str, separator: str) -> tuple[int, int]:
    """How many rows the separator splits, and how many of them into the same number of cells."""
    rows = islice(csv.reader(io.StringIO(sample), delimiter=separator), 200)
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    return widths.total(), max(widths.values(), default=0)


def _unguarded(cell: str) -> str:
    return (cell[1:] if _FORMULA_GUARD.fullmatch(cell) else cell).strip()


def _workbook(path: Path, data: bytes) -> dict[str, list[list[str]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    sheets = {}
    try:
        if data.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                _check_size(path, sum(member.file_size for member in archive.infolist()))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in book.sheet_names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            bottom, right = sheet.end or (0, 0)
            _check_extent(path, bottom, bottom * right)
            grid = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            sheets[name] = [[_cell_text(value) for value in row] for row in grid]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise QuizpropError(
            f"{path} cannot be read as a spreadsheet: {error}.", "Save it as XLSX or CSV, with no password."
        ) from None
    return sheets


def _cell_text(value: object) -> str:
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, float):
        return f"{value:.15g}"  # all that a spreadsheet keeps
    if isinstance(value, int):
        return str(value)
    if error := getattr(value, "value", ""):
        return str(error)  # such as #NAME?, where an answer was taken for a formula
    return DateCell(value)
