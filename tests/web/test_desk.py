"""What each key at the desk puts on record, judged by what `grade` then makes of it."""

import shutil

import pytest
from msgspec.structs import replace

from quizprop import Integer, Written
from quizprop.errors import QuizpropError
from quizprop.grading import records
from quizprop.papers.key import encode_key
from tests.grading.course import paper, said
from tests.web.desk_page import DeskPage

PARTS = ["1a", "1b", "2a", "3a", "4a"]


def marks(exam, student="001"):
    exam.grade()
    row = next(row for row in exam.rows("marks.csv") if row["student"] == student)
    return [row[part] for part in PARTS]


@pytest.mark.parametrize("typed", ["BBBB", "bbbb", "002", "2", "dent 02", "02, student", "s2@example.com"])
def test_a_script_is_found_by_code_id_or_part_of_a_name(desk, typed):
    assert desk.type(typed).script == ("BBBB", "002") and "120" in desk.text


def test_several_matches_open_nothing_until_one_is_chosen(desk):
    assert "3 scripts match" in desk.type("student").text
    assert "Several" in desk.refusal(" ") and "Several" in desk.refusal("")
    assert desk.type("↓", "↓", "").script == ("BBBB", "002")
    assert "No paper code" in desk.type("esc").refusal("nobody")


def test_a_code_typed_in_the_middle_of_a_script_opens_that_paper(desk, exam):
    assert desk.type("AAAA", "", "bbbb").script == ("BBBB", "002")
    assert marks(exam) == ["2", "", "", "", ""]


def test_a_blank_is_zero_and_a_part_not_entered_is_not(desk, exam):
    assert "3 parts left" in desk.type("AAAA", "", "/").text
    assert marks(exam) == ["2", "0", "", "", ""] and exam.marks("status")["001"] == "provisional"


def test_confirming_a_question_keeps_typed_parts_and_awards_no_written_one(desk, exam):
    desk.type("AAAA", "↓", "7", "↑", "↑", " ", " ", " ", " ", " ")
    assert desk.at == "4a" and "written" in desk.refusal("")
    assert marks(exam) == ["2", "0", "1", "1", ""]


def test_a_mistake_shows_its_name_and_where_it_leads(desk, exam):
    desk.type("AAAA", "100")
    assert "forgot-bias You left out the biases." in desk.text and "> 400" in desk.text
    assert "Right carried" in desk.type(">").text
    assert "no carried value" in desk.refusal(">")
    assert marks(exam)[:2] == ["0", "1"]
    assert desk.desk.records.script(desk.script).answers == {"1a": "100", "1b": "400"}


@pytest.mark.parametrize(
    ("typed", "points"),
    [("13", "2"), ("3 1: Neat", "2"), ("123", "3"), ("0", "0"), ("#50% Half", "1.5"), ("/", "0")],
)
def test_a_written_part_takes_a_key_for_each_criterion(exam, typed, points):
    papers = [paper(0)]
    papers[0].parts[-1].rule = Written("It is smooth.", ["One", "Two", "Three"])
    exam.set_papers(papers)
    desk = DeskPage(exam.root).type("AAAA", " ", " ", " ")
    assert all(desk.refusal(wrong) for wrong in ("4", "01", "1.5", "smooth", "#4 Too many", "#1"))
    desk.type(typed)
    assert marks(exam)[-1] == points and exam.marks("status")["001"] == "final"


def test_entering_a_part_again_replaces_the_points_given_for_it(desk, exam):
    desk.type("AAAA", "#1.5 Right method", "↑", "/")
    assert marks(exam)[0] == "0" and not said(exam.grade(), "no longer applies")
    desk.type("undo")
    assert marks(exam)[0] == "1.5"
    assert "5 parts left" not in desk.text and "not started" in desk.type("undo").text


def test_undo_goes_back_step_by_step_and_past_a_restart(desk, exam):
    desk.type("AAAA", " ", "", "BBBB", " ", "undo", "AAAA", "undo")
    assert (desk.script, desk.at) == (("AAAA", "001"), "2a")
    assert marks(exam) == ["2", "1", "", "", ""] and exam.marks("status")["002"] == "absent"
    again = DeskPage(exam.root).type("AAAA", "undo")
    assert again.at == "1a" and "nothing to undo" in again.type("undo").text


def test_undo_after_a_restart_takes_the_latest_entry_first(desk, exam):
    desk.type("AAAA", "#1 Half", "", "")
    DeskPage(exam.root).type("AAAA", "undo")
    assert marks(exam) == ["1", "1", "", "", ""]


def test_matches_is_marked_afresh_when_the_key_is_corrected(desk, exam):
    desk.type("AAAA", "", "", "BBBB", "999", "↑")
    papers = [paper(number) for number in range(3)]
    for each in papers:
        each.questions[0].parts[0] = replace(each.parts[0], rule=Integer(999), answer="999")
    exam.set_papers(papers)
    assert "key has changed" in desk.refusal("") and "1a Right 2 / 2 999" in desk.text
    assert marks(exam)[0] == "0" and marks(exam, "002")[0] == "2"


