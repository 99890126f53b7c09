"""Wrong options for a formula or an open array, which no platform can mark as typed.

Each change is made to every option so far. So the key is not the one that all others resemble.
"""

import ast
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import combinations
from typing import Any

import numpy as np

from quizprop.answers import Array, Formula
from quizprop.answers.formulas import evaluate
from quizprop.answers.formulas.evaluator import parse
from quizprop.questions.stream import Stream

OPTIONS = 4
_PLACES = (0.137, 0.618, 0.859)  # in each variable's range
Change = Callable[[str], str]
Ranges = tuple[tuple[str, tuple[float, float]], ...]


def formula_options(rule: Formula, mistakes: Sequence[str]) -> list[str]:
    """The key, the mistakes, and a near miss of each: at least four in all."""
    given, ranges = (rule.text, *mistakes), tuple(rule.variables.items())

    def is_new(text: str, options: Sequence[str]) -> bool:
        own = _values(text, ranges)
        return all(abs(own - _values(option, ranges)).max() > 1e-6 * abs(own).max() for option in options)

    tree = _tree(given[0])
    likely: list[Change] = [partial(_other_constant, site) for site in range(len(_constants(tree)))]
    likely += [partial(_other_sign, site) for site in range(len(_sums(tree)))]
    return _topped_up(list(given), [*Stream(given).shuffled(likely), _negated, "2*({})".format], is_new)


def array_options(rule: Array, mistakes: Sequence[str], stream: Stream) -> list[str]:
    """The key's example, and arrays like it that fail the condition."""

    def is_new(text: str, options: Sequence[str]) -> bool:
        return text not in options and rule.mark(text).verdict == "wrong"

    def changed(first: int, second: int, step: int, text: str) -> str:
        grid = np.array(rule.readings(text)[0])
        flat = grid.reshape(-1)
        flat[[first, second]] = flat[[second, first]]
        if first == second:
            flat[first] = flat[first] + step if step else -flat[first]
        return rule.with_value(grid.tolist()).text

    places = range(np.size(rule.value))
    pairs = stream.shuffled([*((place, place) for place in places), *combinations(places, 2)])
    changes: list[Change] = [partial(changed, *pair, 0) for pair in pairs]
    changes += [partial(changed, place, place, step) for step in (1, -1, 5, -5) for place in places]
    return _topped_up([rule.text, *mistakes], changes, is_new)


def _topped_up(
    options: list[str], changes: Sequence[Change], is_new: Callable[[str, Sequence[str]], bool]
) -> list[str]:
    """Add changed copies of all the options, one change at a time, until there are enough."""
    given = len(options)
    for change in changes:
        if len(options) >= OPTIONS and len(options) > given:
            break
        more = list(options)
        try:
            for text in map(change, options):
                if not is_new(text, more):
                    break
                more.append(text)
            else:
                options = more
        except (ValueError, IndexError):  # this change does not suit one of the options
            continue
    return options


@lru_cache(maxsize=256)  # each new option is compared with all the others
def _values(formula: str, ranges: Ranges) -> Any:
    """A formula's values at a few points, by which two options are told apart."""
    points = (
        {name: low + (high - low) * (place * (1 + i) % 1) for i, (name, (low, high)) in enumerate(ranges)}
        for place in _PLACES
    )
    return np.array([evaluate(formula, point) for point in points], dtype=float)


def _tree(formula: str) -> ast.expr:
    """Parse a formula into a tree that may be changed, unlike the cached one."""
    return parse.__wrapped__(formula)


def _text(tree: ast.expr) -> str:
    return ast.unparse(tree).replace("**", "^")


def _constants(tree: ast.expr) -> list[Any]:
    return list(dict.fromkeys(node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)))


def _sums(tree: ast.expr) -> list[ast.BinOp]:
    return [n for n in ast.walk(tree) if isinstance(n, ast.BinOp) and isinstance(n.op, ast.Add | ast.Sub)]


def _other_constant(site: int, formula: str) -> str:
    """Halve or double one of the formula's constants, wherever it stands."""
    tree = _tree(formula)
    value = _constants(tree)[site]
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and node.value == value:
            # Sometimes down, or the smaller constant would mark the key.
            node.value = value // 2 if value > 2 and not value % 4 else value * 2
    return _text(tree)


def _other_sign(site: int, formula: str) -> str:
    """Turn one + into −, or one − into +."""
    tree = _tree(formula)
    node = _sums(tree)[site]
    node.op = ast.Sub() if isinstance(node.op, ast.Add) else ast.Add()
    return _text(tree)


def _negated(formula: str) -> str:
    if isinstance(getattr(_tree(formula), "op", None), ast.Add | ast.Sub):
        return f"-({formula})"
    return formula[1:] if formula.startswith("-") else f"-{formula}"
