"""Follow-through out of formulas, and into formulas, choices, open arrays and numbers with options."""

from collections import Counter
from itertools import product
from string import ascii_uppercase

import pytest
from msgspec import json, structs

from quizprop.answers import Choice, Formula, Integer
from quizprop.answers.formulas import evaluate
from quizprop.answers.formulas.inlining import inlined
from quizprop.grading.marking import _inputs
from quizprop.marking.marks import mark_question
from quizprop.questions.drawing import Recipe, draw, replay
from quizprop.questions.question import Question
from quizprop.questions.solving import solve
from quizprop.render.wording import marking_rules
from tests.bundled import BANK, COMPUTED, for_each
from tests.marking.test_marks import outcome, part, question


def drawn(id, seed=0, paper=0, **recipe):
    made = draw(Recipe(BANK.template(id), str(seed), **recipe), paper)
    return json.decode(json.encode(made), type=Question)  # as grading gets it


def first(id, condition):
    return next(q for q in (drawn(id, seed) for seed in range(200)) if condition(q.given))


def named(q, name):
    return next(part for part in q.parts if part.name == name)


def marked(q, **typed):
    """How the last of these answers is marked."""
    mark = mark_question(q, {named(q, name).label: str(text) for name, text in typed.items()})
    last = mark[named(q, [*typed][-1]).label]
    return "carried" if last.carried and last.verdict == "right" else last.verdict


def option(q, name, words):
    (index,) = [index for index, text in enumerate(named(q, name).options) if words in text]
    return ascii_uppercase[index]


@pytest.mark.parametrize("seed", range(8))
def test_a_wrong_derivative_that_is_evaluated_rightly_earns_the_value(seed):
    q = drawn("activations/derivatives", seed)
    key = q.parts[0]
    for slope in (key.mistakes[0].answer, f"-({key.answer})", f"{key.answer} + 7", "3*exp(z) + z^2"):
        value = evaluate(slope, {"z": q.given["at"]})
        assert marked(q, slope=f"f'(z) = {slope}", value=f"{value:.3g}") == "carried"
        assert marked(q, slope=slope, value=f"{1.7 * value:.3g}") == "wrong"
        assert marked(q, slope=slope, value=q.parts[1].answer) == "right"
        assert marked(q, value=f"{value:.3g}") == "wrong"


@pytest.mark.parametrize("seed", range(8))
def test_a_constant_or_a_copy_is_not_carried(seed):
    q = drawn("activations/derivatives", seed)
    for slope in ("0", "1", "77", "z - z + 77", "z", "2z/2", "-z", "abs(z)", "sign(z)", q.parts[0].source):
        value = evaluate(q.parts[0].rule.readings(slope)[0], {"z": q.given["at"]})
        assert marked(q, slope=slope, value=f"{value:.3g}") != "carried", slope


def test_each_honest_reading_of_a_formula_is_carried():
    slope = part("f", Formula("z^2", variables={"z": (1, 2)}))
    q = question([slope, part("v", Integer(16), "substitute(f, z=4)")])
    assert outcome(q, "16/2z", "2") == outcome(q, "16/2z", "32") == ["wrong", "carried right"]
    assert outcome(q, "1/(z - 4)", "0") == ["wrong", "wrong"]
    assert outcome(q, "__import__('os')", "0") == ["review", "wrong"]


def chained(q, dl_da, da_du):
    """The full derivative from these two links."""
    graph = q.given["graph"]
    u, by_w, penalty = f"({graph['u']})", graph["u"].split("*")[0], graph["L"].split(" + ")[-1][0]
    outer = dl_da.replace("a", f"({graph['a']})").replace("u", u)
    return f"({outer}) * ({da_du.replace('u', u)}) * {by_w}x + 2*{penalty}w"


@pytest.mark.parametrize("seed", range(10))
def test_wrong_links_are_carried_into_the_chain(seed):
    q = drawn("backprop/symbolic", seed)
    by_a, by_u = q.parts[0].answer, q.parts[1].answer
    assert marked(q, dl_dw=chained(q, by_a, by_u)) == "right"
    for a, u in [(f"({by_a})/2", by_u), (by_a, f"-({by_u})"), ("a + 11", "u^2 + 1")]:
        assert marked(q, dl_da=a, da_du=u, dl_dw=chained(q, a, u)) == "carried"
        assert marked(q, dl_da=a, da_du=u, dl_dw=chained(q, a, u) + " + w") == "wrong"
    assert marked(q, dl_da="a + 11", dl_dw=chained(q, "a + 11", by_u)) == "carried"
    for a, u in [("0", by_u), (by_a, "1"), ("3", "5"), ("a", "u"), (q.parts[0].source, by_u)]:
        assert marked(q, dl_da=a, da_du=u, dl_dw=chained(q, a, u)) == "wrong"


