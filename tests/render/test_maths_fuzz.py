"""Whatever a template writes, it typesets or gets a clear error."""

from hypothesis import example, given, settings
from hypothesis import strategies as st

from quizprop import QuizpropError
from quizprop.render.html import to_html
from quizprop.render.typst_text import to_typst
from tests.course import page_texts
from tests.render.test_typesetting import typeset

MATHS = r"""x 1 23 4.5 - + = < ^ _ { } ( ) [ ] | & , ; : ' " # / . ! ~ @ * % {,} \\ \, \{ \} \| \_ \frac \sqrt \sqrt[3]
\hat \text{ \mathrm{ \left( \right) \left. \right| \sum \sigma \ln \max \quad \big( \binom \underbrace \mathbf
\begin{bmatrix} \end{bmatrix} \begin{aligned} \end{aligned} \begin{cases} \end{cases} \displaystyle σ #panic()"""
PROSE = [
    "$",
    "$$",
    "`",
    "```\n",
    "\n",
    "\n\n",
    "- ",
    "1. ",
    "**",
    "|a|\n|-|\n",
    "> ",
    "# ",
    "![a](",
    "⟦a⟧",
    " ",
]
EXAMPLES = settings(max_examples=300, derandomize=True, deadline=None)


def typesets_or_explains(markdown):
    try:
        to_typst(markdown)
        html = to_html(markdown)
    except QuizpropError as error:
        return "Cannot" in error.message
    # What the converter accepts, Typst must too: an error from Typst means that text became code.
    return "<script" not in html and bool(page_texts(typeset(markdown)))


@EXAMPLES
@example([r"\mathbf", "^", "~"], "$")
@given(st.lists(st.sampled_from(MATHS.split()), min_size=1, max_size=12), st.sampled_from(["$", "$$"]))
def test_any_maths(tokens, fence):
    assert typesets_or_explains(f"{fence}{' '.join(tokens)}{fence}")


@EXAMPLES
@given(st.lists(st.sampled_from([*PROSE * 3, *MATHS.split(), "<script>"]), max_size=14))
def test_any_markdown(pieces):
    assert typesets_or_explains("".join(pieces))
