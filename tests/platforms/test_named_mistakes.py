"""A named mistake earns on a platform what it earns from us, however much of it coincides with the key."""

import pytest

from quizprop import Array, Choice, Integer, export, grade
from quizprop.questions.question import Mistake
from tests.platforms.conftest import part, question, save_key
from tests.platforms.moodle_reader import read_moodle
from tests.platforms.student import download, report

PLATFORMS = pytest.mark.parametrize("to", ["moodle", "canvas"])


def with_mistake(rule, value, **fields):
    wrong = rule.with_value(value)
    return part(rule, Mistake("slipped", wrong.text, "You slipped.", wrong.value, **fields))


@PLATFORMS
@pytest.mark.parametrize(
    ("rule", "mistake", "right", "wrong"),
    [
        (Array([3, 0, 3]), [3, 3, 0], ["3, 0, 3", "[3,0,3]", "3 0 3"], "3, 3, 0"),
        (Array([[1, 2], [3, 4]]), [[1, 3], [2, 4]], ["1, 2, 3, 4", "[[1, 2], [3, 4]]"], "1, 3, 2, 4"),
        (Array([0, 0.5], decimals=2), [-1, 0.5], ["0.00, 0.50", "0, 0.5", "0, 0.50"], "-1.00, 0.50"),
        (
            Array([0.10536, 1.60944], digits=3),
            [0.10536, 0.22314],
            ["0.11, 1.61", "0.105, 1.61", "0.10,1.60", "[0.11, 1.61]"],
            "0.105, 0.223",
        ),
        (
            Array([0.693, 2], decimals=3),
            [0.6902, 5],
            ["0.693, 2"],
            "0.69, 5",
        ),  # it passes for one digit short
    ],
)
def test_an_array_whose_mistake_shares_an_entry(exported, to, rule, mistake, right, wrong):
    item = exported(to, with_mistake(rule, mistake))
    assert [item.grade([text]) for text in [*right, wrong]] == [1] * len(right) + [0]
    assert all(rule.mark(text).credit == 1 for text in right)
    assert "an array is typed in one box" in exported.changes[0][1]


@PLATFORMS
def test_any_other_array_keeps_a_box_for_each_entry(exported, to):
    item = exported(to, with_mistake(Array([1, 2]), [2, 1]))
    assert [item.grade(texts) for texts in (["1", "2"], ["1", "7"], ["2", "1"])] == [1, 0.5, 0]


def test_a_mistake_in_an_array_gets_its_credit_and_feedback_on_moodle(exported):
    (blank,) = exported("moodle", with_mistake(Array([1, 2]), [2, 1], credit=0.25)).blanks
    assert (blank.match("2, 1").fraction, blank.match("2, 1").feedback) == (0.25, "You slipped.")


@PLATFORMS
def test_a_select_all_whose_mistake_has_a_right_tick(exported, to):
    item = exported(to, part(Choice(["w", "x", "y", "z"], [0, 2], many=True), Mistake("half", "A", "Half.")))
    assert [item.grade([text]) for text in ("A, C", "ac", "A")] == [1, 1, 0]


def test_all_variants_are_asked_alike_and_come_back_with_our_partial_credit(tmp_path):
    mistakes = [1, 5, 6], [4, 5, 6]
    papers = [[question(with_mistake(Array([1, 2, 3]), one), part(Integer(7)))] for one in mistakes]
    save_key(tmp_path, papers)
    (pool,) = read_moodle(export("exam", "moodle", root=tmp_path).path).values()
    assert [len(cloze.blanks) for cloze in pool] == [2, 2]
    typed = ["1, 5, 6", "7"], ["1, 2, 9", "7"]
    rows = report([(n, "Finished", [(pool[n], typed[n])]) for n in (0, 1)])
    scripts = grade("exam", download(tmp_path / "responses.html", rows), root=tmp_path).scripts
    assert [[float(score.points) for score in script.parts] for script in scripts] == [[0, 1], [0.67, 1]]
