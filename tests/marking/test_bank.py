"""Marking on the bundled bank, by routes that avoid every shortcut for a key's exact text."""

import pytest
from msgspec import json, structs

from quizprop.answers import Code
from quizprop.answers.code import libraries_of
from quizprop.answers.numeric import Numeric, entries
from quizprop.marking.marks import mark_question
from quizprop.questions.declarations import MistakeDraft, PartDraft
from quizprop.questions.drawing import Recipe, draw
from quizprop.questions.fairness import unfairness
from quizprop.questions.question import Question
from quizprop.source.blanks.checker import BlankChecker
from quizprop.source.values import SAME
from tests.bundled import BANK, COMPUTED, TEMPLATES, for_each

WITH_CODE = [template for template in COMPUTED if "q.listing" in template.code]


def drawn(template, count):
    return [draw(Recipe(template, str(seed))) for seed in range(count)]


@for_each(TEMPLATES)
def test_checking_a_saved_question_leaves_it_as_it_was_saved(template):
    saved = json.encode(drawn(template, 2))
    assert json.encode(json.decode(saved, type=list[Question])) == saved


@for_each(COMPUTED)
def test_keys_and_mistakes_are_recognised_by_value(template):
    (question,) = drawn(template, 1)
    parts = [part for part in question.parts if isinstance(part.rule, Numeric) or part.kind == "formula"]
    key = {part.label: f"answer: {part.answer}" for part in parts}
    assert all(mark_question(question, key)[label].verdict == "right" for label in key)
    for part in parts:
        for mistake in part.mistakes:
            marks = mark_question(question, key | {part.label: f"answer: {mistake.answer}"})
            assert marks[part.label].mistake == mistake.id


@for_each(COMPUTED)
def test_one_digit_in_every_box_is_never_carried(template):
    for question in drawn(template, 6 if template.id.endswith(("-update", "saturation", "stopping")) else 1):
        parts = [part for part in question.parts if isinstance(part.rule, Numeric)]
        if any(getattr(part.rule, "accept", "") for part in parts):
            continue  # such an array may be right, and is then the student's own
        for digit in "01":
            typed = {part.label: " ".join(digit * len(entries(part.rule.value))) for part in parts}
            assert not any(mark.carried and mark.credit for mark in mark_question(question, typed).values())


@for_each(WITH_CODE)
def test_code_keys_and_mistakes_are_told_apart_by_meaning(template):
    for part in (part for question in drawn(template, 2) for part in question.parts if part.kind == "code"):
        rule = part.rule
        checker = BlankChecker(
            libraries_of(rule.framework), rule.context, (rule.value, *rule.also), tuple(rule.arrays.items())
        )
        assert checker.judge(part.answer).reason == "Does the same as the key."
        assert all(checker.judge(mistake.answer).likeness != SAME for mistake in part.mistakes)


def test_a_code_mistake_is_recognised_in_another_spelling():
    (question,) = drawn(BANK.template("keras/batch-norm-block"), 1)
    part = next(part for part in question.parts if part.name == "dropout")
    typed = {part.label: f"layers.Dropout(rate={question.given['keep']})"}
    assert mark_question(question, typed)[part.label].mistake == "keep-rate"
    # A mistake that means the same as the key takes nothing from a right answer.
    part.mistakes[0] = structs.replace(part.mistakes[0], answer=f"layers.{part.answer}")
    assert mark_question(question, {part.label: f"layers.{part.answer}"})[part.label].verdict == "right"


@pytest.mark.parametrize(
    ("context", "key", "mistake", "unfair", "fair"),
    [
        ("Dense(8, kernel_regularizer=___)", "L2(#)", "'l2'", "0.01", "0.02"),
        ("model.compile(optimizer=___)", "Adam(learning_rate=#)", "Adam()", "0.001", "0.01"),
        ("model.compile(optimizer=___)", "keras.optimizers.SGD(#)", "'sgd'", "1e-2", "1e-3"),
        ("opt = Adam(___)", "0.01, #", "0.01", "0.9", "0.8"),
        ("layer = ___", "Dense(8, activation='#')", "Dense(8)", "linear", "tanh"),
        ("layer = ___", "Conv2D(8, 3, strides=#)", "Conv2D(8, 3)", "1", "2"),
        ("layer = ___", "Conv2D(8, 3, padding='#')", "Conv2D(8, 3)", "valid", "same"),
        ("layer = ___", "MaxPooling2D(3, strides=#)", "MaxPooling2D(3)", "3", "2"),
        ("layer = ___", "Dropout(#)", "Dropout(1 - #)", "0.5", "0.2"),
        ("layer = ___", "Dropout(rate=#)", "Dropout(0.50)", "0.5", "0.2"),
        ("rate = #\nlayer = Dropout(___)", "rate", "0.5", "0.5", "0.2"),
        ("Conv2D(8, ___)", "(3, #)", "3", "3", "5"),
        ("Dense(8, activation=___)", "'#'", "'silu'", "swish", "relu"),
        ("Dense(8, kernel_initializer=___)", "'#_normal'", "HeNormal()", "he", "lecun"),
        ("model.fit(x, y, ___)", "epochs=5, batch_size=#", "epochs=5", "32", "64"),
        ("model.fit(x, y, ___)", "epochs=#, batch_size=16", "epochs=16, batch_size=#", "16", "10"),
        ("x = np.ones((#, 3))\nm = ___", "x.sum() / len(x)", "x.sum() / 4", "4", "5"),
        ("Dense(___)", "# * 2", "# + 2", "2", "3"),
    ],
)
def test_a_code_mistake_that_is_right_on_some_draws_only_forces_a_redraw(context, key, mistake, unfair, fair):
    def parts(value):
        rule = Code(context.replace("#", value), key.replace("#", value))
        return [
            PartDraft("a", 1, rule, [MistakeDraft("wrong", rule.with_answer(mistake.replace("#", value)))])
        ]

    assert "passes as right" in str(next(unfairness(parts(unfair), {})))
    assert not list(unfairness(parts(fair), {}))
