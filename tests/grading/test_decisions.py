"""The teacher's decisions: made easily, kept for good, and never stuck to another answer."""

import os
from decimal import Decimal

import pytest
from click.testing import CliRunner

from quizprop import QuizpropError
from quizprop.cli import quizprop
from quizprop.grading.points import read_points
from tests.grading.course import Course, paper, said

ROWS = [
    ["001", "100", "440", "0.25", "B", "smooth"],
    ["002", "110", "480", "1/4", "C", "smooth"],
    ["003", "130", "520", "0.5", "B", "=cmd|'x'!A1"],
]


@pytest.fixture
def graded(course):
    course.grade(course.sheet(*ROWS))
    return course


def test_review_groups_identical_answers_beside_the_key(graded):
    first, second = graded.rows("review.csv")
    assert (first["students"], first["answer"], first["max"]) == ("001, 002", "smooth", "3")
    assert first["key"].startswith("It is smooth.")
    assert second["answer"].startswith("'=")


@pytest.mark.parametrize(("typed", "separator"), [("1.5", ","), ("1,5", ";"), ("50%", "\t"), ("1.5/3", ",")])
def test_points_typed_in_review_are_logged_and_listed(graded, typed, separator):
    graded.review({"smooth": typed}, reason="Half", delimiter=separator)
    result = graded.grade()
    assert [(c.script.student, c.part, c.before, c.after) for c in result.changes] == [
        ("001", "4a", "", "1.5"),
        ("002", "4a", "", "1.5"),
    ]
    assert [(decision.reason, decision.time[:2]) for decision in result.decided] == [("Half", "20")]
    assert graded.marks("status") == {"001": "final", "002": "final", "003": "provisional"}
    (graded.folder / "review.csv").unlink()
    assert graded.grade(graded.root / "responses.csv").changes == []
    assert graded.marks("4a")["002"] == "1.5"


def test_review_opened_in_one_column_by_a_semicolon_excel(graded):
    path = graded.folder / "review.csv"
    header, first, second = path.read_text("utf-8-sig").splitlines()
    graded.sheet([first, "1,5"], [second, ""], name=path, header=[header, ""], delimiter=";")
    graded.grade()
    assert graded.marks("4a") == {"001": "1.5", "002": "1.5", "003": ""}


@pytest.mark.parametrize("typed", ["two", "4", "-1", "1/2", "01. Mai", "nan"])
def test_points_that_are_not_understood_stay_in_the_file(graded, typed):
    graded.review({"smooth": typed}, reason="Note")
    for _ in range(2):
        assert said(graded.grade(), "review.csv, row 2", typed)
        assert [graded.rows("review.csv")[0][name] for name in ("points", "reason")] == [typed, "Note"]
    assert graded.marks("4a")["001"] == ""


def test_a_review_file_without_its_header_is_left_alone(graded):
    path = graded.folder / "review.csv"
    path.write_text("r123,4a,2\n", encoding="utf-8")
    assert said(graded.grade(), "No points were taken")
    assert path.read_text(encoding="utf-8") == "r123,4a,2\n"


def test_a_decision_does_not_stick_to_a_new_answer(graded):
    graded.review({"smooth": "3"})
    graded.grade(override=[("001", "2a", "1")])
    result = graded.grade(graded.sheet(["001", "100", "440", "7", "B", "rough"], *ROWS[1:]))
    assert (graded.marks("2a")["001"], graded.marks("4a")) == ("0", {"001": "", "002": "3", "003": ""})
    assert said(result, "no longer applies", "'0.25'", "'7'")


