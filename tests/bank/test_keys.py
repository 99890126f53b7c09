"""Every computed template against its independent check."""

from importlib import import_module

import numpy as np
import pytest

from quizprop.answers import Choice, Order
from quizprop.questions.bank import Bank
from quizprop.questions.drawing import Recipe, draw

BANK = Bank()
COMPUTED = [id for id in BANK.ids if BANK.template(id).code]
SEEDS = 40


def agrees(part, expected):
    rule = part.rule
    if callable(expected):
        return expected(part)
    if isinstance(rule, Choice):
        right = {rule.options[index] for index in rule.right}
        return right == (expected if rule.many else {expected})
    if isinstance(rule, Order):
        return [rule.items[index] for index in rule.right] == expected
    if part.kind == "shape":
        return tuple(rule.value) == tuple(expected)
    if part.kind == "integer":
        return rule.value == expected
    # Keras computes in float32; a twentieth of the last digit asked for is far inside the marking rule.
    key, expected = np.asarray(rule.value, dtype=float), np.asarray(expected, dtype=float)
    return key.shape == expected.shape and np.allclose(
        key, expected, rtol=0, atol=rule.tolerance / 20 + 1e-12 * np.abs(key).max()
    )


def assert_keys_agree(template, package):
    topic, name = template.id.replace("-", "_").split("/")
    module = import_module(f"{package}.{topic}")
    for seed in range(getattr(module, "SEEDS", {}).get(name, SEEDS)):
        question = draw(Recipe(template, f"check-{seed}"))
        expected = getattr(module, name)(question)
        for part in question.parts:
            if part.kind != "written":
                assert agrees(part, expected[part.name]), (seed, part.name, part.answer, expected[part.name])


@pytest.mark.parametrize("id", COMPUTED)
def test_key_agrees_with_an_independent_check(id):
    assert_keys_agree(BANK.template(id), "tests.bank.checks")
