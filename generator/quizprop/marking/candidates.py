"""The values that one earlier answer may stand for, and the ways to combine those of several answers."""

import re
from collections.abc import Iterator
from itertools import chain, islice, product
from typing import Any

from msgspec import Struct

from quizprop.answers import Answer, Array, Choice, Integer, Number, Shape
from quizprop.answers.numeric import entries, shape_of
from quizprop.answers.precision import WORKING_DIGITS
from quizprop.answers.rounding import round_half_away
from quizprop.questions.question import Part

MAX_CANDIDATES = 40  # besides the key
MAX_COMBINATIONS = 300
LARGEST = 1e300


class Candidate(Struct, gc=False):
    """A value that the student may have used for a part or step."""

    value: Any  # a number, nested lists, a shape, a formula or an option's id
    is_error: bool = False  # it comes from a wrong answer, and not just from rounding
    is_key: bool = False  # it is the true value, unrounded


Inputs = dict[str, list[Candidate]]  # the candidates for each part and step that a formula names


def can_stand_for(value: Any, rule: Answer) -> bool:
    """Whether a value has the form of the rule's key: a number, an array of its size, or any shape."""
    try:
        if isinstance(rule, (Number, Integer)):
            return bool(-LARGEST < value < LARGEST)
        if isinstance(rule, Array):
            return shape_of(value) == shape_of(rule.value) and sum(map(abs, entries(value))) < LARGEST
    except (TypeError, OverflowError):  # it holds something other than numbers
        return False
    return isinstance(rule, Shape) and isinstance(value, (list, tuple))


def are_all_keys(inputs: Inputs) -> bool:
    """Whether the key is the only candidate for every input, so that there is nothing to follow through."""
    return all(len(candidates) == 1 and candidates[0].is_key for candidates in inputs.values())


def combinations(inputs: Inputs) -> Iterator[dict[str, Candidate]]:
    """Yield each way to pick one candidate for every input, except the way that picks all the keys.

    People mostly round every value alike, so the ways that pick the same place in each list come first.
    """
    if are_all_keys(inputs):
        return
    lists = inputs.values()
    longest = max(map(len, lists))
    consistent = list(zip(*[one + one[-1:] * (longest - len(one)) for one in lists], strict=True))
    mixed = (picked for picked in product(*lists) if picked not in consistent)
    for picked in islice(chain(consistent, mixed), MAX_COMBINATIONS):
        if not all(candidate.is_key for candidate in picked):
            yield dict(zip(inputs, picked, strict=True))


def distinct(candidates: list[Candidate], key: Candidate) -> list[Candidate]:
    """Drop repeats, counting a value within binary noise of the key as the key. With none, return the key."""
    if not candidates:
        return [key]
    if len(candidates) == 1 and candidates[0].is_error and candidates[0].value != key.value:
        return candidates
    key_form = _without_noise(key.value)
    kept: dict[Any, Candidate] = {}
    for candidate in candidates:
        form = key_form if candidate.value == key.value else _without_noise(candidate.value)
        kept.setdefault(form, key if form == key_form else candidate)
    return [one for place, one in enumerate(kept.values()) if place < MAX_CANDIDATES or one.is_key]


def with_working_digits(candidates: list[Candidate]) -> list[Candidate]:
    """Follow each candidate with its rounding to the digits that students are told to keep."""
    both = []
    for candidate in candidates:
        both.append(candidate)
        if (kept := _to_working_digits(candidate.value)) != candidate.value:
            both.append(Candidate(kept, candidate.is_error))
    return both


def of_chosen_option(part: Part, rule: Choice, index: int) -> list[Candidate]:
    """List what an option stands for: its id, or else its value, both exact and as the option prints it."""
    is_error = index not in rule.right
    if part.option_ids:
        return [Candidate(part.option_ids[index], is_error)]
    printed = Number(0).readings(re.sub(r"\\?%| [A-Za-z ]+$", "", rule.options[index]))[:1]
    return with_working_digits(
        [Candidate(value, is_error) for value in (part.option_values[index], *printed)]
    )


def options_that_hold(conditions: list[bool]) -> list[int]:
    """List the options of a choice whose conditions hold. If all of them hold, none is singled out."""
    return [] if all(conditions) else [index for index, holds in enumerate(conditions) if holds]


def _to_working_digits(value: Any) -> Any:
    if isinstance(value, float):
        return round_half_away(value, digits=WORKING_DIGITS)
    return list(map(_to_working_digits, value)) if type(value) is list else value


def _without_noise(value: Any) -> Any:
    """Return a hashable form that is the same for values which agree to 12 digits."""
    if isinstance(value, float):
        return f"{value:z.12g}"
    return tuple(map(_without_noise, value)) if type(value) is list else repr(value)
