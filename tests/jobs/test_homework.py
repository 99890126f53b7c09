"""`homework = true` and `deadline` in an exam file."""

import time
from datetime import UTC, datetime
from pathlib import Path

import pytest

import quizprop
from quizprop.errors import QuizpropError
from quizprop.tables.write import csv_bytes
from tests.course import run, write_template

HEAD = '+++\nabout = "Statements"\n+++\n'


def side(word, *titles):
    return "".join(
        f"## {title}\n" + "".join(f"- {word} {title} {n}.\n  - Because.\n" for n in range(8))
        for title in titles
    )


def make(top="homework = true", entry='template = "own/product"', name="hw", **options):
    Path(f"{name}.toml").write_text(f"{top}\n[[questions]]\n{entry}\n", encoding="utf-8")
    return quizprop.exam(f"{name}.toml", **{"variants": 2, "formats": "html", "cores": 1} | options)


@pytest.fixture(autouse=True)
def own_template(course):
    write_template(course)


@pytest.fixture
def in_berlin(monkeypatch):
    monkeypatch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
    time.tzset()
    yield
    monkeypatch.undo()
    time.tzset()


@pytest.mark.parametrize(
    ("typed", "deadline"),
    [
        ("2027-02-01T23:59:00+07:00", "2027-02-01 23:59+07:00"),
        ("2027-02-01T12:00:00", "2027-02-01 12:00+01:00"),
        ("2027-07-01", "2027-07-01 23:59+02:00"),
        ('"2027-02-01 17:00"', "2027-02-01 17:00+01:00"),
    ],
)
def test_the_deadline_is_said_back_with_its_zone(in_berlin, typed, deadline):
    Path("hw.toml").write_text(f'deadline = {typed}\n[[questions]]\ntemplate = "own/product"\n')
    assert f"Deadline: {deadline}\n" in run("exam", "hw.toml", "--variants", 1, "--format", "md").stdout


@pytest.mark.parametrize("typed", ['"Friday"', '"1/2/2027"', "23:59:00", "true", "2570-02-01"])
def test_what_is_no_deadline_is_refused_by_its_line(typed):
    with pytest.raises(QuizpropError, match=r"hw\.toml, line 2: .*deadline"):
        make(f"homework = true\ndeadline = {typed}")


def test_extending_the_deadline_changes_no_paper_and_a_make_up_has_none():
    def papers():
        return {path: path.read_bytes() for path in Path("out/hw").rglob("*.html")}

    make("deadline = 2027-02-01T23:59:00Z")
    before = papers()
    extended = "deadline = 2027-02-08T23:59:00Z"
    assert make(extended, formats="md").key.settings.deadline == datetime(2027, 2, 8, 23, 59, tzinfo=UTC)
    assert papers() == before and len(before) == 2
    assert make(extended, make_up=1).key.settings.deadline is None


def test_extending_the_deadline_outdates_a_quiz_that_closes_at_it():
    make("deadline = 2027-02-01T23:59:00Z")
    run("export", "hw", "--to", "moodle")
    assert any("moodle.mbz is out of date" in note for note in make("deadline = 2027-02-08T23:59:00Z").notes)
    assert not Path("answer_keys/hw/moodle.mbz").exists()


def test_packed_papers_are_removed_only_when_the_key_changes():
    make()
    (packed := Path("answer_keys/hw/packed/papers-mail")).mkdir(parents=True)
    (packed / "a.eml").touch()
    assert not any("pack the papers again" in note for note in make().notes)
    assert any("pack the papers again" in note for note in make(variants=3).notes)


def test_a_quiz_has_a_page_only_if_it_is_asked_for():
    assert not [path for path in quizprop.quiz(["own/product"]).files if path.suffix == ".html"]


def test_grading_says_when_the_exam_file_has_a_deadline_that_the_key_lacks():
    paper = make("deadline = 2027-02-01T23:59:00Z").key.papers[0]
    Path("a.csv").write_text(f"paper,1a,1b\n{paper.id},1,1\n")
    assert not any("deadline" in problem for problem in quizprop.grade("hw", "a.csv").problems)
    Path("hw.toml").write_text(Path("hw.toml").read_text().replace("02-01", "02-08"))
    assert any("quizprop exam hw.toml" in problem for problem in quizprop.grade("hw").problems)


def test_an_exam_cannot_become_homework_once_it_is_printed():
    make("")
    with pytest.raises(QuizpropError, match="'homework' is not what it was"):
        make()


@pytest.mark.parametrize(("top", "word"), [("homework = true", "Open"), ("", "Hidden")])
def test_homework_draws_on_the_practice_side(course, top, word):
    write_template(
        course,
        HEAD + side("Open", "True", "False") + side("Hidden", "Exam true", "Exam false"),
        "",
        "own/pool",
    )
    papers = make(top, 'template = "own/pool"').key.papers
    assert {option.split()[0] for paper in papers for part in paper.parts for option in part.options} == {
        word
    }


def test_homework_cannot_ask_a_pool_that_is_for_exams_only(course):
    write_template(course, HEAD + side("Hidden", "Exam true", "Exam false"), "", "own/pool")
    with pytest.raises(QuizpropError, match="has only an exam side"):
        make(entry='template = "own/pool"')


def test_what_homework_asks_can_still_be_practised():
    make()
    assert quizprop.quiz(["own/product"], formats="html").key.papers[0].questions[0].template == "own/product"


def test_homework_does_not_pick_what_is_kept_for_an_exam(course):
    write_template(course, id="own/spare")
    Path("final.toml").write_text('[[questions]]\ntemplate = "own/product"\n')
    made = make(entry='topic = "own"\ncount = 2')
    assert [question.template for question in made.key.papers[0].questions] == ["own/spare"] * 2
    assert "Kept for exams (named by final.toml): own/product." in made.notes


def test_a_classmates_answers_under_a_mistyped_id_do_not_silently_replace_a_submission(course):
    entries = "".join(
        f'[[questions]]\ntemplate = "{id}"\n' for id in ("parameters/batch-norm", "training/total-updates")
    )
    Path("hw9.toml").write_text(f"homework = true\n{entries}", encoding="utf-8")
    Path("class.csv").write_text("id\n" + "\n".join(map(str, range(101, 111))), encoding="utf-8")
    own, classmates, *_ = quizprop.exam("hw9.toml", roster="class.csv", formats="md").key.papers
    rows = [["Timestamp", "Student ID", *(part.label for part in own.parts)]]
    for day, paper in enumerate((own, classmates), 1):
        rows.append([f"2027-02-0{day} 10:00:00", own.student, *(part.answer for part in paper.parts)])
    Path("form.csv").write_bytes(csv_bytes(rows))
    (script,) = quizprop.grade("hw9", "form.csv").scripts
    assert script.provisional and classmates.id in script.dispute
