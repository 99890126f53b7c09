"""The bank with its givens pinned to values that it never draws, against the independent checks."""

import random

import numpy as np
import pytest

from quizprop import QuizpropError
from quizprop.marking.marks import mark_question
from quizprop.papers.printed import structure
from quizprop.questions.drawing import Recipe, draw
from quizprop.questions.loading import load_build
from quizprop.questions.pinning import pin
from quizprop.questions.survey import Survey
from tests.bank.test_keys import agrees, check_of
from tests.bundled import BANK, COMPUTED, for_each

# What a lecturer might copy from course notes.
NOTES = [
    ("activations/derivatives", {"gain": 1, "shift": 0, "at": 0.25}),
    ("activations/graphs", {"named": 2, "bounded": 3}),
    ("activations/softmax", {"z": [2, 1, 0.1, -1, 3]}),
    ("activations/values", {"z": [-2, 0.5, 3], "alpha": 0.01}),
    ("attention/parameters", {"width": 512, "heads": 8, "key_dim": 64, "hidden": 2048}),
    ("attention/positions", {"width": 512, "position": 1, "index": 0}),
    ("attention/shapes", {"width": 768, "heads": 12, "length": 512}),
    ("backprop/forward", {"x": [0.5, 1], "w": [[0.125, 0.25], [0.35, 0.45]], "y": 0.75}),
    ("backprop/shapes", {"n": [784, 16, 16, 10]}),
    ("convolution/output-shape", {"height": 224, "width": 224, "kernel": 11, "stride": 4, "padding": 0}),
    ("convolution/padding", {"size": 32, "kernel": 3}),
    ("convolution/receptive-field", {"kernels": [3, 2, 3, 2], "strides": [1, 2, 1, 2]}),
    ("data/encoding", {"label": 0, "classes": 10, "words": [0, 3, 3]}),
    ("evaluation/bias-variance", {"best": 0.25, "train": 1, "validation": 11, "test": 11.5}),
    ("evaluation/confusion-matrix", {"tp": 40, "fp": 10, "fn": 10, "tn": 940}),
    ("evaluation/threshold", {"scores": [0.9, 0.8, 0.625, 0.4, 0.125], "y": [1, 0, 1, 1, 0], "first": 0.5}),
    ("foundations/build-gate", {"wanted": [0, 0, 0, 1, 0, 1, 1, 1]}),
    ("foundations/neuron", {"w": [1, 1], "b": -1.5}),
    ("foundations/perceptron-update", {"start": [0, 0, 0], "rate": 1, "t": [0, 1, 1]}),
    ("gradients/chain-product", {"factor": 0.25, "times": 10}),
    ("gradients/clipping", {"g": [3, 4], "limit": 1}),
    ("initialization/depth", {"width": 100, "weight_var": 0.02, "activation": "ReLU"}),
    ("initialization/preactivation-variance", {"n": 1000, "ones": 500, "weight_sd": 1, "bias": 0}),
    ("initialization/schemes", {"inputs": 784, "first": 16, "second": 16, "scheme": "glorot"}),
    ("keras/batch-norm-block", {"keep": 0.5}),
    ("keras/compile-fit", {"optimizer": "Adam", "rate": 0.001, "batch": 32, "split": 0.5}),
    ("keras/regularize", {"strength": 0.01, "keep": 0.5, "step": 0.01}),
    ("losses/binary-cross-entropy", {"y": [1, 0, 1], "p": [0.9, 0.125, 0.6]}),
    ("losses/cross-entropy", {"p": [[0.125, 0.375, 0.5], [0.7, 0.2, 0.1], [0.1, 0.1, 0.8]], "y": [0, 0, 2]}),
    ("losses/entropy", {"p": [0.5, 0.25, 0.125, 0.125], "q": [0.25, 0.25, 0.25, 0.25]}),
    ("losses/regression", {"y": [3, 5, 2.5], "y_hat": [2.5, 5, 4]}),
    ("normalization/batch-norm-forward", {"z": [2, 4, 6, 8], "gamma": 1, "beta": 0}),
    ("normalization/batch-norm-forward", {"z": [1, 2.5, 3], "eps": 1e-5}),
    ("normalization/batch-vs-layer", {"z": [[1, 2], [3, 5]]}),
    ("normalization/moving-average", {"momentum": 0.99}),
    ("normalization/standardize", {"train": [1000, 2000, 3000], "test": [1500, 4000]}),
    ("optimizers/adam", {"beta1": 0.9, "beta2": 0.999, "rate": 0.001, "t": 1}),
    ("optimizers/adaptive", {"rho": 0.99, "g1": [0.5, 2]}),
    ("optimizers/descent", {"a": 1, "best": 0, "rate": 1.1}),
    ("optimizers/momentum", {"beta": 0.99, "rate": 0.01}),
    ("parameters/dense", {"widths": [784, 16, 16, 10]}),
    ("parameters/dense", {"widths": [2, 3, 2]}),
    ("parameters/missing-width", {"inputs": 784, "classes": 10, "counts": [12_560, 272]}),
    ("regularization/dropout", {"rate": 0.5, "a": [1, 0.125, 3], "units": 128}),
    ("regularization/early-stopping", {"losses": [0.9, 0.625, 0.7, 0.65, 0.8], "patience": 2}),
    ("training/read-log", {"rows": 60_000, "split": 0.2}),
    ("training/steps-per-epoch", {"rows": 60_000, "batch": 32, "split": 0.2}),
    ("training/total-updates", {"rows": 60_000, "batch": 100, "epochs": 1}),
]
SENSELESS = [
    ("parameters/dense", {"widths": [784, -16, 10]}, "a list of 3 to 7 whole numbers from 1 to 100,000"),
    ("regularization/dropout", {"rate": 2}, "a number above 0 and below 1"),
    ("normalization/moving-average", {"momentum": "high"}, "a number above 0 and below 1"),
    ("normalization/moving-average", {"momentum": float("nan")}, "a number above 0 and below 1"),
    ("normalization/moving-average", {"momentum": 1 / 3}, "at most 7 significant digits"),
    ("normalization/batch-norm-forward", {"z": [[1, 2], [3]]}, "a list of 2 to 10 numbers"),
    ("normalization/batch-norm-forward", {"z": [3, 3, 3]}, "must vary"),
    ("normalization/layer-norm-forward", {"gamma": [1, 1], "beta": [0, 0, 0]}, "sizes do not fit"),
    ("losses/entropy", {"p": [0.5, 0.6]}, "that add up to 1"),
    ("losses/from-logits", {"z": [1, 2], "label": 2}, "below the number of logits"),
    ("convolution/padding", {"kernel": 4}, "an odd number"),
    ("convolution/operations", {"size": 3, "kernel": 5}, "must fit"),
    ("foundations/build-gate", {"wanted": [0, 1, 1, 0, 1, 0, 0, 1]}, "no single unit"),
    ("gradients/clipping", {"g": [0.5, 0.25], "limit": 1}, "beyond the limit"),
    ("keras/find-the-bug", {"bug": "keep-rate", "rate": 0.5}, "same as the right one"),
    ("initialization/schemes", {"scheme": "Xavier"}, 'one of "Glorot", "He", "LeCun"'),
    ("optimizers/momentum", {"v0": 1}, "always 0"),
    ("optimizers/momentum", {"rule": "average", "rate": 0.01}, "no w0 or rate"),
    ("backprop/gradient-check", {"h": 0.0001}, "would round to 0"),
]


