"""Named mistakes and follow-through."""

import msgspec
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from quizprop.answers import Array, Choice, Code, Formula, Integer, Number, Order, Shape, Written
from quizprop.answers.formulas import evaluate
from quizprop.answers.numeric import each, plain_data
from quizprop.answers.rounding import round_half_away
from quizprop.marking.marks import mark_question
from quizprop.questions.question import Mistake, Part, Question

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)


def part(name, rule, formula="", mistakes=(), **more):
    fields = {"label": name, "name": name, "kind": rule.kind, "points": 1, "prompt": "", "answer": rule.text}
    return Part(**fields, rule=rule, formula=formula, mistakes=list(mistakes), **more)


def question(parts, given=None, steps=None):
    fields = {"template": "t", "about": "", "level": 1, "minutes": 1, "text": "", "solution": ""}
    made = Question(**fields, given=given or {}, steps=steps or {}, parts=parts)
    return msgspec.json.decode(msgspec.json.encode(made), type=Question)  # as grading gets it


def solved(given, *lines, steps=None):
    """Each line is a name, a formula, a maker of the rule from its value, and mistakes' formulas."""
    scope, parts = dict(given), []
    for name, formula, make, *wrong_formulas in lines:
        if make is None:
            scope[name], steps = evaluate(formula, scope), {**(steps or {}), name: formula}
            continue
        wrong = [make(evaluate(one, scope)) for one in wrong_formulas]
        mistakes = [
            Mistake(f, w.text, "Why.", w.value, f) for f, w in zip(wrong_formulas, wrong, strict=True)
        ]
        scope[name] = evaluate(formula, scope)
        parts.append(part(name, make(scope[name]), formula, mistakes))
    return question(parts, given, steps)


def outcome(q, *texts, **options):
    marks = mark_question(q, {p.label: text for p, text in zip(q.parts, texts, strict=False)}, **options)
    return [" ".join(filter(None, ["carried" * m.carried, m.mistake or m.verdict])) for m in marks.values()]


def decimals(count):
    return lambda value: (Array if np.ndim(value) else Number)(value, decimals=count)


def batch_norm(z, gamma=30):
    return solved(
        {"z": z, "gamma": gamma, "beta": 1},
        ("mu", "mean(z)", Number),
        ("v", "mean((z - mu)^2)", Number, "sum((z - mu)^2) / (len(z) - 1)"),
        ("spread", "sqrt(v + 0.001)", None),
        ("n", "(z - mu) / spread", decimals(3)),
        ("out", "gamma * n + beta", decimals(2), "gamma * (n + beta)"),
        ("top", "max(out) * mu", decimals(2)),
    )


def work(q, write):
    """A student's answers. `write(part, exact)` gives what they type and what they go on with."""
    scope, typed = dict(q.given), {}
    for p in q.parts:
        for name, formula in q.steps.items():
            if "v" in scope:
                scope[name] = evaluate(formula, scope)
        typed[p.label], scope[p.name] = write(p, plain_data(evaluate(p.formula, scope)))
    return mark_question(q, typed)


batches = st.lists(st.integers(1, 40), min_size=3, max_size=3, unique=True)
habits = st.lists(st.sampled_from(["rounded", "five digits", "unrounded"]), min_size=5, max_size=5)


def going_on(rule, habit):
    five = each(lambda entry: round_half_away(entry, digits=5), rule.value)
    return rule.text, {"rounded": rule.rounded, "five digits": five, "unrounded": rule.value}[habit]


@seeded
@given(batches, habits)
def test_rounding_as_told_loses_nothing(z, habits):
    q = batch_norm(z)
    marks = work(q, lambda p, exact: going_on(p.rule.with_value(exact), habits[q.parts.index(p)]))
    assert [mark.credit for mark in marks.values()] == [1] * 5


@seeded
@given(batches, habits, st.integers(0, 3), st.sampled_from([1.37, 2.1, 0.41]))
def test_an_error_costs_once(z, habits, wrong_at, factor):
    q = batch_norm(z)

    def write(p, exact):
        index = q.parts.index(p)
        rule = p.rule.with_value(np.multiply(exact, factor if index == wrong_at else 1))
        assume(rule.rounded not in (0, 1))
        return going_on(rule, "rounded" if index == wrong_at else habits[index])

    credits = [mark.credit for mark in work(q, write).values()]
    assert credits.pop(wrong_at) < 1
    assert credits == [1] * 4


@seeded
@given(batches)
def test_every_mistake_is_recognised(z):
    q = batch_norm(z)
    for p in q.parts:
        for mistake in p.mistakes:
            mark = mark_question(q, {p.label: mistake.answer})[p.label]
            assert (mark.mistake, mark.credit) == (mistake.id, 0)


