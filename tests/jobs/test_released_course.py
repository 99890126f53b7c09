"""A whole course that commit 32f21a4 made, under today's code and bank. It is never regenerated."""

import csv
import json
import shutil
from decimal import Decimal
from pathlib import Path

import pytest

from quizprop import QuizpropError, exam, export, grade, gradebook
from quizprop.course.folders import Folders
from quizprop.papers.key import load_key
from quizprop.papers.printed import structure
from tests.course import page_texts, run, snapshot

RELEASED = Path(__file__).with_name("course-32f21a4")


@pytest.fixture(autouse=True)
def released(course):
    shutil.copytree(RELEASED, course, dirs_exist_ok=True)


def edit(file, old, new):
    text = Path(file).read_text(encoding="utf-8")
    assert old in text
    Path(file).write_text(text.replace(old, new), encoding="utf-8")


def saved_questions(root, name="midterm"):
    papers = json.loads((root / "answer_keys" / name / "key.json").read_bytes())["papers"]
    return [paper["questions"] for paper in papers]


def add_late_student():
    edit("roster.csv", "002,Student Two\n", "002,Student Two\n003,Student Three\n")
    result = run("exam", "midterm.toml", "--roster", "roster.csv", "--spares", 1, "--format", "md")
    assert result.exit_code == 0, result.stderr
    return result.stdout


def test_it_takes_a_late_student_and_a_spare_and_no_saved_paper_changes(course):
    said = add_late_student()
    assert "normalization/concepts" in next(line for line in said.splitlines() if "today's draw" in line)
    assert saved_questions(course)[:2] == saved_questions(RELEASED)
    papers = load_key(Folders("midterm")).papers
    assert [paper.student for paper in papers] == ["001", "002", "003", ""]
    assert all(list(map(structure, p.by_slot)) == list(map(structure, papers[0].by_slot)) for p in papers)
    for paper in papers[:2]:
        printed = f"out/midterm/papers/{paper.id}.md"
        assert (course / printed).read_bytes() == (RELEASED / printed).read_bytes()
    assert not [path for path in snapshot(course) if "-edited-" in path or "-2." in path]


def test_its_logs_give_the_same_marks_afterwards():
    add_late_student()
    totals = {script.id.student: script.total for script in grade("midterm").scripts}
    assert totals == {"001": 23, "002": 16.5}


def test_running_it_again_keeps_its_export(course):
    exam("midterm.toml", formats="md")
    assert saved_questions(course) == saved_questions(RELEASED)
    assert (course / "answer_keys/midterm/canvas.zip").exists()


def test_everything_still_works_without_its_own_template(course):
    shutil.rmtree("templates")
    assert "Question 1 (own/product) of a new paper repeats a saved paper's" in add_late_student()
    assert len(exam("midterm.toml", make_up=1, variants=2, formats="md").key.papers) == 2
    assert exam("midterm.toml", make_up=2, variants=1, formats="md").key.papers[0].points == 23
    assert saved_questions(course, "midterm-makeup")[:1] == saved_questions(RELEASED, "midterm-makeup")
    assert export("midterm", "moodle").variants == 4
    run("exam", "midterm.toml", "--large-print", "001")
    assert "Student One" in page_texts(next(course.glob("out/midterm/large-print/*.pdf")))[0]


def test_a_correction_reaches_its_key_and_its_make_up():
    edit("templates/own/product.py", "product / 2", "product / 4")
    notes = exam("midterm.toml", formats="md").notes
    assert "The key of part (b) of own/product changed on 2 papers: grade again." in notes
    for paper in (*load_key(Folders("midterm")).papers, *load_key(Folders("midterm-makeup")).papers):
        product, quarter = paper.by_slot[0].parts
        assert quarter.rule.value == product.rule.value / 4


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("points = 5", "points = 6", "the points of question 1 .* were 5"),
        ("points = 5", "", "the points of question 1 .* were 5"),
        ("redraw = 2", "redraw = 3", "'redraw' of question 3 .* was 2"),
        ("points = 5", "points = 5\nredraw = 1", "'redraw' of question 1 .* was 0"),
        ('"He"', '"LeCun"', "'pin' of question 4 .*'He'"),
        ("points = 5", "points = 5\npin = { a = 12 }", "'pin' of question 1"),
        ("multiple_choice = true", "", "'multiple_choice' of question 4 .* was true"),
        ("shuffle = true", "", "'shuffle' is not what it was"),
        ("Understanding", "Ideas", "the section of question 5 .* was 'Understanding'"),
        ('topic = "parameters"\nlevel = 1', 'topic = "losses"', "question 6 was parameters/dense"),
    ],
)
def test_an_edit_of_its_exam_file_is_refused_with_the_cause(course, old, new, cause):
    edit("midterm.toml", old, new)
    with pytest.raises(QuizpropError, match=f"The exam file would change the printed papers: {cause}"):
        exam("midterm.toml", formats="md")
    assert snapshot(course) == snapshot(RELEASED)


def test_its_marks_reach_the_gradebook():
    with Path("answer_keys/midterm/marks.csv").open(encoding="utf-8-sig") as file:
        marked = [row for row in csv.DictReader(file) if row["total"]]
    totals = gradebook().totals
    assert marked
    for row in marked:
        assert totals[row["student"]] == round(100 * Decimal(row["total"]) / Decimal(row["max"]), 2)
