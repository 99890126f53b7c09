"""Compares typed code with one answer, by trying both in the listing on sample values."""

import ast
import re
from contextlib import suppress
from functools import cached_property
from typing import Any

from quizprop.answers.keras.letter_case import Recaser
from quizprop.answers.keras.limits import Coverage, differs_in_one_number
from quizprop.answers.keras.numeric import DTYPES, dtype_of
from quizprop.answers.keras.outline import Outline
from quizprop.answers.keras.sameness import DIFFERENT, SAME, UNSURE, Likeness
from quizprop.answers.keras.trial import Trial
from quizprop.answers.keras.typed import parse, tokens
from quizprop.answers.keras.values import Budget, Fails, TooMuch, Unclear, UnknownName
from quizprop.answers.keras.worlds import Worlds
from quizprop.answers.mark import Mark, unreadable

EQUIVALENT = Mark("right", 1.0, "Does the same as the key.")
DIFFERS = Mark("wrong", 0.0, "Does not do what the key does.")
UNDECIDED = Mark("review", 0.0, "This is valid code, but it could not be compared with the key.")
NOT_PYTHON = unreadable("With this in the blank, the line is not valid Python.")
_CHOICE = re.compile(r"or|and|if")
_ARRAY_ERRORS = (ArithmeticError, LookupError, TypeError, ValueError)  # large arrays raise theirs late