DESCENT = solved(
    {"w": 2, "x": 3, "t": 4, "lr": 0.1},
    ("y", "w * x", Number),
    ("g", "2 * (y - t) * x", Number, "(y - t) * x"),
    ("new", "w - lr * g", Number, "w + lr * g"),
)


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["6", "12", "0.8"], ["right", "right", "right"]),
        (["5", "6", "1.4"], ["wrong", "carried right", "carried right"]),
        (["5", "12", "0.8"], ["wrong", "right", "right"]),
        (["5", "7", "1.4"], ["wrong", "wrong", "wrong"]),
        (["5", "6", "1.42"], ["wrong", "carried right", "wrong"]),
        (["6", "6", "1.4"], ["right", "(y - t) * x", "carried right"]),
        (["5", "3", "2.3"], ["wrong", "carried (y - t) * x", "carried w + lr * g"]),
        (["5", "", "1.4"], ["wrong", "blank", "carried right"]),
        (["", "-24", "4.4"], ["blank", "wrong", "carried right"]),
        (["5 or 7", "6"], ["review", "(y - t) * x", "blank"]),
        (["6", "", "2"], ["right", "blank", "wrong"]),
        (["6", "0", "2"], ["right", "wrong", "wrong"]),  # a zero gradient leaves nothing to do
        (["4", "0", "2"], ["wrong", "wrong", "wrong"]),  # and so does copying the target
        (["0", "-24"], ["wrong", "carried right", "blank"]),  # but this zero wipes nothing out
        (["6", "1", "1.9"], ["right", "wrong", "carried right"]),
        (["1e299", "1e300", "5"], ["wrong", "wrong", "wrong"]),
    ],
)
def test_follow_through(texts, expected):
    assert outcome(DESCENT, *texts) == expected


def test_zeros_and_ones_throughout_earn_nothing():
    q = solved(
        {}, ("a", "12", Integer), ("b", "5", Integer), ("sum", "a + b", Integer), ("p", "a * b", Integer)
    )
    assert outcome(q, "0", "0", "0", "0") == ["wrong"] * 4
    assert outcome(q, "1", "1", "", "1") == ["wrong", "wrong", "blank", "wrong"]
    assert outcome(q, "0", "5", "5", "0") == ["wrong", "right", "carried right", "wrong"]


def test_a_loss_that_is_clipped_just_above_zero_is_not_carried():
    q = solved({"y": 0}, ("p", "0.4", decimals(3)), ("loss", "binary_cross_entropy(y, p)", decimals(3)))
    assert outcome(q, "0", "0") == ["wrong", "wrong"]


def test_a_sign_error_may_switch_a_unit_off():
    q = solved({}, ("z", "3", Number), ("h", "relu(z)", Number))
    assert outcome(q, "-3", "0") == ["wrong", "carried right"]


def test_a_result_of_zero_is_carried_if_it_took_work():
    q = solved({"y": [0, 2]}, ("p", "[0, 2]", Array), ("a", "100 * mean(p == y)", Number))
    assert outcome(q, "1 3", "0") == ["wrong", "carried right"]


def test_a_shape_with_another_number_of_axes_is_carried():
    q = solved({}, ("s", "(128, 60, 32)", Shape), ("out", "(*s[:-1], 4)", Shape))
    assert outcome(q, "(128, 32)", "(128, 4)") == ["wrong", "carried right"]


def test_a_right_answer_that_rounds_to_zero_is_carried():
    q = solved({"k": 900}, ("a", "0.004", decimals(2)), ("b", "a * k", decimals(2)))
    assert outcome(q, "0.00", "0") == ["right", "carried right"]


def test_a_wrong_answer_may_go_on_with_digits_that_were_not_written():
    q = solved({"k": 40}, ("a", "2/3", decimals(2)), ("b", "a * k", decimals(2)))
    assert outcome(q, "0.43", "17.14") == ["wrong", "carried right"]  # 3/7
    assert outcome(q, "0.43", "17.5") == ["wrong", "wrong"]
    assert outcome(q, "0.67", "26.9") == ["right", "wrong"]


def test_both_readings_of_a_wrong_answer_are_carried():
    q = solved({}, ("a", "5", Number), ("b", "a * 2", Number))
    assert outcome(q, "1,234", "2470")[1] == outcome(q, "1,234", "2.47")[1] == "carried right"


def test_shapes_and_counts_are_carried():
    q = solved(
        {"units": 10},
        ("s", "(None, 26, 26, 8)", Shape),
        ("flat", "(None, prod(s[1:]))", Shape),
        ("count", "(flat[1] + 1) * units", Integer),
    )
    assert outcome(q, "?x8x8x8", "(None, 512)", "5,130") == ["wrong", "carried right", "carried right"]
    assert outcome(q, "(26, 8)", "(None, 8)", "90") == ["wrong", "carried right", "carried right"]
    assert outcome(q, "(None, None)", "7", "80") == ["wrong"] * 3


