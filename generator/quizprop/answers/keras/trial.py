"""Tries the key's statement and a typed one on the same sample values, and compares what they do."""

import ast
import math
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np

from quizprop.answers.formulas.arithmetic import quietly
from quizprop.answers.keras import lazy, numeric
from quizprop.answers.keras.blank import Blank
from quizprop.answers.keras.limits import LIMITING, Coverage, Limits
from quizprop.answers.keras.listing import Effect, Interpreter
from quizprop.answers.keras.names import USUAL_IMPORTS
from quizprop.answers.keras.outline import names_in
from quizprop.answers.keras.sameness import DIFFERENT, SAME, UNSURE, Comparer, Likeness, all_of
from quizprop.answers.keras.slots import fill
from quizprop.answers.keras.values import Api, Budget, Call, Fails, Term, Unclear, UnknownName, contents
from quizprop.answers.keras.worlds import World


class Watching(Interpreter):
    """Notes the limits that it meets."""

    @cached_property
    def limits(self) -> Limits:
        return Limits()

    def compute(self, title: str, function: Callable[..., Any], /, *args: Any, **keywords: Any) -> Any:
        result = super().compute(title, function, *args, **keywords)
        if title in LIMITING and not isinstance(result, Term):
            quietly(self.limits.note, title, [*map(self.operand, args), *keywords.values()], result)
        return result


class Trial:
    """Raises Unclear or Fails if the key itself cannot be followed on these samples."""

    def __init__(self, blank: Blank, statements: list[ast.stmt], world: World) -> None:
        self.blank = blank
        self.samples, self.facts, self.scope, self.draws = (
            world.samples,
            world.facts,
            world.scope,
            world.draws,
        )
        self.key = self._interpreter(Budget(50_000))
        self.effect = self.key.run(statements)
        self.known_to_key = frozenset(self.key.undefined)  # a mistake may use names that the listing lacks
        self.shows_imports = world.shows_imports and not self.key.assumed
        inside = list(contents([self.effect.bindings, self.effect.results], Budget(1e6)))
        with np.errstate(all="ignore"):
            values = [lazy.entries(one) for one in inside if numeric.is_array(one)]
        floats = [one for one in inside if type(one) is float]
        if not all(map(math.isfinite, floats)) or not all(np.isfinite(one).all() for one in values):
            raise Unclear
        # A result with few possible values, such as an accuracy, can agree by chance.
        self.is_coarse = self.key.varies and any(
            np.size(one) < 12 and _is_round(one) for one in values + floats
        )

    def likeness(
        self, statements: list[ast.stmt], budget: Budget, coverage: Coverage
    ) -> tuple[Likeness, bool]:
        """How the statements compare with the key's, and whether other samples could change that."""
        typed = self._interpreter(budget)
        effect = typed.run(statements)
        coverage.add(self.key.limits, typed.limits)
        found = self._effects(self.effect, effect, typed, look_ahead=True)
        if typed.undefined - self.known_to_key:
            if not self.shows_imports:
                raise UnknownName
            found = DIFFERENT
        elif typed.assumed and self.shows_imports:
            found = min(found, UNSURE)  # right but for an import
        return found, typed.varies or self.key.varies

    def _interpreter(self, budget: Budget, bindings: dict[str, Any] | None = None) -> Watching:
        interpreter = Watching(self.samples, self.facts, self.blank.names, budget)
        interpreter.scope = self.scope | (bindings or {})
        interpreter.draws = self.draws
        return interpreter

    def _effects(self, key: Effect, given: Effect, typed: Interpreter, look_ahead: bool) -> Likeness:
        comparer = Comparer(typed)
        found = [comparer.compare(key.results, given.results)]
        for name, wanted in key.bindings.items():
            if name not in given.bindings:
                found.append(self._unbound(name, wanted, given, comparer))
                continue
            likeness = comparer.compare(wanted, given.bindings[name]) if name != "_" else SAME
            if likeness == DIFFERENT and look_ahead and _may_serve(wanted, given.bindings[name]):
                likeness = self._in_use(name, given, typed)
            found.append(likeness)
        for name in given.bindings.keys() - key.bindings.keys():
            extra = given.bindings[name]
            is_import = isinstance(extra, Api) and name not in self.scope
            if name in self.blank.names and not is_import:
                found.append(DIFFERENT if name in self.blank.read_later else UNSURE)
            elif is_import and extra.path not in USUAL_IMPORTS.values():
                found.append(UNSURE)
        return all_of(found)

    def _unbound(self, name: str, wanted: Any, given: Effect, comparer: Comparer) -> Likeness:
        """The key binds a name that the answer does not."""
        if name == "_":
            return SAME
        renamed = any(comparer.compare(wanted, value) == SAME for value in given.bindings.values())
        return UNSURE if renamed and name not in self.blank.read_later else DIFFERENT

    def _in_use(self, name: str, given: Effect, typed: Interpreter) -> Likeness:
        """Judge two values of a variable, such as 'adam' and Adam(), by the lines that go on to use it."""
        key = self._interpreter(typed.budget, self.effect.bindings)
        other = self._interpreter(typed.budget, given.bindings)
        found = []
        for statement in self.blank.until_last_use(name):
            try:
                wanted = key.run([statement])
            except Fails:
                return UNSURE
            effect = other.run([statement])
            if name in names_in(statement, how=ast.Load):
                found.append(self._effects(wanted, effect, other, look_ahead=False))
                if found[-1] == DIFFERENT:
                    break
        if found:
            return all_of(found)
        values = self.effect.bindings[name], given.bindings[name]
        if all(map(numeric.is_array, values)):
            return UNSURE
        with suppress(Fails):  # a fragment such as `loss=___`
            return Comparer(typed).compare(*(fill("", name, value) for value in values))
        return DIFFERENT


def _is_round(values: Any) -> bool:
    return bool(np.all(abs(values * 5040.0 - np.rint(values * 5040.0)) <= 1e-6))


def _may_serve(wanted: Any, given: Any) -> bool:
    """Whether values that differ could still do the same job: Keras's spellings, or a row for a vector."""
    if isinstance(wanted, np.ndarray | np.generic) and isinstance(given, np.ndarray | np.generic):
        short, long = sorted((wanted, given), key=np.ndim)
        return long.shape == (1, *short.shape) and bool(np.allclose(short, long))
    if isinstance(wanted, Api) and isinstance(given, Api):
        return False
    return all(
        isinstance(one, str | Api | Call | list | tuple | None) for one in (wanted, given)
    ) and not any(
        isinstance(one, Term) or numeric.is_array(one) for one in contents([wanted, given], Budget(1e4))
    )
