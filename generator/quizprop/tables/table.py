"""A sheet of text cells that remembers where each row came from."""

import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, Self

from quizprop.tables.summary import TableSummary

HEADER_ROWS = 20  # a header is looked for in so many rows


class DateCell(str):
    """A cell that the spreadsheet holds as a date or time, so what was typed there is gone."""

    __slots__ = ()


class Row(NamedTuple):
    number: int  # as a spreadsheet shows it
    cells: list[str]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")


@dataclass(frozen=True)
class Table:
    """Cells are trimmed, and empty rows are left out."""

    path: Path
    rows: list[Row]
    sheet: str = ""  # named only where a workbook has several
    hidden: bool = False
    encoding: str = ""  # only where it had to be guessed
    named: Mapping[str, str] = field(default_factory=dict)  # the teacher's heading for a role or a part
    summary: TableSummary = field(
        default_factory=TableSummary, compare=False
    )  # filled in by whoever reads the rows

    @property
    def name(self) -> str:
        return f"{self.path}, sheet {self.sheet}" if self.sheet else str(self.path)

    def place(self, row: Row) -> str:
        return f"{self.name}, row {row.number}"

    def below(self, header: Row) -> list[Row]:
        """Without the header's repeats, as on each page of a printed list."""
        headers = [row.cells for row in self.rows[:HEADER_ROWS] if 0 <= header.number - row.number <= 1]
        return [row for row in self.rows if row.number > header.number and row.cells not in headers]

    def with_columns(self, named: Mapping[str, str]) -> Self:
        """Ready to be read, with the columns that the teacher has named."""
        return replace(self, named=named, summary=TableSummary(self.name, self.encoding, hidden=self.hidden))

    def squared(self) -> Self:
        """With all rows as long as the longest, as in any sheet."""
        width = max((len(row.cells) for row in self.rows), default=0)
        return replace(self, rows=[Row(y, cells + [""] * (width - len(cells))) for y, cells in self.rows])


def shown(tables: list[Table]) -> list[Table]:
    """Without a workbook's hidden sheets, unless it has no others."""
    return [table for table in tables if not table.hidden] or tables


def filled_rows(grid: Iterable[list[str]]) -> list[Row]:
    return [Row(number, cells) for number, cells in enumerate(grid, 1) if any(cells)]


def column_letters(column: int) -> str:
    """Column 0 is A, and column 26 is AA."""
    return (column_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def column_number(letters: str) -> int:
    return (column_number(letters[:-1]) + 1) * 26 + ord(letters[-1]) - ord("A") if letters else -1


def folded(text: str) -> str:
    """The text without the differences that a reader would not count: case, spacing, Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())
