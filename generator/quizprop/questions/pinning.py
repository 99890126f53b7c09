"""Pinning givens: finding a recipe in which they have the teacher's values and the question is still true.

A value goes in where the template draws it. Overwriting the given instead would leave the template's own
variables stale, and the key wrong. Whether pins can be met is settled on the survey's seed, so it is the
same for every exam. The exam's own seed only chooses among the forms that meet them.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from math import inf
from typing import Any

import numpy as np
from msgspec.structs import replace

from quizprop.errors import QuizpropError, did_you_mean
from quizprop.questions.declarations import Redraw
from quizprop.questions.draft import Draft, like
from quizprop.questions.drawing import Recipe, draw, matches_pin, new_draft, try_draw
from quizprop.questions.pin_wording import allowed, as_toml, unquoted
from quizprop.questions.question import Question
from quizprop.questions.ranges import too_precise
from quizprop.questions.steering import meets, steer, steered_calls
from quizprop.questions.survey import Form, Survey, flattened, samples_of, sources

TRIES = 200  # for each form
NEEDED, ENOUGH = 2, 40  # draws that must be true, and after which tidier ones are no longer looked for
_MISFIT = "their sizes do not fit each other"


def pin(recipe: Recipe, pins: dict[str, Any]) -> Recipe:
    """Return a recipe that draws these values of its givens, or raise with the reason why there is none."""
    return next(Pins(recipe, pins).recipes())


class Pins:
    """The pins of one question."""

    def __init__(self, recipe: Recipe, pins: dict[str, Any]) -> None:
        self._recipe = recipe
        self._pins = {name: self._as_meant(name, value) for name, value in pins.items()}
        self._obstacles: Counter[str] = Counter()

    @cached_property
    def survey(self) -> Survey:
        return Survey(self._recipe)

    def recipes(self) -> Iterator[Recipe]:
        """Yield the recipes that meet the pins, from the nearest to the seed's own form. Raises if none does."""
        if found := steer(self._recipe, self._pins, lambda *pin: self.survey.never_draws(*pin)):
            yield found
        else:
            self.check()
        for form in sorted(self.survey.forms, key=self._distance):
            if recipe := self.in_form(form):
                yield (found := recipe)
        if not found:
            raise self._refusal()

    def check(self) -> None:
        """Refuse a pin that is unknown or outside its range."""
        for name, value in self._pins.items():
            self._check(name, value)

    def in_form(self, form: Form) -> Recipe | None:
        """The recipe that meets the pins in this form, if there is one."""
        try:
            plan = self._plan(form) if self._pins else self.survey.in_form(form)
        except Redraw as obstacle:
            self._obstacles[str(obstacle)] += 1
            return None
        own = self._recipe
        recipe = replace(plan, seed=own.seed, sitting=own.sitting, multiple_choice=own.multiple_choice)
        try:
            draw(replace(recipe, sitting=0))
        except QuizpropError:  # the pins do not suit what the seed chose of the form, so that is fixed too
            surveyed = {index: call.picks for index, call in enumerate(self.survey.form_calls)}
            return replace(recipe, steering=plan.steering | {"form": surveyed | form})
        return recipe

    def _as_meant(self, name: str, value: Any) -> Any:
        """Take the quotes off a number, a list or a truth value, unless the given is text."""
        bare = unquoted(value)
        if bare == value:
            return value
        is_text = any(isinstance(entry, str) for entry in flattened(self.survey.givens.get(name, [])))
        return value if is_text else bare

    def _distance(self, form: Form) -> int:
        """Count the choices in which a form differs from the seed's own."""
        own = self._own_form
        return sum(own.get(call) != picks or len(picks) > 1 for call, picks in form.items())

    @cached_property
    def _own_form(self) -> Form:
        drafts = samples_of(self._recipe, 1)
        return {index: call.picks for q in drafts for index, call in enumerate(q.form.calls)}

    @cached_property
    def _free(self) -> dict[str, Any]:
        """The pins that have a range. Each of the others must be a value that the template draws."""
        return {name: value for name, value in self._pins.items() if self.survey.range_of(name)}

    def _check(self, name: str, value: Any) -> None:
        id, survey = self._recipe.template.id, self.survey
        if name not in survey.givens:
            hint = did_you_mean(name, survey.givens) or f"Its givens are: {', '.join(survey.givens)}."
            raise QuizpropError(f"{id} has no given named {name!r}.", hint)
        if not (span := survey.range_of(name)):
            return
        refusal = f"{id} cannot take {as_toml({name: value})}"
        if not span.allows(value) or not self._may_have_shape(name, np.shape(value)):
            raise QuizpropError(f"{refusal}.", f"{name} may be {allowed(survey, name)}.")
        if reason := too_precise(value):
            raise QuizpropError(f"{refusal}: {reason}.", "Round it.")

    def _may_have_shape(self, name: str, shape: tuple[int, ...]) -> bool:
        drawn, lengths = self.survey.shapes_of(name), self.survey.lengths_of(name)
        if not lengths or not shape:
            return shape in drawn
        others = [(shape[-1],)] if self.survey.is_square(name) else [one[:-1] for one in drawn]
        return shape[:-1] in others and lengths[0] <= shape[-1] <= lengths[1]

    def _plan(self, form: Form) -> Recipe:
        """Make the survey's recipe meet the pins in one form. Raises Redraw if it cannot."""
        recipe = self._sized(self.survey.in_form(form))
        drafts = self.survey.samples(recipe)
        for name, value in self._pins.items():
            if not any(name in q.givens for q in drafts):
                raise Redraw("")
            if name not in self._free:
                recipe = self._steered(recipe, name, value)
        drafts = self.survey.samples(recipe)
        for name, value in self._free.items():
            recipe = self._planted(recipe, name, value, [q for q in drafts if name in q.givens])
        recipe = _tolerating(replace(recipe, pins=self._pins, free=self._free), form)
        for name, value in self._free.items():
            self._require_printed_in_full(recipe, name, value, drafts)
        return recipe

    def _sized(self, recipe: Recipe) -> Recipe:
        """Give the form the lengths of the pinned lists."""
        calls = {name: self.survey.sizing_call(name) for name, value in self._free.items() if np.ndim(value)}
        sizes = {
            call: {0: np.shape(self._free[name])[-1]} for name, call in calls.items() if call is not None
        }
        return replace(recipe, planted={"form": sizes}) if sizes else recipe

    def _steered(self, recipe: Recipe, name: str, value: Any) -> Recipe:
        """Steer a call of q.draw to the value. If no single call gives it, draws are repeated until it comes."""
        wanted = {other: self._pins[other] for other in self._pins if other not in self._free}
        wanted = dict(list(wanted.items())[: list(wanted).index(name) + 1])
        drafts = self.survey.samples(recipe)
        if all(matches_pin(q.givens.get(name), value) for q in drafts):
            return recipe
        is_constant = all(q.givens.get(name) == drafts[0].givens.get(name) for q in drafts)
        if is_constant and "draw" not in recipe.steering:
            raise Redraw("")  # the form decides it
        for candidate in steered_calls(recipe, drafts[0], value, ["draw"]):
            samples = (samples_of(candidate, count) for count in (1, 6))  # most fail on the first
            if all(drafts and all(meets(q, wanted) for q in drafts) for drafts in samples):
                return candidate
        return recipe

    def _planted(self, recipe: Recipe, name: str, value: Any, drafts: list[Draft]) -> Recipe:
        """Put each entry of the value where the template draws it."""
        if not drafts:
            raise Redraw("")
        drawn = drafts[0].givens[name]
        takes_any_length = self.survey.lengths_of(name) and self.survey.sizing_call(name) is None
        if np.shape(drawn) != np.shape(value) and not takes_any_length:
            raise Redraw(_MISFIT)
        if name in drafts[0].offered:
            return recipe
        planted = {stream: dict(calls) for stream, calls in recipe.planted.items()}
        for source, entry, was in zip(sources(name, drafts), flattened(value), flattened(drawn), strict=True):
            if source:
                calls = planted.setdefault(source.stream, {})
                calls[source.call] = calls.get(source.call, {}) | {source.place: like(was, entry)}
        return replace(recipe, planted=planted)

    def _require_printed_in_full(self, recipe: Recipe, name: str, value: Any, drafts: list[Draft]) -> None:
        """Raise Redraw if the paper would read the same with the value rounded, and yet have another key."""
        for decimals in range(7):
            rounded = np.round(value, decimals).tolist()
            if rounded == value:
                return
            change = {name: rounded}
            other = replace(recipe, pins=recipe.pins | change, free=recipe.free | change)
            other = self._planted(other, name, rounded, [q for q in drafts if name in q.givens])
            if _only_keys_differ(recipe, other):
                raise Redraw(f"its text would show {name} rounded, as {rounded}")

    def _refusal(self) -> QuizpropError:
        id, survey = self._recipe.template.id, self.survey
        for name, value in self._pins.items():
            if name not in self._free and not any(matches_pin(one, value) for one in survey.choices_of(name)):
                return QuizpropError(
                    f"{id} cannot draw {as_toml({name: value})}.", f"{name} is {allowed(survey, name)}."
                )
        # A form of the wrong size says less than one that fits and still fails.
        reasons = sorted(
            (reason == _MISFIT, -count, reason) for reason, count in self._obstacles.items() if reason
        )
        reason = reasons[0][-1].rstrip(".") if reasons else "no form of the question has them together"
        ranges = " ".join(f"{name} may be {allowed(survey, name)}." for name in self._free)
        return QuizpropError(
            f"{id} cannot take {as_toml(self._pins)}: {reason}.",
            f"Change a value, or pin the givens that go with it too. {ranges}".rstrip(),
        )


