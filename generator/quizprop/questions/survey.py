"""What a template can draw, whatever the seed: its forms, and the random call behind each given."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import product
from math import inf
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from quizprop.questions.declarations import Redraw
from quizprop.questions.draft import Draft
from quizprop.questions.drawing import MAX_TRIES, Recipe, draw, new_draft, try_draw
from quizprop.questions.loading import load_build
from quizprop.questions.ranges import PROBABILITIES, Range, guessed_range
from quizprop.questions.steering import MAX_POOL
from quizprop.questions.stream import Call

SEED = "survey"
SAMPLES = 12  # enough that a given does not agree with the wrong call by chance
MAX_OPTIONS, MAX_FORMS = 12, 64

Form = dict[int, list[int]]  # call of q.form → the indexes that it picks


class Source(NamedTuple):
    """Where a number was drawn."""

    stream: str
    call: int
    place: int


class Survey:
    """Sample draws of a template in each of its forms."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = replace(recipe, seed=SEED, sitting=0, multiple_choice=False)
        self._samples: dict[str, list[Draft]] = {}
        self.form_calls = self.samples(self.recipe)[0].form.calls

    @cached_property
    def forms(self) -> list[Form]:
        """Every combination of the form's small choices. A shuffle is left to the seed, or else rotated."""
        forms: list[Form] = [{}]
        for index, call in enumerate(self.form_calls):
            options: list[Form] = [{index: picks} for picks in call.rotations(MAX_OPTIONS)]
            options = options if call.count == 1 else [{}, *options]
            if options and len(forms) * len(options) <= MAX_FORMS:
                forms = [form | option for form, option in product(forms, options)]
        return forms

    def in_form(self, form: Form) -> Recipe:
        """The survey's recipe, in this form."""
        return replace(self.recipe, steering={"form": form})

    def samples(self, recipe: Recipe, count: int = SAMPLES) -> list[Draft]:
        """Some finished drafts of a recipe. A template that has none raises, as it would in an exam."""
        label = repr((recipe.steering, recipe.planted, count))
        if label not in self._samples:
            self._samples[label] = samples_of(recipe, count)
            if not self._samples[label] and recipe is self.recipe:
                draw(recipe)
        return self._samples[label]

    @cached_property
    def givens(self) -> dict[str, list[Any]]:
        """The different values that were seen of each given."""
        seen: dict[str, list[Any]] = {}
        for q in self._all_samples():
            for name, value in q.givens.items():
                if value not in seen.setdefault(name, []):
                    seen[name].append(value)
        return seen

    def range_of(self, name: str) -> Range | None:
        """What the given may be pinned to. None if it is held to the values that the template draws."""
        declared: dict[str, Range] | None = getattr(load_build(self.recipe.template), "ranges", None)
        if self.recipe.model and len(self.givens[name]) == 1:
            return None  # it may have been read from the model
        return self._guessed_range(name) if declared is None else declared.get(name)

    def shapes_of(self, name: str) -> list[tuple[int, ...]]:
        """The shapes in which a numeric given is drawn."""
        return sorted({np.shape(value) for value in self.givens[name]})

    def lengths_of(self, name: str) -> tuple[int, int] | None:
        """The least and greatest length of a given's last axis, if it is not held to those that are drawn."""
        span = self.range_of(name)
        return span.lengths if span else None

    def is_square(self, name: str) -> bool:
        """Whether a given is a square matrix in each of several sizes."""
        shapes = self.shapes_of(name)
        return len(shapes) > 1 and all(len(shape) == 2 and shape[0] == shape[1] for shape in shapes)

    def sizing_call(self, name: str) -> int | None:
        """The call of q.form that draws the length of a given's last axis, if there is one."""
        drafts = [q for q in self._all_samples() if np.ndim(q.givens.get(name, 0))]
        lengths = [[np.shape(q.givens[name])[-1]] for q in drafts]
        for index in range(len(self.form_calls)) if len(self.shapes_of(name)) > 1 else ():
            if [_values(q, "form", index) for q in drafts] == lengths:
                return index
        return None

    def choices_of(self, name: str) -> list[Any]:
        """The values that a given is known to take: those seen, and those at each option of a small call."""
        drafts = list(self._all_samples())
        for form in self.forms:
            samples = self.samples(self.in_form(form))
            if len({repr(q.givens.get(name)) for q in samples}) > 1:
                drafts += self._at_each_option(form)
                break
        return list({repr(q.givens[name]): q.givens[name] for q in drafts if name in q.givens}.values())

    def never_draws(self, name: str, value: Any) -> bool:
        """Whether a numeric given is sure not to take this value, which none of the calls behind it offers."""
        if name not in self.givens or not self.range_of(name):
            return False
        calls = self._calls_behind(name)
        if not calls or any(
            call.is_shuffle or call.sums_to_one or len(call.pool) > MAX_POOL for call in calls
        ):
            return False
        offered = [option for call in calls for option in call.pool]
        return any(entry not in offered for entry in flattened(value))

    def _guessed_range(self, name: str) -> Range | None:
        calls = self._calls_behind(name)
        if not calls or any(call.is_shuffle for call in calls):
            return None
        if all(call.sums_to_one for call in calls):
            return PROBABILITIES
        options = [option for call in calls for option in _extremes(call.pool)]
        if not all(type(option) in (int, float) for option in options):
            return None
        is_whole = all(type(option) is int for option in options)
        is_odd = is_whole and len(set(options)) > 1 and all(option % 2 for option in options)
        guess = guessed_range(min(options), max(options), is_whole, is_odd)
        return replace(guess, distinct=len(calls) == 1 and calls[0].distinct)

    def _calls_behind(self, name: str) -> list[Call]:
        """The calls that draw a given as it stands. Empty if their options depend on other draws."""
        calls: dict[tuple[str, int], Call] = {}
        for form in self.forms:
            drafts = [q for q in self.samples(self.in_form(form)) if name in q.givens]
            for source in sources(name, drafts) if drafts else ():
                if source is None:
                    return []
                for q in drafts:
                    call = getattr(q, source.stream).calls[source.call]
                    if _extremes(calls.setdefault(source[:2], call).pool) != _extremes(call.pool):
                        return []
        return list(calls.values())

    def _at_each_option(self, form: Form) -> Iterator[Draft]:
        """Yield a draft for each option of each small call of q.draw."""
        recipe = self.in_form(form)
        for index, call in enumerate(self.samples(recipe)[0].draw.calls):
            for picks in call.rotations(MAX_OPTIONS):
                yield from self.samples(replace(recipe, steering={"form": form, "draw": {index: picks}}), 1)

    def _all_samples(self) -> Iterator[Draft]:
        for form in self.forms:
            yield from self.samples(self.in_form(form))


