import numpy as np
import pytest

from quizprop.engine.functions import FUNCTIONS
from quizprop.engine.symbolic import derivative, expression

PLAIN = {"ln": np.log, "e": np.e} | {
    name: getattr(np, name) for name in ["exp", "sqrt", "tanh", "sign", "log2", "abs"]
}


def value(text, **variables):
    return eval(text.replace("^", "**"), FUNCTIONS | PLAIN | variables)


@pytest.mark.parametrize(
    "formula",
    [
        "sigmoid(3*x - 1)^2",
        "ln(1 + e^(2*x))",
        "x*tanh(softplus(x))",
        "-(y*ln(sigmoid(x)) + (1 - y)*ln(1 - sigmoid(x)))",
        "0.5*gamma*x^2 + 1e-2*abs(x - y)",
        "relu(2*x + y)/sqrt(x^2 + 1)",
        "e*x + log2(x^2) + sqrt(x^2) + 2^x",
    ],
)
@pytest.mark.parametrize("x", [-1.3, 0.7])
def test_the_text_is_the_slope(formula, x):
    others = {"y": 0.4, "gamma": 3}
    slope = (value(formula, x=x + 1e-6, **others) - value(formula, x=x - 1e-6, **others)) / 2e-6
    text = derivative(formula, "x").text
    assert "**" not in text
    assert value(text, x=x, **others) == pytest.approx(slope, rel=1e-6)


def test_the_chain_rule_runs_through_definitions():
    graph = {"z": "w*x + b", "a": "tanh(z)"}
    slope = value(derivative("(y - a)^2", "w", **graph).text, w=0.5, x=2, b=-0.2, y=1)
    assert slope == pytest.approx(-2 * (1 - np.tanh(0.8)) / np.cosh(0.8) ** 2 * 2)
    assert value(derivative("(y - a)^2", "a", **graph).text, a=0.25, y=1) == -1.5


def test_both_spellings():
    assert derivative("lambda*w^2", "w") == ("2*lambda*w", r"2 \lambda w")
    assert expression("ln(a)", a="sigmoid(z)") == (
        "ln(sigmoid(z))",
        r"\ln{\left(\sigma\left(z\right) \right)}",
    )


@pytest.mark.parametrize(
    ("formula", "definitions", "message"),
    [
        ("sigmod(x)", {}, "sigmod"),
        ("2 x", {}, "Cannot read"),
        ("(x", {}, "Cannot read"),
        ("a", {"a": "a + x"}, "circle"),
    ],
)
def test_a_faulty_formula_is_named(formula, definitions, message):
    with pytest.raises(ValueError, match=message):
        derivative(formula, "x", **definitions)
