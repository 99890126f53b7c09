"""Undo, redo and clearing, each of which keeps to one script."""

import shutil

import pytest

from tests.grading.course import paper, said
from tests.web.desk_page import DeskPage
from tests.web.test_desk import marks

FULL = ["2", "1", "1", "1", "3"]


def test_undo_never_reaches_another_script(desk, exam):
    desk.type("AAAA", " ", "BBBB", " ", "CCCC")
    assert "nothing to undo on this script" in desk.type("undo").text
    desk.type("esc", "undo", ":r", "undo", "AAAA", "undo", "undo")
    assert desk.script == ("AAAA", "001")
    assert marks(exam, "002")[:2] == ["2", "1"] and exam.marks("status")["001"] == "absent"


def test_redo_restores_steps_in_order_without_conflicts(desk, exam):
    desk.type("AAAA", "7", "↑", "100", "↑", "#1 Half", "↑", "")
    for _ in range(2):
        assert "not started" in desk.type(*["undo"] * 4).text
        assert "nothing to redo" in desk.type("BBBB", "redo").text
        desk.type("AAAA", "redo", "redo", "redo")
        assert marks(exam)[0] == "1"
        desk.type("redo")
        assert marks(exam)[0] == "2"
    assert "nothing to redo" in desk.type("undo", "/", "redo").text and marks(exam)[0] == "0"


def test_a_decision_for_a_group_is_undone_only_in_the_review_list(desk, exam):
    exam.grade(exam.sheet(*([id, "1", "1", "a half", "A", "/"] for id in ("001", "002"))))
    desk.type(":r", "", ":o 001", "undo")
    assert marks(exam)[2] == marks(exam, "002")[2] == "1"
    desk.type(":r", "undo")
    assert marks(exam)[2] == marks(exam, "002")[2] == ""
    desk.type("redo")
    assert marks(exam)[2] == marks(exam, "002")[2] == "1"


def test_a_student_whose_paper_another_sat_still_waits(desk, exam):
    desk.type("AAAA", "@002", " ", " ", " ", "1", "CCCC", " ", " ", " ", "1", "esc")
    assert "Student 01 001 not started, paper sat by 002" in desk.text
    assert "2 of 3 scripts" in desk.text and "Everything is entered" not in desk.text
    assert "nothing to undo" in desk.type("001", "undo").text and marks(exam, "002") == FULL
    assert desk.type("AAAA").script == ("AAAA", "002")
    assert "Everything is entered" in desk.type("BBBB", "@001", " ", " ", " ", "1", "esc").text


@pytest.mark.parametrize("restart", [False, True])
def test_a_merged_script_is_cleared_and_brought_back(exam, tmp_path_factory, restart):
    copy = tmp_path_factory.mktemp("copy")
    shutil.copytree(exam.root, copy, dirs_exist_ok=True)
    DeskPage(copy).type("AAAA", "7", "↑", "", " ", " ", " ", "1", "BBBB", " ")
    logs = list((copy / "answer_keys" / "exam").glob("*.jsonl"))
    exam.grade(*logs)
    desk = DeskPage(exam.root).type("AAAA", ":clear")
    exam.grade(*logs)
    assert exam.marks() == {"001": "", "002": "3", "003": ""}
    desk = DeskPage(exam.root) if restart else desk
    desk.type("AAAA", "undo")
    assert marks(exam) == FULL
    assert "nothing to undo" in desk.type("undo").text and marks(exam) == FULL
    assert "not started" in desk.type("redo").text


def test_a_cleared_row_stays_cleared_until_it_changes(desk, exam):
    sheet = exam.sheet(["001", "110", "440", "0.5", "A", "#3 Good"])
    exam.grade(sheet)
    desk.type("AAAA", ":c")
    assert said(exam.grade(sheet), "row 2", "cleared at the desk") and exam.marks()["001"] == ""
    desk.type("undo")
    assert not said(exam.grade(sheet), "cleared") and marks(exam) == FULL
    exam.grade(exam.sheet(["001", "110", "440", "0.5", "A", "#1 Poor"]))
    assert marks(exam)[-1] == "1"
    desk.type(":c")
    exam.grade(exam.sheet(["001", "110", "440", "0.5", "B", "#1 Poor"]))
    assert marks(exam) == ["2", "1", "1", "0", "1"]


def test_clearing_a_spare_frees_its_student_and_its_code_undoes_that(exam):
    exam.set_papers([paper(0), paper(1, named=False)])
    desk = DeskPage(exam.root).type("BBBB", "@001", " ", ":clear", "esc")
    assert desk.type("001").script == ("AAAA", "001")
    assert DeskPage(exam.root).type("BBBB", "undo").script == ("BBBB", "001")
    assert marks(exam)[:2] == ["2", "1"]


def test_a_desk_for_some_questions_does_not_clear_the_others(desk, exam):
    assert "Nothing is entered" in desk.type("AAAA").refusal(":clear")
    desk.type(" ", " ")
    assert "also has 1a, 1b" in DeskPage(exam.root, questions=[2]).type("AAAA").refusal(":clear")
