"""Tries the key's statement and a typed one on the same sample values, and compares what they do."""

import ast
from contextlib import suppress
from typing import Any

import numpy as np

from quizprop.source import lazy
from quizprop.source.arrays import is_array
from quizprop.source.blanks.comparison import ValueComparer, all_of
from quizprop.source.blanks.interpreter import Effect, ListingInterpreter
from quizprop.source.blanks.limits import LimitCoverage
from quizprop.source.blanks.listing import Listing, StateAtBlank
from quizprop.source.trees import names_in
from quizprop.source.values import (
    DIFFERENT,
    SAME,
    UNSURE,
    Budget,
    Call,
    CannotFollow,
    LibraryName,
    Likeness,
    Unevaluated,
    UnknownName,
    WouldRaise,
    contents,
)


class Trial:
    """What the key does on one set of samples. Raises CannotFollow or WouldRaise if it does nothing usable."""

    def __init__(self, listing: Listing, statements: list[ast.stmt], state: StateAtBlank) -> None:
        self.listing, self.blank, self.state = listing, listing.blank, state
        self.key = listing.resume(state, Budget(listing.work_per_key))
        self.effect = self.key.run(statements)
        self.shows_imports = state.shows_imports and not self.key.assumed_imports
        inside = list(contents([self.effect.bindings, self.effect.results], Budget(1e6)))
        with np.errstate(all="ignore"):
            values = [lazy.entries(one) for one in inside if is_array(one)]
        floats = [one for one in inside if type(one) is float]
        if not all(map(listing.can_compare, values + floats)):
            raise CannotFollow
        # That is so of a result with few possible values, such as an accuracy.
        self.may_agree_by_chance = self.key.depends_on_samples and (
            self.key.may_agree_by_chance
            or any(np.size(one) < 12 and _is_simple_fraction(one) for one in values + floats)
        )

    def compare(
        self, statements: list[ast.stmt], budget: Budget, coverage: LimitCoverage
    ) -> tuple[Likeness, bool]:
        """Compare typed statements with the key's, and tell whether other samples could change the result."""
        typed = self.listing.resume(self.state, budget)
        try:
            effect = typed.run(statements)
        except WouldRaise:
            if typed.trusts_error(self.key):
                raise
            return UNSURE, False
        assert self.key.limits and typed.limits
        coverage.add(self.key.limits, typed.limits)
        found = self._compare_effects(self.effect, effect, typed, self.listing.looks_ahead)
        found = typed.weigh(found, self.key)
        if typed.undefined_names - self.key.undefined_names:  # a mistake may use names that the listing lacks
            if not self.shows_imports:
                raise UnknownName
            found = DIFFERENT
        elif typed.assumed_imports and self.shows_imports:
            found = min(found, UNSURE)  # right but for an import
        return found, typed.depends_on_samples or self.key.depends_on_samples

    def _compare_effects(
        self, key: Effect, given: Effect, typed: ListingInterpreter, look_ahead: bool
    ) -> Likeness:
        comparer = ValueComparer(typed)
        found = [comparer.compare(key.results, given.results)]
        for name, wanted in key.bindings.items():
            if name == "_":
                continue
            if name not in given.bindings:
                is_renamed = any(comparer.compare(wanted, value) == SAME for value in given.bindings.values())
                found.append(UNSURE if is_renamed and name not in self.blank.read_later else DIFFERENT)
                continue
            likeness = comparer.compare(wanted, given.bindings[name])
            if likeness == DIFFERENT and look_ahead and _could_do_same_job(wanted, given.bindings[name]):
                likeness = self._compare_later_uses(name, given, typed)
            found.append(likeness)
        for name in given.bindings.keys() - key.bindings.keys():
            extra = given.bindings[name]
            is_import = isinstance(extra, LibraryName) and name not in self.state.scope
            if name in self.blank.names and not is_import:
                found.append(DIFFERENT if name in self.blank.read_later else UNSURE)
            elif is_import and extra.path not in typed.libraries.usual_imports.values():
                found.append(UNSURE)
        return all_of(found)

    def _compare_later_uses(self, name: str, given: Effect, typed: ListingInterpreter) -> Likeness:
        """Judge two values of a variable, such as an object and its name, by the lines that go on to use it."""
        key = self.listing.resume(self.state, typed.budget)
        other = self.listing.resume(self.state, typed.budget)
        key.scope.update(self.effect.bindings)
        other.scope.update(given.bindings)
        found = []
        for statement in self.blank.until_last_use(name):
            try:
                wanted = key.run([statement])
            except WouldRaise:
                return UNSURE
            effect = other.run([statement])
            if name in names_in(statement, how=ast.Load):
                found.append(self._compare_effects(wanted, effect, other, look_ahead=False))
                if found[-1] == DIFFERENT:
                    break
        if found:
            return all_of(found)
        values = self.effect.bindings[name], given.bindings[name]
        if all(map(is_array, values)):
            return UNSURE
        # Nothing uses it, so it may be a fragment such as `loss=___`: an argument of a call that is not shown.
        read_argument = typed.libraries.rules_for("").signatures.read_argument
        with suppress(WouldRaise):
            return ValueComparer(typed).compare(*(read_argument("", name, value) for value in values))
        return DIFFERENT


def _is_simple_fraction(values: Any) -> bool:
    with np.errstate(all="ignore"):
        return bool(np.all(abs(values * 5040.0 - np.rint(values * 5040.0)) <= 1e-6))


def _could_do_same_job(wanted: Any, given: Any) -> bool:
    """Tell whether values that differ may yet serve alike: a library's spellings, or a row for a vector."""
    if isinstance(wanted, np.ndarray | np.generic) and isinstance(given, np.ndarray | np.generic):
        short, long = sorted((wanted, given), key=np.ndim)
        return long.shape == (1, *short.shape) and bool(np.allclose(short, long))
    if isinstance(wanted, LibraryName) and isinstance(given, LibraryName):
        return False
    if not all(isinstance(one, str | LibraryName | Call | list | tuple | None) for one in (wanted, given)):
        return False
    return not any(
        isinstance(one, Unevaluated) or is_array(one) for one in contents([wanted, given], Budget(1e4))
    )
