"""The class list, as typed by hand or as registries and platforms export it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from quizprop.course.roster_columns import HINT, NAMING, known_header, roster_columns, unknown_header
from quizprop.errors import QuizpropError
from quizprop.tables.columns import Columns, is_id
from quizprop.tables.people import ROLES, heading, is_total, person_id, person_name
from quizprop.tables.read import read_tables
from quizprop.tables.summary import TableSummary
from quizprop.tables.table import DateCell, Row, Table, folded, shown

MAX_STUDENTS = 20_000
_NOT_ROSTERS = (".toml", ".py", ".json", ".jsonl", ".ipynb", ".xml")
_ALIASES = ("email", "login", "canvas_id", "section")
_GROUP = re.compile(
    r"(section|groupe?|gruppe|grupo|class|lab|page|กลุ่ม(ที่)?)( ?[:(\d].*| \w)|\w+ (group|section)"
)
_ROLE_HEADINGS = ("role", "roles", "rôle", "rôles", "rolle", "rollen", "rol", "type", "บทบาท", "角色")
_STUDENT = re.compile(r"student|learner|[ée]s?tudiant|teilnehmer|นักศึกษา|นักเรียน|学生")
_STAFF = re.compile(
    r"instructor|teach|\bta(enrollment)?\b|assist[ae]nt|tutor|professor|lecturer|grader|observer|designer|"
    r"manager|admin|staff|enseignant|dozent|trainer|profesor|อาจารย์|ผู้สอน|教师|助教"
)


@dataclass(frozen=True)
class Student:
    id: str  # the roster's id; failing that the email or login; failing that the name
    name: str = ""
    aliases: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Roster:
    """The students in a file, and what each of its sheets gave."""

    students: list[Student] = field(default_factory=list)
    summaries: list[TableSummary] = field(default_factory=list)


def read_roster(path: Path, columns: Mapping[str, str] | None = None) -> Roster:
    """Read a class list. `columns` gives the heading of a role."""
    if Path(path).suffix.lower() in _NOT_ROSTERS:  # whose lines would pass for names
        raise QuizpropError(f"{path} is not a roster.", HINT)
    if unknown := [role for role in columns or () if role not in ROLES]:
        raise QuizpropError(
            f"A roster has no {unknown[0]!r} column.", f"--column takes {', '.join(ROLES[:-1])}."
        )
    tables = [table.with_columns(columns or {}) for table in read_tables(Path(path))]
    places: dict[str, list[str]] = defaultdict(list)
    students = []
    for table, header in _lists(tables):
        for row, student in _students(table, header):
            students.append(student)
            places[folded(student.id)].append(f"{table.sheet} row {row.number}".strip())
            table.summary.add_person(student.id, student.name)
    if not students:
        raise QuizpropError(f"{path} lists no students.", HINT)
    if len(students) > MAX_STUDENTS:
        raise QuizpropError(f"{path} lists {len(students):,} students, and the limit is {MAX_STUDENTS:,}.")
    repeats = {s.id: rows for s in students if len(rows := places[folded(s.id)]) > 1}
    if repeats:
        listed = "; ".join(f"{who} ({', '.join(rows[:10])})" for who, rows in list(repeats.items())[:10])
        raise QuizpropError(
            f"{path} lists a student more than once: {listed}.",
            "Remove the repeats, or give each student an id of their own.",
        )
    return Roster(students, [table.summary for table in tables])


def _lists(tables: list[Table]) -> list[tuple[Table, Row]]:
    """The sheets that list students, with their headers: those with a known one, or else like the first."""
    visible = shown(tables)
    if headed := [(table, header) for table in visible if (header := known_header(table))]:
        return headed
    guessed = [(table, unknown_header(table)) for table in visible]
    alike = [(table, top) for table, top in guessed[1:] if top.number and top.cells == guessed[0][1].cells]
    return guessed[:1] + alike


def _students(table: Table, header: Row) -> Iterator[tuple[Row, Student]]:
    if not (rows := table.below(header)):
        return
    columns = roster_columns(table, header, rows)
    roles = columns.settled()
    names_alone = roles == {"name": 0} and not table.named and len(header.cells) <= 1
    extras = _Extras(columns, roles)
    has_hashes = "id" in roles and all(text.startswith("#") for text in columns.values(roles["id"]))
    for row in rows:
        if names_alone:  # a comma belongs to the name
            row = Row(row.number, [", ".join(filter(None, row.cells))])
        elif has_hashes:  # Brightspace's way to keep ids and logins as text
            row = Row(row.number, [cell.removeprefix("#") for cell in row.cells])
        if row in extras:
            table.summary.leave_out(row.number, row.cells)
        else:
            yield row, _student(table, row, roles)


class _Extras:
    """The rows that are not students: staff, totals, the titles of groups, and Canvas's own."""

    def __init__(self, columns: Columns, roles: dict[str, int]) -> None:
        self._roles, self._header = roles, columns.header
        self._ids_are_codes = "id" in roles and columns.mostly(roles["id"], is_id)
        self._role_columns = [
            x
            for x in columns.free(range(columns.width))
            if heading(columns.header.cell(x)) in _ROLE_HEADINGS
            or any(_STUDENT.fullmatch(folded(text)) for text in columns.values(x))
        ]
        self._lists_groups = 2 * sum(map(self._is_group, columns.rows)) > len(columns.rows)

    def __contains__(self, row: Row) -> bool:
        id, name = person_id(row, self._roles), person_name(row, self._roles)
        if "canvas_id" in self._roles:  # posting policy, points possible, and the student for previews
            is_test = name in ("Student, Test", "Test Student")
            return not row.cell(self._roles["canvas_id"]) or (is_test and not id)
        roles = [folded(row.cell(x)) for x in self._role_columns]
        if any(_STAFF.search(role) and not _STUDENT.search(role) for role in roles):
            return True
        if any(row.cell(self._roles.get(role)) for role in ("email", "login")) and row.filled > 1:
            return False
        if is_total(id) or is_total(name) or (self._is_group(row) and not self._lists_groups):
            return True
        if self._ids_are_codes and not id and self._continues_header(row):
            return True
        has_name = any(map(str.isalpha, name))
        if self._ids_are_codes and not has_name and not is_id(id):
            return row.filled <= 2
        return row.filled == 1 and not any(row.cell(self._roles.get(role)) for role in NAMING)

    def _continues_header(self, row: Row) -> bool:
        """Whether it is the lower of two header rows, which divides a merged heading."""
        is_under_merge = any(cell and not self._header.cell(x) for x, cell in enumerate(row.cells))
        return row.number == self._header.number + 1 > 1 and is_under_merge

    def _is_group(self, row: Row) -> bool:
        id, name = person_id(row, self._roles), person_name(row, self._roles)
        return bool(_GROUP.fullmatch(folded(id or name)))


def _student(table: Table, row: Row, columns: dict[str, int]) -> Student:
    given = person_id(row, columns)
    if isinstance(given, DateCell) or re.fullmatch(r"\d[.,]\d+E\+\d+", given, re.IGNORECASE):
        raise QuizpropError(
            f"{table.place(row)}: the spreadsheet has turned an id into {given}.",
            "Format the column as text, and enter the ids again.",
        )
    name = person_name(row, columns)
    aliases = {role: text for role in _ALIASES if (text := row.cell(columns.get(role)))}
    identity = given or aliases.get("email") or aliases.get("login") or name
    if not identity:
        raise QuizpropError(f"{table.place(row)} has neither an id nor a name.", HINT)
    return Student(identity, name, aliases)