def assert_true(question, template):
    """The key agrees with its independent check, earns full marks, and no mistake does."""
    expected = check_of(template).solve(question)
    marks = mark_question(question, {part.label: part.answer for part in question.parts})
    for part in question.parts:
        assert agrees(part, expected[part.name]), (
            question.given,
            part.name,
            part.answer,
            expected[part.name],
        )
        assert marks[part.label].credit == 1
        assert all(part.rule.mark(mistake.answer).verdict != "right" for mistake in part.mistakes)


def undrawn(values, range, chance):
    """Yield values in the range that are like those drawn, but not among them."""
    for _ in np.arange(4):
        value = np.array(chance.choice(values))
        if range.sums_to_one:
            value[..., :2] += [0.005, -0.005]
        elif range.whole:
            value = value + chance.choice([-2, -1, 1, 2, 10, int(value.max())])
        else:
            value = (value * chance.choice([0.5, 1, 1.5]) + chance.choice([-0.125, 0.025, 0.125])).round(4)
        if range.allows(value.tolist()) and value.tolist() not in values:
            yield value.tolist()
    yield from values[:2]  # some ranges hold little else


@for_each(COMPUTED)
def test_each_range_holds_what_is_drawn_and_gives_true_keys_beyond_it(template):
    recipe, chance = Recipe(template, "pins"), random.Random(template.id)
    survey = Survey(recipe)
    ranges = getattr(load_build(recipe.template), "ranges", {})
    assert {name for name in survey.givens if survey.range_of(name)} == ranges.keys()
    for name, range in ranges.items():
        assert all(map(range.allows, survey.givens[name])), name
        refusals = []
        for value in undrawn(survey.givens[name], range, chance):
            try:
                question = draw(pin(recipe, {name: value}), paper=3)
            except QuizpropError as error:
                refusals.append(error.message)
                continue
            assert question.given[name] == value
            assert_true(question, template)
            break
        else:
            pytest.fail(str(refusals))


