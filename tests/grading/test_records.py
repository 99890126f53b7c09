"""The logs: re-reads, conflicts, merges, kills, and files from format 1."""

import os
import shutil
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import pytest

from quizprop import Formula, QuizpropError, quiz
from quizprop.course.folders import Folders
from quizprop.grading.entries import Answers, Override, ScriptId, Undo
from quizprop.grading.records import Records
from quizprop.grading.scores import score_script
from quizprop.papers.index import Papers
from quizprop.papers.key import load_key
from tests.grading.course import Course, paper, said

FIRST = ["001", "110", "440", "0.5", "A", "smooth"]
SECOND = ["002", "120", "", "", "", ""]
FORMAT_1 = Path(__file__).with_name("format-1")


def test_a_file_replaces_itself_and_leaves_other_files_alone(course):
    course.grade(course.sheet(FIRST), course.sheet(SECOND, name="late.csv"))
    log = (course.folder / "answers.jsonl").read_bytes()
    course.grade(course.root / "responses.csv")
    assert (course.folder / "answers.jsonl").read_bytes() == log
    graded = course.grade(course.sheet(["001", "/", *FIRST[2:]]))
    assert course.marks() == {"001": "3", "002": "2", "003": ""}
    assert [change[1:] for change in graded.changes] == [("1a", "2", "0")]
    assert (course.folder / "answers.jsonl").read_bytes().startswith(log)


def test_a_student_who_vanishes_from_a_file_is_kept_until_forgotten(course):
    course.grade(course.sheet(FIRST))
    path = course.sheet(SECOND)
    assert said(course.grade(path), "no longer lists 001")
    assert course.marks()["001"] == "5"
    course.grade(path, forget=[path])
    assert course.marks() == {"001": "", "002": "2", "003": ""}


@pytest.mark.parametrize(
    "rows",
    [[["002", *FIRST[1:]]], [["001"], ["002", *FIRST[1:]]], [["001"]]],
    ids=["id put right", "row moved", "row emptied"],
)
def test_answers_entered_for_the_wrong_student_are_withdrawn(course, rows):
    course.grade(course.sheet(FIRST))
    course.grade(course.sheet(*rows))
    assert course.marks("status")["001"] == "absent"


def test_sources_that_disagree_conflict_and_empty_cells_do_not(course):
    other = course.sheet(["001", "111", "", "0.5"], name="other.csv")
    graded = course.grade(course.sheet(FIRST), other)
    assert said(graded, "Conflict in 1a", "responses.csv, row 2", "other.csv, row 2")
    assert [course.marks(part)["001"] for part in ("1a", "1b", "2a")] == ["", "1", "1"]
    course.review({"110 ≠ 111": "2"})
    assert not said(course.grade(), "Conflict")
    assert course.marks()["001"] == "5"


def test_an_entry_at_the_desk_outlives_a_reread_and_can_be_undone(course):
    course.grade(course.sheet(FIRST))
    records = Records.read(course.folders)
    entry = records.enter(Answers(paper="AAAA", student="001", answers={"2a": ""}))
    records.save(course.folders)
    course.grade(course.sheet([*FIRST[:5], "changed"]))
    assert course.marks("2a")["001"] == "0"
    records.add(Undo(entries=[entry.id]))
    records.save(course.folders)
    course.grade()
    assert course.marks("2a")["001"] == "1"


def test_points_alone_start_a_provisional_script(course):
    records = Records()
    records.decide(Override(paper="AAAA", student="001", part="4a", answer="", points=Decimal(2)))
    [id] = records.script_ids()
    score = score_script(Papers(course.key), records.script(id), records)
    assert (score.total, score.provisional, score.parts[0].verdict) == (2, True, "not entered")


def test_a_question_may_come_from_another_paper(course):
    answers = {"1a": "120", "1b": "480", "3a": "A"}
    records = Records([Answers(paper="AAAA", answers=answers, variants={0: "BBBB"})])
    score = score_script(Papers(course.key), records.script(ScriptId("AAAA", "")), records)
    assert (score.total, score.parts[0].paper) == (4, "BBBB")


def test_an_assistants_logs_merge_once_and_conflicts_are_not_chosen(course):
    course.grade(course.sheet(FIRST))
    assistant = Course(course.root / "copy")
    shutil.copy(course.folder / "answers.jsonl", assistant.folder)
    assistant.grade(assistant.sheet(FIRST, SECOND), override=[("001", "4a", "1")])
    course.grade(override=[("001", "4a", "3")])
    assert said(course.grade(assistant.folder), "Conflict in 4a of 001", "3 (here) or 1")
    logs = [path.read_bytes() for path in sorted(course.folder.glob("*.jsonl"))]
    course.grade(assistant.folder, course.root / "responses.csv")
    assert [path.read_bytes() for path in sorted(course.folder.glob("*.jsonl"))] == logs
    assert (course.marks("4a")["001"], course.marks()["002"]) == ("", "2")
    course.review({"smooth": "2"})
    course.grade()
    assistant.grade(*course.folder.glob("*.jsonl"))
    assert course.marks("4a")["001"] == assistant.marks("4a")["001"] == "2"


