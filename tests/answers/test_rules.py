"""What each kind prints, saves and refuses."""

import msgspec
import numpy as np
import pytest

from quizprop.answers import AnyAnswer, Array, Choice, Formula, Integer, Number, Order, Shape, Written
from quizprop.answers.rounding import clean, show

SLOPE = Formula("s * (1 - s)", variables={"s": (0.1, 0.9)})
PRINTED = [
    (Integer(np.int64(13002)), "13,002", ""),
    (Number(np.float32(0.5), digits=3), "0.500", "3 significant digits"),
    (Number(69.25, decimals=1, unit="%"), "69.3%", "1 decimal"),
    (Array(np.array([1.5, -2]), digits=3), "[1.50, -2.00]", "3 significant digits"),
    (Array([2.5e-12, 3.1e-13], digits=2), "[2.5e-12, 3e-13]", "2 significant digits"),
    (Array(np.array([[True], [False]])), "[[1], [0]]", ""),
    (Shape([None, np.int64(784)]), "(None, 784)", ""),
    (SLOPE, "s * (1 - s)", "a formula in s"),
    (Choice(("p", "q", "r"), right=(2, 0), many=True), "A, C", "select all that apply"),
    (Order(["p", "q", "r"], right=[2, 0, 1]), "C, A, B", "the letters in order"),
    (Written("Because.", rubric=("Says why",)), "Because.", ""),
]


@pytest.mark.parametrize(("rule", "text", "instruction"), PRINTED)
def test_a_rule_prints_and_survives_saving(rule, text, instruction):
    assert (rule.text, rule.instruction) == (text, instruction)
    saved = msgspec.json.encode(rule)
    assert msgspec.json.decode(saved)["kind"] == rule.kind == type(rule).__name__.lower()
    assert msgspec.json.decode(saved, type=AnyAnswer) == rule


@pytest.mark.parametrize(
    "saved",
    [
        {"kind": "integer", "value": 1.5},
        {"kind": "number", "value": 1, "digits": 0},
        {"kind": "number", "value": 1, "digits": 3, "decimals": 3},
        {"kind": "number", "value": 1, "allow": ["eval"]},
        {"kind": "array", "value": []},
        {"kind": "array", "value": [[1], [2, 3]]},
        {"kind": "array", "value": ["1"]},
        {"kind": "array", "value": [0.5]},
        {"kind": "array", "value": [1], "accept": "w > k", "accept_name": "w"},
        {"kind": "shape", "value": [-2]},
        {"kind": "formula", "value": "t", "variables": {"s": [0, 1]}},
        {"kind": "formula", "value": "ln(s)", "variables": {"s": [-1, 1]}},
        {"kind": "choice", "options": ["p", "q"], "right": [2]},
        {"kind": "choice", "options": ["p", "q"], "right": [0, 1]},
        {"kind": "order", "items": ["p", "q"], "right": [0, 0]},
    ],
)
def test_a_malformed_rule_fails_on_decoding(saved):
    with pytest.raises(msgspec.ValidationError):
        msgspec.convert(saved, AnyAnswer)


@pytest.mark.parametrize(
    ("value", "precision", "text"),
    [
        (2.675, {"decimals": 2}, "2.68"),
        (-0.125, {"decimals": 2}, "-0.13"),
        (2.5, {"decimals": 0}, "3"),
        (-0.0004, {"decimals": 3}, "0.000"),
        (0.9996, {"digits": 3}, "1.00"),
        (123456, {"digits": 3}, "123000"),
        (8.8817842e-16, {"digits": 3}, "8.88e-16"),
        (1.5e12, {"digits": 3}, "1.50e12"),
        (-0.0, {"digits": 3}, "0"),
        (0.1 + 0.2, {}, "0.3"),
        (2**53 + 1, {}, "9007199254740993"),
    ],
)
def test_printed_values_round_half_away_from_zero(value, precision, text):
    assert show(value, **precision) == text


def test_cleaning_removes_only_noise():
    assert (clean(0.1 + 0.2), clean(1.23456789012e-30)) == (0.3, 1.23456789012e-30)


def test_rounded_tolerance_and_readings():
    number = Number(1234.5678, digits=5)
    assert (number.rounded, number.tolerance, number.with_value(0.5).tolerance) == (1234.6, 0.1, 1e-5)
    assert (number.readings("1,234"), number.readings("?")) == ([1234, 1.234], [])
    array = Array([12.345, 0.05], digits=3)
    assert (array.rounded, array.tolerance) == ([12.3, 0.1], 0.1)


@pytest.mark.parametrize(
    ("rule", "text", "credit"),
    [
        (Array([1, 2, 3, 4]), "1 2 3 5", 0.75),
        (Array([0.123, 0.456], decimals=3), "0.12 0.456", 0.75),
        (Choice(list("pqrst"), right=[0, 2], many=True), "A", 0.5),
        (Choice(list("pqrst"), right=[0, 2], many=True), "A, B, C", 2 / 3),
        (Choice(list("pqrst"), right=[0, 2], many=True), "A, B, D", 0),
    ],
)
def test_partial_credit(rule, text, credit):
    assert rule.mark(text).credit == pytest.approx(credit)


@pytest.mark.parametrize(
    ("rule", "text", "echo"),
    [
        (Integer(1), "๑๓๐๐๒ weights", "13,002"),
        (Number(1), "√3/20", r"$\frac{\sqrt{3}}{20}$ = 0.0866025"),
        (Number(1), "<b>", ""),
        (Array([1, 2]), "3 4", "`[3, 4]`"),
        (Shape((1, 2)), "? x 3", "`(None, 3)`"),
        (SLOPE, "-(s+1)^2", r"$-{\left(s + 1\right)}^{2}$"),
        (Choice(["He", "Glorot"], right=[0]), "glorot", "B"),
    ],
)
def test_echo_shows_how_text_was_read(rule, text, echo):
    assert rule.echo(text) == echo


def test_only_unreadable_text_is_asked_for_again():
    assert Number(1).mark("one-ish").unreadable
    assert not Written("Because.").mark("Why not?").unreadable
