"""A roster that is given again never moves marks to another person."""

import csv
from pathlib import Path

import pytest

from quizprop import QuizpropError, exam, grade
from tests.course import snapshot, write_template

CLASS = "id,name\n1,Ann Lee\n2,José Núñez\n3,สมชาย ใจดี\n"


def make(roster, **options):
    Path("roster.csv").write_text(roster, encoding="utf-8")
    return exam("midterm.toml", roster="roster.csv", formats="md", **options)


def totals():
    grade("midterm")
    with Path("answer_keys/midterm/marks.csv").open(encoding="utf-8-sig") as file:
        return {(row["student"], row["name"]): row["total"] for row in csv.DictReader(file) if row["total"]}


def make_and_mark(roster):
    first = make(roster).key.papers[0]
    Path("in.csv").write_text(f"paper,1a\n{first.id},{first.parts[0].rule.value}\n", encoding="utf-8")
    grade("midterm", "in.csv")
    return next(iter(totals().values()))


@pytest.fixture(autouse=True)
def midterm(course):
    write_template(course)
    Path("midterm.toml").write_text(
        'title = "M"\n[[questions]]\ntemplate = "own/product"\n', encoding="utf-8"
    )


@pytest.mark.parametrize(
    "roster",
    [
        "id,name\n1,Zed Quist\n2,Ann Lee\n3,José Núñez\n4,สมชาย ใจดี\n",
        "id,name\n1,José Núñez\n2,Ann Lee\n3,สมชาย ใจดี\n",
        CLASS.replace("Ann Lee", "Bob Lee"),
        CLASS.replace("สมชาย ใจดี", "วิภา รักเรียน"),
        CLASS.replace("Ann Lee", "王小明"),
        CLASS.replace("1,Ann", "9,Ann"),
    ],
    ids=["renumbered", "swapped", "a sibling", "in Thai", "in another script", "a new id"],
)
def test_another_person_under_an_id_is_refused(course, roster):
    make_and_mark(CLASS)
    before = snapshot(course / "answer_keys")
    with pytest.raises(QuizpropError, match="marks on other people"):
        make(roster)
    assert snapshot(course / "answer_keys") == before


@pytest.mark.parametrize("name", ["Anne Lee", "LEE Ann", "Ann Marie Lee", "A. Lee"])
def test_a_corrected_spelling_keeps_its_marks(name):
    total = make_and_mark(CLASS)
    assert f"1 was Ann Lee and is {name}" in " ".join(make(CLASS.replace("Ann Lee", name)).notes)
    assert totals() == {("1", name): total}


@pytest.mark.parametrize(
    ("row", "renamed"), [("1,Zed Quist", "1"), ("9,Ann Lee", "1=9"), ("9,Zed Quist", "1=9")]
)
def test_the_teacher_may_say_that_it_is_the_same_person(row, renamed):
    total = make_and_mark(CLASS)
    for words in ([renamed], []):
        assert len(make(CLASS.replace("1,Ann Lee", row), renamed=words).key.papers) == 3
        assert totals() == {tuple(row.split(",")): total}


def test_a_roster_that_gains_ids_has_the_same_students():
    total = make_and_mark("name,email\nAnn Lee,a@example.com\nBob Ray,b@example.com\n")
    assert len(make("id,name,email\n7,Ann Quist,a@example.com\n8,Bob Ray,b@example.com\n").key.papers) == 2
    assert totals() == {("7", "Ann Quist"): total}


def test_two_students_cannot_trade_ids():
    make_and_mark(CLASS)
    with pytest.raises(QuizpropError, match="two people"):
        make("id,name\n1,José Núñez\n2,Ann Lee\n", renamed=["1=2", "2=1"])


def test_a_make_up_keeps_to_its_exams_people():
    make(CLASS)
    with pytest.raises(QuizpropError, match="1 was Ann Lee"):
        make("id,name\n1,José Núñez\n", make_up=1)
