"""Totals in the layouts that Moodle's and Canvas's gradebooks import."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from quizprop.course.roster import Student
from quizprop.errors import some


class Grade(NamedTuple):
    """One student's total. Whatever is not known about the student is empty."""

    id: str
    name: str
    email: str
    login: str
    canvas_id: str
    section: str
    total: str


def grade_of(student: Student, total: str) -> Grade:
    """A student's row. An id that is only their address, login or name is none that a platform knows."""
    email, login, canvas_id, section = (
        student.aliases.get(role, "") for role in ("email", "login", "canvas_id", "section")
    )
    id = "" if student.id in (email, login, student.name) else student.id
    return Grade(id, student.name or student.id, email, login, canvas_id, section, total)


def moodle_notes(file: str, grades: Sequence[Grade]) -> list[str]:
    """What would keep Moodle from finding these students in the file."""
    rows, notes = moodle_rows("", grades)[1:], []
    if rows and not any(all(row[column] for row in rows) for column in range(3)):
        notes.append(f"{file} has no one column that identifies everyone. Fill one in before importing.")
    if rows and (nameless := [g.name for g in grades if not (g.id or g.email or g.login)]):
        notes.append(f"{file} leaves out those with no id, email or login: {some(nameless)}.")
    return notes


def moodle_rows(title: str, grades: Sequence[Grade]) -> list[list[str]]:
    """The rows for Moodle, which matches students on the one column that the teacher picks, and never on a name."""
    rows = [[grade.id, grade.email, grade.login, grade.total] for grade in grades]
    return [["ID number", "Email address", "Username", title], *(row for row in rows if any(row[:3]))]


def canvas_rows(title: str, out_of: str, grades: Sequence[Grade]) -> list[list[str]]:
    """The rows for Canvas, laid out as its own gradebook export."""
    # Canvas passes over a column headed like one of its totals, and takes `Title (7)` for assignment 7.
    title = re.sub(r"(?i)\b(final|current|override) (score|grade|points)", r"\1-\2", title)
    title = re.sub(r"\((\d+)\)$", r"\1", title)
    return [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", title],
        ["    Points Possible", "", "", "", "", out_of],
        *([g.name, g.canvas_id, g.id, g.login or g.email, g.section, g.total] for g in grades),
    ]
