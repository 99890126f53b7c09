"""Pins and parts in a teacher's own templates."""

import pytest

from quizprop import QuizpropError
from quizprop.questions.drawing import draw
from quizprop.questions.pinning import pin
from quizprop.questions.shaping import shaped
from tests.course import CODE, PROSE, recipe, run

ONE_PART = PROSE.replace("- half: What is half of that?\n", "")
RANGES = "from quizprop.questions.ranges import POSITIVE, pinnable\n@pinnable(a=POSITIVE)\n"


def product(a, *lines):
    """A template that works its key out from its own variable, which a pin must reach."""
    body = [f"a = {a}", "q.given(a=a, b=q.draw.integer(3, 99))", *lines]
    body.append('q.number("product", float(np.sum(a)) * q.givens["b"], decimals=3)')
    return "def build(q):\n    import numpy as np\n" + "".join(f"    {line}\n" for line in body)


@pytest.mark.parametrize(
    ("a", "value"),
    [
        ("q.draw.integer(11, 99)", 500),
        ("q.draw.choice([0.5, 0.9])", 0.99),
        ("q.form.choice([2, 4])", 7),
        ("q.draw.sample([2, 3, 4, 6], 2)[1]", 5),
        ("q.draw.integers(-5, 5, q.form.choice([3, 4]))", [2, 4.5, 6, 80]),
        ("[q.draw.integer(1, 3), q.draw.decimal(1, 2)]", [7, 0.125]),
    ],
)
def test_a_pin_reaches_the_templates_own_variables_on_every_seed(tmp_path, a, value):
    for seed in "1234":
        question = draw(pin(recipe(tmp_path, ONE_PART, product(a), seed), {"a": value}), 2)
        total = sum(value) if isinstance(value, list) else value
        assert question.given["a"] == value
        assert question.parts[0].value == pytest.approx(total * question.given["b"])


@pytest.mark.parametrize(
    ("a", "value", "reason"),
    [
        ("q.draw.integer(11, 99)", -4, "a whole number from 1 to 10,000"),
        ("q.draw.integer(11, 99)", 2.5, "a whole number"),
        ("q.draw.integer(11, 99)", True, "a whole number"),
        ("q.draw.choice([0.5, 0.9])", 2, "above 0 and at most 1"),
        ("q.draw.choice([3, 5, 7])", 4, "an odd number"),
        ("q.draw.probabilities(2)", [0.5, 0.6], "add up to 1"),
        ("q.draw.shuffled([0, 1, 1])", [5, 1, 1], "cannot draw"),
        ("q.draw.integer(1, q.draw.choice([4, 5]))", 9, "cannot draw"),
    ],
)
def test_a_template_without_ranges_gets_cautious_ones(tmp_path, a, value, reason):
    with pytest.raises(QuizpropError, match=reason):
        pin(recipe(tmp_path, ONE_PART, product(a)), {"a": value})


def test_a_pin_overrules_a_preference_and_never_a_requirement(tmp_path):
    code = RANGES + product("q.draw.choice([0.5, 0.9])", "q.prefer(a < 1)", 'q.require(a < 5, "a is small")')
    plain = recipe(tmp_path, ONE_PART, code)
    assert draw(pin(plain, {"a": 2})).given["a"] == 2
    with pytest.raises(QuizpropError, match="cannot take a = 6: a is small"):
        pin(plain, {"a": 6})


def test_preferences_that_a_pin_leaves_possible_are_still_met(tmp_path):
    code = product("q.draw.integer(2, 9)", "q.prefer(a < 10)", 'q.prefer(q.givens["b"] % 2)')
    pinned = pin(recipe(tmp_path, ONE_PART, code), {"a": 12})
    assert all(draw(pinned, paper).given["b"] % 2 for paper in range(20))


def test_a_pin_is_printed_in_full_or_refused(tmp_path):
    code = product("q.draw.choice([0.25, 0.75])", 'q.show(shown=f"{a:.2f}")')
    filtered = recipe(tmp_path, ONE_PART.replace("<< a >>$", "<< a | decimals(2) >>$"), code)
    assert "a = 0.125" in draw(pin(filtered, {"a": 0.125})).text
    with pytest.raises(QuizpropError, match="would show a rounded"):
        pin(recipe(tmp_path, ONE_PART.replace("<< a >>$", "<< shown >>$"), code), {"a": 0.125})


THREE_PARTS = PROSE.replace(
    "- half: What is half of that?", "- half: What is $ab / 2$?\n- more: Add 1 to part (b). What is $f(a)$?"
).replace("## Solution\n", "## Solution\n(c) follows from (b). (a) is ")
THREE_CODE = CODE + '    q.number("more", "half + 1", decimals=1)\n'


def test_labels_that_an_author_typed_are_lettered_again(tmp_path):
    question = draw(shaped(recipe(tmp_path, THREE_PARTS, THREE_CODE), {}, ["b", "(C)"]))
    assert question.parts[1].prompt == "Add 1 to part (a). What is $f(a)$?"
    assert question.solution.startswith("(b) follows from (a). (a step that is not asked) is")
    assert question.steps == {"product": "a * b"}


@pytest.mark.parametrize(
    ("prose", "code", "parts", "reason"),
    [
        (THREE_PARTS, THREE_CODE, ["more"], r'Write parts = \["half", "more"\]'),
        (PROSE, CODE, ["half"], r'Write parts = \["product", "half"\]'),
        (PROSE, CODE, ["third"], r"It has: \(a\) product, \(b\) half"),
        (
            ONE_PART.replace("- product:", "- z: And?\n- a:")
            .replace("<< a >>", "1")
            .replace("key.product", "1"),
            'def build(q):\n    q.given(b=1)\n    q.integer("z", 1)\n    q.integer("a", 2)',
            ["a"],
            "name or the letter",
        ),
    ],
    ids=["reference", "that", "unknown", "name or letter"],
)
def test_parts_that_will_not_do_are_refused(tmp_path, prose, code, parts, reason):
    with pytest.raises(QuizpropError, match=reason):
        shaped(recipe(tmp_path, prose, code), {}, parts)


def test_show_lists_parts_and_ranges_and_takes_pins(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shown = run(
        "show", "normalization/batch-norm-forward", "--pin", "z=[2, 4, 6, 8]", "--parts", "mu,var"
    ).output
    assert "Parts: (a) mu, (b) var\n" in shown
    assert "z = [2, 4, 6, 8]: a list of 2 to 10 numbers from -10,000 to 10,000" in shown
