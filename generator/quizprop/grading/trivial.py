"""Slips that leave nothing to work out. Writing 0 for every part must not earn the later ones."""

import ast
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from quizprop.answers.formulas import FormulaError, evaluate
from quizprop.answers.formulas.evaluator import mentions, parse
from quizprop.answers.numeric import each, entries

Scope = Mapping[str, Any]


def is_trivial(formula: str, result: Any, slips: list[str], own: Scope, truth: Scope) -> bool:
    """Whether the wrong values named in `slips` take the work out of a formula that gives `result` on them.

    A zero in a sum leaves the rest to add up, so it is carried. A zero in a product leaves nothing.
    """
    flat = [name for name in slips if _is_flat(own[name]) and own[name] != truth[name]]
    if not flat and not any(_vanishes(factor, own, truth) for factor in _factors(formula)):
        return False
    if _is_zero(result):
        return True
    inputs = [name for name in mentions(formula) if name in own]
    others = [name for name in inputs if name not in flat]
    if not others:  # sigmoid(0) and 1 * 1 need no work, but sigmoid(1) does
        return _is_flat(result) or all(own[name] != 1 for name in flat)
    return any(_matters(name, formula, truth) and not _matters(name, formula, own) for name in others)


def _is_zero(value: Any) -> bool:
    return all(entry == 0 for entry in entries(value))


def _is_flat(value: Any) -> bool:
    """0, 1, or one number repeated. Counts repeat honestly, as in the shape (32, 32, 32)."""
    first, *rest = entries(value) or [0]
    repeats = len(rest) > 1 and isinstance(first, float)
    return (first in (0, 1) or repeats) and all(entry == first for entry in rest)


@lru_cache(maxsize=1024)
def _factors(formula: str) -> tuple[str, ...]:
    """The compound operands of products, such as the `y - t` of `(y - t) * x`."""
    return tuple(
        ast.unparse(operand)
        for node in ast.walk(parse(formula))
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult | ast.MatMult)
        for operand in (node.left, node.right)
        if isinstance(operand, ast.Call | ast.Subscript)
        or (isinstance(operand, ast.BinOp) and isinstance(operand.op, ast.Add | ast.Sub))
    )


def _vanishes(factor: str, own: Scope, truth: Scope) -> bool:
    try:
        return not np.count_nonzero(evaluate(factor, own)) and bool(np.count_nonzero(evaluate(factor, truth)))
    except FormulaError:
        return False


def _matters(name: str, formula: str, scope: Scope) -> bool:
    """Whether the result moves when this input does."""

    def moved(entry: Any) -> Any:
        return (
            entry * 2 + 3
            if isinstance(entry, int)
            else entry * 0.73 + 0.11
            if isinstance(entry, float)
            else entry
        )

    try:
        before = evaluate(formula, scope)
        return not np.array_equal(before, evaluate(formula, {**scope, name: each(moved, scope[name])}))
    except FormulaError:
        return True
