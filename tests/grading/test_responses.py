"""Every shape of responses gives the same marks, and nobody is dropped or guessed."""

import datetime

import openpyxl
import pytest
from click.testing import CliRunner

from quizprop import QuizpropError
from quizprop.cli import quizprop
from quizprop.render.markdown import paper_markdown
from quizprop.responses.worksheet import read_worksheet
from tests.grading.course import HEADER, Course, paper, said

RIGHT = ["001", "110", "440", "0.5", "A", "/"]
SLIP = ["002", "110", "440", "1/2", "A", "/"]  # the biases left out and carried on, and a wrong option
TOTALS = {"001": "5", "002": "2", "003": ""}


def test_marks_csv(course):
    graded = course.grade(course.sheet(RIGHT, SLIP, ["003", "", "", "", "", ""]))
    assert (course.folder / "marks.csv").read_text("utf-8-sig").splitlines() == [
        "paper,student,name,total,max,status,1a,1b,2a,3a,4a",
        "AAAA,001,Student 01,5,8,final,2,1,1,1,0",
        "BBBB,002,Student 02,2,8,final,0,1,1,0,0",
        "CCCC,003,Student 03,,,absent,,,,,",
    ]
    first, second = graded.scripts[1].parts[:2]
    assert (first.mistake, second.carried) == ("forgot-bias", True)
    assert said(graded, "responses.csv, row 4", "003 is absent")


@pytest.mark.parametrize(
    "text",
    [
        "Exam, results\n\nStudent ID;Q1a;1 (b);q2A;Question 3;4.a\n001;110;440;0,5;a;/\n\n2;110;440;1/2;A;/\n",
        "paper\t1a\t1b\t2a\t3a\t4a\naaaa\t110\t440\t.5\tA\t/\nBB-BB\t110\t440\t.5\tA\t/\n",
        'name,1a,1b,2a,3a,4a\nSTUDENT 01,110,440,.5,A,/\n"02, Student",110,440,.5,A,/\n',
        "Timestamp,Username,Total score,1a Count?,1a Count? [Score],1b Size,Q2 Half,Q3 Is it He?,Q4 Why\n"
        "2027/01/02,S1@example.com,0 / 8,110,-- / 0,440,0.5,He,/\n2027/01/02,s2@example.com,,110,,440,0.5,LeCun,/\n",
        "ID,Start time,Completion time,Email,Name,Student ID,1a,Points - 1a,Feedback - 1a,1b,2a,3a,4a\n"
        "2,,,anonymous,,001,110,,,440,0.5,He;,/\n1,,,anonymous,,002,110,,,440,0.5,LeCun;,/\n",
        "student,part,answer\n"
        + "".join(
            f"{row[0]},Q{label},{row[x]}\n" for x, label in enumerate(HEADER) if x for row in (RIGHT, SLIP)
        ),
        "student,question,part,response\n"
        + "".join(
            f"{r[0]},{label[0]},{label[1]},{r[x]}\n"
            for r in (RIGHT, SLIP)
            for x, label in enumerate(HEADER)
            if x
        ),
    ],
    ids=["as typed", "by code", "by name", "google", "microsoft", "long", "long in two columns"],
)
def test_other_layouts_give_the_same_marks(course, text):
    (course.root / "in.csv").write_text(text, encoding="utf-8")
    graded = course.grade(course.root / "in.csv")
    assert course.marks() == TOTALS
    assert graded.problems == ["003 has no script, and is absent."]


def test_a_cell_turned_into_a_date_goes_to_review(course):
    book = openpyxl.Workbook()
    for row in (HEADER, [1, 110, 440, datetime.date(2027, 1, 2), "A"]):
        book.active.append(row)
    book.save(course.root / "in.xlsx")
    course.grade(course.root / "in.xlsx", course.sheet(["002", "", "", "2-Jan"], ["003", "", "", "1/2/2027"]))
    assert ["a date" in row["why"] for row in course.rows("review.csv")] == [True] * 3
    assert course.marks("status") == dict.fromkeys(TOTALS, "provisional")
    assert course.marks()["001"] == "4"


def test_bad_rows_and_columns_are_named_and_the_rest_graded(course):
    rows = [RIGHT, ["999", "1"], SLIP, ["002", "120", "440"], ["003", "1", "2", "3", "4", "5", "6", "7"]]
    graded = course.grade(course.sheet(*rows, header=[*HEADER, "9z"]))
    assert said(graded, "responses.csv, row 1", "'9z'")
    assert said(graded, "responses.csv, row 3", "'999' is unknown")
    assert said(graded, "responses.csv, row 5 repeats 002", "row 4")
    assert said(graded, "responses.csv, row 6", "more cells")
    assert (course.marks()["001"], course.marks("1a")["002"]) == ("5", "")
    course.grade(course.sheet(RIGHT, SLIP))
    assert course.marks() == TOTALS


def test_a_missing_column_is_not_entered_rather_than_zero(course):
    graded = course.grade(course.sheet(RIGHT[:3], header=HEADER[:3]))
    assert (course.marks("2a")["001"], course.marks("status")["001"]) == ("", "provisional")
    assert said(graded, "Not entered", "2a, 3a, 4a")


