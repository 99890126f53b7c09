"""The columns that say who a row is about, as people, Moodle, Canvas and online forms head them."""

import re
from collections.abc import Sequence
from functools import lru_cache

from quizprop.tables.table import Row, folded

# For each role, the likeliest heading first.
_HEADINGS = {
    "id": "student id, id number, sis user id, sis id, student number, student no, student code, "
    "matriculation number, matric no, matrikelnummer, roll number, roll no, registration number, "
    "candidate number, user id, sid, รหัสนักศึกษา, รหัสนักเรียน, รหัส, 学号, អត្តលេខ, id, student",
    "name": "name, full name, student name, names, nom, nombre, ชื่อ นามสกุล, ชื่อ สกุล, ชื่อ, 姓名, ឈ្មោះ, "
    "student, students",
    "first": "first name, given name, given names, forename, first, vorname, prénom",
    "last": "last name, surname, family name, last, nachname, นามสกุล",
    "email": "email address, email, mail, email adresse, ที่อยู่อีเมล, อีเมล",
    "login": "sis login id, login id, login, username",
    "section": "section, groups, group",
    "paper": "paper, paper code, paper id, exam code, code, variant",
}


@lru_cache(maxsize=4096)  # each reader looks through the same top rows
def heading(text: str) -> str:
    """`Student_ID:`, `Your student ID` and `studentid` are one heading."""
    return re.sub(r"\(.*\)|^(what is )?your |[\s_\-.:*?#]", "", folded(text[:200]))


_ROLES = {role: [heading(name) for name in names.split(",")] for role, names in _HEADINGS.items()}


def person_columns(header: Sequence[str]) -> dict[str, int]:
    """The column for each of id, name, first, last, email, login, section, paper and canvas_id, if any."""
    names = [heading(cell) for cell in header]
    columns: dict[str, int] = {}
    if "id" in names and "sisloginid" in names:
        columns["canvas_id"] = names.index("id")
    elif "id" in names and "completiontime" in names:
        names[names.index("id")] = ""  # Microsoft Forms numbers its rows under this heading
    if "student" in names and "canvas_id" in columns:
        columns["name"] = names.index("student")
    for role, known in _ROLES.items():
        found = (names.index(name) for name in known if name in names)
        if (column := next((x for x in found if x not in columns.values()), None)) is not None:
            columns.setdefault(role, column)
    return columns


def person_name(row: Row, columns: dict[str, int]) -> str:
    """A lone `name` beside a `surname` or a `first name` is the other half."""
    first, last, name = (row.cell(columns.get(role)) for role in ("first", "last", "name"))
    halves = [first, last] if first and last else [first, name, last]
    return " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", " ".join(halves)).split())
