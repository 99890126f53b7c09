from collections import Counter

import pytest

from quizprop import QuizpropError
from quizprop.jobs.init import STARTERS
from quizprop.papers.assembly import share_points
from quizprop.papers.codes import ALPHABET, MAX_PAPERS, paper_codes
from quizprop.questions.drawing import draw
from quizprop.questions.pinning import pin
from quizprop.questions.stream import Stream
from tests.course import CODE, PROSE, drawn, recipe

ONE_PART = PROSE.replace("- half: What is half of that?\n", "")


def papers(recipe, count=60):
    return [draw(recipe, paper) for paper in range(count)]


def test_streams_never_change():
    # Saved papers replay these streams, so a change here would orphan every printed exam.
    stream = Stream("seed", 0, 1, 2)
    values = [stream.integer(1, 1000), stream.sample(range(10), 3), stream.decimal(0, 1, step=0.01)]
    assert [*values, stream.generator().randint(1000)] == [683, [6, 9, 8], 0.51, 434]


def test_form_is_shared_and_numbers_are_not(tmp_path):
    code = CODE.replace("b=q.draw", "b=q.form")
    givens = [question.given for question in papers(recipe(tmp_path, code=code), 20)]
    assert len({given["b"] for given in givens}) == 1
    assert len({given["a"] for given in givens}) > 10


@pytest.mark.parametrize(
    ("a", "part", "allowed"),
    [
        ("[2, 3]", 'q.integer("product", "a * b", mistakes={"added": "a + b"})', {3}),
        ("[2, 3]", 'q.integer("product", "9", mistakes={"added": "a * b", "other": "a + b"})', {3}),
        ("[4.8, 90]", 'q.number("product", "0.99 * a + 0.05", decimals=2)', {90}),
        ("[2, 90]", 'q.number("product", "5.55", decimals=2, mistakes={"added": "5.55 + a / 100"})', {90}),
        ("[1, 30]", 'q.number("product", "a / 700", decimals=3)', {30}),
        ("[1, 30]", 'q.require(q.givens["a"] > 1); q.integer("product", "a")', {30}),
    ],
    ids=[
        "mistake is right",
        "mistakes coincide",
        "copied given",
        "mistake is near",
        "one digit shows",
        "own condition",
    ],
)
def test_unfair_numbers_are_drawn_again(tmp_path, a, part, allowed):
    code = f"def build(q):\n    q.given(a=q.draw.choice({a}), b=2)\n    {part}\n"
    questions = papers(recipe(tmp_path, ONE_PART + "- other: Another.\n", code), 20)
    assert {question.given["a"] for question in questions} == allowed


def test_a_given_that_would_print_rounded_is_refused(tmp_path):
    with pytest.raises(QuizpropError, match=r"product.py, line 2: the given 'b' holds 0.333"):
        drawn(tmp_path, code=CODE.replace("q.draw.integer(3, 99)", "1 / 3"))


def test_a_formula_cannot_use_what_the_key_does_not_save(tmp_path):
    with pytest.raises(QuizpropError, match="uses 'b', which is no given"):
        drawn(tmp_path, code=CODE.replace(", b=q.draw", "); q.show(b=q.draw"))


def test_a_solution_prints_an_array_as_its_key_does(tmp_path):
    code = 'def build(q):\n    q.given(a=1, b=2)\n    q.array("product", [0.0898, 0.214], digits=3)'
    question = drawn(tmp_path, ONE_PART, code)
    assert question.parts[0].answer == "[0.090, 0.214]"
    assert r"[0.090,\,0.214]" in question.whole_solution


def test_items_to_order_are_never_printed_nearly_in_order(tmp_path):
    code = 'def build(q):\n    q.given(a=1, b=2)\n    q.order("product", list("pqrs"), list("pqrs"))'
    printed = {
        "".join(question.parts[0].options) for question in papers(recipe(tmp_path, ONE_PART, code), 200)
    }
    assert len(printed) == 24 - 10  # one order is sorted, and nine have a single item moved
    assert not printed & {"pqrs", "qrsp", "prqs"}


def test_multiple_choice_spreads_position_and_rank(tmp_path):
    positions, ranks = Counter(), Counter()
    for question in papers(recipe(tmp_path, multiple_choice=True), 40):
        part, product = question.parts[0], question.given["a"] * question.given["b"]
        assert part.option_values[part.rule.right[0]] == product
        assert len(set(part.options)) == 4
        for mistake in part.mistakes:
            assert (
                part.option_values["ABCD".index(mistake.answer)] == question.given["a"] + question.given["b"]
            )
        positions[part.answer] += 1
        ranks[sorted(part.option_values).index(product)] += 1
    assert set(positions.values()) == set(ranks.values()) == {10}


def test_a_pin_steers_the_draw_so_the_templates_own_variables_follow(tmp_path):
    code = """\
def build(q):
    side = q.draw.choice([20, 28, 32, 48])
    b = q.draw.integer(3, 99)
    q.given(a=side * side, b=b)
    q.integer("product", side * side * b)
"""
    plain = recipe(tmp_path, ONE_PART, code)
    questions = papers(pin(plain, {"a": 784}), 20)
    assert all(question.parts[0].rule.value == 784 * question.given["b"] for question in questions)
    assert len({question.given["b"] for question in questions}) > 10
    assert draw(pin(plain, {"b": 77, "a": 400})).parts[0].answer == "30,800"
    with pytest.raises(QuizpropError, match=r"(?s)cannot draw a = 785.*784"):
        pin(plain, {"a": 785})


@pytest.mark.parametrize("style", ["select-all", "which-is", "which-is-not"])
def test_a_pool_keys_its_statements_rightly(tmp_path, style):
    prose = (STARTERS / "pool.md").read_text(encoding="utf-8")
    true = prose.partition("## False")[0]
    for question in papers(pin(recipe(tmp_path, prose, ""), {"style": style, "written": True}), 12):
        choice, written = question.parts
        wanted = [
            i for i, option in enumerate(choice.options) if (option in true) != (style == "which-is-not")
        ]
        assert (choice.rule.right, written.kind) == (wanted, "written")


@pytest.mark.parametrize(
    ("points", "weights", "shares"),
    [
        (5, [1, 1], [2.5, 2.5]),
        (4, [1, 1, 1], [1, 1, 2]),
        (1, [1, 1, 1], [0.25, 0.25, 0.5]),
        (4, [1, 1, 1, 1, 1], [0.5, 0.5, 1, 1, 1]),
        (3, [1, 3], [1, 2]),
        (0.4, [1, 1, 1], [0.1, 0.1, 0.2]),
        (6, [1, 2], [2, 4]),
    ],
)
def test_points_are_shared_in_round_amounts(points, weights, shares):
    assert share_points(points, weights) == shares


def test_no_typo_turns_a_code_into_another():
    codes = set(paper_codes("seed", 0))
    assert len(codes) >= MAX_PAPERS
    for code in codes:
        typos = {code[:i] + other + code[i + 1 :] for i in range(4) for other in ALPHABET}
        typos |= {code[:i] + code[i + 1] + code[i] + code[i + 2 :] for i in range(3)}
        assert typos & codes == {code}