def test_short_credit_applies_to_carried_values_too():
    q = solved({}, ("a", "2", Integer), ("b", "a / 7", Number))
    assert mark_question(q, {"b": "0.29"}, short_credit=0.25)["b"].credit == 0.25
    assert outcome(q, "2", "0.29", short_credit=0) == ["right", "wrong"]
    assert outcome(q, "3", "0.43") == ["wrong", "carried partial"]


def test_an_open_part_carries_the_students_own_array():
    weights = Array([1, 1], accept="sum(w) > 0", accept_name="w")
    q = question([part("w", weights), part("z", Number(5), "w @ x")], {"x": [2, 3]})
    assert outcome(q, "[0.5, 2]", "7") == ["right", "carried right"]
    assert outcome(q, "[0.5, 2]", "8") == ["right", "wrong"]


def test_a_ticked_option_carries_its_value():
    choice = part("a", Choice(["0.667", "0.250"], right=[0]), option_values=[2 / 3, 0.25])
    q = question([choice, part("b", Number(200 / 3, decimals=2), "100 * a")])
    assert outcome(q, "B", "25") == ["wrong", "carried right"]
    assert outcome(q, "A", "66.70") == ["right", "carried right"]
    assert outcome(q, "", "25") == ["blank", "wrong"]


def test_a_mistake_comes_before_partial_credit_and_keeps_its_own():
    sign = Mistake("sign", "[1, 2, 3]", "Mind the\nsign.", [1, 2, 3], credit=0.1)
    mark = mark_question(question([part("a", Array([1, -2, 3]), mistakes=[sign])]), {"a": "1 2 3"})["a"]
    assert (mark.verdict, mark.credit, mark.mistake, mark.reason) == (
        "partial",
        0.1,
        "sign",
        "Mind the sign.",
    )


@pytest.mark.parametrize(
    ("rule", "declared", "typed", "expected"),
    [
        (Choice(["He", "Glorot"], right=[0]), "B", "glorot", "named"),
        (Choice(list("pqrs"), right=[0, 1], many=True), "C", "c", "named"),
        (Choice(list("pqrs"), right=[0, 1], many=True), "C", "A, B, C", "partial"),
        (Order(list("pqr"), right=[2, 0, 1]), "A, C, B", "acb", "named"),
        (Formula("s * (1 - s)", variables={"s": (0, 1)}), "s * (1 + s)", "s² + s", "named"),
        (Formula("s * (1 - s)", variables={"s": (0, 1)}), "s * (1 + s)", "s²", "wrong"),
        (Code("Dense(16, activation=___)", "'relu'"), "'tanh'", '"tanh"', "named"),
        (Written("Because."), "Magic.", "Because.", "review"),
    ],
)
def test_other_kinds_match_mistakes_by_meaning(rule, declared, typed, expected):
    assert outcome(question([part("a", rule, mistakes=[Mistake("named", declared, "Why.")])]), typed) == [
        expected
    ]


def test_damaged_formulas_cost_only_the_follow_through():
    parts = [part("a", Integer(2)), part("b", Integer(4), "a * s"), part("c", Integer(4), "a *")]
    assert outcome(question(parts, steps={"s": "s + a"}), "3", "5", "6") == ["wrong"] * 3


def test_a_part_without_a_value_hides_no_constant():
    parts = [part("e", Written("Why?")), part("a", Integer(2)), part("b", Number(2 * np.e), "a * e")]
    assert outcome(question(parts), "", "3", "8.15") == ["blank", "wrong", "carried right"]


def test_a_carried_mistake_is_named_whichever_way_the_error_was_rounded():
    q = solved(
        {}, ("h", "1.539", decimals(3)), ("x", "1.118", decimals(3)), ("d", "x - h", decimals(3), "h - x")
    )
    assert outcome(q, "0.967", "1.118", "-0.151")[2] == "carried h - x"
    assert outcome(q, "0.967", "1.1", "-0.133")[2] == "carried h - x"
    assert outcome(q, "1.1", "1.118", "-0.3")[2] == "wrong"
    # 1.5 was written, and 1.539 was used.
    assert outcome(q, "1.5", "1.49", "0.049")[2] == "carried h - x"


def test_a_mistake_made_on_rightly_rounded_answers_is_named():
    q = solved({}, ("a", "2/3", decimals(2)), ("b", "a * 100", decimals(2), "a * 1000"))
    assert outcome(q, "0.67", "670") == ["right", "carried a * 1000"]


def test_the_true_value_of_a_blank_part_is_tried_however_many_others_it_has():
    sevenths = [(name, f"{n}/7", decimals(3)) for n, name in enumerate("abcd", 1)]
    q = solved(
        {},
        *sevenths,
        ("error", "2", Integer),
        ("blank", "error * (a + 10*b + 100*c + 1000*d)", decimals(1)),
        ("k", "3", Integer),
        ("last", "blank * k", decimals(1)),
    )
    true = q.parts[5].rule.value
    assert (
        outcome(q, *(p.answer for p in q.parts[:4]), "5", "", "4", f"{4 * true:.1f}")[-1] == "carried right"
    )
