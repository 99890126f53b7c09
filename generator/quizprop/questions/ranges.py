"""The values that an exam may pin a given to, beyond those that its template draws."""

import math
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from quizprop.questions.printing import EXACT_DIGITS, prints_exactly

Build = TypeVar("Build", bound=Callable[..., None])


class Range(Struct, frozen=True):
    """What a pinned number, or each entry of a pinned list, may be."""

    low: float
    high: float
    whole: bool = False
    open_low: bool = False  # `low` itself is left out
    open_high: bool = False
    odd: bool = False
    lengths: tuple[int, int] | None = None  # of a list or a matrix's rows; by default, those that are drawn
    distinct: bool = False
    sums_to_one: bool = False  # along each row

    def list(self, fewest: int, most: int) -> "Range":
        """The same range, for a list with so many entries."""
        return replace(self, lengths=(fewest, most))

    def all_different(self) -> "Range":
        """The same range, for a list in which no entry is repeated."""
        return replace(self, distinct=True)

    def allows(self, value: Any) -> bool:
        """Whether a number, or evenly nested lists of numbers, lies in this range."""
        array = np.array(value, dtype=object)
        entries = array.ravel().tolist()
        if not entries or not all(type(entry) in (int, float) and self._has(entry) for entry in entries):
            return False
        if self.distinct and len(set(entries)) < len(entries):
            return False
        return not self.sums_to_one or np.allclose(np.atleast_1d(value).sum(axis=-1), 1, rtol=0, atol=1e-9)

    def describe(self, plural: bool = False) -> str:
        """The range in words, such as "a number above 0" or "whole numbers from 1 to 9"."""
        noun = "odd number" if self.odd else "whole number" if self.whole else "number"
        low, high = (f"{end:,.15g}" for end in (self.low, self.high))
        if self.open_low:
            ends = f"above {low} and {'below' if self.open_high else 'at most'} {high}"
        else:
            ends = f"from {low} to {'below ' if self.open_high else ''}{high}"
        if not plural:
            return f"{'an' if self.odd else 'a'} {noun} {ends}"
        text = f"{'different ' if self.distinct else ''}{noun}s {ends}"
        return f"{text} that add up to 1" if self.sums_to_one else text

    def _has(self, number: float) -> bool:
        above = number > self.low if self.open_low else number >= self.low
        below = number < self.high if self.open_high else number <= self.high
        return above and below and not (self.whole and number % 1) and not (self.odd and number % 2 != 1)


def whole(low: int, high: int, *, odd: bool = False) -> Range:
    """Whole numbers, with both ends included."""
    return Range(low, high, whole=True, odd=odd)


def between(low: float, high: float) -> Range:
    """Any number, with both ends included."""
    return Range(low, high)


def above(low: float, high: float) -> Range:
    """Any number above `low`, up to and including `high`."""
    return Range(low, high, open_low=True)


NUMBER = between(-10_000, 10_000)
POSITIVE = above(0, 10_000)
COUNT = whole(1, 1_000_000)
LABEL = whole(0, 1)
SHARE = Range(0, 1, open_low=True, open_high=True)
PROBABILITIES = replace(SHARE, sums_to_one=True)


def pinnable(**ranges: Range) -> Callable[[Build], Build]:
    """Decorate `build` with the range of each given that may be pinned to values which it never draws."""
    if wrong := [name for name, span in ranges.items() if not isinstance(span, Range)]:
        raise ValueError(f"{wrong[0]!r} needs a range from quizprop.questions.ranges, such as whole(1, 9)")

    def declare(build: Build) -> Build:
        vars(build)["ranges"] = ranges
        return build

    return declare


def guessed_range(lowest: float, highest: float, is_whole: bool, is_odd: bool) -> Range:
    """A cautious range for a given that declares none, from the values that are drawn for it.

    It keeps their sign, and what could be a count, a share or a kernel's size stays one.
    """
    if lowest >= 0 and highest <= 1:
        return Range(0, 1, whole=is_whole, open_low=lowest > 0)
    reach = 10 ** math.ceil(math.log10(max(abs(lowest), abs(highest), 10)) + 2)
    if lowest < 0:
        is_index = is_whole and highest - lowest <= 2  # such as an axis or a sign
        return Range(-reach, reach if highest > 0 else 0, whole=is_index, open_high=highest < 0)
    if is_whole:
        return whole(min(int(lowest), 1), reach, odd=is_odd)
    return Range(0, reach, open_low=lowest > 0)


def too_precise(value: Any) -> str:
    """Why a value in range still cannot be printed as it is; empty if it can."""
    if all(prints_exactly(float(entry)) for entry in np.ravel(value)):
        return ""
    return f"a number is printed with at most {EXACT_DIGITS} significant digits"
