"""What `quizprop grade` and `quizprop summary` say."""

from pathlib import Path

import pytest
from click.testing import CliRunner

from quizprop.cli import quizprop
from quizprop.errors import counted
from quizprop.grading.entries import Answers
from quizprop.grading.records import Records
from quizprop.papers.key import Key, encode_key
from tests.grading.course import paper
from tests.grading.test_responses import answered
from tests.web.desk_page import DeskPage


@pytest.fixture
def run(course, monkeypatch):
    monkeypatch.chdir(course.root)
    return lambda line: CliRunner().invoke(quizprop, line.split()).output


def test_a_student_is_told_what_a_student_can_do(course, run):
    course.set_papers([paper(0, named=False)])
    (course.folder / "solutions.pdf").touch()
    answered(course, "mine.md", name="Student 01", q1a="9.69?", q4a="Because")
    output = run("grade exam mine.md")
    assert "Could not be read: 1a." in output and "solutions yourself: 4a." in output
    assert str(Path("answer_keys/exam/solutions.pdf")) in output and ".csv" not in output
    assert not list(course.folder.glob("marks-*"))
    course.sheet(["9001", "110"])
    assert "review.csv" in run("grade exam responses.csv")
    assert len(list(course.folder.glob("marks-*"))) == 2


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("out/exam/worksheet.md", "exam out/exam/worksheet.md"),
        ("responses.csv", "exam responses.csv"),
        ("responses.csv exam", "exam responses.csv"),
        ("exam.toml responses.csv", "exam responses.csv"),
        ("answer_keys/exam/", "exam"),
    ],
)
def test_a_path_in_place_of_the_name_gets_the_right_command(course, run, typed, meant):
    answered(course, "out/exam/worksheet.md")
    course.sheet()
    (course.root / "exam.toml").touch()
    assert run(f"grade {typed}").endswith(f"Run: quizprop grade {meant}\n")


def test_another_sittings_sheet_gets_one_message(course, run):
    other = course.folder.with_name("exam-makeup")
    other.mkdir()
    key = Key(seed="1", settings=course.key.settings, papers=[paper(1), paper(2)])
    (other / "key.json").write_bytes(encode_key(key))
    course.set_papers([paper(0)])
    course.sheet(["BBBB", "1"], ["cccc", "2"], header=["paper", "1a"])
    assert run("grade exam responses.csv").splitlines() == [
        "Error: The paper codes in responses.csv belong to exam-makeup, not to exam.",
        "Run: quizprop grade exam-makeup responses.csv",
    ]


def test_decisions_are_echoed_plainly(course, run):
    course.set_papers([paper(0, order=[1, 2, 0, 3]), paper(1)])
    assert "1a (printed as 3a): 2 for 001" in run("grade exam --override 001 1a 2.0")
    assert "1a: 1 for 002" in run("grade exam --override 002 1a 50%")
    assert "at most 100%" in run("grade exam --credit forgot-bias 500%")


def test_questions_from_several_papers_are_numbered_as_in_the_exam_file(course, run):
    course.set_papers([paper(0, order=[1, 0, 2, 3]), paper(1)])
    records = Records()
    records.add(Answers(paper="AAAA", student="001", answers={"1a": "120"}, variants={0: "BBBB", 1: "AAAA"}))
    records.save(course.folders)
    labels = ["1a", "1b", "2a", "3a", "4a"]
    assert [line.split()[0] for line in run("grade exam").splitlines()[:5]] == labels
    words = DeskPage(course.root).type("AAAA").text.split()
    assert list(dict.fromkeys(word for word in words if word in labels and word != "1b")) == [
        "1a",
        *labels[2:],
    ]


def test_a_file_that_is_no_source_is_not_sent_to_a_spreadsheet(course, run):
    (course.root / "print.pdf").write_bytes(b"%PDF-1.7\n%\x80\x80\x80\x80\n" + bytes(range(256)))
    output = run("summary print.pdf")
    assert ".py or .ipynb" in output and "XLSX" not in output


def test_counts_group_their_thousands():
    assert [counted(n, "script") for n in (1, 2.5, 1000)] == ["1 script", "2.5 scripts", "1,000 scripts"]
