"""A sheet of text cells that remembers where each row came from."""

import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple


class DateCell(str):
    """A cell that the spreadsheet holds as a date or time, so what was typed there is gone."""

    __slots__ = ()


class Row(NamedTuple):
    number: int  # as a spreadsheet shows it
    cells: list[str]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    """Cells are trimmed, and empty rows are left out."""

    path: Path
    rows: list[Row]
    sheet: str = ""  # named only where a workbook has several

    @property
    def name(self) -> str:
        return f"{self.path}, sheet {self.sheet}" if self.sheet else str(self.path)

    def place(self, row: Row) -> str:
        return f"{self.name}, row {row.number}"


def folded(text: str) -> str:
    """The text without the differences that a reader would not count: case, spacing, Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())