def _tolerating(recipe: Recipe, form: Form) -> Recipe:
    """Let the recipe have the flaws that its pins force. Raises Redraw if its draws are untrue."""
    try:
        return replace(recipe, tolerated=_fewest_flaws(recipe))
    except Redraw:
        if "draw" in recipe.steering:  # steering for one pin may have ruled out another
            with suppress(Redraw):
                return _tolerating(replace(recipe, steering={"form": form}), form)
        raise


def _fewest_flaws(recipe: Recipe) -> int:
    """Count the flaws that the pins force on a draw. Raises the commonest Redraw if too few draws are true."""
    recipe = replace(recipe, tolerated=inf)
    flaws: list[int] = []
    reasons: Counter[str] = Counter()
    for attempt in range(TRIES):
        try:
            try_draw(recipe, 0, attempt, q := new_draft(recipe, 0, attempt))
            flaws.append(q.flaws)
        except Redraw as redraw:
            reasons[str(redraw)] += 1
        if flaws.count(0) == NEEDED or len(flaws) == ENOUGH:
            break
    if len(flaws) < NEEDED:
        raise Redraw(reasons.most_common(1)[0][0])
    return sorted(flaws)[NEEDED - 1]


def _only_keys_differ(first: Recipe, second: Recipe) -> bool:
    """Whether two recipes can print the same words and figures with different keys."""

    def attempt(recipe: Recipe, number: int) -> Question:
        recipe = replace(recipe, tolerated=inf)
        return try_draw(recipe, 0, number, new_draft(recipe, 0, number))

    for number in range(ENOUGH):
        try:
            one, other = attempt(first, number), attempt(second, number)
        except Redraw:
            continue
        keys, other_keys = ([part.value for part in question.parts] for question in (one, other))
        return (one.wording, one.figures) == (other.wording, other.figures) and keys != other_keys
    return False