def test_conflicts_over_answers_on_paper_are_settled_one_by_one(course):
    assistant = Course(course.root / "copy")
    for copy, points in ((assistant, "1"), (course, "3")):
        copy.grade(override=[("001", "4a", points), ("002", "4a", points)])
    course.grade(assistant.folder)
    rows = course.rows("review.csv")
    assert [row["students"] for row in rows] == ["001", "002"]
    rows[0]["points"] = "2"
    course.sheet(*(row.values() for row in rows), name=course.folder / "review.csv", header=list(rows[0]))
    course.grade()
    assert course.marks("4a") == {"001": "2", "002": "", "003": ""}


def test_a_line_cut_short_is_passed_over_but_other_damage_is_an_error(course):
    course.grade(course.sheet(FIRST))
    log = course.folder / "answers.jsonl"
    whole = log.read_bytes()
    for cut in (1, 40, len(whole) - 2):
        log.write_bytes(whole + whole[:cut])
        course.grade(course.sheet(SECOND, name="late.csv"))
        course.grade()
        assert course.marks() == {"001": "5", "002": "2", "003": ""}
    log.write_bytes(whole[:40] + b"\n" + whole)
    with pytest.raises(QuizpropError, match="damaged at line 1"):
        course.grade()


@pytest.mark.parametrize("name", ["key.json", "answers.jsonl"])
def test_a_newer_format_is_refused(course, name):
    course.grade(course.sheet(FIRST))
    path = course.folder / name
    path.write_bytes(path.read_bytes().replace(b'"format":1', b'"format":2'))
    with pytest.raises(QuizpropError, match="Upgrade"):
        course.grade()


def test_a_corrected_key_corrects_the_marks(course):
    course.grade(course.sheet(FIRST))
    corrected = paper(0)
    corrected.questions[2].parts[0].rule.right = [1]
    course.set_papers([corrected])
    assert [change[1:] for change in course.grade().changes] == [("3a", "1", "0")]


def test_format_1_gives_the_same_marks_for_good_with_no_templates(tmp_path):
    """Never regenerate these files: they stand for the exams that teachers have already marked."""
    package = Path(sys.modules["quizprop"].__file__).parent
    shutil.copytree(package, tmp_path / "quizprop", ignore=shutil.ignore_patterns("bank", "bank.py"))
    folder = tmp_path / "answer_keys" / "exam"
    shutil.copytree(FORMAT_1, folder, ignore=shutil.ignore_patterns("marks.csv"))
    code = "import quizprop; quizprop.grade('exam'); print(quizprop.__file__)"
    run = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert Path(run.stdout.strip()).samefile(tmp_path / "quizprop" / "__init__.py")
    marks, expected = ((place / "marks.csv").read_text("utf-8-sig") for place in (folder, FORMAT_1))
    assert marks == expected


def test_another_exams_log_is_refused(course):
    other = Course(course.root / "other", [paper(2)])
    other.grade(other.sheet(["003", "130"]), drop=["1a"])
    course.set_papers([paper(0)])
    course.grade(course.sheet(FIRST))
    with pytest.raises(QuizpropError, match="another exam"):
        course.grade(other.folder / "decisions.jsonl")


def test_a_file_changed_but_not_given_again_is_pointed_out(course):
    course.grade(course.sheet(FIRST))
    assert not said(course.grade(), "has changed")
    os.utime(course.folder / ".marks.json", (1, 1))
    assert said(course.grade(), "responses.csv has changed")


def with_formulas(course, *formulas):
    """A paper for each formula, which is written into the key unchecked."""
    papers = [paper(number) for number in range(len(formulas))]
    for one, formula in zip(papers, formulas, strict=True):
        one.questions[1].parts[0].rule = rule = Formula("x", {"x": (1, 2)})
        rule.value = formula
    course.set_papers(papers)


@pytest.mark.parametrize("formula", ["ln(x -", "ln(y - 1)", "lg(x - 1)", "ln(1 - 2*x)", "ln(x - 9)"])
def test_a_damaged_formula_is_a_damaged_key(course, formula):
    with_formulas(course, "ln(x - 1)", formula)
    with pytest.raises(QuizpropError, match=r"key\.json is damaged"):
        course.grade(course.sheet(FIRST))


def test_a_key_is_checked_as_it_is_loaded(tmp_path):
    quiz("backprop/symbolic", count=1, seed="1", formats="md", name="exam", root=tmp_path)
    folders = Folders("exam", tmp_path)
    saved = folders.key_file.read_bytes()
    formula = load_key(folders).papers[0].parts[0].rule.value
    folders.key_file.write_bytes(saved.replace(f'"value": "{formula}"'.encode(), b'"value": "ln(-9)"'))
    with pytest.raises(QuizpropError, match=r"key\.json is damaged"):
        load_key(folders)
