"""The grading worksheet of a Moodle assignment: reading its participants and columns, and filling in its grades.

Its headings are in the teacher's language, but its columns always come in this order:
Identifier, [Full name, contacts…], Status, [three dates], [Group], [Marker], Grade, [Maximum grade], …
"""

import re
from collections import UserString
from collections.abc import Mapping
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path
from typing import NamedTuple

from quizprop.errors import QuizpropError, excerpt
from quizprop.grading.points import show_points
from quizprop.responses.moodle_worksheet import participant_number
from quizprop.tables.people import heading, person_columns, person_id
from quizprop.tables.read import read_tables
from quizprop.tables.table import Row, shown
from quizprop.tables.write import csv_bytes

_NUMBER = re.compile(r"\d{1,6}([.,]\d{1,5})?")
_STATUS = "status|statut|estado|estatus|stato|durum|stav|tila|статус|trạngthái|สถานะ|ស្ថានភាព|状态|狀態|ステータス|상태"
_FEWEST_COLUMNS = 5
_DATES = 3  # columns that an assignment with overrides has after the status
_DOWNLOAD = "In the assignment, choose Submissions > Actions > Download grading worksheet."
_IN_ENGLISH = "Switch Moodle to English, both to download the worksheet and to upload it."


class WorksheetRow(NamedTuple):
    """One row. Whatever the worksheet does not show is empty."""

    number: str  # Moodle's for this student in this assignment alone
    name: str
    id: str
    email: str
    login: str


class Worksheet:
    """Reading one raises QuizpropError unless each row is surely one student of an assignment."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._header, self._rows = _header_and_rows(path)
        self._titles = [heading(title) for title in self._header.cells]
        status = next((x for x, title in enumerate(self._titles) if re.fullmatch(_STATUS, title)), None)
        self._maximum_column = self._find_maximum(after=status or 1)
        status = status or self._guess_status()
        self._refuse_groups(status)
        self.participants = self._participants(status)

    @property
    def maximum(self) -> Decimal | None:
        """The assignment's maximum grade. None if it has a scale, or no grade."""
        return _number(self._rows[0].cell(self._maximum_column)) if self._maximum_column else None

    def filled(self, marks: Mapping[str, tuple[Decimal, Decimal]]) -> bytes:
        """The worksheet with these marks, by participant number, on the assignment's scale.

        Every other grade is emptied. Moodle passes over an empty one, and an old one could undo a newer.
        """
        assert self.maximum and self._maximum_column
        rows: list[list[str | UserString]] = [[*self._header.cells]]
        for participant, row in zip(self.participants, self._rows, strict=True):
            # Moodle would take a guard against formulas for an edit of its own `-`, or of the teacher's comment.
            cells = [UserString(cell) if cell == "-" else cell for cell in row.cells[:-1]]
            cells.append(UserString(row.cells[-1]))
            given = marks.get(participant.number)
            cells[self._maximum_column - 1] = _scaled(*given, self.maximum) if given else ""
            rows.append(cells)
        return csv_bytes(rows)

    def _column(self, x: int) -> list[str]:
        return [row.cell(x) for row in self._rows]

    def _find_maximum(self, after: int) -> int | None:
        """The last column that has one number in every row, after a column of numbers and blanks."""
        for x in range(len(self._header.cells) - 2, after + 1, -1):
            maxima = set(map(_number, self._column(x)))
            are_grades = all(not cell or _NUMBER.fullmatch(cell) for cell in self._column(x - 1))
            if len(maxima) == 1 and all(maxima) and are_grades:
                return x
        return None

    def _guess_status(self) -> int:
        """In a language that is not listed, it is known only if it is all that parts the address from the grade."""
        if self._maximum_column and self._has_addresses(self._maximum_column - 3):
            return self._maximum_column - 2
        raise QuizpropError(
            f"{self.path} has no Status column that can be recognised.", f"{_DOWNLOAD} {_IN_ENGLISH}"
        )

    def _refuse_groups(self, status: int) -> None:
        """Where groups submit, Moodle reads the zip's numbers as groups', and a file would reach a whole group."""
        titles = self._titles
        if self._maximum_column:
            grade = self._maximum_column - 1
        elif "grade" in titles and "maximumgrade" not in titles:
            grade = titles.index("grade")
        else:
            hint = _DOWNLOAD if "grade" in titles else f"Grade the assignment in points. Or: {_IN_ENGLISH}"
            raise QuizpropError(f"{self.path} has no maximum grade that is the same in every row.", hint)
        between = [title for title in titles[status + 1 : grade] if title != "marker"]
        if len(between) % _DATES:
            raise QuizpropError(
                f"In {self.path}, students seem to submit in groups. Moodle would give a file to a whole group.",
                "Use an assignment with “Students submit in groups” off."
                if "group" in between
                else f"If they do not: {_IN_ENGLISH}",
            )

    def _participants(self, status: int) -> list[WorksheetRow]:
        if status == 1:
            raise QuizpropError(
                f"{self.path} does not say who its participants are, as the assignment is marked anonymously.",
                "Choose “Reveal student identities” in Moodle, and download the worksheet again.",
            )
        contacts = range(2, status)
        known = person_columns([self._header.cell(x) for x in contacts])
        columns = {role: contacts[x] for role, x in known.items()}
        email = columns.get("email") or next(filter(self._has_addresses, contacts), None)
        return [
            WorksheetRow(
                participant_number(row.cell(0)),
                row.cell(1),
                person_id(row, columns),
                row.cell(email),
                row.cell(columns.get("login")),
            )
            for row in self._rows
        ]

    def _has_addresses(self, x: int) -> bool:
        return 2 * sum("@" in cell for cell in self._column(x)) > len(self._rows)


def _header_and_rows(path: Path) -> tuple[Row, list[Row]]:
    """The heading, and each participant's row at its width."""
    for table in shown(read_tables(path)):
        wide = [row for row in table.rows if row.filled >= _FEWEST_COLUMNS - 1]
        rows = [row for row in wide if participant_number(row.cell(0))]
        above = [row for row in wide if rows and row.number < rows[0].number]
        if not above or len(above[-1].cells) < _FEWEST_COLUMNS:
            continue
        header, seen = above[-1], set()
        width = max(x for x, title in enumerate(header.cells, 1) if title)
        for row in rows:
            if (number := participant_number(row.cell(0))) in seen:
                raise QuizpropError(f"{table.place(row)} repeats {excerpt(row.cell(0))}.", _DOWNLOAD)
            seen.add(number)
        header, *rows = (Row(row.number, [row.cell(x) for x in range(width)]) for row in [header, *rows])
        return header, rows
    raise QuizpropError(
        f"{path} is not a grading worksheet, whose rows start like “Participant 12”.",
        f"{_DOWNLOAD} It is there once “Offline grading worksheet” is ticked in the assignment's settings.",
    )


def _number(cell: str) -> Decimal | None:
    return Decimal(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


def _scaled(total: Decimal, out_of: Decimal, maximum: Decimal) -> str:
    """With a point, which Moodle reads in every language, and to the five decimals that it keeps."""
    return show_points((total * maximum / out_of).quantize(Decimal("0.00001"), ROUND_HALF_UP))
