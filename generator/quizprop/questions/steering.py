"""Meeting pins with values that a template draws anyway, by steering the random calls behind them.

Saved papers are replayed by the recipe that this search finds, so the order in which it tries must not change.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from msgspec import structs

from quizprop.errors import QuizpropError
from quizprop.questions.declarations import Redraw
from quizprop.questions.draft import Draft
from quizprop.questions.drawing import MAX_TRIES, Recipe, draw_fairly, matches_pin, new_draft, try_draw
from quizprop.questions.stream import Call

MAX_POOL = 100_000
MAX_OPTIONS_TRIED = 40
CHECKED_PAPERS = 8
QUICK_TRIES = 4  # most values that a template draws are found by then


def steer(recipe: Recipe, pins: dict[str, Any], is_never_drawn: Callable[[str, Any], bool]) -> Recipe | None:
    """Return a recipe that draws these values fairly, if steering one call for each of them gives one.

    Some values exist only beside others, so a pin that cannot be met yet waits for the rest.
    `is_never_drawn` tells of a given's value whether a long search for it would be in vain.
    """
    waiting = dict(pins)
    while waiting:
        for name, value in waiting.items():
            if steered := _steer(recipe, name, value, is_never_drawn):
                recipe = steered
                del waiting[name]
                break
        else:
            return None
    return recipe


def _steer(
    recipe: Recipe, name: str, value: Any, is_never_drawn: Callable[[str, Any], bool]
) -> Recipe | None:
    """Add one pin to the recipe, if it can be met."""
    pinned = structs.replace(recipe, pins=recipe.pins | {name: value})
    candidates = [pinned, *steered_calls(pinned, _draft(recipe, 0), value, ["form", "draw"])]
    for tried, candidate in enumerate(candidates):
        if tried == QUICK_TRIES and is_never_drawn(name, value):
            break
        with suppress(QuizpropError):
            drafts = (_draft(candidate, paper) for paper in range(CHECKED_PAPERS))
            if all(meets(q, candidate.pins) for q in drafts):
                draw_fairly(candidate)
                return candidate
    return None


def steered_calls(recipe: Recipe, q: Draft, value: Any, streams: Sequence[str]) -> Iterator[Recipe]:
    """Yield recipes with one random call steered to the value itself, or else to each of its options in turn."""
    calls = [
        (stream, index, call) for stream in streams for index, call in enumerate(getattr(q, stream).calls)
    ]
    for direct in (True, False):
        for stream, index, call in calls:
            for picks in _picks_of(value, call) if direct else call.rotations(MAX_OPTIONS_TRIED):
                steering = recipe.steering | {stream: recipe.steering.get(stream, {}) | {index: picks}}
                yield structs.replace(recipe, steering=steering)


def meets(q: Draft, pins: dict[str, Any]) -> bool:
    """Whether a draft's givens have all these values."""
    return all(matches_pin(q.givens.get(name), value) for name, value in pins.items())


def _picks_of(value: Any, call: Call) -> Iterator[list[int]]:
    pool, count, distinct = call.pool, call.count, call.distinct
    wanted = [value] if count == 1 else np.array(value, dtype=object).ravel().tolist()
    if len(wanted) == count and len(pool) <= MAX_POOL:
        plain = [option if isinstance(option, str | int | float | tuple) else None for option in pool]
        picks = [
            next((i for i, option in enumerate(plain) if matches_pin(option, item)), -1) for item in wanted
        ]
        if -1 not in picks and (not distinct or len(set(picks)) == count):
            yield picks


def _draft(recipe: Recipe, paper: int) -> Draft:
    """A draft that ran to its end, whether or not it meets the pins."""
    free = structs.replace(recipe, pins={})
    for attempt in range(MAX_TRIES // 10):
        q = new_draft(free, paper, attempt)
        with suppress(Redraw):
            try_draw(free, paper, attempt, q)
            break
    return q
