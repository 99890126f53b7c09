"""Marks text typed into a code blank: every reading of the text, against every accepted answer."""

from contextlib import suppress
from functools import cached_property

from quizprop.answers.keras.blank import Blank
from quizprop.answers.keras.reference import NOT_PYTHON, UNDECIDED, Reference
from quizprop.answers.keras.sameness import DIFFERENT, SAME, UNSURE, Likeness
from quizprop.answers.keras.samples import Examples
from quizprop.answers.keras.values import Budget, Unclear
from quizprop.answers.keras.worlds import Worlds
from quizprop.answers.mark import Mark

WORK_PER_MARK = 12_000
REMEMBERED = 512
LETTER_CASE = Mark("wrong", 0.0, "Right but for letter case, which matters here.", mistake="letter-case")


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
            verdict = reference.mark(text, Budget(WORK_PER_MARK)).verdict if reference else "wrong"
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
        marks += [reference.mark(text, budget) for reference in self.references]
        return min(marks, key=lambda mark: ("right", "review", "wrong").index(mark.verdict))
