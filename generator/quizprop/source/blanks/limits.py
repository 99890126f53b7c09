"""Thresholds and slice bounds, on which agreeing samples may prove nothing.

On a few small numbers `np.minimum(x, 6)` is `x`, and on five rows `x[:100]` is `x[:50]`.
"""

import ast
import math
import operator
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any, NamedTuple

from quizprop.source import lazy
from quizprop.source.arrays import is_array

EPSILON = 1e-6  # one number this small is as good as another
_DUMPED_NUMBER = re.compile(r"Constant\(value=(\d+(?:\.\d+)?(?:e[-+]\d+)?)\)")


class Overshoot(NamedTuple):
    """A number in a slice that is larger than its axis."""

    axis: int
    field: str  # start, stop or step
    number: int


class Limits:
    """The thresholds and slice bounds that a statement meets, on one set of samples or on several."""

    def __init__(self) -> None:
        self.sides: dict[float, set[bool]] = defaultdict(set)  # by threshold: whether entries lay above it
        self.overshoots: set[Overshoot] = set()

    @property
    def uncrossed(self) -> set[float]:
        return {threshold for threshold, sides in self.sides.items() if len(sides) < 2}

    def note_index(self, operands: list[Any]) -> None:
        """Note the slices in `operands[0][operands[1]]` that reach past their axes."""
        if arrays := list(filter(is_array, operands)):
            self.overshoots.update(_overshoots(arrays[0].shape, operands[1]))

    def note_equality(self, operands: list[Any], result: Any) -> None:
        """Note whether a test for equality held. Two arrays are equal where their difference is 0."""
        if any(map(is_array, operands)):
            self.sides[next(_finite_numbers(operands), 0)] |= _truth_values(lazy.entries(result))

    def note_thresholds(self, operation: str, operands: list[Any]) -> None:
        """Note on which sides of the numbers among the operands an array's entries lie."""
        if arrays := list(filter(is_array, operands)):
            is_past = operator.ge if operation in ("ge", "lt", "floordiv", "mod") else operator.gt
            for threshold in _finite_numbers(operands):
                self.sides[threshold] |= _truth_values(is_past(lazy.entries(arrays[0]), float(threshold)))


class LimitCoverage:
    """What the trials so far have shown of the key's limits and an answer's."""

    def __init__(self) -> None:
        self.key, self.typed = Limits(), Limits()
        self._slices_agreed = False  # one trial will do, since a loop overshoots only on its last turn

    def add(self, key: Limits, typed: Limits) -> None:
        for total, new in (self.key, key), (self.typed, typed):
            for threshold, sides in new.sides.items():
                total.sides[threshold] |= sides
            total.overshoots |= new.overshoots
        is_empty = any(overshoot.field == "start" and overshoot.number > 0 for overshoot in key.overshoots)
        self._slices_agreed |= key.overshoots == typed.overshoots and not is_empty

    def shape_with_room(self, shape: tuple[int, ...]) -> tuple[int, ...]:
        """Enlarge a shape until the slices fit. It is one of few, so that answers share their trials."""
        sizes = list(shape)
        for axis, _, number in self.key.overshoots | self.typed.overshoots:
            if axis < len(sizes):
                sizes[axis] = max(sizes[axis], (2 << number.bit_length()) + axis + 1)
        return tuple(sizes)

    @property
    def uncrossed(self) -> set[float]:
        shared_epsilons = {threshold for threshold in self.typed.sides if 0 < abs(threshold) <= EPSILON}
        return (self.key.uncrossed - shared_epsilons) | set(filter(_is_real_threshold, self.typed.uncrossed))

    @property
    def is_conclusive(self) -> bool:
        """Whether statements that have agreed so far would agree on any samples."""
        only_key = self.key.sides.keys() - self.typed.sides.keys()
        only_typed = set(filter(_is_real_threshold, self.typed.sides.keys() - self.key.sides.keys()))
        if any(math.isclose(*pair, rel_tol=0.4) for pair in product(only_key, only_typed)):
            return False  # no sample need lie between 0.5 and 0.51
        return self._slices_agreed and not self.uncrossed


def differs_in_one_number(key: ast.AST, typed: ast.AST) -> bool:
    """Tell whether only one number differs, which samples may not show: `epoch // 9` for `epoch // 10`."""
    ours, theirs = (_DUMPED_NUMBER.split(ast.dump(tree)) for tree in (key, typed))
    if ours[::2] != theirs[::2]:
        return False
    pairs = zip(map(float, ours[1::2]), map(float, theirs[1::2]), strict=True)
    changed = [max(pair) for pair in pairs if pair[0] != pair[1]]
    return len(changed) == 1 and changed[0] > EPSILON


def _finite_numbers(operands: list[Any]) -> Iterator[float]:
    return (one for one in operands if type(one) in (int, float) and math.isfinite(one))


def _truth_values(flags: Any) -> set[bool]:
    """Return those of true and false that occur."""
    return {bool(flags.any()), bool(flags.all())} if flags.size else set()


def _is_real_threshold(threshold: float) -> bool:
    """Tell whether a threshold does more than keep a probability away from 0 or 1."""
    return min(abs(threshold), abs(threshold - 1)) > EPSILON


def _overshoots(shape: tuple[int, ...], key: Any) -> Iterable[Overshoot]:
    keys = [one for one in (key if isinstance(key, tuple) else (key,)) if one is not None]
    skipped = 0
    for place, one in enumerate(keys):
        if one is Ellipsis:
            skipped = len(shape) - len(keys)
        elif isinstance(one, slice):
            for field in ("start", "stop", "step"):
                if abs(number := int(getattr(one, field) or 0)) > shape[place + skipped]:
                    yield Overshoot(place + skipped, field, number)