def sources(name: str, drafts: Sequence[Draft]) -> list[Source | None]:
    """For each entry of a given, the last random value that equals it in all these drafts."""
    everywhere = [
        Source(stream, index, place)
        for stream in ("form", "draw")
        for index, call in enumerate(getattr(drafts[0], stream).calls)
        for place in range(len(call.values))
    ]
    drawn = {repr([_as_float(_value_at(q, source)) for q in drafts]): source for source in everywhere}
    columns = zip(*(flattened(q.givens[name]) for q in drafts), strict=False)
    return [drawn.get(repr([_as_float(entry) for entry in column])) for column in columns]


def flattened(value: Any) -> list[Any]:
    """The entries of nested lists, or else the value alone."""
    return [entry for item in value for entry in flattened(item)] if isinstance(value, list) else [value]


def samples_of(recipe: Recipe, count: int) -> list[Draft]:
    """At most so many drafts that meet the template's requirements, however untidy they are."""
    recipe = replace(recipe, tolerated=inf)
    drafts = []
    for attempt in range(MAX_TRIES):
        with suppress(Redraw):
            try_draw(recipe, 0, attempt, q := new_draft(recipe, 0, attempt))
            drafts.append(q)
        if len(drafts) == count:
            break
    return drafts


def _values(q: Draft, stream: str, call: int) -> list[Any]:
    calls: list[Call] = getattr(q, stream).calls
    return calls[call].values if call < len(calls) else []


def _value_at(q: Draft, source: Source) -> Any:
    values = _values(q, source.stream, source.call)
    return values[source.place] if source.place < len(values) else None


def _as_float(value: Any) -> Any:
    is_number = isinstance(value, int | float | np.number) and not isinstance(value, bool)
    return float(value) if is_number else value


def _extremes(pool: Sequence[Any]) -> list[Any]:
    """A short pool's options, or those at the ends of a long one."""
    return list(pool) if len(pool) <= 100 else [pool[0], pool[1], pool[-1]]
