"""Home's lists, absences, and comments that are offered again."""

from tests.grading.course import paper, said
from tests.web.desk_page import DeskPage


def test_finished_scripts_and_spares_are_listed_and_open(exam):
    exam.set_papers([paper(0), paper(1), paper(2, named=False)])
    desk = DeskPage(exam.root).type("AAAA", " ", " ", " ", "1", "esc")
    assert "Spares 1 CCCC not used Finished 1 AAAA Student 01 001 8" in desk.text
    assert desk.type("↓", "↓", "").script == ("CCCC", "")
    assert desk.type("esc", "↑", "").script == ("AAAA", "001")


def test_a_script_with_an_open_review_says_provisional(desk):
    assert "provisional, 1 to review 7 / 8" in desk.type("AAAA", " ", "a half", " ", "1").text
    assert "Student 01 001 provisional 7" in desk.type("esc").text
    assert "provisional" not in desk.type(":r", "", "AAAA").text


def test_an_absence_is_logged_shown_by_grade_and_undone(desk, exam):
    desk.type("AAAA", " ", "esc", ":absent 002")
    assert "Absent 1 BBBB" in desk.text and "0 of 2 scripts" in desk.text
    graded = exam.grade()
    assert said(graded, "002 was recorded as absent") and said(graded, "003 has no script")
    assert [row["decision"] for row in exam.rows("decisions.csv")] == ["002: absent"]
    assert "0 of 3 scripts" in desk.type("undo").text and said(exam.grade(), "002 has no script")
    assert "0 of 2 scripts" in desk.type("redo").text
    assert "0 of 3 scripts" in desk.type(":present 002").text
    desk.type("CCCC", ":ab")
    assert "0 of 3 scripts" in DeskPage(exam.root).type("CCCC", "undo").text


def test_an_absence_recorded_from_another_script_is_what_undo_reaches(desk):
    desk.type("AAAA", " ", ":absent 002", "undo")
    assert not desk.desk.absences and desk.desk.records.script_ids()


def test_an_absence_needs_one_student_without_a_script(desk):
    desk.type("AAAA", " ")
    assert "has a script" in desk.refusal(":absent") and "Several" in desk.refusal(":absent student")
    assert "which student" in desk.type("esc").refusal(":absent")
    assert "No student" in desk.refusal(":absent nobody") and "not recorded" in desk.refusal(":present 002")


def test_a_script_that_turns_up_is_graded_despite_an_absence(desk, exam):
    assert "recorded as absent" in desk.type(":absent 001", "AAAA", " ").text
    graded = exam.grade()
    assert said(graded, "recorded as absent, but has a script") and exam.marks()["001"] == "3"
    assert not said(exam.grade(undo=[graded.decisions[0].id]), "recorded as absent")


def test_comments_are_offered_again_without_notes_or_names(desk):
    desk.type("AAAA", " ", " ", " ", "1 Neat ## Lenient", "BBBB", " ", " ", " ", "0 Well tried, student 02")
    text = desk.type("CCCC", " ", " ", " ").text
    assert "1 Neat ×1" in text and "Lenient" not in text and "Well tried" not in text
    assert "Neat" not in desk.type("↑").text
