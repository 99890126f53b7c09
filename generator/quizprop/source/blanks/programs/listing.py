"""A listing that is followed as a program, with undeclared data guessed so as to fit it."""

import ast
import re
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np

from quizprop.source.blanks.listing import BlankReached, CompareOnGuess, Declarations, Listing, StateAtBlank
from quizprop.source.blanks.programs.flow import ProgramInterpreter
from quizprop.source.blanks.samples import Samples
from quizprop.source.values import DIFFERENT, SAME, UNSURE, Budget, CannotFollow, Likeness, WouldRaise

WORK_PER_RUN = 600_000


class ProgramListing(Listing):
    """A library's subclass supplies the interpreter and the guesses."""

    work_per_key = 300_000
    work_per_answer = 300_000
    shortens_axes = False  # code may read a size from an array
    looks_ahead = False

    def interpreter(self, samples: Samples, budget: Budget) -> ProgramInterpreter:
        raise NotImplementedError

    def fitting_guesses(self) -> list[tuple[int, ...]]:
        """List the shapes of undeclared data with which the listing works."""
        raise NotImplementedError

    def rival_guesses(self, key: ast.Module) -> list[tuple[int, ...]]:
        """List less likely shapes. An answer that is right on one of them is not called wrong."""
        raise NotImplementedError

    def trusts_agreement(self, key: ast.Module, typed: ast.Module) -> bool:
        """Tell whether statements that agree on every guess would agree on the real data too."""
        raise NotImplementedError

    def trusts_difference(self, key: ast.Module, typed: ast.Module) -> bool:
        """Tell whether statements that differ on every guess would differ on the real data too."""
        raise NotImplementedError

    def run_through(self, samples: Samples) -> ProgramInterpreter:
        """Follow the whole listing, with the key in its blank."""
        interpreter = self._starting(samples)
        interpreter.follow_listing()
        return interpreter

    def follow(self, samples: Samples) -> StateAtBlank:
        interpreter = self._starting(samples)
        interpreter.stops_at_blank = True
        try:
            interpreter.follow_listing()
            raise CannotFollow  # as in a function that is defined inside another
        except BlankReached as reached:
            scope, memory = reached.args
        shows_imports = self.blank.has_imports and not interpreter.assumed_imports
        return StateAtBlank(samples, scope, [], interpreter.random_draws, shows_imports, memory)

    def resume(self, state: StateAtBlank, budget: Budget) -> ProgramInterpreter:
        interpreter = super().resume(state, budget)
        assert isinstance(interpreter, ProgramInterpreter)
        interpreter.memory = dict(state.memory)
        return interpreter

    def parse(self, statement: str) -> ast.Module | None:
        return super().parse(re.sub(r"^(\s*)elif\b", r"\1if", statement))

    def can_compare(self, entries: Any) -> bool:
        return not np.isnan(entries).any()

    def compare_on_guesses(self, key: ast.Module, typed: ast.Module, compare: CompareOnGuess) -> Likeness:
        """Give a verdict only if it is the same on every guess that fits. An error on all of them is raised."""
        results: list[Likeness] = []
        failures = []
        for guess in self._guesses:
            try:
                results += compare(guess)
            except WouldRaise as failure:
                failures.append(failure)
            if UNSURE in results or (SAME in results and (failures or DIFFERENT in results)):
                return UNSURE
        if SAME in results:
            return SAME if self.trusts_agreement(key, typed) else UNSURE
        if not (results or failures) or not self.trusts_difference(key, typed):
            return UNSURE
        if any(self._agrees_on(guess, compare) for guess in self.rival_guesses(key)):
            return UNSURE
        if not results:
            raise failures[0]
        return DIFFERENT

    def _agrees_on(self, guess: tuple[int, ...], compare: CompareOnGuess) -> bool:
        with suppress(WouldRaise):
            return SAME in compare(guess)
        return False

    @cached_property
    def _guesses(self) -> list[tuple[int, ...]]:
        return self.fitting_guesses()

    def _starting(self, samples: Samples) -> ProgramInterpreter:
        interpreter = self.interpreter(samples, Budget(WORK_PER_RUN))
        interpreter.declared = Declarations(self.examples, interpreter)
        return interpreter