@pytest.mark.parametrize(("id", "pins"), NOTES, ids=lambda value: value if isinstance(value, str) else "")
def test_the_numbers_of_course_notes_are_taken_on_every_seed(id, pins):
    for seed in "12":
        recipe = pin(Recipe(BANK.template(id), seed), pins)
        questions = [draw(recipe, paper) for paper in range(6)]
        assert all(structure(question) == structure(questions[0]) for question in questions)
    assert_true(questions[0], recipe.template)


@pytest.mark.parametrize(("id", "pins", "reason"), SENSELESS)
def test_a_senseless_value_is_refused_with_the_reason(id, pins, reason):
    with pytest.raises(QuizpropError, match=reason):
        pin(Recipe(BANK.template(id), "1"), pins)


@pytest.mark.parametrize(
    ("id", "pins"), [note for note in NOTES if "0.125" in str(note) or "625" in str(note)]
)
def test_a_pinned_number_is_printed_in_full(id, pins):
    question = draw(pin(Recipe(BANK.template(id), "1"), pins))
    printed = " ".join([*question.wording, repr(question.figures)])
    assert all(number in printed for number in ("0.125", "0.625") if number in str(pins))
    assert all(
        rounded not in f"{printed} {[part.answer for part in question.parts]}"
        for rounded in ("0.13,", "0.13]", "0.63 ", "0.63'")
    )


def test_a_mistake_that_a_pin_makes_right_is_dropped_and_the_others_stay():
    pins = {"weight_sd": 1, "inputs_are": "binary"}
    recipe = pin(Recipe(BANK.template("initialization/preactivation-variance"), "1"), pins)
    for paper in range(10):
        question = draw(recipe, paper)
        mistakes = [[mistake.id for mistake in part.mistakes] for part in question.parts]
        assert mistakes == [["forgot-bias"], ["zero-inputs-counted"], ["sds-added"], ["sd-for-variance"]]


def test_a_key_that_pins_make_small_gets_more_decimals():
    pins = {"y": [3, 5, 7], "y_hat": [2.5, 5, 8]}
    half = draw(pin(Recipe(BANK.template("losses/regression"), "1"), pins)).parts[2]
    assert (half.answer, half.rule.instruction) == ("0.63", "2 decimals")
    assert half.rule.mark("1").credit == 0


@pytest.mark.parametrize("written", [True, False])
def test_a_pool_takes_a_pin(written):
    question = draw(pin(Recipe(BANK.template("normalization/concepts"), "1"), {"written": written}))
    assert (question.parts[-1].name == "explain") == written
