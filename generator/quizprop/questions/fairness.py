"""Numbers that would make a part unfair, for which a draw is redone."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from quizprop.answers import Array, Number
from quizprop.questions.declarations import Slip, Typed


def unfairness(part: Typed, givens: Mapping[str, Any]) -> str:
    """Why the part should be drawn again; empty if it is fair."""
    for _, clash in _clashes(part):
        if clash:
            return clash
    rule = part.rule
    if not isinstance(rule, Number | Array) or (rule.digits is None and rule.decimals is None):
        return ""
    key = np.asarray(rule.value, dtype=float)
    if rule.decimals is not None and 0 < np.abs(key).max() < 9.5 * rule.tolerance:
        return f"the key of {part.name!r} shows fewer than two significant digits"
    # A scalar one digit short still earns part of the marks, so it needs the wider berth.
    reach = rule.tolerance * (5 if isinstance(rule, Number) else 1)
    for name, given in givens.items():
        for copy in _copies(given, key.ndim):
            near = np.shape(copy) == key.shape and 1e-9 * reach < np.abs(copy - key).max() <= reach
            if near and rule.mark(str(copy)).credit:
                return f"copying the given {name!r} would earn marks in {part.name!r}"
    return ""


def distinct_slips(part: Typed) -> list[Slip]:
    """The mistakes that can be told from the key and from each other, for numbers that cannot be redrawn."""
    return [slip for slip, clash in _clashes(part) if not clash]


def _clashes(part: Typed) -> Iterator[tuple[Slip, str]]:
    kept: list[Slip] = []
    for slip in part.slips:
        text = slip.rule.text
        mark = part.rule.mark(text)
        if mark.verdict == "right" or (isinstance(part.rule, Number) and mark.credit):
            yield slip, f"the mistake {slip.id!r} passes as right in {part.name!r}"
        elif twin := next((other for other in kept if other.rule.mark(text).verdict == "right"), None):
            yield slip, f"the mistakes {twin.id!r} and {slip.id!r} coincide in {part.name!r}"
        else:
            kept.append(slip)
            yield slip, ""


def _copies(given: Any, axes: int) -> Iterator[Any]:
    """The numbers, vectors or matrices inside a given."""
    if _axes(given) == axes:
        yield given
    elif isinstance(given, list):
        for item in given:
            yield from _copies(item, axes)


def _axes(value: Any) -> int | None:
    """How many axes an evenly nested list of numbers has."""
    if not isinstance(value, list):
        return 0 if isinstance(value, int | float) else None
    inner = {(_axes(item), len(item) if isinstance(item, list) else 0) for item in value}
    axes = inner.pop()[0] if len(inner) == 1 else None
    return None if axes is None else axes + 1