def test_a_student_may_sit_a_spare_or_anothers_paper(course):
    course.set_papers([paper(0), paper(1), paper(2, named=False)])
    rows = [["AAAA", "001"], ["CCCC", "001", "130"], ["AAAA", "002", "110"], ["ZZZZ", "", "1"]]
    graded = course.grade(course.sheet(*rows, header=["paper", "student", "1a"]))
    assert [(row["paper"], row["student"], row["1a"]) for row in course.rows("marks.csv")] == [
        ("AAAA", "002", "2"),
        ("CCCC", "001", "2"),
    ]
    assert said(graded, "row 4", "printed for 001")
    assert said(graded, "row 5", "ZZZZ")


def test_shuffled_labels_are_read_as_printed_and_reported_by_slot(course):
    course.set_papers([paper(0), paper(1, order=[1, 0, 2, 3])])
    rows = [["001", "110", "440", "9", ""], ["002", "9", "", "120", "480"]]
    course.grade(course.sheet(*rows, header=["student", "1a", "1b", "2a", "2b"]))
    assert [[row[id] for id in ("1a", "1b", "2a")] for row in course.rows("marks.csv")] == [
        ["2", "1", "0"]
    ] * 2


def test_a_file_with_no_responses_is_an_error_that_writes_nothing(course):
    with pytest.raises(QuizpropError, match="holds no responses"):
        course.grade(course.sheet(["1", "2"], header=["x", "y"]))
    assert [path.name for path in course.folder.iterdir()] == ["key.json"]


def answered(course, path, name="", **answers):
    text = paper_markdown(course.key.papers[0], course.key.settings).replace("Name: ", f"Name: {name}")
    for label, answer in answers.items():
        text = text.replace(f"**Answer {label[1:]}:** ", f"**Answer {label[1:]}:** {answer}")
    path = course.root / path
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def test_a_student_marks_a_worksheet_and_tries_again(tmp_path, monkeypatch):
    course = Course(tmp_path, [paper(0, named=False)])
    monkeypatch.chdir(tmp_path)
    answered(course, "out/exam/worksheet.md", q1a="100", q1b="400", q2a="\x1b[2J")
    output = CliRunner().invoke(quizprop, ["grade", "exam", "out/exam"]).output
    for words in ("Key: 110", "You left out the biases.", "Carried", "1 / 8"):
        assert words in output
    assert "\x1b" not in output
    course.grade(answered(course, "out/exam/worksheet.md", name="Student 09", q1a="110", q1b="440"))
    assert course.marks() == {"Student 09": "3"}


def test_a_class_answers_one_quiz_in_a_folder_with_other_files(tmp_path):
    course = Course(tmp_path, [paper(0, named=False)])
    answered(course, "in/a.md", q1a="110")
    answered(course, "in/b.md", q2a="0.5")
    answered(course, "in/c.md", name="Student 03", q1a="110", q3a="A")
    answered(course, "in/untouched.md")
    (tmp_path / "in" / "scan.pdf").write_bytes(b"%PDF")
    for _ in range(2):  # the second time the folder holds our own results too
        assert course.grade(tmp_path).problems == []
        assert course.marks() == {"in/a.md": "2", "in/b.md": "1", "Student 03": "3"}


def test_where_a_worksheet_answer_ends():
    text = (
        "Paper `AAAA`\nName: A\\_B\n**Answer 1a:** 1 2\n3 4\n\n**(b)** Next\n"
        "**Answer 1b:**\n```python\n# note\nx\n```\n"
        "## Question 2\ntext\n**Answer 2a:** `relu`\n---\nrest\n**Answer 2b:** ```\nopen\n**(c)** Next\n**Answer 2c:**"
    )
    [sheet] = read_worksheet(text, "sheet.md")
    assert (sheet.paper, sheet.name) == ("AAAA", "A_B")
    assert sheet.answers == {"1a": "1 2\n3 4", "1b": "# note\nx", "2a": "relu", "2b": "open", "2c": ""}


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("\n**(3, 4)**", "(3, 4)"),
        ("\n\n**(b)**", "(b)"),
        ("\n**(b)** He", "**(b)** He"),
        ("\n__110__", "110"),
        ("*0.5*", "0.5"),
        ("***B***", "B"),
        ("\n**x**2 + 1**", "x**2 + 1"),
        ("**A** or **B**", "**A** or **B**"),
        ("\n**`'relu'`**", "'relu'"),
        ("\n# the last axis\nx[-1]", "# the last axis\nx[-1]"),
    ],
)
def test_a_worksheet_answer_may_be_dressed_in_markdown(typed, answer):
    text = f"**Answer 1a:** {typed}\n\n**(b)** Next *(1 point)*\n\n**Answer 1b:** {typed}\n\n# Part B\n\n## Question 2"
    assert read_worksheet(text, "sheet.md")[0].answers == {"1a": answer, "1b": answer}


def test_a_sheet_with_no_answers_makes_everyone_absent(course):
    course.grade(course.sheet(["001"], ["002"]))
    assert set(course.marks("status").values()) == {"absent"}
