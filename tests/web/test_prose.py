"""Maths and keys as the browser gets them."""

import re

import pytest
from msgspec import structs

from quizprop.answers import Array
from quizprop.render.browser.prose import prose, shown_key
from quizprop.render.mathml import to_mathml


def text(html):
    return re.sub("<[^>]+>", "", html)


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"\log x", '<mi>log</mi><mspace width="0.17em" /><mi>x</mi>'),
        (r"\log(x)", "<mi>log</mi><mo"),
        (r"\max(0, z)", ">max</mi><mo"),
        (r"\hat y", ">ˆ</mo></mover>"),
        (r"|x|", 'lspace="0" rspace="0">|</mo><mi>x</mi>'),
        (r"x = -2", '<mo form="prefix">−</mo>'),
        (r"(x) - 2", "<mo>−</mo>"),
        (r"\mathbf{ab}", "<mi>𝐚</mi><mi>𝐛</mi>"),
        (r"\boldsymbol\theta", "<mi>𝜽</mi>"),
    ],
)
def test_browsers_are_told_what_tex_does_unasked(latex, expected):
    assert expected in to_mathml(latex)


def test_a_long_formula_can_wrap_and_loses_nothing():
    latex = r"L = 0.125 \times 3.5 + 0.375 \times (1.25 - 4.5) + \frac{1 + 2}{3} = 0.21875 \quad z = 1"
    html = prose(f"${latex}$")
    assert html.count("<math>") > 3 and text(html) == text(to_mathml(latex))


@pytest.mark.parametrize("gap", ["", r"\,", r"\ ", r"\;"])
def test_the_signs_in_a_vector_are_no_subtractions(gap):
    html = prose("$x - 1 = [" + f",{gap} ".join(["-1.25"] * 8) + "]$")
    assert (html.count('<mo form="prefix">−'), html.count("<mo>−")) == (8, 1)
    assert '<mrow /><mo form="prefix">' not in html


def test_maths_that_cannot_be_set_is_shown_as_its_source():
    assert prose(r"See $\nonsense<b>$") == r"See <code>\nonsense&lt;b&gt;</code>"


def test_a_matrix_key_is_set_as_a_matrix(student):
    rule = Array([[1.5e-12, -2e-12], [3e-12, 4e-12]], digits=2)
    html = shown_key(structs.replace(student.parts["grid"], rule=rule, answer=rule.text))
    assert html.count("<mtr>") == 2 and text(html) == "[1.5×10−12−2.0×10−123.0×10−124.0×10−12]"