def test_a_number_is_carried_into_a_formula_and_through_a_blank_one():
    line = part("f", Formula("3*x + 2", variables={"x": (1, 2)}), "k * x + c")
    q = question([part("k", Integer(3)), line, part("v", Integer(14), "substitute(f, x=4)")], {"c": 2})
    assert outcome(q, "-5", "2 - 5x", "-18") == ["wrong", "carried right", "carried right"]
    assert outcome(q, "-5", "", "-18") == ["wrong", "blank", "carried right"]
    assert outcome(q, "0", "2", "2") == ["wrong", "wrong", "wrong"]


def test_values_are_written_into_a_formula_all_at_once():
    assert inlined("substitute(f, x=y, y=k)^2", {"f": "x - y^2", "k": -1}) == "(y - (-1) ** 2) ** 2"
    assert inlined("exp(exp)", {"exp": 2}) == "exp(2)"
    assert evaluate("substitute(f, lambda=3)", {"f": "2 * lambda"}) == 6


def test_a_diagnosis_follows_the_gaps_and_a_remedy_the_diagnosis():
    q = first("evaluation/bias-variance", lambda given: given["train"] - given["best"] > 5)
    overfits, more_data = option(q, "diagnosis", "overfits"), option(q, "remedy", "Add training")
    gaps = {"bias": 1.23, "variance": 21.5}
    assert marked(q, **gaps, diagnosis=overfits) == "carried"
    assert marked(q, **gaps, diagnosis=q.parts[2].answer) == "right"
    assert marked(q, **gaps, diagnosis=option(q, "diagnosis", "tuning")) == "wrong"
    assert marked(q, **gaps, remedy=more_data) == "carried"
    assert marked(q, diagnosis=overfits, remedy=more_data) == "carried"
    assert marked(q, bias=0, diagnosis=overfits) == "wrong"
    assert (
        marked(q, diagnosis=option(q, "diagnosis", "noisy"), remedy=option(q, "remedy", "test set"))
        == "wrong"
    )


def test_a_gate_follows_the_outputs():
    q = drawn("foundations/neuron")
    assert marked(q, y="0 1 1 0", logic="XOR") == "carried"
    assert marked(q, y="0 1 0 0", logic="XOR") == "wrong"


def test_the_dead_unit_follows_the_sums():
    q = first("gradients/dead-units", lambda given: evaluate("max((x @ w + b)[:, 0])", given) > 0)
    assert marked(q, z="-1 2 3; -2 1 -1; -3 4 5", unit="A") == "carried"
    assert marked(q, z="-1 -2 -3; -2 -1 -1; -3 -4 -5", unit="A") == "wrong"
    assert marked(q, z="0 0 0; 0 0 0; 0 0 0", unit="A") == "wrong"


def test_a_copied_given_is_not_carried_into_a_choice():
    q = drawn("gradients/clipping")
    both, g = option(q, "direction", "Both"), q.given["g"]
    assert marked(q, by_value=[entry / 5 for entry in g], direction=both) == "carried"
    assert marked(q, by_value=g, direction=both) == "wrong"


def test_select_all_is_marked_against_the_options_that_follow():
    above = part("c", Choice(["2", "4", "6", "8"], right=[0], many=True), "[n > 2, n > 4, n > 6, n > 8]")
    q = question([part("n", Integer(3)), above])
    assert outcome(q, "7", "A, B, C") == ["wrong", "carried right"]
    assert outcome(q, "7", "B, C") == ["wrong", "carried partial"]
    assert outcome(q, "9", "A, B, C, D") == ["wrong", "wrong"]


def test_an_open_array_is_judged_on_the_students_own_earlier_answer():
    q = first("foundations/build-gate", lambda given: given["target"] == [0, 1, 1, 0] and given["d"] < 0)
    own = named(q, "h1").value[::-1]  # the opposite corner
    mirrored = [*q.given["u"], q.given["c"]]  # which the first unit really is
    assert marked(q, h1=own, second=mirrored) == "carried"
    assert marked(q, h1=named(q, "h1").answer, second=mirrored) == "wrong"
    assert marked(q, h1=own, second="1 2") != "carried"


