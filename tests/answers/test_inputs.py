"""What every kind tells of itself, so that nothing else has to choose by kind."""

from typing import get_args

import pytest

from quizprop.answers import AnyAnswer, Array, Choice, Code, Formula, Integer, Number, Order, Shape, Written
from quizprop.answers.typed.style import Asked

OPTIONS = ["ReLU", "tanh", "sigmoid"]
X = {"x": (1, 2)}
# Two rules of each kind that differ only in their keys.
PAIRS = [
    (Integer(3), Integer(-1_234_567)),
    (Number(0.5), Number(-1.234e-12)),
    (Array([[1, 2], [3, 4]]), Array([[-100, 0], [0, 12345]])),
    (Shape((3,)), Shape((None, 28, 28, 128))),
    (Formula("x", X), Formula("sigmoid(x) * (1 - sigmoid(x))", X)),
    (Choice(OPTIONS, [0], many=True), Choice(OPTIONS, [1, 2], many=True)),
    (Order(OPTIONS, [0, 1, 2]), Order(OPTIONS, [2, 0, 1])),
    (Code("x = ___", "1"), Code("x = ___", "keras.layers.Dense(128, activation='relu')")),
    (Written("Yes."), Written("No, because " * 20)),
]


def test_every_kind_has_a_pair():
    assert {type(one) for one, _ in PAIRS} == set(get_args(AnyAnswer))


@pytest.mark.parametrize(("one", "other"), PAIRS)
def test_what_a_student_sees_does_not_depend_on_the_key(one, other):
    assert (one.input, one.instruction) == (other.input, other.instruction)
    for text in ("1/2", "sigmoid(x)", "3, 4", one.text, other.text):
        assert one.preview(text) == other.preview(text)


@pytest.mark.parametrize(("one", "other"), PAIRS)
def test_every_kind_is_marked_through_the_same_methods(one, other):
    asked = Asked("What is it?")
    assert one.mark(one.text, asked=asked).verdict == ("review" if one.needs_marker else "right")
    assert one.means(other.text, other.text, asked=asked) != one.needs_marker
    assert not one.means(one.text, other.text, asked=asked)


def test_a_key_fills_the_cells_of_its_input():
    assert Array([[1.5, -2], [3, 4]], decimals=1).cells == ["1.5", "-2.0", "3.0", "4.0"]
    assert Order(OPTIONS, [2, 0, 1]).cells == ["C", "A", "B"]
    assert Integer(1200).cells == ["1,200"]


def test_a_formula_with_the_label_of_another_quantity_goes_to_review():
    prompt = r"Find $\partial L / \partial p$."
    asked = Asked(prompt, ("Let $L = p y$.", prompt))
    rule = Formula("y", {"p": (1, 2), "y": (1, 2)})
    assert rule.mark("∂L/∂p = y", asked).verdict == "right"
    assert rule.mark("∂L/∂y = y", asked).unreadable
