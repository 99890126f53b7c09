"""Options that keep their place while the others are shuffled."""

from collections import Counter

import pytest

from quizprop.questions.closing_options import staying_last
from quizprop.questions.drawing import draw, replay
from tests.course import recipe


def choice(course, options, right=0, front=""):
    boxes = "".join(f"  - [{'x' if n == right else ' '}] {text}\n" for n, text in enumerate(options))
    return recipe(course, f'+++\nabout = "A choice"\n{front}\n+++\n## Parts\n- pick: Which?\n{boxes}', "")


def parts(made):
    return [draw(made, paper).parts[0] for paper in range(12)]


@pytest.mark.parametrize(
    "text",
    [
        *["Both", "both of them.", "Neither", "Neither tanh nor ReLU", "Those of both layers", "None"],
        *["**None** of these", "NONE OF THE ABOVE", "All of the above are true", "None of the other options"],
        *["It cannot be determined from the table", "Not enough information", "Something else"],
        *["以上都不对", "ถูกทุกข้อ", "ไม่มีข้อใดถูก"],
    ],
)
def test_an_option_about_the_others_is_known(text):
    assert staying_last(["One", "Two", text]) == [False, False, True]


@pytest.mark.parametrize(
    "text",
    [
        *["`None`", "All the weights are equal", "None of the units learns", "Bothersome", "$A$ and $B$"],
        *["A network", "A and its transpose", "The loss is high on both the training and the test set"],
    ],
)
def test_an_ordinary_option_is_not(text):
    assert not any(staying_last(["One", "Two", text]))


@pytest.mark.parametrize("right", range(5))
def test_they_stay_last_as_written_and_the_others_go_round(course, right):
    options = ["Both", "Tanh", "ReLU", "ELU", "None of these"]
    drawn = parts(choice(course, options, right))
    assert all(part.options[3:] == ["Both", "None of these"] for part in drawn)
    assert all(part.options[part.rule.right[0]] == options[right] for part in drawn)
    assert len({tuple(part.options) for part in drawn}) > 2
    if right in (1, 2, 3):
        assert Counter(part.answer for part in drawn) == {"A": 4, "B": 4, "C": 4}


@pytest.mark.parametrize("text", ["A and B", "Both (a) and (b)", "A, B and D only", "Both of the above"])
def test_an_option_that_means_others_by_their_place_fixes_them_all(course, text):
    options = ["Tanh", "ReLU", text, "ELU"]
    assert all(part.options == options and part.answer == "C" for part in parts(choice(course, options, 2)))


def test_the_front_matter_can_fix_the_order(course):
    options = ["Input", "Hidden", "Output"]
    assert all(part.options == options for part in parts(choice(course, options, front="shuffle = false")))


def test_a_paper_that_was_printed_in_another_order_replays_in_it(course):
    made = choice(course, ["Tanh", "ReLU", "None of these"])
    saved = draw(made)
    saved.parts[0].rule = type(saved.parts[0].rule)(["None of these", "Tanh", "ReLU"], right=[1])
    assert replay(made, 0, saved).parts[0].rule == saved.parts[0].rule
