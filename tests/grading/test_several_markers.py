"""Markers who disagree are a conflict, whatever order their files come in; markers who agree are not."""

from decimal import Decimal

import pytest

from quizprop.grading.entries import Answers, Finding, Override
from quizprop.grading.logs import append_log
from tests.grading.course import said

ROW = ["001", "110", "440", "0.5", "A", "smooth"]


def returned(course, name, part, **cells):
    """A copy of the review list with one part's row filled in."""
    rows = [row | cells if row["part"] == part else row for row in course.rows("review.csv")]
    return course.sheet(*(row.values() for row in rows), name=name, header=list(rows[0]))


def two_readings(course, one, other, later="400"):
    rest = [later, "0.5", "A", "/"]
    return course.grade(
        course.sheet(["001", one, *rest], name="z.csv"), course.sheet(["001", other, *rest], name="a.csv")
    )


@pytest.mark.parametrize("together", [True, False])
def test_two_review_lists_that_disagree_conflict_until_it_is_settled(course, together):
    course.grade(course.sheet(ROW))
    lists = [returned(course, f"{points}.csv", "4a", points=points) for points in "10"]
    for files in [lists] if together else [lists[:1], lists[1:]]:
        course.grade(*files)
    [waiting] = course.rows("review.csv")
    assert (waiting["why"], course.marks("4a")["001"]) == ("Decisions disagree: 1 (1.csv) or 0 (0.csv).", "")
    course.review({"smooth": "1"})
    course.grade()
    assert course.grade(*lists).decided == []
    assert course.marks("4a")["001"] == "1"


def test_two_markers_who_settle_one_conflict_differently_conflict_again(course):
    course.grade(course.sheet(ROW))
    for round in ("first", "second"):
        for path in [returned(course, f"{round}{points}.csv", "4a", points=points) for points in "10"]:
            course.grade(path)
        assert course.marks("4a")["001"] == ""


def test_two_review_lists_that_agree_do_not_conflict(course):
    course.grade(course.sheet(ROW))
    course.grade(returned(course, "a.csv", "4a", points="1.5"), returned(course, "b.csv", "4a", points="50%"))
    assert course.marks("4a")["001"] == "1.5"


@pytest.mark.parametrize(
    ("second", "conflict"),
    [
        ({"findings": [Finding("Says smooth", False)]}, True),
        ({"findings": [Finding("Says smooth", True)], "reason": "Good"}, False),
        ({"reason": "Not met: Says smooth. Vague"}, True),  # as the first release logged its ticks
        ({"reason": "Met: Says smooth."}, False),
        ({"reason": "Vague"}, False),
    ],
)
def test_equal_points_for_different_criteria_conflict(course, second, conflict):
    course.grade(course.sheet(ROW))
    given = {"paper": "AAAA", "student": "001", "part": "4a", "answer": ROW[5], "points": Decimal("1.5")}
    append_log(course.folders.decisions_log, [Override(**given, findings=[Finding("Says smooth", True)])])
    append_log(course.root / "decisions.jsonl", [Override(**given, **second)])
    assert bool(said(course.grade(course.root / "decisions.jsonl"), "Conflict in 4a", "criteria")) == conflict


def test_notes_and_other_columns_are_not_the_students_comment(course):
    course.grade(course.sheet(ROW))
    path = returned(course, "a.csv", "4a", points="1", reason="Vague", note="Copied?", marker="ZQ")
    [decision] = course.grade(path).decided
    assert (decision.reason, decision.note) == ("Vague", "Copied?; ZQ")


def test_commas_typed_in_a_text_editor_stay_in_the_reason(course):
    course.grade(course.sheet(ROW))
    path = course.folder / "review.csv"
    path.write_text(path.read_text("utf-8-sig").replace(",3,,,,", ",3,1,5,True, but vague,,"), "utf-8")
    [decision] = course.grade().decided
    assert (decision.points, decision.reason) == (1.5, "True, but vague")


