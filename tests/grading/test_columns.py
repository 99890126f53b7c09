"""Whose a row is and which part a column holds, under any headings; and what spreadsheets do to cells."""

import openpyxl
import pytest
from click.testing import CliRunner

from quizprop import Code, QuizpropError, Shape
from quizprop.cli import quizprop
from quizprop.jobs.grade import grade
from quizprop.papers.index import read_label
from tests.grading.course import Course, arranged, paper, part, question, said

TIMES = "1/2/27 9:00:00,1/2/27 9:30:00"


def graded(course, text, encoding="utf-8", **columns):
    (course.root / "in.csv").write_text(text, encoding=encoding)
    return grade("exam", course.root / "in.csv", root=course.root, columns=columns)


@pytest.mark.parametrize(
    "title",
    [
        "ข้อ 1a",
        "ข้อที่ ๑ (a)",
        "คำถามที่ 1a เท่าไร",
        "第1a题",
        "第 1 题 (a)",
        "1a题",
        "問1a",
        "1번 a",
        "សំណួរទី១a",
        "Aufgabe 1a",
    ],
)
def test_labels_in_other_languages(title):
    assert read_label(title, {"1a", "1b"}) == "1a"


@pytest.mark.parametrize("title", ["1月", "1año", "คะแนน 1a", "1ก"])
def test_what_is_no_label(title):
    assert read_label(title, {"1a"}) == ""


@pytest.mark.parametrize(
    "text",
    [
        f"ID,開始時刻,完了時刻,メール,名前,1a,1b\n1,{TIMES},s2@example.com,,7,480\n2,{TIMES},s1@example.com,,110,440",
        f"รหัส,เริ่ม,เสร็จ,ผู้ตอบ,ข้อ 1a,ข้อ 1b\n1,{TIMES},Student 02,7,480\n2,{TIMES},Student 01,110,440",
        f"Tunnus,Alku,Loppu,Numero,1a,1b\n1,{TIMES},002,7,480\n2,{TIMES},001,110,440",
        "ID,メール,1a,1b\n1,s2@example.com,7,480\n2,s1@example.com,110,440",
        "ID,番号,1a,1b\n1,002,7,480\n2,001,110,440",
        "student,1a Is it first/last?,1b\n,-,-\n001,110,440\n002,7,480",
        "考号,第1a题,第1b题\n001,110,440\n002,7,480",
        "Koodi,Tehtävä 1a,Tehtävä 1b\naaaa,110,440\nBBBB,7,480",
        "Sukunimi,Etunimi,1a,1b\n01,Student,110,440\n02,Student,7,480",
        "student,1a n?,点数 - 1a n?,1b n?,1b n? [คะแนน]\n001,110,0,440,0\n002,7,110,480,0",
        "student,Question 1,\n,a,b\n001,110,440\n002,7,480",
        "Student ID,Answers,\n,1a,1b\n001,110,440\n002,7,480",
        "Student ID,Question 1,,Question 3\n,1a,1b,3a\n001,110,440\n002,7,480",
        "student,Pari,1a,1b\n001,Student 02,110,440\n002,Student 01,7,480",
        "Kuka,part,answer\n001,ข้อ 1a,110\n001,ข้อ 1b,440\n002,1a,7\n002,1b,480",
    ],
)
def test_columns_under_any_headings(course, text):
    graded(course, text)
    assert [(row["student"], row["1a"], row["1b"]) for row in course.rows("marks.csv")] == [
        ("001", "2", "1"),
        ("002", "0", "1"),
        ("003", "", ""),
    ]


def test_a_forms_counter_is_no_id_without_a_roster_either(tmp_path):
    course = Course(tmp_path, [paper(0, named=False)])
    graded(course, f"ID,Début,Fin,Courriel,1a\n4,{TIMES},s2@example.com,7\n9,{TIMES},s1@example.com,110")
    assert course.marks("1a") == {"s1@example.com": "2", "s2@example.com": "0"}


def test_a_table_that_has_lost_its_header_is_refused(course):
    with pytest.raises(QuizpropError, match="holds no responses"):
        graded(course, "001,1a,440\n002,7,480\n003,7,480")


def test_two_columns_of_ids_are_refused_until_one_is_named(course):
    text = "Oma,Pari,Eka\n001,002,110\n002,001,7"
    with pytest.raises(QuizpropError, match="both 'Oma' and 'Pari'"):
        graded(course, text.replace("Eka", "1a"))
    with pytest.raises(QuizpropError, match="no column 'Mail'"):
        graded(course, text, id="Oma", email="Mail", Q1a="Eka")
    assert said(graded(course, text, id="Oma", Q1a="Eka"), "'Pari' matches no part")
    assert course.marks("1a") == {"001": "2", "002": "0", "003": ""}


def test_grade_says_what_it_read(course, monkeypatch):
    monkeypatch.chdir(course.root)
    course.sheet(["001", "110"], ["002", "7"], ["003", "1", "5"], ["Total", "2"], header=["Kuka", "Eka"])
    output = CliRunner().invoke(quizprop, "grade exam responses.csv --column id=Kuka --column 1a=B").output
    assert output.splitlines()[:4] == [
        "Read 2 students from responses.csv.",
        "  Columns: id = 'Kuka'; 1a = 'Eka'; parts 1a",
        "  First: 001; 002",
        "  Rows left out: row 4 (003, 1, 5); row 5 (Total, 2)",
    ]


def test_percentages_in_answers_and_points(course):
    book = openpyxl.Workbook()
    for row in (["student", "2a", "4a"], [1, 0.5, "Smooth"]):
        book.active.append(row)
    book.active["B2"].number_format = "0%"
    book.save(course.root / "in.xlsx")
    assert course.grade(course.root / "in.xlsx").scripts[0].parts[2].answer == "50%"
    [row] = course.rows("review.csv")
    book = openpyxl.Workbook()
    for cells in (row, (row | {"points": 0.75}).values()):
        book.active.append(list(cells))
    book.active.cell(2, list(row).index("points") + 1).number_format = "0%"
    book.save(course.root / "points.xlsx")
    course.grade(course.root / "points.xlsx")
    assert course.marks("4a")["001"] == "2.25"


def one_part(tmp_path, rule):
    only = paper(0)
    only.questions = arranged([question("data/shapes", [part("a", "it", rule, 1)])])
    return Course(tmp_path, [only])


@pytest.mark.parametrize(
    ("cell", "verdict"),
    [
        ("(784,200)", "right"),
        ("-784200", "review"),
        ("-784,200", "review"),
        ("-784,100", "review"),
        ("(784,100)", "wrong"),
    ],
)
def test_a_shape_turned_into_a_negative_number(tmp_path, cell, verdict):
    course = one_part(tmp_path, Shape((784, 200)))
    assert graded(course, f'student,1a\n001,"{cell}"').scripts[0].parts[0].verdict == verdict


def test_signs_in_code_are_not_trusted_to_a_guessed_encoding(tmp_path):
    [score] = (
        graded(one_part(tmp_path, Code("activation = ___", "'relu'")), "student,1a\n001,‘relu’", "cp1252")
        .scripts[0]
        .parts
    )
    assert (score.verdict, "encoding was guessed" in score.reason) == ("review", True)
