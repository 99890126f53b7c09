"""Every template of the bank with only some of its parts asked."""

import re

import msgspec
import numpy as np
import pytest
from msgspec.structs import replace

from quizprop import QuizpropError
from quizprop.answers import Code
from quizprop.answers.numeric import Numeric
from quizprop.marking.marks import mark_question
from quizprop.questions.drawing import Recipe, draw
from quizprop.questions.question import Question
from quizprop.questions.shaping import shaped
from quizprop.questions.solving import result_of
from tests.bundled import BANK, TEMPLATES, for_each


def cut(recipe, names):
    """The question with these parts, and with any that the refusal says to add."""
    try:
        return draw(replace(recipe, parts=tuple(names)))
    except QuizpropError as error:
        more = re.findall(r'"(\w+)"', error.hint)
        assert set(more) > set(names), str(error)
        return draw(replace(recipe, parts=tuple(more)))


def subsets(names):
    """Each part alone, and all but each."""
    alone = [[name] for name in names]
    return alone + [[other for other in names if other != name] for name in names if len(names) > 2]


@for_each(TEMPLATES)
def test_parts_are_marked_as_in_the_whole_question_with_the_others_left_blank(template):
    for seed, as_choice in ("1", False), ("2", True):
        recipe = Recipe(template, seed, multiple_choice=as_choice)
        whole = draw(recipe)
        by_name = {part.name: part for part in whole.parts}
        for names in subsets(list(by_name)):
            saved = msgspec.json.encode(cut(recipe, names))
            question = msgspec.json.decode(saved, type=Question)
            assert not re.search("[\ue000-\uf8ff]", saved.decode())
            assert "".join(part.label for part in question.parts) == "abcdefghij"[: len(question.parts)]
            blanks = {
                part.label for part in question.parts if isinstance(part.rule, Code) and not part.prompt
            }
            assert set(re.findall("⟦(.)⟧", question.text)) == blanks
            for part in question.parts:
                assert part.answer == by_name[part.name].answer
                assert by_name[part.name].working[:20] in part.working
                if isinstance(part.rule, Numeric) and part.formula and part.kind != "shape":
                    assert np.allclose(result_of(part.formula, question, {}), part.value)

            # The first part has each of its mistakes, and the others go on from it or have their keys.
            first, *later = question.parts
            for answer, value in [(first.answer, None), *((one.answer, one.value) for one in first.mistakes)]:
                typed = {first.name: answer}
                for part in later:
                    carried = value is not None and isinstance(part.rule, Numeric) and part.formula
                    result = result_of(part.formula, question, {first.name: value}) if carried else None
                    typed[part.name] = part.answer if result is None else str(result)
                assert credits(question, typed) == credits(whole, typed), (names, typed)


def credits(question, typed):
    labels = {part.name: part.label for part in question.parts}
    marks = mark_question(question, {labels[name]: text for name, text in typed.items()})
    return {name: (marks[labels[name]].credit, marks[labels[name]].mistake) for name in typed}


def asked(id, parts, seed="1", **pins):
    return draw(shaped(Recipe(BANK.template(id), seed), pins, parts))


def test_follow_through_passes_through_a_step_whose_working_is_shown():
    question = asked("normalization/batch-norm-forward", ["mu", "z_norm"], z=[2, 4, 6, 8])
    # With a mean of 4 the variance is 6.
    marks = mark_question(question, {"a": "4", "b": "[-0.816, 0, 0.816, 1.633]"})
    assert (marks["a"].credit, marks["b"].credit, marks["b"].carried) == (0, 1, True)
    assert "divides by the batch size" in question.parts[1].working


def test_a_formula_follows_through_beside_one_that_is_not_asked():
    question = asked("backprop/symbolic", ["dl_da", "dl_dw"])
    (halved,), graph = question.parts[0].mistakes, question.given["graph"]
    rule = question.parts[1].rule
    direct = re.search(r"(\d+)\*w\^2", graph["L"])[1]
    carried = f"(({rule.value}) + 2 * {direct} * w) / 2"
    assert mark_question(question, {"a": halved.answer, "b": carried})["b"].carried


def test_a_choice_follows_through_a_choice_that_is_not_asked():
    question = asked("evaluation/bias-variance", ["a", "b", "d"], best=1, train=9, validation=10, test=11)
    (remedy,) = [
        "ABCD"[index] for index, text in enumerate(question.parts[2].options) if "Add training" in text
    ]
    assert mark_question(question, {"a": "2", "b": "12", "c": remedy})["c"].carried


def test_a_reference_takes_the_new_letter():
    assert "With the values from (a)" in asked("normalization/undo", ["reach", "zero"]).parts[1].prompt


@pytest.mark.parametrize(
    ("id", "parts", "needed"),
    [
        ("normalization/undo", ["zero"], '["reach", "zero"]'),
        ("convolution/output-shape", ["up"], '["conv", "pool", "up"]'),
        ("attention/decoding", ["score"], '["loss", "score"]'),
        ("optimizers/schedules", ["smooth"], '["stepped", "smooth"]'),
        ("convolution/by-hand", ["pooled"], '["active", "pooled"]'),
    ],
)
def test_an_unanswerable_choice_is_refused_with_what_to_add(id, parts, needed):
    with pytest.raises(QuizpropError, match=re.escape(f"Write parts = {needed}")):
        asked(id, parts)


@pytest.mark.parametrize("seed", "123456")
def test_the_form_follows_the_parts_and_a_letter_never_depends_on_the_seed(seed):
    assert asked("optimizers/momentum", ["w3"], seed).given["rule"] == "velocity"
    assert asked("optimizers/momentum", ["D"], seed, rule="average").parts[0].name == "corrected"
    with pytest.raises(QuizpropError, match=r'Name the parts: \["corrected"\] or \["w3"\]'):
        asked("optimizers/momentum", ["d"], seed)


def test_a_step_that_only_the_other_method_uses_is_worked_out_too():
    assert "one update per mini-batch" in asked("training/steps-per-epoch", ["last"]).parts[0].working
