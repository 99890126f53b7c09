"""Errors that leave nothing to work out. Writing 0 for every part must not earn the later ones."""

import ast
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from quizprop.answers import Formula
from quizprop.answers.formulas import FormulaError, evaluate
from quizprop.answers.formulas.evaluator import mentions, parse
from quizprop.answers.numeric import each, entries
from quizprop.questions.question import Part, Question
from quizprop.questions.solving import key_of, solve

Scope = Mapping[str, Any]


def is_trivial(formula: str, result: Any, values: Scope, errors: list[str], question: Question) -> bool:
    """Whether the wrong `values` named in `errors` take the work out of a formula that gives `result` on them.

    A zero in a sum leaves the rest to add up, so it earns follow-through. A zero in a product leaves nothing.
    """
    flat = [name for name in errors if _is_flat(values[name]) and values[name] != key_of(name, question)]
    own = {**question.given, **values}
    vanished = any(_vanishes(factor, own, question) for factor in _factors(formula))
    if not flat and not vanished:
        return False
    keys = question.given | {name: key_of(name, question) for name in values}
    if (vanished or any(_is_zero(own[name]) for name in flat)) and _is_nothing(result, formula, keys):
        return True
    others = [name for name in mentions(formula) if name in own and name not in flat]
    if not others:  # sigmoid(0) and 1 * 1 need no work, but sigmoid(1) does
        return _is_flat(result) or all(own[name] != 1 for name in flat)
    return any(_matters(name, formula, keys) and not _matters(name, formula, own) for name in others)


def is_trivial_formula(formula: str, rule: Formula, source: str) -> bool:
    """Whether a wrong formula is a constant, a bare variable, or a copy of the printed `source`."""
    if not (values := rule.sampled(formula)):
        return True
    key = rule.sampled(rule.value)
    if _levels(values) <= 3:  # a constant, or as good as one, as sign(z) is
        return _levels(key) > 3 or zero_or_one(values) is not None
    if len(values) < len(key):
        return False
    if 0 not in key and _levels(np.divide(values, key)) == 1:
        return False  # a lost sign or factor, even if it looks copied, as exp(-u) does for its own slope
    bare = (form.format(name) for name in rule.variables for form in ("{}", "-{}", "abs({})"))
    copies = (rule.sampled(copy) for copy in (*bare, source) if copy)
    return any(len(copy) == len(values) and np.allclose(copy, values, rtol=1e-9, atol=0) for copy in copies)


def shows_no_work(error: Any, part: Part, givens: Scope) -> bool:
    """Whether a wrong value is flat, or is copied from the givens and is no named mistake."""
    if part.option_ids or isinstance(part.rule, Formula):
        return False
    is_named = any(mistake.value == error for mistake in part.mistakes)
    return _is_flat(error) or (error in givens.values() and not is_named)


def zero_or_one(value: Any) -> int | None:
    """Return 0 or 1 if the value holds nothing else, and otherwise None."""
    if isinstance(value, (int, float)):
        return int(value) if value in (0, 1) else None
    distinct = set(value if isinstance(value, tuple) else entries(value))
    return 0 if distinct == {0} else 1 if distinct == {1} else None


def _levels(values: Any) -> int:
    """Count the different values, ignoring noise."""
    gaps = np.diff(np.sort(values))
    return 1 + int(np.count_nonzero(gaps > 1e-9 * max(1e-3, np.abs(values).max())))


def _is_zero(value: Any) -> bool:
    return all(entry == 0 for entry in entries(value))


def _is_nothing(result: Any, formula: str, keys: Scope) -> bool:
    """Whether a result is 0, or as good as 0 beside the true one: a clipped loss never quite gets there."""
    try:
        return bool(np.abs(result).max() <= 1e-5 * np.abs(evaluate(formula, keys)).max())
    except (TypeError, ValueError):  # a shape that holds None
        return 0 in entries(result)


def _is_flat(value: Any) -> bool:
    """Whether it is 0, 1, or one number repeated. Counts may rightly repeat, as in the shape (32, 32, 32)."""
    if not isinstance(value, list):
        return value in (0, 1)
    flat = entries(value) or [0]
    first = flat[0]
    return flat.count(first) == len(flat) and (
        first in (0, 1) or (len(flat) > 2 and isinstance(first, float))
    )


@lru_cache(maxsize=1024)
def _factors(formula: str) -> tuple[str, ...]:
    """List the compound factors that could wipe out another, such as the `y - t` of `2 * (y - t) * x`."""
    products = [_operands(node) for node in ast.walk(parse(formula))]
    compound = [f for factors in products if len(factors) > 1 for f in factors if not isinstance(f, ast.Name)]
    return tuple(dict.fromkeys(map(ast.unparse, compound)))


def _operands(node: ast.AST) -> list[ast.AST]:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult | ast.MatMult):
        return _operands(node.left) + _operands(node.right)
    return [node] if any(isinstance(child, ast.Name) for child in ast.walk(node)) else []


def _vanishes(factor: str, own: Scope, question: Question) -> bool:
    """Whether a factor is 0 on the student's values, and not on the keys."""
    try:
        if np.count_nonzero(evaluate(factor, own)):
            return False
        return bool(np.count_nonzero(solve(factor, question, dict(question.given))))
    except FormulaError:
        return False


def _matters(name: str, formula: str, scope: Scope) -> bool:
    """Whether the result moves when this input does."""
    try:
        before = evaluate(formula, scope)
        return not np.array_equal(before, evaluate(formula, {**scope, name: each(_moved, scope[name])}))
    except FormulaError:
        return True


def _moved(entry: Any) -> Any:
    """Change a number arbitrarily, keeping a whole number whole."""
    if isinstance(entry, int):
        return entry * 2 + 3
    return entry * 0.73 + 0.11 if isinstance(entry, float) else entry
