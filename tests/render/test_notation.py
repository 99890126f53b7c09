"""Each way to write a formula or emphasis prints as its plainest spelling does, in every format."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from quizprop import Integer
from quizprop.papers.assembly import numbered
from quizprop.papers.key import Paper
from quizprop.papers.settings import Settings
from quizprop.platforms.page import html_of
from quizprop.render.html import to_html
from quizprop.render.latex import unbraced_argument
from quizprop.render.markdown import paper_markdown
from quizprop.render.typst_text import convert, to_typst
from tests.course import page_texts
from tests.platforms.conftest import part, question
from tests.render.test_skeleton import printed
from tests.render.test_typesetting import typeset


def as_markdown(text):
    paper = Paper(id="K7QX", questions=numbered([question(part(Integer(1)), text=text)]))
    return paper_markdown(paper, Settings(title="Test"))


def joined(form, *parts):
    """Pairs of a formula without braces and the same with them."""
    return tuple(form[side].format(*(part[side] for part in parts)) for side in (0, 1))


DIGITS = st.sampled_from("0123456789").map(lambda digit: (digit, digit))
ARGUMENTS = DIGITS | st.sampled_from([("x", "x"), (r"\pi ", r"\pi "), ("{-4.5}", "-4.5"), ("{120}", "120")])
PAIRS = [
    (rf"\{command} {{}}{gap}{{}}", rf"\{command}{{{{{{}}}}}}{{{{{{}}}}}}")
    for command in ("frac", "tfrac", "dfrac", "binom")
    for gap in ("", " ")
]
SINGLES = [(f"{start} {{}}", f"{start}{{{{{{}}}}}}") for start in ("x^", "w_", r"\sqrt", r"\hat")]
TERMS = st.builds(joined, st.sampled_from(PAIRS), ARGUMENTS, ARGUMENTS) | st.builds(
    joined, st.sampled_from(SINGLES), ARGUMENTS
)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(TERMS, min_size=1, max_size=3), st.sampled_from([" + 10 ", " - 2.5 = ", " y "]))
def test_generated_formulas_print_as_they_do_with_braces(terms, between):
    short, braced = (between.join(side).strip() for side in zip(*terms, strict=True))
    assert convert(f"$${short}$$").removeprefix("#fit(").strip(")") == (
        convert(f"$${braced}$$").removeprefix("#fit(").strip(")")
    )
    assert printed(to_typst, f"$${short}$$") == printed(convert, f"$${braced}$$")
    assert html_of(f"${short}$") == rf"\({' '.join(short.split())}\)"
    assert not unbraced_argument(short)


@pytest.mark.parametrize(
    ("latex", "shown"),
    [
        (r"\frac 1 2", "12"),
        (r"\tfrac 3 4", "34"),
        (r"1 \not= 2", "1≠2"),
        (r"\mathop{7} 8", "78"),
        (r"1 \phantom{23} 4", "14"),
        (r"\boxed{5} \cancel{6} \underline{7}", "567"),
        (r"\text{a {b}\,\{c\} $1>0$}", "ab{c}1>0"),
        (r"\begin{aligned} 1 &= 2 \\[2pt] 3 &= 4 \end{aligned}", "1=23=4"),
    ],
)
def test_a_formula_prints_its_symbols_and_no_others(latex, shown):
    assert "".join(page_texts(typeset(f"$${latex}$$"))[0].split()) == f"{shown}Page1of1"


@pytest.mark.parametrize(
    "latex",
    [
        r"x^10",
        r"x_ 12",
        r"10^-3",
        r"e^-x",
        r"x^2.5",
        r"e^(x)",
        r"\sqrt 16",
        r"\frac 10 20",
        r"\frac 12 3",
        r"\frac x 23",
        r"\frac 0.5 2",
        r"\frac{a^{2}}10",
        r"\frac123",
        r"\binom 10 2",
        r"\frac 1 -2",
    ],
)
def test_an_argument_that_needs_braces_is_found(latex):
    assert unbraced_argument(latex)


@pytest.mark.parametrize("latex", [r"\frac12 x", "x^2 3", "x^2.", "w^+ - w^-", r"\text{run_10}", r"a\_10"])
def test_an_argument_that_needs_none_passes(latex):
    assert not unbraced_argument(latex)


@pytest.mark.parametrize(
    ("bracketed", "dollars"),
    [
        (r"Take \( a_1 * b_2 \), then \(c\).", "Take $a_1 * b_2$, then $c$."),
        (r"So \[ a \\[2pt] b \] holds.", r"So $$a \\[2pt] b$$ holds."),
        ("\\[\na\n- b\n=\nc\n\\]\n\nNext.", "$$\na\n- b\n=\nc\n$$\n\nNext."),
        ("- item\n\n  \\[\n  a\n  + b\n  \\]", "- item\n\n  $$\n  a\n  + b\n  $$"),
        ("|a|\n|-|\n|\\(x\\)|", "|a|\n|-|\n|$x$|"),
    ],
)
def test_brackets_are_maths(bracketed, dollars):
    for render in (to_typst, to_html, html_of, as_markdown):
        assert render(bracketed) == render(dollars)


@pytest.mark.parametrize("text", [r"`\(x\)`", "```\n\\[x\\]\n```", r"\\(x\\)", r"\(x", "\\[x\n\ny\\]"])
def test_brackets_in_code_or_escaped_or_unpaired_are_not(text):
    assert "<math" not in to_html(text)
    assert text in as_markdown(text)


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("**注意：**不", "<strong>注意：</strong>不"),
        ("这是**“重点”**内容", "这是<strong>“重点”</strong>内容"),
        ("これは*「例」*です", "これは<em>「例」</em>です"),
        ("**注意：**ReLU", "<strong>注意：</strong>ReLU"),
        ("**정답(A)**은", "<strong>정답(A)</strong>은"),
        ("**หมายเหตุ:**ห้าม", "<strong>หมายเหตุ:</strong>ห้าม"),
        ("用**`fit`**训练", "用<strong><code>fit</code></strong>训练"),
        ("**甲：**一，**乙：**二", "<strong>甲：</strong>一，<strong>乙：</strong>二"),
        ("他说：**不**。", "他说：<strong>不</strong>。"),
        ("2*（3+4）*5", "2*（3+4）*5"),
        ("`**注意：**不`", "<code>**注意：**不</code>"),
        ("**Note:**no", "**Note:**no"),
    ],
)
def test_emphasis_needs_no_spaces_in_scripts_that_have_none(text, html):
    assert to_html(text) == html_of(text) == html
    assert to_typst(text).count("#strong[") == html.count("<strong>")
    assert f"<p>{html}</p>" in MarkdownIt("commonmark").render(as_markdown(text))
