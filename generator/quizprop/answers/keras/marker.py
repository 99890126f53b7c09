"""Marks text typed into a code blank: every reading of the text, against every accepted answer."""

import ast
import re
from contextlib import suppress
from functools import cached_property
from typing import Any

from quizprop.answers.keras.blank import Blank
from quizprop.answers.keras.letter_case import Recaser
from quizprop.answers.keras.limits import Coverage
from quizprop.answers.keras.numeric import DTYPES, dtype_of
from quizprop.answers.keras.outline import Outline
from quizprop.answers.keras.sameness import DIFFERENT, SAME, UNSURE, Likeness
from quizprop.answers.keras.samples import Examples
from quizprop.answers.keras.trial import Trial
from quizprop.answers.keras.typed import parse, tokens
from quizprop.answers.keras.values import Budget, Fails, TooMuch, Unclear, UnknownName
from quizprop.answers.keras.worlds import Worlds
from quizprop.answers.mark import Mark, unreadable

WORK_PER_MARK = 12_000
REMEMBERED = 512
EQUIVALENT = Mark("right", 1.0, "Does the same as the key.")
DIFFERS = Mark("wrong", 0.0, "Does not do what the key does.")
LETTER_CASE = Mark("wrong", 0.0, "Right but for letter case, which matters here.", mistake="letter-case")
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

    def always_raises(self) -> bool:
        return not self._trial(0) and self._raises

    def mark(self, text: str, budget: Budget) -> Mark:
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
            if (found := self._by_value(tree.body, budget)) == UNSURE:
                found = self._by_guess(tree.body, Outline(tree), budget)
        except Fails as failure:
            return Mark("wrong", 0.0, f"This would raise an error: {failure}.")
        except UnknownName:  # no other sample or guess would settle it
            return UNDECIDED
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
        return self._past_limits(statements, budget, coverage) if found == SAME else found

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

    def _on_guess(self, statements: list[ast.stmt], budget: Budget, guess: tuple[int, ...]) -> list[Likeness]:
        """Empty if the key cannot be followed on this guess."""
        results, coverage = [], Coverage()
        for trial in filter(None, (self._trial(seed, guess=guess) for seed in range(8))):
            results.append(trial.likeness(statements, budget, coverage)[0])
            if results[-1] != SAME:
                return results
            if trial.samples.seed and not trial.is_coarse:
                break
        return results and [self._past_limits(statements, budget, coverage, guess)]

    def _past_limits(
        self, statements: list[ast.stmt], budget: Budget, coverage: Coverage, guess: tuple[int, ...] = ()
    ) -> Likeness:
        """For statements that have agreed so far: longer guesses and larger numbers, where a limit needs them."""
        room = coverage.room(guess)
        if room != guess and (trial := self._trial(0, guess=room) or self._trial(1, guess=room)):
            found = trial.likeness(statements, budget, coverage)[0]
            if found != SAME:
                return found
        for scale in (10, 100, 1000):
            if coverage.uncrossed and (trial := self._trial(0, scale, guess)):
                # The answer's own threshold may be a guard, against numbers that the data never holds.
                worst = DIFFERENT if coverage.key.uncrossed else UNSURE
                if (found := trial.likeness(statements, budget, coverage)[0]) != SAME:
                    return max(found, worst)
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


class Marker:
    def __init__(self, context: str, answers: tuple[str, ...], examples: Examples) -> None:
        self.answers = [answer.strip() for answer in answers]
        self.context, self.examples = context, examples
        self._marks: dict[str, Mark] = {}  # a class types the same few things
        self._mistakes: dict[str, Reference | None] = {}
        self._likenesses: dict[tuple[str, str], Likeness] = {}

    @cached_property
    def references(self) -> list[Reference]:
        """The accepted answers with which the listing is valid Python."""
        found = []
        for answer in self.answers:
            with suppress(Unclear):
                found.append(Reference(Worlds(Blank(self.context, answer), self.examples), answer))
        return found

    def mark(self, text: str) -> Mark:
        mark = self._marks.get(text) or self._mark(text)
        if len(self._marks) < REMEMBERED:
            self._marks[text] = mark
        return mark

    def likeness(self, text: str, mistake: str) -> Likeness:
        """How the text compares with a declared mistake. One that raises an error means nothing."""
        if (found := self._likenesses.get((text, mistake))) is None:
            reference = self._mistake(mistake)
            verdict = _tried(reference, text, Budget(WORK_PER_MARK)).verdict if reference else "wrong"
            found = SAME if verdict == "right" else UNSURE if verdict == "review" else DIFFERENT
            if len(self._likenesses) < REMEMBERED:
                self._likenesses[text, mistake] = found
        return found

    def _mistake(self, text: str) -> Reference | None:
        if text not in self._mistakes:
            self._mistakes[text] = None
            with suppress(Unclear):
                if (
                    self.references
                    and not (one := Reference(self.references[0].worlds, text)).always_raises()
                ):
                    self._mistakes[text] = one
        return self._mistakes[text]

    def _mark(self, text: str) -> Mark:
        if not text:
            return NOT_PYTHON
        budget = Budget(WORK_PER_MARK)
        mark = self._best(text, budget)
        if mark.verdict != "right":
            variants = (variant for one in self.references for variant in one.recaser.variants(text))
            if any(self._best(variant, budget).verdict == "right" for variant in variants):
                return LETTER_CASE
        return mark

    def _best(self, text: str, budget: Budget) -> Mark:
        marks = [] if len(self.references) == len(self.answers) else [UNDECIDED]
        marks += [_tried(reference, text, budget) for reference in self.references]
        return min(marks, key=lambda mark: ("right", "review", "wrong").index(mark.verdict))


def _tried(reference: Reference, text: str, budget: Budget) -> Mark:
    try:
        return reference.mark(text, budget)
    except (TooMuch, Unclear, RecursionError, *_ARRAY_ERRORS):
        return UNDECIDED
