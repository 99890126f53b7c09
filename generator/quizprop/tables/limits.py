"""How much one file may hold."""

from pathlib import Path

from quizprop.errors import QuizpropError
from quizprop.tables.table import column_letters

MAX_MEGABYTES = 100  # of a file, and of an archive or a workbook once unpacked
MAX_ROWS = 500_000
MAX_CELLS = 10_000_000
_PAST = f"is past the limit of {MAX_ROWS:,} rows or {MAX_CELLS:,} cells"


def check_size(path: Path, size: int) -> None:
    if size > MAX_MEGABYTES * 1_000_000:
        raise QuizpropError(f"{path} holds more than {MAX_MEGABYTES} MB, the limit for one file.")


def check_count(path: Path, rows: int, cells: int) -> None:
    if rows > MAX_ROWS or cells > MAX_CELLS:
        raise QuizpropError(f"{path} {_PAST}.")


def check_extent(path: Path, sheet: str, rows: int, columns: int) -> None:
    if rows > MAX_ROWS or rows * columns > MAX_CELLS:
        raise QuizpropError(
            f"{path} {_PAST}: sheet {sheet} reaches row {rows} and column {column_letters(columns - 1)}.",
            "If something was typed there by accident, delete it. Ctrl+End goes to the last cell.",
        )