@pytest.mark.parametrize("order", [1, -1])
def test_a_blank_against_points_is_a_conflict(course, order):
    for name, cell in [("a.csv", "/"), ("b.csv", "#2")][::order]:
        course.grade(course.sheet([*ROW[:5], cell], name=name))
    assert course.rows("review.csv")[0]["why"] == "Decisions disagree: 2 (b.csv) or blank (a.csv, row 2)."
    course.review({"": "2"})
    course.grade()
    assert (course.marks("4a")["001"], course.marks("status")["001"]) == ("2", "final")


def test_a_blank_at_one_desk_against_points_at_another_is_a_conflict(course):
    who = {"paper": "AAAA", "student": "001"}
    append_log(course.folders.answers_log, [Answers(**who, answers={"4a": ""})])
    append_log(course.root / "decisions.jsonl", [Override(**who, part="4a", answer="", points=2)])
    assert said(course.grade(course.root / "decisions.jsonl"), "Conflict in 4a")
    course.grade(override=[("001", "4a", "1")])
    assert course.marks("4a")["001"] == "1"


def test_a_blank_against_an_answer_is_a_conflict(course):
    assert said(two_readings(course, "/", "110"), "blank in z.csv, row 2; '110' in a.csv, row 2")


@pytest.mark.parametrize(("one", "other"), [("26,205", "26205"), ("110", "110.0"), ("100", "= 100")])
def test_two_spellings_of_one_answer_are_no_conflict(course, one, other):
    assert not said(two_readings(course, one, other), "Conflict")
    assert course.marks("status")["001"] == "final"


def test_each_reading_is_listed_with_its_own_file(course):
    assert said(two_readings(course, "100", "700"), "'100' in z.csv, row 2; '700' in a.csv, row 2")


@pytest.mark.parametrize(("reading", "marks"), [("100", ["0", "1"]), ("110", ["2", "0"]), ("/", ["0", "0"])])
def test_settling_a_reading_settles_its_follow_through(course, reading, marks):
    two_readings(course, "100", "700")
    assert [row["part"] for row in course.rows("review.csv")] == ["1a", "1b"]
    path = returned(course, "list.csv", "1a", reading=reading)
    for _ in range(2):
        assert not said(course.grade(path), "left open")
        assert [course.marks(part)["001"] for part in ("1a", "1b")] == marks


def test_points_for_a_conflict_leave_its_follow_through_open(course):
    two_readings(course, "100", "700")
    course.review({"100 ≠ 700": "0"})
    course.grade()
    assert [course.marks(part)["001"] for part in ("1a", "1b")] == ["0", ""]


def test_a_later_part_that_no_reading_affects_is_marked(course):
    two_readings(course, "100", "700", later="440")
    assert course.marks("1b")["001"] == "1"


@pytest.mark.parametrize("together", [True, False])
def test_two_lists_that_read_a_script_differently_conflict(course, together):
    two_readings(course, "100", "700")
    lists = [returned(course, f"{text}.csv", "1a", reading=text) for text in ("100", "200")]
    for files in [lists] if together else [lists[:1], lists[1:]]:
        assert not said(course.grade(*files), "has changed")
    assert course.rows("review.csv")[0]["answer"] == "100 ≠ 200"


def test_an_answer_that_follows_a_mangled_one_waits_for_it(course):
    course.grade(course.sheet(["001", "2-Jan", "2", "0.5", "A", "/"]))
    assert [row["part"] for row in course.rows("review.csv")] == ["1a", "1b"]


@pytest.mark.parametrize(
    ("column", "before", "after", "points"),
    [
        (1, "12,345", "12345", "0.5"),
        (3, "0.250", "0.25", "0.5"),
        (3, "1,234", "1234", "0.5"),
        (1, "12,345", "12346", "0"),
    ],
)
def test_an_override_holds_while_the_answer_means_the_same(course, column, before, after, points):
    part = ["", "1a", "1b", "2a"][column]
    course.grade(course.sheet([*ROW[:column], before, *ROW[column + 1 :]]), override=[("001", part, "0.5")])
    course.grade(course.sheet([*ROW[:column], after, *ROW[column + 1 :]]))
    assert course.marks(part)["001"] == points
