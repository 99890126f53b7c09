"""The evaluator that templates, follow-through and typed answers share."""

import math

import numpy as np
import pytest

from quizprop.answers import Integer
from quizprop.answers.formulas import FormulaError, evaluate, names
from quizprop.answers.numeric import plain_data

SCOPE = {
    "z": [1, 4, 7],
    "W": [[1, 2], [3, 4]],
    "shape": [None, 26, 26, 8],
    "mean": 2.5,
    "lambda": 0.5,
    "e": 3,
    "i": 1.0,
    "kernels": [[[1, 2]], [[3], [4]]],
}

# fmt: off
EXACT = {
    "2^3^2": 512, "-2^2": -4, "2**-1": 0.5, "7 // 2": 3, "-7 % 3": 2, "0.3 // 0.1": 3, "3^40 + 1": 3**40 + 1,
    "(2^53 + 1) * 2 / 2": 2**53 + 1, "ceil(60000 * (1 - 0.7) / 100)": 180, "floor(0.29 * 100)": 29,
    "round(2.5)": 3, "round(-0.125, 2)": -0.13, "round([1.005, 2.675], 2)": [1.01, 2.68],
    "mean(z) + mean": 6.5, "lambda * e": 1.5, "z[i]": 4, "z[-1:]": [7], "W[:, 0]": [1, 3], "W.T[0]": [1, 3],
    "z[z > 1]": [4, 7], "W @ [1, -1]": [-1, -1], "z^-1 * z": [1, 1, 1], "sum(W, axis=0)": [4, 6],
    "(z > 1) + (z > 4)": [0, 1, 2], "1 < z[1] < 5 and not z[0] > 1": True, "0.1 + 0.2 == 0.3": True,
    "0.1 + 0.2 > 0.3": False, "1 if 'a^b' == 'a^b' else 2": 1, "(None, prod(shape[1:]))": [None, 5408],
    "(*shape[:-1], 16)": [None, 26, 26, 16], "concat(shape[:1], [10])": [None, 10], "kernels[1][0, 0]": 3,
    "norm([3, -4], inf)": 4, "norm([[3, 0], [0, 4]])": 5, "clip(z, 2, inf)": [2, 4, 7], "var(z)": 6,
    "std(z, ddof=1)": 3, "var(W, axis=1)": [0.25, 0.25], "max(z)": 7, "max(z, 5)": [5, 5, 7],
    "min(W, axis=1)": [1, 3], "argmax(z)": 2, "where(z > 1, ln(z - 1) * 0, 9)": [9, 0, 0],
    "outer([1, 2], [3])": [[3], [6]], "reshape(arange(4), (2, 2.0))": [[0, 1], [2, 3]],
    "stack(z, z)[1]": [1, 4, 7], "diag(eye(2)) + zeros(2) + ones((2,))": [2, 2], "cumsum(sort(-z))": [-7, -11, -12],
    "prod([10^10, 10^10, 3])": 3 * 10**20, "[2^40] * [2^40]": [2.0**80], "relu([-1, 2])": [0, 2],
    "conv_size(28, 3)": 26, "len(flatten(W))": 4,
}
CANCELLING = [
    "0.1 + 0.2 - 0.3", "(100.1 - 100) - 0.1", "sum([0.1, 0.2, -0.3])", "mean([0.1, 0.2, -0.3])",
    "[0.1, 0.2] + [0.2, 0.1] - 0.3", "[0.1, 0.2, 0.3] @ [1, 1, -1]", "sum([[0.1], [0.2], [-0.3]], axis=0)",
    "cumsum([0.1, 0.2, -0.3])[2]", "var([0.1, 0.1, 0.1])", "dense([0.1, 0.2], [1, 1], -0.3)",
    "dense([0.1, 0.2], [[1, 3], [1, 0]], [-0.3, -0.3])", "batch_mean([0.1, 0.2, -0.3])",
]
REFUSED = {
    "1 / 0": "divides by zero", "9^9^9^9": "too large", "ln(0)": "domain", "(-8)^0.5": "domain",
    "z / 0": "finite", "inf": "finite", "sqrt(-z)": "finite", "zz": "`zz` is not defined",
    "sigmod(1)": "Did you mean 'sigmoid'", "2 z": "not a formula", "z[0.5]": "whole", "z + W": "shapes",
    "z.__class__": "syntax", "__import__('os')": "not a function", "[x for x in z]": "syntax",
    "'a' * 10": "not a number", "ones(10^9)": "at most", "shape * 2": "not a number",
}
# fmt: on


@pytest.mark.parametrize(("formula", "value"), EXACT.items())
def test_values(formula, value):
    assert plain_data(evaluate(formula, SCOPE)) == value


@pytest.mark.parametrize("formula", CANCELLING)
def test_a_sum_that_cancels_is_exactly_zero(formula):
    assert not np.any(evaluate(formula, {}))


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("0.5^60 + 0.5^61", 1.5 * 0.5**60),
        ("sigmoid(-40.5)", math.exp(-40.5)),
        ("dense([1e-20], [0.3])", 3e-21),
    ],
)
def test_a_tiny_value_is_not_zero(formula, value):
    assert evaluate(formula, {}) == pytest.approx(value, rel=1e-9, abs=0)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("formula", "message"), REFUSED.items())
def test_errors_name_their_cause(formula, message):
    with pytest.raises(FormulaError, match=message):
        evaluate(formula, SCOPE)


def test_names_are_the_free_variables():
    assert names("mean(z) + var * norm(w, inf, axis=k) + e^lambda") == {"z", "var", "w", "k", "lambda"}


def test_the_scope_is_left_alone():
    z = np.array([3.0, 1.0])
    assert evaluate("sort(z) - z", {"z": z}).tolist() == [-2, 2]
    assert z.tolist() == [3, 1]


def test_typed_arithmetic_on_a_list_makes_numpy_say_nothing(recwarn):
    assert Integer(1).mark("(1, 2)/0").verdict == "review"
    assert not recwarn
