"""gradebook.csv and gradebook.xlsx."""

from collections.abc import Sequence
from fractions import Fraction

from quizprop.grading.points import show_points
from quizprop.reports.term.book import Book
from quizprop.reports.term.outcomes import Outcome
from quizprop.reports.term.totals import Standing, percent
from quizprop.tables.workbook import Amount, Cell, workbook_bytes
from quizprop.tables.write import csv_bytes


def gradebook_csv(book: Book) -> bytes:
    """The class alone, so that the file can be handed on as it is."""
    return csv_bytes([_text(cell) for cell in row] for row in _rows(book, book.standings))


def gradebook_xlsx(book: Book) -> bytes:
    sheets = {"Gradebook": _rows(book, book.standings)}
    if book.outside:
        sheets["Not in the class"] = _rows(book, book.outside)
    if book.notes:
        sheets["Notes"] = [[note] for note in ("note", *book.notes)]
    return workbook_bytes(sheets)


def _rows(book: Book, standings: Sequence[Standing]) -> list[list[Cell]]:
    # The endings keep a group or an assessment named `total` from passing for that column.
    header: list[Cell] = ["student", "name", "section", "total", "status"]
    header += [f"{group.name} (weight {group.weight:g})" for group in book.groups]
    header += [f"{name} %" for name in book.assessments]
    rows = [[*header, "notes"]]
    for standing in standings:
        student = standing.student
        row: list[Cell] = [
            student.id,
            student.name,
            standing.section,
            _amount(standing.share),
            standing.status,
        ]
        row += [_amount(standing.groups.get(group.name)) for group in book.groups]
        row += [
            _cell(outcome) if outcome.script or standing.groups else ""
            for outcome in standing.outcomes.values()
        ]
        rows.append([*row, _notes(standing)])
    return rows


def _amount(share: Fraction | None, remark: str = "") -> Cell:
    return remark if (number := percent(share)) is None else Amount(number, remark)


def _cell(outcome: Outcome) -> Cell:
    if not outcome.script:
        return outcome.status
    return _amount(outcome.share, "" if outcome.status == "marked" else outcome.status)


def _notes(standing: Standing) -> str:
    notes = [f"{one.make_up} stands in for {name}" for name, one in standing.outcomes.items() if one.make_up]
    if standing.dropped:
        notes.append(f"dropped {', '.join(standing.dropped)}")
    return "; ".join(filter(None, [*notes, standing.doubt]))


def _text(cell: Cell) -> str:
    return cell if isinstance(cell, str) else f"{show_points(cell.number)} {cell.remark}".rstrip()
