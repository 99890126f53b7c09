"""Marks text typed into a code blank: every reading of the text, against every accepted answer."""

import ast
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any

from quizprop.answers.keras.blank import Blank
from quizprop.answers.keras.letter_case import Recaser
from quizprop.answers.keras.numeric import DTYPES, dtype_of
from quizprop.answers.keras.outline import Outline
from quizprop.answers.keras.sameness import DIFFERENT, SAME, UNSURE, Likeness
from quizprop.answers.keras.samples import Examples, Samples, shorter_axes
from quizprop.answers.keras.trial import Trial
from quizprop.answers.keras.typed import lexemes, parse, straighten, tokens
from quizprop.answers.keras.values import Budget, Fails, TooMuch, Unclear
from quizprop.answers.mark import RIGHT, Mark, unreadable

WORK_PER_MARK = 12_000
EQUIVALENT = Mark("right", 1.0, "Does the same as the key.")
DIFFERS = Mark("wrong", 0.0, "Does not do what the key does.")
LETTER_CASE = Mark("wrong", 0.0, "Right but for letter case, which matters here.", mistake="letter-case")
UNDECIDED = Mark("review", 0.0, "This is valid code, but it could not be compared with the key.")
NOT_PYTHON = unreadable("With this in the blank, the line is not valid Python.")
_ARRAY_ERRORS = (ArithmeticError, LookupError, TypeError, ValueError)  # large arrays raise theirs late


class Reference:
    """One accepted answer in its listing."""

    def __init__(self, context: str, text: str, examples: Examples) -> None:
        self.blank = Blank(context, text)
        self.shortened = shorter_axes(examples, self.blank.source)
        self.examples = tuple(
            (name, tuple(self.shortened.get(n, n) for n in one) if isinstance(one, tuple) else one)
            for name, one in examples
        )
        tree = parse(self.blank.filled(text))
        if tree is None:
            raise Unclear
        self.statements = tree.body
        self.outline = Outline(tree)
        self.recaser = Recaser(self.blank.source, text, self.blank.in_string)
        self.dtype = _dtype(text) if {"astype", "dtype"} & {*self.blank.before[-4:]} else None
        self.guards_overflow = "max" in text and "exp" in text
        self._trials: dict[tuple[int, float, tuple[int, ...]], Trial | None] = {}

    def mark(self, text: str, budget: Budget) -> Mark:
        if any(str(length) in tokens(text) for length in self.shortened):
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
        outline = Outline(tree)
        if outline.choices > self.outline.choices or len(tree.body) > len(self.statements):
            return UNDECIDED  # a hedge such as `'relu' or 'tanh'`, or further statements
        try:
            found = self._by_value(tree.body, budget)
        except Fails as failure:
            return Mark("wrong", 0.0, f"This would raise an error: {failure}.")
        if found == UNSURE:
            found = self._by_guess(tree.body, outline, budget)
        if found == SAME and self.dtype is not None and (dtype := _dtype(text)) != self.dtype:
            found = UNSURE if dtype is None or dtype.kind == self.dtype.kind else DIFFERENT
        return (DIFFERS, UNDECIDED, EQUIVALENT)[found]

    def _by_value(self, statements: list[ast.stmt], budget: Budget) -> Likeness:
        trials = filter(None, (self._trial(seed) for seed in range(10)))
        results = []
        for trial in trials:
            found, varies = trial.likeness(statements, budget)
            results.append(found)
            if found != SAME or not varies or (len(results) >= 2 and not trial.is_coarse):
                break
        if results and self.guards_overflow and (large := self._trial(0, scale=2000)):
            results.append(large.likeness(statements, budget)[0])
        return min(results, default=UNSURE)

    def _by_guess(self, statements: list[ast.stmt], outline: Outline, budget: Budget) -> Likeness:
        """Take undeclared data to be matrices, and trust the result only if every such trial agrees."""
        results = []
        for guess in ((5, 3), (4, 4)):
            for trial in filter(None, (self._trial(seed, guess=guess) for seed in range(8))):
                try:
                    results.append(trial.likeness(statements, budget)[0])
                except Fails:
                    results.append(UNSURE)  # perhaps only because of the guess
                if results[-1] != SAME or (trial.samples.seed and not trial.is_coarse):
                    break
            if DIFFERENT in results:
                # Another variable, or a literal size, may be what the guess should have been.
                return DIFFERENT if outline.variables == self.outline.variables else UNSURE
        return min(results, default=UNSURE)

    def _trial(self, seed: int, scale: float = 1, guess: tuple[int, ...] = ()) -> Trial | None:
        if (seed, scale, guess) not in self._trials:
            whole = Outline(self.blank.tree) if guess else self.outline
            samples = Samples(seed, scale, guess, whole.reshaped, frozenset(whole.counts))
            self._trials[seed, scale, guess] = None
            with suppress(Unclear, Fails, TooMuch, RecursionError, SyntaxError, *_ARRAY_ERRORS):
                self._trials[seed, scale, guess] = Trial(self.blank, self.statements, self.examples, samples)
        return self._trials[seed, scale, guess]


def _dtype(text: str) -> Any:
    return next((dtype_of(word) for word in tokens(text) if word in DTYPES), None)


class Marker:
    def __init__(self, context: str, answers: tuple[str, ...], examples: Examples) -> None:
        self.answers = [answer.strip() for answer in answers]
        self.context, self.examples = context, examples
        self.lexemes = [lexemes(answer) for answer in self.answers]
        self.mark = lru_cache(maxsize=512)(self._mark)  # a class types the same few things

    @cached_property
    def references(self) -> list[Reference]:
        """The accepted answers with which the listing is valid Python."""
        found = []
        for answer in self.answers:
            with suppress(Unclear):
                found.append(Reference(self.context, answer, self.examples))
        return found

    def _mark(self, text: str) -> Mark:
        text = straighten(text)
        if lexemes(text) in self.lexemes:
            return RIGHT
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
        for reference in self.references:
            try:
                marks.append(reference.mark(text, budget))
            except (TooMuch, Unclear, RecursionError, *_ARRAY_ERRORS):
                marks.append(UNDECIDED)
        return min(marks, key=lambda mark: ("right", "review", "wrong").index(mark.verdict))


@lru_cache(maxsize=1024)
def marker_for(context: str, answers: tuple[str, ...], examples: Examples) -> Marker:
    """Papers that share a listing share its analysis."""
    return Marker(context, answers, examples)