def test_an_idle_page_learns_of_other_runs(desk, exam):
    desk.type("AAAA")
    assert desk.post("look").status_code == 204
    exam.grade(exam.sheet(["001", "7"], header=["student", "1b"]), drop=["2a"])
    assert "Dropped" in desk.type("look").text
    desk.type(" ")
    assert desk.at == "3a" and marks(exam) == ["2", "0", "", "", ""]
    exam.set_papers([replace(paper(0), id="ZZZZ")])
    assert "key has changed" in desk.refusal("look") and "ZZZZ" in desk.text


def test_an_exam_made_again_with_the_same_key_stops_nothing(desk, exam):
    desk.type("AAAA", "")
    exam.set_papers(exam.key.papers)
    assert "3 parts left" in desk.type("").text


def test_a_step_sent_twice_is_carried_out_once(desk, exam):
    desk.type("AAAA", "", "")
    assert desk.post("undo", id="x").json == desk.post("undo", id="x").json
    assert marks(exam)[:2] == ["2", ""]


def test_an_entry_that_cannot_be_written_is_not_acknowledged(desk, exam, monkeypatch):
    def full(path, entries):
        raise OSError(28, "No space left on device")

    desk.type("AAAA", "")
    with monkeypatch.context() as patch:
        patch.setattr(records, "append_log", full)
        response = desk.post("")
    assert response.status_code == 503 and "No space" in response.text
    assert "4 parts left" in desk.type("look").text
    desk.type("")
    assert marks(exam)[:2] == ["2", "1"]


def test_a_spare_paper_is_given_its_student(exam):
    exam.set_papers([paper(0), paper(1), paper(2, named=False)])
    desk = DeskPage(exam.root).type("AAAA", "", "CCCC", "7", "↑", "", "", "", "", "1", "esc")
    assert "needs its student" in desk.text
    desk.type("CCCC")
    assert "already has a script" in desk.refusal("@001") and "roster" in desk.refusal("@Student 2x")
    assert desk.type("@student 02").script == ("CCCC", "002")
    assert marks(exam, "002") == ["2", "1", "1", "1", "3"] and list(exam.marks()) == ["001", "002"]
    assert desk.type("002").script == ("CCCC", "002") and "1 of 2 scripts" in desk.text
    desk.type("undo", "undo", "@Visitor!")
    assert marks(exam, "Visitor") == ["2", "1", "1", "1", ""]


def test_identical_answers_are_reviewed_once(desk, exam):
    rows = [["001", "110", "440", "a half", "A", "Smooth"], ["002", "", "", "a half", "B", "Smooth"]]
    exam.grade(exam.sheet(*rows, ["003", "", "", "", "C", "Rough"]))
    assert "3 decisions" in desk.type(":r").text and "2 students wrote a half" in desk.text
    desk.type("#0.5 In words", "1", "1", "undo", "0")
    assert "Nothing waits" in desk.text and not exam.grade().reviews
    assert exam.marks("2a") == {"001": "0.5", "002": "0.5", "003": "0"}
    assert exam.marks("4a") == {"001": "3", "002": "3", "003": "0"}


def test_assistants_copies_merge_and_their_conflicts_come_back_to_the_desk(exam, tmp_path_factory):
    copy = tmp_path_factory.mktemp("copy")
    shutil.copytree(exam.root, copy, dirs_exist_ok=True)
    DeskPage(copy, questions=[2, 4]).type("AAAA", "0.7", "1", "BBBB", "", "1")
    desk = DeskPage(exam.root).type("AAAA", " ", " ", " ", "0", "BBBB", " ", " ", " ", "0")
    graded = exam.grade(*(copy / "answer_keys" / "exam").glob("*.jsonl"))
    assert said(graded, "Conflict in 2a of 001") and said(graded, "Conflict in 4a of 002")
    assert marks(exam) == ["2", "1", "", "1", ""]
    assert "3 decisions" in desk.type(":r").text  # the two students' handwriting is not one answer
    desk.type(">", "", ":r", "1", "0")
    assert marks(exam) == ["2", "1", "1", "1", "3"] and marks(exam, "002") == ["2", "1", "1", "1", "0"]


@pytest.mark.parametrize(("sheet", "order"), [(False, ["3a", "1a", "1b"]), (True, ["1a", "1b", "2a"])])
def test_shuffled_parts_come_in_the_order_of_what_was_handed_in(exam, sheet, order):
    settings = replace(exam.key.settings, answer_sheet=sheet)
    key = replace(exam.key, settings=settings, papers=[paper(0, order=[2, 0, 3, 1])])
    (exam.folder / "key.json").write_bytes(encode_key(key))
    desk = DeskPage(exam.root)
    assert [desk.type(line).at for line in ("AAAA", "", "")] == order


def test_an_unknown_exam_or_question_is_refused(exam):
    with pytest.raises(QuizpropError, match="no quiz or exam"):
        DeskPage(exam.root, "final")
    with pytest.raises(QuizpropError, match="no question 5"):
        DeskPage(exam.root, questions=[5])
