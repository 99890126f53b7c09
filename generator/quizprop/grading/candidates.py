"""The values that one written answer may stand for."""

import re
from fractions import Fraction
from functools import lru_cache
from itertools import chain, islice, product
from typing import Any, NamedTuple

from quizprop.answers import Array, Choice, Number, Shape
from quizprop.answers.numeric import Numeric, each, entries, shape_of
from quizprop.answers.precision import is_within, last_place
from quizprop.answers.rounding import round_half_away
from quizprop.questions.question import Part

WORKING_DIGITS = 5  # what the paper tells students to keep
MAX_CANDIDATES = 40
MAX_COMBINATIONS = 300


class Value(NamedTuple):
    data: Any  # a number, nested lists or a shape
    slipped: bool = False  # it comes from a wrong answer, and not just from rounding


def fits(data: Any, part: Part) -> bool:
    """Whether it could stand for the part's value: any shape, or numbers in an array of the key's size."""
    rule = part.rule
    if isinstance(rule, Shape):
        return isinstance(data, (list, tuple))
    if not isinstance(rule, Array):
        return isinstance(rule, Numeric) and _is_number(data)
    return shape_of(data) == shape_of(rule.value) and all(map(_is_number, entries(data)))


def _is_number(entry: Any) -> bool:
    return isinstance(entry, (float, int, Fraction)) and -1e300 < entry < 1e300


def distinct(values: list[Value], truth: Value) -> list[Value]:
    """Without repeats. What differs from the true value only by binary noise is the true value."""
    if all(value.data == truth.data for value in values):
        return [truth]
    true_form = _cleaned(truth.data)
    kept: dict[tuple[Any, ...], Value] = {}
    for value in values:
        form = _cleaned(value.data)
        kept.setdefault(form, truth if form == true_form else value)
    return list(kept.values())[:MAX_CANDIDATES]


@lru_cache(maxsize=512)
def combinations(*counts: int) -> list[tuple[int, ...]]:
    """Ways to pick one candidate for each input. People are mostly consistent, so those ways come first."""
    consistent = [tuple(min(i, count - 1) for count in counts) for i in range(max(counts))]
    mixed = (picks for picks in product(*map(range, counts)) if picks not in consistent)
    return list(islice(chain(consistent, mixed), MAX_COMBINATIONS))


def with_working_digits(values: list[Value]) -> list[Value]:
    def kept(entry: Any) -> Any:
        return round_half_away(entry, digits=WORKING_DIGITS) if isinstance(entry, float) else entry

    return [v for value in values for v in (value, Value(each(kept, value.data), value.slipped))]


def ticked(part: Part, rule: Choice, text: str) -> list[Value]:
    """What the chosen option carries: its value, or that value as the option prints it."""
    if not (chosen := rule.chosen(text)):
        return []
    index = chosen[0]
    printed = Number(0).readings(re.sub(r"\\?%| [A-Za-z ]+$", "", rule.options[index]))[:1]
    slipped = index not in rule.right
    return with_working_digits([Value(data, slipped) for data in (part.option_values[index], *printed)])


def unrounded(typed: Any, source: Any, rule: Number | Array) -> Any:
    """`typed`, but with the entries of `source` wherever it is a rounding of them."""
    asked = last_place(max(map(abs, entries(source))), rule.digits, rule.decimals)
    exact = iter(entries(source))

    def restore(entry: float) -> Any:
        value, place = next(exact), getattr(entry, "place", 0)
        is_rough = place < 0 and entry not in (0, 1) and abs(entry - value) <= 10.0**place / 2
        return value if is_rough or is_within(entry, value, asked) else entry

    return each(restore, typed)


def _cleaned(data: Any) -> tuple[Any, ...]:
    return tuple(
        [f"{entry + 0.0:.12g}" if isinstance(entry, float) else repr(entry) for entry in entries(data)]
    )
