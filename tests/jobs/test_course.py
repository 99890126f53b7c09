"""The course object: its settings, its roster, and which sittings belong together."""

from importlib import import_module
from pathlib import Path

import pytest

from quizprop import QuizpropError, exam, quiz
from quizprop.course.course import Course
from tests.course import write_template

EXAM = '[[questions]]\ntemplate = "own/product"\n'


@pytest.fixture(autouse=True)
def exams(course):
    write_template(course)
    for name in ("midterm", "final"):
        Path(f"{name}.toml").write_text(EXAM)


def make(name, **options):
    return exam(f"{name}.toml", formats="md", **options).key.papers


def names(sittings):
    return [sitting.name for sitting in sittings]


def test_an_assessment_knows_its_make_ups_and_no_other_exams():
    for name, make_up in [("midterm", 0), ("midterm", 1), ("midterm", 3), ("final", 0), ("final", 2)]:
        make(name, variants=1, make_up=make_up)
    midterm = Course().assessment("midterm")
    assert midterm.saved_numbers() == [0, 1, 3]
    assert sorted(names(midterm.make_ups())) == ["midterm-makeup", "midterm-makeup-3"]


def test_a_make_up_finds_its_exam_after_that_was_renamed():
    make("final", variants=1)
    make("midterm", variants=1)
    make("midterm", variants=1, make_up=1)
    course = Course()
    course.folders("midterm").keys.rename(course.folders("test-one").keys)
    assert course.assessment_of(course.sitting("midterm-makeup")).main.name == "test-one"
    assert names(course.assessment("test-one").make_ups()) == ["midterm-makeup"]


def test_quizzes_with_one_seed_are_not_one_assessment():
    for name in ("one", "two"):
        quiz("losses/entropy", seed=1, name=name, formats="md")
    course = Course()
    assert course.assessment_of(course.sitting("two")).main.name == "two"
    assert course.assessment("one").make_ups() == []


def test_the_courses_roster_serves_an_exam_that_names_nobody():
    Path("class.csv").write_text("id,name\n001,Student One\n002,Student Two\n")
    Path("course.toml").write_text('roster = "class.csv"\n')
    assert [paper.student for paper in make("midterm", spares=1)] == ["001", "002", ""]
    assert [paper.student for paper in make("final", variants=1)] == [""]
    with pytest.raises(QuizpropError, match="nobody to make a paper for"):
        make("midterm", make_up=1)


def test_a_missing_roster_is_blamed_on_its_line():
    Path("course.toml").write_text('taught = []\nroster = "class.csv"\n')
    with pytest.raises(QuizpropError, match=r"course.toml, line 2: There is no file class.csv"):
        make("midterm")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("title = 'x'\n", "line 1: `questions` is missing"),
        (f"{EXAM}\n{EXAM}points = 'many'\n", "line 6: points: Expected `float | null`, got `str`"),
        (f"{EXAM}\n{EXAM}pionts = 2\n", "line 6: unknown key 'pionts'.\nDid you mean 'points'"),
        (f"{EXAM}title = 'x'\n", "line 3: 'title' cannot stand here"),
        (f"title = Midterm\n{EXAM}", "straight quotes"),
    ],
)
def test_a_setting_that_does_not_fit_is_found(text, said):
    Path("midterm.toml").write_text(text)
    with pytest.raises(QuizpropError) as raised:
        make("midterm", variants=1)
    assert said in str(raised.value)


@pytest.mark.parametrize(
    "path",
    [
        "answers.formulas:evaluate",
        "answers.keras.model_source:read_model",
        "grading.marking:mark_question",
        "grading.requests:Requests",
        "questions.figures:Plot",
    ],
)
def test_what_the_released_manual_imports_is_still_there(path):
    module, name = path.split(":")
    assert callable(getattr(import_module(f"quizprop.{module}"), name))
