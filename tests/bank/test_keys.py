"""Every computed template against its independent check."""

from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from typing import NamedTuple

import numpy as np

from quizprop.answers import Choice, Order
from quizprop.frameworks import PYTORCH
from quizprop.questions.drawing import Recipe, draw
from tests.bundled import COMPUTED, for_each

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


class Check(NamedTuple):
    solve: Callable  # from a question to its answers, by part
    seeds: int


def check_of(template):
    """The template's independent check. A PyTorch form that has none of its own must pass the usual one."""
    topic, name = template.id.replace("-", "_").split("/")
    own = f"tests.bank.pytorch_checks.{topic}"
    has_own = template.framework is PYTORCH and find_spec(own) and hasattr(import_module(own), name)
    module = import_module(own if has_own else f"tests.bank.checks.{topic}")
    return Check(getattr(module, name), getattr(module, "SEEDS", {}).get(name, SEEDS))


@for_each(COMPUTED)
def test_key_agrees_with_an_independent_check(template):
    check = check_of(template)
    for seed in range(check.seeds):
        question = draw(Recipe(template, f"check-{seed}"))
        expected = check.solve(question)
        for part in question.parts:
            if part.kind != "written":
                assert agrees(part, expected[part.name]), (seed, part.name, part.answer, expected[part.name])