class Reference:
    """One answer in its listing: an accepted one, or a declared mistake in the same blank."""

    def __init__(self, worlds: Worlds, text: str) -> None:
        self.worlds, self.blank, self.text = worlds, worlds.blank, text
        tree = parse(self.blank.filled(text))
        if tree is None:
            raise Unclear
        self.tree, self.statements = tree, tree.body
        self.dtype = _dtype(text) if {"astype", "dtype"} & {*self.blank.before[-4:]} else None
        self.guards_overflow = "max" in text and "exp" in text
        self._trials: dict[tuple[int, float, tuple[int, ...]], Trial | None] = {}
        self._raises = False

    @cached_property
    def outline(self) -> Outline:
        return Outline(self.tree)

    @cached_property
    def recaser(self) -> Recaser:
        return Recaser(self.blank.source, self.text, self.blank.in_string)

    @property
    def _varies(self) -> bool:
        """Whether it works on sample values even without a guess."""
        return any(trial and trial.key.varies for (*_, guess), trial in self._trials.items() if not guess)

    def always_raises(self) -> bool:
        return not self._trial(0) and self._raises

    def mark(self, text: str, budget: Budget) -> Mark:
        try:
            return self._best_reading(text, budget)
        except (TooMuch, Unclear, RecursionError, *_ARRAY_ERRORS):
            return UNDECIDED

    def _best_reading(self, text: str, budget: Budget) -> Mark:
        if any(str(length) in tokens(text) for length in self.worlds.shortened):
            return UNDECIDED
        marks = []
        for source in self.blank.readings(text):
            budget.spend(20 + len(source) / 2 + 4 * len(text))
            if tree := parse(source):
                marks.append(self._judge(tree, text, budget))
                if marks[-1].verdict == "right":
                    return marks[-1]
        return next(
            (mark for mark in (UNDECIDED, DIFFERS) if mark in marks), marks[0] if marks else NOT_PYTHON
        )

    def _judge(self, tree: ast.Module, text: str, budget: Budget) -> Mark:
        is_hedged = _CHOICE.search(text) and Outline(tree).choices > self.outline.choices
        if is_hedged or len(tree.body) > len(self.statements):
            return UNDECIDED  # a hedge such as `'relu' or 'tanh'`, or further statements
        try:
            found = self._by_value(tree.body, budget)
            if is_guessed := found == UNSURE:
                found = self._by_guess(tree.body, Outline(tree), budget)
        except Fails as failure:
            return Mark("wrong", 0.0, f"This would raise an error: {failure}.")
        except UnknownName:  # no other sample or guess would settle it
            return UNDECIDED
        if found == SAME and (is_guessed or self._varies) and differs_in_one_number(self.tree, tree):
            found = UNSURE
        if found == SAME and self.dtype is not None and (dtype := _dtype(text)) != self.dtype:
            found = UNSURE if dtype is None or dtype.kind == self.dtype.kind else DIFFERENT
        return (DIFFERS, UNDECIDED, EQUIVALENT)[found]

    def _by_value(self, statements: list[ast.stmt], budget: Budget) -> Likeness:
        trials = filter(None, (self._trial(seed) for seed in range(10)))
        results, coverage = [], Coverage()
        for trial in trials:
            found, varies = trial.likeness(statements, budget, coverage)
            results.append(found)
            if found != SAME or not varies or (len(results) >= 2 and not trial.is_coarse):
                break
        if results and self.guards_overflow and (large := self._trial(0, scale=2000)):
            results.append(large.likeness(statements, budget, coverage)[0])
        found = min(results, default=UNSURE)
        return self._past_thresholds(statements, budget, coverage) if found == SAME else found

    def _by_guess(self, statements: list[ast.stmt], outline: Outline, budget: Budget) -> Likeness:
        """Take undeclared data to be matrices, and trust the result only if every such trial agrees."""
        results = []
        for guess in ((5, 3), (4, 4)):
            try:
                results += self._on_guess(statements, budget, guess)
            except Fails:
                results.append(UNSURE)  # perhaps only because of the guess
            if DIFFERENT in results:
                # Another variable, or a literal size, may be what the guess should have been.
                return DIFFERENT if outline.variables == self.outline.variables else UNSURE
        return min(results, default=UNSURE)

    def _on_guess(
        self, statements: list[ast.stmt], budget: Budget, guess: tuple[int, ...], may_grow: bool = True
    ) -> list[Likeness]:
        """Empty if the key cannot be followed on this guess."""
        found, coverage = None, Coverage()
        for trial in filter(None, (self._trial(seed, guess=guess) for seed in range(8))):
            found = trial.likeness(statements, budget, coverage)[0]
            if found != SAME or (trial.samples.seed and not trial.is_coarse):
                break
        if (room := coverage.room(guess)) != guess:  # on data that is too short, a difference proves nothing
            if may_grow and (results := self._on_guess(statements, budget, room, may_grow=False)):
                return results
            found = SAME if found == SAME else UNSURE
        if found == SAME:
            found = self._past_thresholds(statements, budget, coverage, guess)
        return [] if found is None else [found]

    def _past_thresholds(
        self, statements: list[ast.stmt], budget: Budget, coverage: Coverage, guess: tuple[int, ...] = ()
    ) -> Likeness:
        """For statements that have agreed so far: larger numbers, until their thresholds are crossed."""
        for scale in (10, 100, 1000):
            if coverage.uncrossed and (trial := self._trial(0, scale, guess)):
                before = coverage.key.uncrossed
                try:
                    found = trial.likeness(statements, budget, coverage)[0]
                except Fails:
                    return UNSURE
                if found != SAME:
                    # Unless the key's threshold explains it, this may be an overflow that real data never causes.
                    return found if before - coverage.key.uncrossed else UNSURE
        return SAME if coverage.is_conclusive else UNSURE

    def _trial(self, seed: int, scale: float = 1, guess: tuple[int, ...] = ()) -> Trial | None:
        if (seed, scale, guess) not in self._trials:
            self._trials[seed, scale, guess] = None
            with suppress(Unclear, TooMuch, RecursionError, SyntaxError, *_ARRAY_ERRORS):
                try:
                    world = self.worlds.on(seed, scale, guess)
                    self._trials[seed, scale, guess] = Trial(self.blank, self.statements, world)
                except Fails:
                    self._raises |= not seed and not guess and scale == 1
        return self._trials[seed, scale, guess]


def _dtype(text: str) -> Any:
    return next((dtype_of(word) for word in tokens(text) if word in DTYPES), None)
