from pathlib import Path

import pytest

from quizprop import QuizpropError
from quizprop.papers.roster import read_roster

CASES = Path(__file__).with_name("cases")


@pytest.fixture
def roster(tmp_path):
    def read(text):
        (tmp_path / "roster.txt").write_text(text, encoding="utf-8")
        return [(student.id, student.name) for student in read_roster(tmp_path / "roster.txt")]

    return read


@pytest.mark.parametrize(
    "text",
    [
        "id,name\n001,Student A\n002,Student B\n",
        "001,Student A\n\n002, Student B",
        "Student A;001\nStudent B;002\n",
        "1\t001\tStudent\tA\n2\t002\tStudent\tB\n",
        "Class list\n\nNo.,FULL NAME,Student_ID\n1,Student A,001\n2,Student B,002\n",
        "Name,Surname,ID\nStudent,A,001\nStudent,B,002\n",
        "```csv\nid,name\n001,Student A\0\n002,Student B\n```\n",
        "student,name\n001,Student A\n002,Student B\n",
    ],
)
def test_typed_by_hand(roster, text):
    assert roster(text) == [("001", "Student A"), ("002", "Student B")]


@pytest.mark.parametrize("header", ["", "Name\n"])
@pytest.mark.parametrize(
    "names", [["Student 01", "Student 02"], ["A, Student", "B, Student"], ["ទ #$</", "测试"]]
)
def test_names_alone(roster, header, names):
    assert roster(header + "\n".join(names)) == [(name, name) for name in names]


@pytest.mark.parametrize("path", sorted(CASES.iterdir()), ids=lambda path: path.name)
def test_platform_exports(path):
    students = read_roster(path)
    assert [student.id for student in students] == ["009001", "009002", "009003", "009004"]
    if "canvas" in path.name:
        assert students[0].name == "Student, Alpha"
        assert students[0].aliases == {"login": "s1", "canvas_id": "101", "section": "Section A"}
    else:
        assert (students[0].name, students[0].aliases["email"]) == ("Alpha Student", "s1@example.com")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,name\na1,A\n2,B\nA1,C\n", r"row 2, row 4"),
        ("id,name\n", "no students"),
        ("id,name\n6.5E+11,A\n", "row 2: the spreadsheet has turned"),
        ("Nummer,Person\n1,A\n2,B\n", "row 1"),
    ],
)
def test_errors_name_the_rows(roster, text, message):
    with pytest.raises(QuizpropError, match=message):
        roster(text)
