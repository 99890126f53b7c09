"""What was made or decided before a correction does not outlive it unnoticed."""

import pytest
from msgspec.structs import replace

from quizprop import Integer
from tests.grading.course import Course, paper, said
from tests.grading.test_responses import answered
from tests.grading.test_results import text_of


def correct_1a(course, value):
    first = course.key.papers[0].questions[0]
    first.parts[0] = replace(first.parts[0], rule=Integer(value), answer=str(value))
    course.set_papers(course.key.papers)


def test_feedback_is_renewed_with_its_content_though_no_mark_changes(course):
    course.grade(course.sheet(["001", "7"], ["002", "7"]), feedback=True)
    pdf = course.folder / "feedback" / "001-AAAA.pdf"

    def renewed(*files, **requests):
        graded = course.grade(*files, **requests)
        assert not graded.changes
        assert [path for path in graded.written if path.suffix == ".pdf"] == [pdf]
        return text_of(pdf)

    correct_1a(course, 4321)
    assert "Right answer 4321" in renewed()
    course.key.papers[0].name = "Student 77"
    course.set_papers(course.key.papers)
    assert "Student 77" in renewed()
    assert "Your answer 8" in renewed(course.sheet(["001", "8"], ["002", "7"]))
    assert "Look again" in renewed(override=[("001", "1a", "0")], reason="Look again")
    assert not any(path.suffix == ".pdf" for path in course.grade().written)


def test_annotated_feedback_moves_aside_and_stays_there(course):
    course.grade(course.sheet(["001", "7"]), feedback=True)
    (course.folder / "feedback" / "001-AAAA.pdf").write_bytes(b"annotated")
    correct_1a(course, 4321)
    course.grade()
    course.grade()
    assert "4321" in text_of(course.folder / "feedback" / "001-AAAA.pdf")
    assert (course.folder / "feedback" / "001-AAAA-edited-1.pdf").read_bytes() == b"annotated"


@pytest.mark.parametrize("correction", ["key", "accept"])
def test_an_override_that_holds_a_right_answer_down_is_listed(course, correction):
    graded = course.grade(course.sheet(["001", "7"]), override=[("001", "1a", "1.00")])
    [decision] = graded.decisions
    assert not said(graded, "--undo")
    if correction == "key":
        correct_1a(course, 7)
    else:
        course.grade(accept=[("1a", "7")], like="001")
    assert said(course.grade(), "1a: 1 for 001", "less than the 2", f"--undo {decision.id}")
    assert course.marks()["001"] == "1"
    assert not said(course.grade(undo=[decision.id]), "--undo")
    assert course.marks()["001"] == "2"


def test_so_are_points_from_review(course):
    course.grade(course.sheet(["001", "", "", "", "", "7"]))
    course.review({"7": "1"})
    [decision] = course.grade().decisions
    last = course.key.papers[0].questions[3]
    last.parts[0] = replace(last.parts[0], kind="integer", rule=Integer(7), answer="7")
    course.set_papers(course.key.papers)
    assert said(course.grade(), "less than the 3", f"--undo {decision.id}")


def test_another_name_on_a_worksheet_replaces_the_script(tmp_path):
    course = Course(tmp_path, [paper(0, named=False)])
    course.grade(answered(course, "mine.md", name="Student 01", q1a="1"))
    graded = course.grade(answered(course, "mine.md", name="Student 10", q1a="110"))
    assert course.marks() == {"Student 10": "2"}
    assert said(graded, "in place of Student 01")
