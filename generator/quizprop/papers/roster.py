"""The class list, as typed by hand or as Moodle and Canvas export it."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from quizprop.errors import QuizpropError
from quizprop.tables.people import person_columns, person_name
from quizprop.tables.read import read_tables
from quizprop.tables.table import DateCell, Row, Table, folded

MAX_STUDENTS = 20_000
_NOT_ROSTERS = (".toml", ".py", ".json", ".jsonl", ".ipynb", ".xml")
_ALIASES = ("email", "login", "canvas_id", "section")
_NAMING = {"id", "name", "first", "last", "email", "login"}
_HINT = "Head the columns 'id' and 'name', with one student in each row."


@dataclass(frozen=True)
class Student:
    id: str  # the roster's id; failing that the email or login; failing that the name
    name: str = ""
    aliases: dict[str, str] = field(default_factory=dict)


def read_roster(path: Path) -> list[Student]:
    if Path(path).suffix.lower() in _NOT_ROSTERS:  # whose lines would pass for names
        raise QuizpropError(f"{path} is not a roster.", _HINT)
    tables = read_tables(Path(path))
    headed = [table for table in tables if _header(table)]
    places: dict[str, list[str]] = defaultdict(list)
    students = []
    for table in headed or tables[:1]:
        for row, student in _students(table):
            students.append(student)
            places[folded(student.id)].append(f"{table.sheet} row {row.number}".strip())
    if not students:
        raise QuizpropError(f"{path} lists no students.", _HINT)
    if len(students) > MAX_STUDENTS:
        raise QuizpropError(f"{path} lists {len(students):,} students, and the limit is {MAX_STUDENTS:,}.")
    repeats = {s.id: rows for s in students if len(rows := places[folded(s.id)]) > 1}
    if repeats:
        listed = "; ".join(f"{who} ({', '.join(rows[:10])})" for who, rows in list(repeats.items())[:10])
        raise QuizpropError(
            f"{path} lists a student more than once: {listed}.",
            "Remove the repeats, or give each student an id of their own.",
        )
    return students


def _header(table: Table) -> tuple[Row, dict[str, int]] | None:
    """The row near the top that names most columns. What stands above it is a title."""
    headers = [(row, person_columns(row.cells)) for row in table.rows[:20]]
    naming = [header for header in headers if header[1].keys() & _NAMING and not _is_student(table, *header)]
    return max(naming, key=lambda header: len(header[1]), default=None)


def _is_student(table: Table, row: Row, columns: dict[str, int]) -> bool:
    """One known word among other cells may be somebody's name, if the row looks like those around it."""
    filled = sum(map(bool, row.cells))
    if len(columns) > 1 or filled == 1:
        return False
    [column] = columns.values()
    others = [other for other in table.rows if other.cells != row.cells]
    return (
        any(cell.isdigit() for cell in row.cells)
        or any(other.cell(column) == row.cell(column) for other in others)
        or any(sum(map(bool, other.cells)) >= filled for other in others if other.number < row.number)
    )


def _students(table: Table) -> list[tuple[Row, Student]]:
    if header := _header(table):
        top, columns = header
        rows = [row for row in table.rows if row.number > top.number and row.cells != top.cells]
        if columns.keys() & _NAMING == {"name"} and len(top.cells) == 1:
            rows = [_one_cell(row) for row in rows]
    else:
        rows, columns = _guess_columns(table)
    return [(row, _student(table, row, columns)) for row in rows if not _is_canvas_extra(row, columns)]


def _guess_columns(table: Table) -> tuple[list[Row], dict[str, int]]:
    """With no header, ids are the column with digits, emails the one with @, and the rest is the name."""
    rows = table.rows
    width = max(len(row.cells) for row in rows)

    def mostly(pattern: str) -> list[int]:
        hits = [sum(bool(re.search(pattern, row.cell(x))) for row in rows) for x in range(width)]
        return [x for x in range(width) if 2 * hits[x] > len(rows)]

    filled, emails = mostly("."), mostly("@")
    ids = mostly(r"^[^\s@]*\d[^\s@]*$")
    names = [x for x in filled if x not in ids + emails]
    if len(ids) > 1 and all(row.cell(ids[0]) == str(n) for n, row in enumerate(rows, 1)):
        del ids[0]  # the list's own numbering
    if not ids and not emails:
        return [_one_cell(row) for row in rows], {"name": 0}
    if len(ids) > 1 or len(names) > 2:
        raise QuizpropError(f"{table.name} has no header that says which column is which.", _HINT)
    roles = ("first", "last") if len(names) == 2 else ("name",)
    columns = dict(zip(roles, names, strict=False))
    columns |= {role: found[0] for role, found in (("id", ids), ("email", emails)) if found}
    if ids and names and (odd := next((r for r in rows if not re.search(r"\d", r.cell(ids[0]))), None)):
        raise QuizpropError(f"{table.place(odd)} has no id like the others, and is no known header.", _HINT)
    return rows, columns


def _one_cell(row: Row) -> Row:
    """In a list of names alone, a comma belongs to the name."""
    return Row(row.number, [", ".join(filter(None, row.cells))])


def _is_canvas_extra(row: Row, columns: dict[str, int]) -> bool:
    """The rows for posting policy and points possible, and the student that Canvas makes for previews."""
    if "canvas_id" not in columns:
        return False
    is_test = person_name(row, columns) in ("Student, Test", "Test Student")
    return not row.cell(columns["canvas_id"]) or (is_test and not row.cell(columns.get("id")))


def _student(table: Table, row: Row, columns: dict[str, int]) -> Student:
    given = row.cell(columns.get("id"))
    if isinstance(given, DateCell) or re.fullmatch(r"\d[.,]\d+E\+\d+", given, re.IGNORECASE):
        raise QuizpropError(
            f"{table.place(row)}: the spreadsheet has turned an id into {given}.",
            "Format the column as text, and enter the ids again.",
        )
    name = person_name(row, columns)
    aliases = {role: text for role in _ALIASES if (text := row.cell(columns.get(role)))}
    identity = given or aliases.get("email") or aliases.get("login") or name
    if not identity:
        raise QuizpropError(f"{table.place(row)} has neither an id nor a name.", _HINT)
    return Student(identity, name, aliases)
