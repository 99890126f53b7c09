"""Lines that could be read in two ways, and settling what a script says."""

import datetime

import openpyxl
import pytest

from quizprop import Choice, Formula, Written
from quizprop.papers.key import Paper
from tests.grading.course import HEADER, Course, arranged, paper, part, question
from tests.web.desk_page import DeskPage
from tests.web.test_desk import marks


@pytest.fixture
def named(exam):
    papers = [paper(number) for number in range(3)]
    papers[0].parts[-1].rule = Written("It is smooth.", ["One", "Two", "Three"])
    papers[1].student, papers[1].name = "009002", "José Núñez"
    papers[2].student, papers[2].name = "23", "王小明"
    exam.set_papers(papers)
    return DeskPage(exam.root).type("AAAA")


@pytest.mark.parametrize(
    "typed",
    [
        "009002",
        "9002",
        "23",
        "001",
        "nunez jose",
        "JOSE",
        "Núñ",
        "Jose Nunes",
        "小明",
        "s2@example.com",
        "bb bb",
    ],
)
def test_a_student_is_saved_as_an_answer_only_after_a_backslash(named, exam, typed):
    assert "so it is not saved" in named.refusal(typed) and not list(exam.folder.glob("*.jsonl"))
    named.type(f"\\{typed}")
    assert named.desk.records.script(named.script).answers == {"1a": typed}


def test_an_id_without_its_zeros_is_saved_with_a_word_and_other_answers_without(named):
    assert "If you meant Student 01" in named.type("1").text
    assert "If you meant" not in named.type("24", "\\frac{1}{2}", "He").text
    assert list(named.desk.records.script(named.script).answers.values()) == ["1", "24", "\\frac{1}{2}", "He"]


def test_a_name_is_found_without_accents_and_a_misspelt_one_is_only_offered(named):
    assert named.type(":o nunez").script == ("BBBB", "009002")
    assert "1 script matches" in named.type(":o Jose Nunes").text
    assert named.type("↓", "").script == ("BBBB", "009002")


@pytest.mark.parametrize(
    "typed",
    [
        *(
            "1 2 sentences are not enough",
            "2 sentences are not enough",
            "1 3rd is missing",
            "1 and 3",
            "3 good points made",
            "1, 3",
        ),
        *("2 marks", "1 of 3", "11", "23", "#1 1/2", "#1 5", "#1 % sign missing", "#2 out of 4", "## note"),
    ],
)
def test_a_line_whose_comment_could_change_the_mark_is_refused(named, exam, typed):
    assert named.type("↑", "↑").at == "4a" and named.refusal(typed)
    assert not list(exam.folder.glob("*.jsonl"))


@pytest.mark.parametrize(
    ("typed", "points", "comment", "note"),
    [
        ("1: 2 sentences are not enough", 1, "2 sentences are not enough", ""),
        ("1 2", 2, "", ""),
        ("23:", 2, "", ""),
        ("13 neat ## 2 looks copied", 2, "neat", "2 looks copied"),
        ("1 ## 2 is close", 1, "", "2 is close"),
        ("#1 2 sentences are not enough", 1, "2 sentences are not enough", ""),
        ("#1.5: 1/2 of it", 1.5, "1/2 of it", ""),
        ("#2 ## Ask", 2, "", "Ask"),
    ],
)
def test_ticks_comments_and_notes_are_kept_apart(named, typed, points, comment, note):
    [decision] = named.type("↑", "↑", typed).desk.records.decisions()
    assert (decision.points, decision.note) == (points, note)
    assert decision.reason.rpartition("Three.")[2].strip() == comment


def test_the_review_list_takes_no_comment_or_id_for_points(desk, exam):
    exam.grade(exam.sheet(["001", "110", "440", "a half", "A", "/"]))
    desk.type(":r")
    assert all(desk.refusal(line) for line in ("1 step is missing", "1 point missing", "001", "0 .5"))
    desk.type("0.5 In words ## Kind")
    assert marks(exam)[2] == "0.5" and exam.rows("decisions.csv")[0]["note"] == "Kind"


@pytest.mark.parametrize(
    ("typed", "expected"), [(":1", ["0", "1"]), (":2", ["2", "0"]), ("100", ["0", "1"]), ("/", ["0", "0"])]
)
def test_a_conflict_is_settled_by_its_reading_and_followed_through(desk, exam, typed, expected):
    exam.grade(*(exam.sheet(["001", text, "400"], name=f"{text}.csv") for text in ("110", "100")))
    assert ":1 100 100.csv, row 2 :2 110 110.csv, row 2" in desk.type(":r").text
    assert all(desk.refusal(line) for line in ("", "1", "#1 Half", ":3", "002"))
    assert "Nothing waits" in desk.type(typed).text and marks(exam)[:2] == expected
    assert "2 decisions" in desk.type("undo").text
    desk.type(">", typed)
    assert marks(exam)[:2] == expected


def test_cells_that_became_one_date_are_read_script_by_script(desk, exam):
    book = openpyxl.Workbook()
    for row in (HEADER, *([id, 1, 1, datetime.date(2026, 1, 2), "A", "/"] for id in ("001", "002"))):
        book.active.append(row)
    book.save(exam.root / "dates.xlsx")
    exam.grade(exam.root / "dates.xlsx")
    assert "2 decisions" in desk.type(":r").text and "dates.xlsx, row 2" in desk.text
    desk.type("1/2", "#0 Not a half")
    assert (marks(exam)[2], marks(exam, "002")[2]) == ("1", "0")


def test_a_script_that_may_be_anothers_is_shown_as_such(desk, exam):
    row = ["001", "Student 02", "110", "440", "0.5", "A", "/"]
    exam.grade(exam.sheet(row, header=["student", "name", *HEADER[1:]]))
    assert "001 may be somebody else's, entered" in desk.type("look").text
    assert "has the name 'Student 02'" in desk.type("AAAA").text and "no appeal page" in desk.refusal(":a")
    desk.type(":clear")
    exam.grade(exam.sheet(["001", "Student 01", *row[2:]], header=["student", "name", *HEADER[1:]]))
    assert exam.marks("status")["001"] == "final"


def test_an_answer_that_merely_holds_an_id_or_a_name_is_saved(exam):
    papers = [paper(number) for number in range(3)]
    papers[1].name, papers[2].name = "Adam", ""
    exam.set_papers(papers)
    desk = DeskPage(exam.root).type("AAAA", "Adam(lr=0.003)", "Adam with decay")
    assert desk.desk.records.script(desk.script).answers == {"1a": "Adam(lr=0.003)", "1b": "Adam with decay"}


def test_the_carried_key_also_enters_a_formula_or_an_option(tmp_path):
    slope = part("a", "slope", Formula("6*w", variables={"w": (-2, 2)}), 1)
    twice = part(
        "b", "twice", Formula("12*w", variables={"w": (-2, 2)}), 1, formula="2 * substitute(slope, w=w)"
    )
    conditions = "[substitute(slope, w=3) > 0, substitute(slope, w=3) < 0]"
    move = part("c", "move", Choice(["Left", "Right"], [0]), 1, formula=conditions)
    exam = Course(
        tmp_path, [Paper(id="AAAA", questions=arranged([question("t/slope", [slope, twice, move])]))]
    )
    DeskPage(exam.root).type("AAAA", "-6w", ">", ">")
    assert [(score.verdict, score.carried) for score in exam.grade().scripts[0].parts[1:]] == [
        ("right", True)
    ] * 2
