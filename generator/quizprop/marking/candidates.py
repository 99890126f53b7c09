"""The values that one written answer may stand for."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice, product, repeat
from typing import Any

from msgspec import Struct

from quizprop.answers import Array, Choice, Integer, Number, Shape
from quizprop.answers.numeric import distance, entries, shape_of
from quizprop.answers.precision import WORKING_DIGITS, is_within, last_place, unit_of
from quizprop.answers.rounding import round_half_away
from quizprop.questions.question import Part

MAX_CANDIDATES = 40  # besides the true value
MAX_COMBINATIONS = 300
LARGEST = 1e300


class Value(Struct, gc=False):
    data: Any  # a number, nested lists, a shape, a formula or an option's id
    slipped: bool = False  # it comes from a wrong answer, and not just from rounding
    true: bool = False  # it is the key's own, unrounded


def is_certain(candidates: list[Value]) -> bool:
    """Whether the true value is the only one."""
    return len(candidates) == 1 and candidates[0].true


def as_data(reading: Any) -> Any:
    return list(reading) if type(reading) is tuple else reading  # a shape


def fits(data: Any, part: Part) -> bool:
    """Whether it could stand for the part's value: any shape, or numbers in an array of the key's size."""
    rule = part.rule
    try:
        if type(rule) is Number or type(rule) is Integer:
            return bool(-LARGEST < data < LARGEST)
        if type(rule) is Array:
            return shape_of(data) == shape_of(rule.value) and sum(map(abs, entries(data))) < LARGEST
    except (TypeError, OverflowError):  # it holds something other than numbers
        return False
    return type(rule) is Shape and isinstance(data, (list, tuple))


def is_near(reading: Any, key: Any, part: Part, share: float) -> bool:
    """Whether rounding could explain the gap: a share of the key's size, and two units of its last digit."""
    rule = part.rule
    if not isinstance(rule, (Number, Array)):
        return True  # a count or a shape jumps
    size = max(map(abs, entries(key)))
    reach = share * size + 2 * unit_of(last_place(2 * size, rule.digits, rule.decimals))
    return fits(reading, part) and bool(distance(reading, key) <= reach)


def distinct(values: list[Value], truth: Value) -> list[Value]:
    """Without repeats, and never empty. What differs from the true value only by binary noise is the true value."""
    if not values or (len(values) == 1 and values[0].slipped and values[0].data != truth.data):
        return values or [truth]
    kept: dict[Any, Value] = {}
    true_form = None
    for value in values:
        if value.data == truth.data:
            kept[None] = truth
        else:
            form, true_form = _cleaned(value.data), true_form or _cleaned(truth.data)
            if form == true_form:
                kept[None] = truth
            elif form not in kept:
                kept[form] = value
    return [value for place, value in enumerate(kept.values()) if place < MAX_CANDIDATES or value.true]


@lru_cache(maxsize=512)
def combinations(*counts: int) -> list[tuple[int, ...]]:
    """Ways to pick one candidate for each input. People are mostly consistent, so those ways come first."""
    consistent = [tuple(min(i, count - 1) for count in counts) for i in range(max(counts))]
    mixed = (picks for picks in product(*map(range, counts)) if picks not in consistent)
    return list(islice(chain(consistent, mixed), MAX_COMBINATIONS))


def trials(candidates: list[list[Value]]) -> Iterator[list[Value]]:
    """Each combination of one candidate for each input, but for the true one."""
    for picks in combinations(*map(len, candidates)):
        values = [options[pick] for options, pick in zip(candidates, picks, strict=True)]
        if not all(value.true for value in values):
            yield values


def with_working_digits(values: list[Value]) -> list[Value]:
    both = []
    for value in values:
        both.append(value)
        if (kept := _to_working_digits(value.data)) != value.data:
            both.append(Value(kept, value.slipped))
    return both


def _to_working_digits(data: Any) -> Any:
    if isinstance(data, float):
        return round_half_away(data, digits=WORKING_DIGITS)
    return list(map(_to_working_digits, data)) if type(data) is list else data


def ticked(part: Part, rule: Choice, text: str) -> list[Value]:
    """What the chosen option carries: its id, or else its value and that value as the option prints it."""
    if not (chosen := rule.chosen(text)):
        return []
    index = chosen[0]
    slipped = index not in rule.right
    if part.option_ids:
        return [Value(part.option_ids[index], slipped)]
    printed = Number(0).readings(re.sub(r"\\?%| [A-Za-z ]+$", "", rule.options[index]))[:1]
    return with_working_digits([Value(data, slipped) for data in (part.option_values[index], *printed)])


def unrounded(typed: Any, source: Any, rule: Number | Array) -> Any:
    """`typed`, but with the entries of `source` wherever it is a rounding of them."""
    asked = last_place(max(map(abs, entries(source))) if rule.digits else 0, rule.digits, rule.decimals)
    return _restored(typed, source, asked)


def _restored(typed: Any, source: Any, asked: int | None) -> Any:
    if type(typed) is list:
        return list(map(_restored, typed, source, repeat(asked)))
    place = getattr(typed, "place", 0)
    is_rough = place < 0 and abs(typed - source) <= 10.0**place / 2 and typed not in (0, 1)
    return source if is_rough or is_within(typed, source, asked) else typed


def _cleaned(data: Any) -> Any:
    if isinstance(data, float):
        return f"{data:z.12g}"
    return tuple(map(_cleaned, data)) if type(data) is list else repr(data)