def test_either_way_of_working_a_part_out_is_carried():
    q = drawn("training/steps-per-epoch")
    train, steps, batch = q.parts[0].value, q.parts[1].value, q.given["batch"]
    assert marked(q, train=train, steps=steps - 1, last=train % batch + batch) == "carried"
    assert marked(q, train=train + 1, steps=steps - 1, last=train % batch + 1) == "carried"


@pytest.mark.parametrize(
    ("id", "name", "earlier"),
    [
        ("activations/derivatives", "value", {"slope"}),
        ("backprop/symbolic", "dl_dw", {"dl_da", "da_du"}),
        ("evaluation/bias-variance", "diagnosis", {"bias", "variance"}),
        ("evaluation/bias-variance", "remedy", {"diagnosis"}),
        ("foundations/build-gate", "second", {"h1", "second"}),
        ("training/steps-per-epoch", "last", {"train", "steps"}),
    ],
)
@pytest.mark.parametrize("multiple_choice", [False, True])
def test_a_doubted_answer_is_known_to_bear_on_the_parts_that_follow_it(id, name, earlier, multiple_choice):
    q = drawn(id, multiple_choice=multiple_choice)
    assert set().union(*(_inputs(q, formula) for formula in named(q, name).follows)) == earlier


def test_the_option_that_an_earlier_option_leads_to_is_right():
    offered = 0
    for paper in range(24):
        q = drawn("training/total-updates", paper=paper, multiple_choice=True)
        steps, mini = named(q, "steps"), named(q, "mini")
        for one, other in product(range(4), repeat=2):
            follows = steps.option_values[one] * q.given["epochs"] == mini.option_values[other]
            expected = "right" if other in mini.rule.right else "carried" if follows else "wrong"
            assert marked(q, steps="ABCD"[one], mini="ABCD"[other]) == expected
        offered += (steps.value - 1) * q.given["epochs"] in mini.option_values
    assert offered >= 12


@for_each(COMPUTED)
def test_with_every_earlier_answer_right_a_choice_has_one_right_option(template):
    for paper, multiple_choice in product(range(2), (False, True)):
        q = draw(Recipe(template, str(paper), multiple_choice=multiple_choice), paper)
        key = {one.label: one.answer for one in q.parts}
        for choice in (one for one in q.parts if one.kind == "choice" and one.formula):
            for letter in set(ascii_uppercase[: len(choice.options)]) - {choice.answer}:
                assert not mark_question(q, key | {choice.label: letter})[choice.label].credit


def test_options_that_earlier_mistakes_lead_to_leave_the_key_at_every_rank():
    ranks, carried = Counter(), 0
    for paper in range(40):
        q = drawn("optimizers/adam", paper=paper, multiple_choice=True)
        m, m_hat = named(q, "m"), named(q, "m_hat")
        ranks[sorted(m_hat.option_values).index(m_hat.value)] += 1
        for mistake in m.mistakes:
            result = m_hat.number.with_value(solve(m_hat.formula, q, q.given | {"m": mistake.value})).rounded
            if result in m_hat.option_values:
                carried += 1
                assert (
                    marked(q, m=mistake.answer, m_hat="ABCD"[m_hat.option_values.index(result)]) == "carried"
                )
    assert ranks == dict.fromkeys(range(4), 10)
    assert carried >= 15


def test_a_printed_paper_keeps_its_options_and_gains_follow_through():
    recipe = Recipe(BANK.template("training/total-updates"), "0", multiple_choice=True)
    saved = draw(recipe)
    values = [named(saved, "mini").value + step for step in (7, 0, -3, 11)]
    rule = Choice([f"{value:,}" for value in values], right=[1])
    old = {"formula": "", "number": None, "mistakes": [], "answer": "B"}
    saved.parts[3] = structs.replace(saved.parts[3], rule=rule, option_values=values, **old)
    assert marked(saved, steps="A", mini="A") == "wrong"
    again = replay(recipe, 0, saved).parts[3]
    assert (again.rule, again.option_values, again.formula) == (rule, values, "steps * epochs")


def test_the_paper_promises_only_what_is_kept():
    typed, ticked = (drawn("optimizers/adam", multiple_choice=flag).parts for flag in (False, True))
    assert "A slip costs points once:" in marking_rules(typed)
    for parts in (ticked, typed + ticked):
        assert "once" not in marking_rules(parts)
        assert "there may be no such option" in marking_rules(parts)
    assert "write out" in marking_rules(typed + ticked)
    assert "write out" not in marking_rules(ticked)
