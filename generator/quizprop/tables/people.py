"""The headings of the columns that say who a row is about, as people, platforms and registries write them."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from quizprop.tables.table import Row, folded

# For each role, the likeliest heading first. Columns under other headings are found from their contents.
_HEADINGS = {
    "id": "student id, id number, sis user id, sis id, student number, student no, student code, "
    "matriculation number, matriculation no, matric no, matrikelnummer, roll number, roll no, "
    "registration number, reg no, candidate number, org defined id, user id, sid, numéro étudiant, "
    "número de id, รหัสนักศึกษา, รหัสนักเรียน, รหัสนิสิต, รหัสประจำตัว, รหัส, 学号, 學號, 学籍番号, 학번, អត្តលេខ, "
    "id, student",
    "name": "name, full name, student name, names, nom, nombre, nome, ชื่อ นามสกุล, ชื่อ สกุล, ชื่อ, 姓名, 氏名, "
    "名前, 이름, 성명, ឈ្មោះ, họ và tên, họ tên, student, students",
    "first": "first name, given name, given names, forename, first, vorname, prénom, nombres, imię, tên, "
    "имя, 名, នាមខ្លួន",
    "last": "last name, surname, family name, last, nachname, familienname, nom de famille, apellido, "
    "apellidos, apellido paterno, primer apellido, apelido, "
    "cognome, sobrenome, nazwisko, họ, họ đệm, фамилия, 姓, นามสกุล, สกุล, នាមត្រកូល",
    "second_last": "apellido materno, segundo apellido",
    "email": "email address, email, mail, email adresse, ที่อยู่อีเมล, อีเมล",
    "login": "sis login id, login id, login, username",
    "section": "section, groups, group",
    "paper": "paper, paper code, paper id, exam code, code, variant",
}
ROLES = tuple(_HEADINGS)
NAME_ROLES = ("name", "first", "last", "second_last")
_TOTAL = re.compile(
    r"((sub|grand |overall |class |group )?(total[es]?|average)|summe|gesamt|итого|"
    r"points possible|max(imum)?( points| marks)|"
    r"รวม(ทั้งหมด)?|จำนวน|เฉลี่ย|合计|合計|总计|平均|합계|សរុប)( ?[:(\d].*| (of )?students\b.*)?|\d+ students?"
)


@lru_cache(maxsize=4096)  # each reader looks through the same top rows
def heading(text: str) -> str:
    """`Student_ID:`, `Your student ID` and `studentid` are one heading."""
    return re.sub(r"\(.*\)|^(what is )?your |[\s_\-.:*?#]", "", folded(text[:200]))


_KNOWN = {role: [heading(name) for name in names.split(",")] for role, names in _HEADINGS.items()}
_ALL_KNOWN = set[str]().union(*_KNOWN.values())


@lru_cache(maxsize=4096)
def known_heading(text: str) -> str:
    """The listed heading that the text amounts to, as in `学号 / Student ID` or `FIRST_NAME_OF_STUDENT`."""
    is_question = any(map(str.isdigit, text[:200]))  # such as `1a Which layer is first/last?`
    pieces = map(heading, [text] if is_question else [text, *re.split(r"[/\n]", text[:200])])
    forms = (form for piece in pieces for form in (piece, re.sub(r"^student('s)?|ofstudent$", "", piece)))
    return next((form for form in forms if form in _ALL_KNOWN), "")


def person_columns(header: Sequence[str]) -> dict[str, int]:
    """The column for each role that has a known heading, and for `canvas_id` in Canvas's export."""
    names = [known_heading(cell) for cell in header]
    columns: dict[str, int] = {}
    if "id" in names and "sisloginid" in names:
        columns["canvas_id"] = names.index("id")
    elif "id" in names and "completiontime" in map(heading, header):
        names[names.index("id")] = ""  # Microsoft Forms numbers its rows under this heading
    if "student" in names and "canvas_id" in columns:
        columns["name"] = names.index("student")
    for role, known in _KNOWN.items():
        found = (names.index(name) for name in known if name in names)
        if (column := next((x for x in found if x not in columns.values()), None)) is not None:
            columns.setdefault(role, column)
    return columns


def is_total(text: str) -> bool:
    """Whether an id or a name is the caption of a line of totals."""
    return bool(_TOTAL.fullmatch(folded(text[:200])))


def person_id(row: Row, columns: Mapping[str, int]) -> str:
    """Without the commas that a number format puts between thousands."""
    id = row.cell(columns.get("id"))
    return id.replace(",", "") if re.fullmatch(r"\d{1,3}(,\d{3})+", id) else id


def person_name(row: Row, columns: Mapping[str, int]) -> str:
    """A lone `name` beside a `surname` or a `first name` is the other half."""
    name, first, last, second_last = (row.cell(columns.get(role)) for role in NAME_ROLES)
    halves = [first, last, second_last] if first and last else [first, name, last, second_last]
    return " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", " ".join(halves)).split())
