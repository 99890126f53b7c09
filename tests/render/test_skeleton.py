"""Converting with stand-ins for the numbers gives what converting the text itself gives."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quizprop import QuizpropError
from quizprop.platforms import page
from quizprop.questions.drawing import Recipe, draw
from quizprop.render.typst_text import convert, to_typst
from tests.bundled import TEMPLATES
from tests.render.test_maths_fuzz import MATHS

NUMBERS = ["0", "7", "-1", "23", "-4.5", "1{,}000"]
FORMULAS = st.lists(
    st.sampled_from([*MATHS.split(), *NUMBERS * 5, *[r"\frac", r"\tfrac", r"\binom", r"\times", " "] * 3]),
    min_size=1,
    max_size=8,
)


def printed(converter, markdown):
    """A sign that is left out with its number keeps its spelling, and widths are estimates."""
    try:
        source = converter(markdown)
    except QuizpropError as error:
        return error.message
    source = source.replace("\\u{2212}", "-").replace("−", "-")
    source = re.sub(r"#(?:fit|box)\((\$.*?\$)\)", r"\1", source)
    source = re.sub(r'#code-number\(("[^"]*")\)', r"#\1", source)
    return re.sub(r'[\s\u200b"#]', "", source)


@pytest.mark.parametrize(
    "text",
    [
        "1. one\n2. two",
        r"$x^23 + \frac12 - 3 \times -4.5$ &#60; 1e-3 **-2** -1{,}000",
        "$-12{,}345$",
        "$4.54.5^2$",
        r"$\frac 1 2 + \tfrac 3 4 + \binom 5 2 + \frac x 23$",
        "\\[\n1\n- 2\n\\]",
        "7081926300001 and 5",
    ],
)
def test_digits_that_are_syntax(text):
    assert printed(to_typst, text) == printed(convert, text)
    assert page.html_of(text) == page.convert(text)


def test_the_whole_bank():
    for template in TEMPLATES:
        question = draw(Recipe(template, "numbers"))
        for text in (question.text, question.whole_solution, *(part.prompt for part in question.parts)):
            assert printed(to_typst, text) == printed(convert, text)


@settings(max_examples=3000, derandomize=True, deadline=None)
@given(FORMULAS, st.sampled_from(["", " "]))
def test_any_formula(tokens, gap):
    text = f"${gap.join(tokens).strip()}$"
    assert printed(to_typst, text) == printed(convert, text)
    assert printed(page.html_of, text) == printed(page.convert, text)
