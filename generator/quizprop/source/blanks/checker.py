"""Judges text typed into a code blank against every accepted answer, or against a declared mistake."""

from contextlib import suppress

from quizprop.source.blanks.blank import Blank
from quizprop.source.blanks.expected import ExpectedAnswer
from quizprop.source.blanks.judgement import LETTER_CASE, NOT_PYTHON, UNDECIDED, Judgement
from quizprop.source.blanks.letter_case import recased
from quizprop.source.blanks.listing import Examples, Listing
from quizprop.source.libraries import Libraries
from quizprop.source.values import SAME, Budget, CannotFollow


class BlankChecker:
    """Checks answers to one blank. It keeps what it has worked out about the listing, so it is worth reusing."""

    def __init__(
        self, libraries: Libraries, context: str, answers: tuple[str, ...], examples: Examples
    ) -> None:
        self.libraries = libraries
        self._accepted: list[ExpectedAnswer] = []  # those with which the listing is valid Python
        listing_type = libraries.all[0].listing_type() or Listing
        self._work = listing_type.work_per_answer
        for answer in map(str.strip, answers):
            with suppress(CannotFollow):
                listing = listing_type(libraries, Blank(context, answer, libraries), examples)
                self._accepted.append(ExpectedAnswer(listing, answer))
        self._follows_all = len(self._accepted) == len(answers)
        self._mistakes: dict[str, ExpectedAnswer | None] = {}

    def judge(self, text: str) -> Judgement:
        """Compare typed text with the accepted answers."""
        if not text:
            return NOT_PYTHON
        budget = Budget(self._work)
        judgement = self._best_judgement(text, budget)
        if judgement.likeness != SAME:
            variants = (
                variant
                for one in self._accepted
                for variant in recased(text, one.text, one.blank, self.libraries)
            )
            if any(self._best_judgement(variant, budget).likeness == SAME for variant in variants):
                return LETTER_CASE
        return judgement

    def means(self, text: str, mistake: str) -> bool:
        """Tell whether typed text does the same as a declared mistake. One that raises an error means nothing."""
        if mistake not in self._mistakes:
            self._mistakes[mistake] = self._as_expected(mistake)
        expected = self._mistakes[mistake]
        return expected is not None and expected.judge(text, Budget(self._work)).likeness == SAME

    def _as_expected(self, mistake: str) -> ExpectedAnswer | None:
        if not self._accepted:
            return None
        try:
            expected = ExpectedAnswer(self._accepted[0].listing, mistake)
        except CannotFollow:
            return None
        return None if expected.always_raises() else expected

    def _best_judgement(self, text: str, budget: Budget) -> Judgement:
        judgements = [] if self._follows_all else [UNDECIDED]
        judgements += [answer.judge(text, budget) for answer in self._accepted]
        return max(judgements, key=lambda one: one.likeness)
