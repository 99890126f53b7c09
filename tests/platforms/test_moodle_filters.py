"""The reader refuses any text that is open to Moodle's filters. These are the texts that they would change."""

import re

import pytest

from quizprop import Array, Choice, Code, Integer, Written
from quizprop.questions.figures import Column, Diagram
from quizprop.questions.question import Mistake
from tests.platforms.conftest import part
from tests.platforms.moodle_reader import LEFT_ALONE, as_text, open_to_filters

TEMPTING = "(h) (y) (n) :) 8-) ;-) ( ) }-] www.example.com"


@pytest.mark.parametrize("form", ["{}", "*{} **a** b*", "`{}`", "$f(n)$ {} $g(y)$", "- {}", "|a|\n|-|\n|{}|"])
def test_no_text_is_open_to_the_filters(exported, form):
    text = form.format(TEMPTING)
    choice = part(Choice([TEMPTING, "$f(h)$"], [0]), Mistake("other", "B", text), prompt=text)
    cloze = exported(
        "moodle", choice, part(Integer(1, unit="(y)")), part(Written(text)), text=text, solution=text
    )
    assert TEMPTING in as_text(cloze.visible)
    assert TEMPTING in as_text(cloze.feedback)
    assert cloze.blanks[0].options == [f"A) {TEMPTING}", r"B) \(f(h)\)"]
    assert open_to_filters(cloze.feedback) == ""


def test_the_eighth_part_and_a_figure_keep_their_labels(exported):
    parts = [*(part(Integer(n)) for n in range(7)), part(Code("y = ___", "1"), prompt="")]
    figures = {"net": Diagram([Column(2), Column(3)], "Input (x), output (y)")}
    cloze = exported("moodle", *parts, text="![x](figure:net)\n\n```\ny = ⟦h⟧\n```", figures=figures)
    left_alone = "".join(LEFT_ALONE.findall(cloze.html))
    assert "<sup>(h)</sup>" in left_alone
    assert "output (y)" in left_alone


def test_no_tag_stands_between_braces(exported):
    """The MathJax filter would print it."""
    text = "The set {a, **b**} and $\\left\\{ x \\right.$ and $y_{1}$.\n\n```\nd = {'k': ⟦a⟧}\n```"
    cloze = exported("moodle", part(Code("d = {'k': ___}", "1"), prompt=""), text=text)
    assert not re.search(r"\{[^}]*(<|_____)", cloze.visible)
    assert r"The set {a, B} and \(\left\{ x \right.\)" in as_text(cloze.visible)


def test_named_entries_are_listed_in_order(exported):
    cloze = exported("moodle", part(Array([1, 2], names=("TP", "FP"))))
    assert "in the order TP, FP" in cloze.visible