@pytest.mark.parametrize(
    ("request_", "part", "after"),
    [
        ({"override": [("Student 02", "Q2a", "0,25")]}, "2a", ["0", "0.25", "1"]),
        ({"accept": [("2a", "0.25")]}, "2a", ["1", "1", "1"]),
        ({"accept": [("3a", "B")], "like": "001"}, "3a", ["1", "1", "0"]),  # Glorot, wherever it is printed
        ({"accept": [("1a", "100")], "like": "AAAA"}, "1a", ["2", "0", "2"]),
        ({"credit": [("forgot-bias", "1")]}, "1a", ["2", "2", "2"]),
        ({"credit": [("1a:forgot-bias", "33%")]}, "1a", ["0.66", "0.66", "2"]),
        ({"drop": ["4"]}, "max", ["5", "5", "5"]),
    ],
)
def test_each_decision_lasts_until_it_is_undone(graded, request_, part, after):
    before = graded.rows("marks.csv")
    [decision] = graded.grade(**request_, reason="Appeal").decided
    graded.grade(graded.root / "responses.csv")
    assert list(graded.marks(part).values()) == after
    for row in graded.rows("marks.csv"):
        assert Decimal(row["total"]) == sum(Decimal(row[name] or 0) for name in row if name[0].isdigit())
    assert graded.grade(undo=[decision.id]).changes
    assert graded.rows("marks.csv") == before


def test_undoing_a_second_thought_restores_the_first(graded):
    graded.grade(override=[("001", "4a", "1")])
    [second] = graded.grade(override=[("001", "4a", "2")]).decided
    graded.grade(undo=[second.id])
    assert graded.marks("4a")["001"] == "1"


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"override": [("nobody", "1a", "1")]}, "No student"),
        ({"override": [("001", "1a", "3")]}, "from 0 to 2"),
        ({"accept": [("1a", "100")]}, "--like"),
        ({"accept": [("2a", "what")]}, "cannot be read"),
        ({"credit": [("forgot-bais", "1")]}, "forgot-bias"),
        ({"undo": ["123456"]}, "No standing decision"),
        ({"forget": ["other.csv"]}, "responses.csv"),
    ],
)
def test_a_bad_request_logs_nothing(graded, request_, message):
    with pytest.raises(QuizpropError, match=message):
        graded.grade(drop=["1b"], **request_)
    assert not (graded.folder / "decisions.jsonl").exists()


def test_points_in_other_digits():
    assert read_points("๑.๕", Decimal(2)) == Decimal("1.5")


def test_the_command_takes_decisions_and_lists_changes(graded, monkeypatch):
    monkeypatch.chdir(graded.root)
    options = ["--accept", "2a", "-0.25", "--override", "001", "1a", "1", "--reason", "Method"]
    result = CliRunner().invoke(quizprop, ["grade", "exam", *options])
    assert result.exit_code == 0
    assert "001 (paper AAAA): 1a 0 → 1" in result.stdout
    assert CliRunner().invoke(quizprop, ["grade", "exam", "--decisions"]).stdout.count("(Method)") == 2


def test_points_saved_while_a_run_is_going_are_not_overwritten(graded, monkeypatch):
    def report_while_the_teacher_saves(*_):
        os.utime(graded.review({"smooth": "2"}), (1, 1))
        return ""

    with monkeypatch.context() as patch:
        patch.setattr("quizprop.reports.results.report_html", report_while_the_teacher_saves)
        graded.grade()
    graded.grade()
    assert graded.marks("4a")["001"] == "2"


def test_points_are_found_by_their_id_whatever_the_part_column_says(graded):
    path = graded.review({"smooth": "2"})
    path.write_text(path.read_text().replace(",4a,", ",4:00 AM,"))
    graded.grade()
    assert graded.marks("4a") == {"001": "2", "002": "2", "003": ""}


def test_the_latest_credit_counts_by_whichever_id_the_mistake_is_named(tmp_path):
    first = paper(0)
    first.questions[0].template, first.parts[0].mistakes[0].id = "parameters/memory", "thousand"
    course = Course(tmp_path, [first])
    course.grade(course.sheet(["001", first.parts[0].mistakes[0].answer]))
    for id, share in [("thousand", "50%"), ("decimal-megabytes", "0%"), ("thousand", "100%")]:
        graded = course.grade(credit=[(id, share)])
        score = graded.scripts[0].parts[0]
        assert (len(graded.decisions), score.points) == (1, score.out_of * int(share[:-1]) / 100)
