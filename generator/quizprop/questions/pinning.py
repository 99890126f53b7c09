"""Pinning a given: find the random call behind it, and steer that call.

Overwriting the given instead would leave the template's own variables stale, and the key wrong.
So a pin is always a value that the template could have drawn.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from msgspec import structs

from quizprop.errors import QuizpropError, did_you_mean
from quizprop.questions.declarations import Redraw
from quizprop.questions.draft import Draft
from quizprop.questions.drawing import MAX_TRIES, Recipe, draw, matches_pin, new_draft, try_draw

MAX_POOL = 100_000
MAX_OPTIONS_TRIED = 40
CHECKED_PAPERS = 8


def pin(recipe: Recipe, pins: dict[str, Any]) -> Recipe:
    """Return a recipe that draws these values of its givens.

    Some values exist only beside others, so a pin that cannot be met yet waits for the rest.
    """
    waiting = dict(pins)
    while waiting:
        seen: dict[str, list[Any]] = {}
        for name, value in waiting.items():
            if steered := _steer(recipe, name, value, seen):
                recipe = steered
                del waiting[name]
                break
        else:
            raise _refusal(recipe, *next(iter(waiting.items())), seen)
    return recipe


def _steer(recipe: Recipe, name: str, value: Any, seen: dict[str, list[Any]]) -> Recipe | None:
    """Add one pin to the recipe, if it can be met. `seen` gathers the values that each given took."""
    pinned = structs.replace(recipe, pins=recipe.pins | {name: value})
    for candidate in _candidates(pinned, _draft(recipe, 0), value):
        drafts = (_draft(candidate, paper) for paper in range(CHECKED_PAPERS))
        if all(_meets(q, candidate.pins, seen) for q in drafts):
            with suppress(QuizpropError):
                draw(candidate)
                return candidate
    return None


def _candidates(recipe: Recipe, q: Draft, value: Any) -> Iterator[Recipe]:
    """Yield recipes with one random call steered to the value itself, or else to each of its options in turn."""
    calls = [
        (stream, call, pool)
        for stream in ("form", "draw")
        for call, pool in enumerate(getattr(q, stream).pools)
    ]
    yield recipe  # it may hold already
    for direct in (True, False):
        for stream, call, (pool, count, distinct) in calls:
            for picks in _picks_of(value, pool, count, distinct) if direct else _each(pool, count):
                steering = recipe.steering | {stream: recipe.steering.get(stream, {}) | {call: picks}}
                yield structs.replace(recipe, steering=steering)


def _picks_of(value: Any, pool: Sequence[Any], count: int, distinct: bool) -> Iterator[list[int]]:
    wanted = [value] if count == 1 else np.array(value, dtype=object).ravel().tolist()
    if len(wanted) == count and len(pool) <= MAX_POOL:
        plain = [option if isinstance(option, str | int | float | tuple) else None for option in pool]
        picks = [
            next((i for i, option in enumerate(plain) if matches_pin(option, item)), -1) for item in wanted
        ]
        if -1 not in picks and (not distinct or len(set(picks)) == count):
            yield picks


def _each(pool: Sequence[Any], count: int) -> Iterator[list[int]]:
    if len(pool) <= MAX_OPTIONS_TRIED:
        for first in range(len(pool)):
            yield [(first + offset) % len(pool) for offset in range(count)]


def _draft(recipe: Recipe, paper: int) -> Draft:
    """A draft that ran to its end, whether or not it meets the pins."""
    free = structs.replace(recipe, pins={})
    for attempt in range(MAX_TRIES // 10):
        q = new_draft(free, paper, attempt)
        with suppress(Redraw):
            try_draw(free, paper, attempt, q)
            break
    return q


def _meets(q: Draft, pins: dict[str, Any], seen: dict[str, list[Any]]) -> bool:
    for name, value in q.givens.items():
        if value not in seen.setdefault(name, []):
            seen[name].append(value)
    return all(matches_pin(q.givens.get(name), value) for name, value in pins.items())


def _refusal(recipe: Recipe, name: str, value: Any, seen: dict[str, list[Any]]) -> QuizpropError:
    if name not in seen:
        hint = did_you_mean(name, seen) or f"Its givens are: {', '.join(seen)}."
        return QuizpropError(f"{recipe.template.id} has no given named {name!r}.", hint)
    examples = ", ".join(sorted(repr(example)[:40] for example in seen[name][:12]))
    return QuizpropError(
        f"{recipe.template.id} cannot draw {name} = {value!r}.", f"It draws, for example: {examples}."
    )
