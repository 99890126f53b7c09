"""`--drop` with a question's number."""

import pytest

from quizprop import QuizpropError, grade
from tests.course import run
from tests.grading.course import paper

HEADER = ["paper", "1a", "1b", "2a", "3a", "4a"]


@pytest.mark.parametrize("typed", ["1", "Q1", "question 1", "1.", " 01 ", 1])
def test_a_number_drops_every_part_and_one_undo_restores_them(course, typed):
    course.grade(course.sheet(["AAAA", "110", "440", "0.5", "A", ""], header=HEADER))
    [drop] = course.grade(drop=[typed]).decided
    assert str(drop) == "question 1 (1a, 1b): dropped"
    assert (course.marks()["001"], course.marks("max")["001"]) == ("2", "5")
    course.grade(undo=[drop.id])
    assert (course.marks()["001"], course.marks("max")["001"]) == ("5", "8")


@pytest.mark.parametrize("typed", ["9", "1z", "1,2", "1-3", "1 2", "0", ""])
def test_anything_else_drops_nothing(course, typed):
    with pytest.raises(QuizpropError, match="There is no part"):
        course.grade(drop=[typed])


@pytest.mark.parametrize("order", [["1b", "1"], ["1", "1b"]])
def test_a_part_that_was_dropped_by_itself_stays_dropped(course, order):
    course.grade(course.sheet(["AAAA", "110", "440", "0.5", "A", ""], header=HEADER))
    drops = {name: course.grade(drop=[name]).decided[0] for name in order}
    course.grade(undo=[drops["1"].id])
    assert course.marks("max")["001"] == "7"


def test_on_shuffled_papers_the_number_is_the_exam_files(course, monkeypatch):
    monkeypatch.chdir(course.root)
    course.set_papers([paper(0, order=[1, 2, 0, 3]), paper(1)])
    course.grade(course.sheet(["AAAA", "0.5", "110", "440"], header=["paper", "1a", "3a", "3b"]))
    assert "(1a, 1b): dropped. That is parameters/dense" in run("grade", "exam", "--drop", "1").stdout
    assert (course.marks()["001"], course.marks("max")["001"]) == ("1", "5")


def test_a_make_up_follows_the_drop_and_its_undoing(course):
    folder = course.folder.with_name("exam-makeup")
    folder.mkdir()
    (folder / "key.json").write_bytes((course.folder / "key.json").read_bytes())
    late = course.sheet(["AAAA", "110", "440", "0.5", "A", ""], header=HEADER)
    grade("exam-makeup", late, root=course.root)

    def maximum():
        return (folder / "marks.csv").read_text("utf-8").splitlines()[1].split(",")[4]

    [drop] = course.grade(drop=["1"]).decided
    assert maximum() == "5"
    course.grade(undo=[drop.id])
    assert maximum() == "8"
