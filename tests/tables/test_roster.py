from pathlib import Path

import openpyxl
import pytest
from click.testing import CliRunner

from quizprop import QuizpropError
from quizprop.cli import quizprop
from quizprop.course.roster import read_roster

CASES = Path(__file__).with_name("cases")


@pytest.fixture
def roster(tmp_path):
    def read(text):
        (tmp_path / "roster.txt").write_text(text, encoding="utf-8")
        return [(student.id, student.name) for student in read_roster(tmp_path / "roster.txt").students]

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
    students = read_roster(path).students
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
        ("alpha,Alpha Student\nbeta2,Beta Learner\ngamma3,Gamma Pupil\n", "row 1 has no id like"),
        ("Nummer,Person\n1,A\n2,B\n", "row 1"),
    ],
)
def test_errors_name_the_rows(roster, text, message):
    with pytest.raises(QuizpropError, match=message):
        roster(text)


CLASS = [("1001", "Alpha Student"), ("1002", "Beta Learner")]


@pytest.mark.parametrize(
    "text",
    [
        "S.No,Reg No,Name\n1,1001,Alpha Student\n2,1002,Beta Learner",
        "ID,Name,Kennung\n1,Alpha Student,1001\n2,Beta Learner,1002",
        "Nom;Prénom;Numéro étudiant\nStudent;Alpha;1001\nLearner;Beta;1002",
        "Nombre,Apellido(s),Expediente\nAlpha,Student,1001\nBeta,Learner,1002",
        "FAMILY_NAME_OF_STUDENT;FIRST_NAME_OF_STUDENT;REGISTRATION_NUMBER\nStudent;Alpha;1001\nLearner;Beta;1002",
        "OrgDefinedId,Last Name,First Name,End-of-Line Indicator\n#1001,Student,Alpha,#\n#1002,Learner,Beta,#",
        "Kurssi 2027\n\nNro;Opiskelijanumero;Nimi;Sukupuoli\n1;1001;Alpha Student;F\n2;1002;Beta Learner;M",
        "Tunnus,Etunimi,Sukunimi,Ala\n1001,Alpha,Student,Physics\n1002,Beta,Learner,Physics",
        "Tunnus,First name,Sukunimi\n1001,Alpha,Student\n1002,Beta,Learner",
        "Tunnus,Name,Phone,Born\n1001,Alpha Student,5550101,2005-01-02\n1002,Beta Learner,5550102,2005-03-04",
        "Course,CS101\nTerm,2027\n\nTunnus,Nimi\n1001,Alpha Student\n1002,Beta Learner",
        "№,Зачётка,ФИО\n1,1001,Alpha Student\n2,1002,Beta Learner\nИтого: 2",
        "Tunnus,Nimi,\n,Etu,Suku\n1001,Alpha,Student\n1002,Beta,Learner",
        "Nombre,Apellido paterno,Apellido materno,Matrícula\nAlpha,Student,,1001\nBeta,,Learner,1002",
        "Student,Tunnus\nAlpha Student,1001\nBeta Learner,1002",
        "学号 / Student ID,姓名 / Name\n1001,Alpha Student\n1002,Beta Learner",
        "Student ID,Name,\n,First,Last\n1001,Alpha,Student\n1002,Beta,Learner",
        "Student,\nID,Name\n1001,Alpha Student\n1002,Beta Learner",
        'id,name\n"1,001",Alpha Student\n"1,002",Beta Learner',
        "id,name\n1001,Alpha Student\n1002,Beta Learner\nTotal: 2 students,",
        "id,name\n1001,Alpha Student\n1002,Beta Learner\nYhteensä,2\nPrinted on 2 January 2027",
        "name,id\nAlpha Student,1001\nBeta Learner,1002\nTotal,2",
        "id,name\nSection A,\n1001,Alpha Student\nSection B,\n1002,Beta Learner",
        "name,id\nMorning group,\nAlpha Student,1001\nLab 2,\nBeta Learner,1002",
        "no,id,name\nAamu\n1,1001,Alpha Student\nno,id,name\n2,1002,Beta Learner",
        "id,name,Role\n1001,Alpha Student,Student\n9,Gamma Staff,TA\n1002,Beta Learner,Auditor\n,Delta Staff,Teacher",
        "ID,開始時刻,完了時刻,名前,番号\n1,1/2/27 9:00,1/2/27 9:30,Alpha Student,1001\n"
        "2,1/2/27 9:01,1/2/27 9:31,Beta Learner,1002",
    ],
)
def test_as_registries_write_it(roster, text):
    assert roster(text) == CLASS


@pytest.mark.parametrize(
    ("text", "students"),
    [
        ("id,name\n1,Alpha Student\n2,Beta Learner", [("1", "Alpha Student"), ("2", "Beta Learner")]),
        (
            "id,name\n1001,Alpha Student\n1002,\n,Beta Learner",
            [CLASS[0], ("1002", ""), ("Beta Learner",) * 2],
        ),
        (
            "id,name\n1001,Alpha Student\n1002,Grupo Li\n1003,Page",
            [CLASS[0], ("1002", "Grupo Li"), ("1003", "Page")],
        ),
        ("Group 1\nGroup 2", [("Group 1",) * 2, ("Group 2",) * 2]),
        (
            "Name\nAlpha Student\nPage\nBeta Learner",
            [(name, name) for name in ("Alpha Student", "Page", "Beta Learner")],
        ),
    ],
)
def test_no_student_is_left_out(roster, text, students):
    assert roster(text) == students


@pytest.mark.parametrize(
    ("text", "message", "columns"),
    [
        (
            "Tunnus,Puhelin,Name\n1001,5550101,Alpha Student\n1002,5550102,Beta Learner",
            "'Tunnus' or 'Puhelin'",
            {"id": "tunnus"},
        ),
        (
            "id,Ohjaaja,Nimi\n1001,Gamma Staff,Alpha Student\n1002,Delta Staff,Beta Learner",
            "'Ohjaaja' or 'Nimi'",
            {"name": "Nimi"},
        ),
        ("5550101,1001,Alpha Student\n5550102,1002,Beta Learner", "no header", {"id": "B"}),
    ],
)
def test_a_doubtful_column_is_refused_until_it_is_named(tmp_path, roster, text, message, columns):
    with pytest.raises(QuizpropError, match=message):
        roster(text)
    assert [(s.id, s.name) for s in read_roster(tmp_path / "roster.txt", columns).students] == CLASS
    with pytest.raises(QuizpropError, match="no column 'Missing'"):
        read_roster(tmp_path / "roster.txt", dict.fromkeys(columns, "Missing"))


def test_exam_says_what_it_read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    book = openpyxl.Workbook()
    for row in (["Tunnus", "Puhelin", "Name"], [1001, 5550101, "Alpha\x7fStudent"], ["Total: 1"]):
        book.active.append(row)
    old = book.create_sheet("Old")
    old.append(["Tunnus", "Name"])
    old.append([901, "Beta Learner"])
    old.sheet_state = "hidden"
    book.save("class.xlsx")
    Path("exam.toml").write_text('title = "Exam"\n[[questions]]\ntemplate = "parameters/dense"\n')
    command = "exam exam.toml --roster class.xlsx --format md --column id=Tunnus"
    assert CliRunner().invoke(quizprop, command).output.splitlines()[:5] == [
        "Read 1 student from class.xlsx, sheet Sheet.",
        "  Columns: id = 'Tunnus'; name = 'Name'",
        "  First: 1001 Alpha Student",
        "  Rows left out: row 3 (Total: 1)",
        "Left out class.xlsx, sheet Old, which is hidden.",
    ]
