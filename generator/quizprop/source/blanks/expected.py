"""Compares typed code with one answer, by trying both in the listing on sample values."""

import ast
import re
from contextlib import suppress
from functools import cached_property, partial

from quizprop.source.blanks.comparison import all_of
from quizprop.source.blanks.judgement import (
    DIFFERS,
    EQUIVALENT,
    NOT_PYTHON,
    UNDECIDED,
    Judgement,
    would_raise,
)
from quizprop.source.blanks.limits import LimitCoverage, differs_in_one_number
from quizprop.source.blanks.listing import Listing
from quizprop.source.blanks.outline import Outline
from quizprop.source.blanks.trial import Trial
from quizprop.source.parsing import tokens
from quizprop.source.trees import nodes_in
from quizprop.source.values import (
    ARRAY_ERRORS,
    DIFFERENT,
    SAME,
    UNSURE,
    Budget,
    CannotFollow,
    Likeness,
    OverBudget,
    UnknownName,
    WouldRaise,
)

_CHOICE = re.compile(r"or|and|if")
_NOT_FOLLOWED = (
    CannotFollow,
    OverBudget,
    RecursionError,
    *ARRAY_ERRORS,
)  # large arrays raise their errors late


class ExpectedAnswer:
    """An accepted answer or a declared mistake, in its listing. Raises CannotFollow if it is not Python there."""

    def __init__(self, listing: Listing, text: str) -> None:
        self.listing, self.blank, self.libraries = listing, listing.blank, listing.libraries
        self.text = text
        tree = listing.parse(self.blank.filled(text))
        if tree is None:
            raise CannotFollow
        self.tree = tree
        self._guards_overflow = "max" in text and "exp" in text
        self._trials: dict[tuple[int, float, tuple[int, ...]], Trial | None] = {}
        self._raises = False

    @cached_property
    def _outline(self) -> Outline:
        return Outline(self.tree, self.libraries)

    @property
    def _depends_on_samples(self) -> bool:
        """Whether it works on sample values even without a guess."""
        trials = (trial for (*_, guess), trial in self._trials.items() if not guess)
        return any(trial and trial.key.depends_on_samples for trial in trials)

    def always_raises(self) -> bool:
        return not self._trial(0) and self._raises

    def judge(self, text: str, budget: Budget) -> Judgement:
        """Compare typed text with this answer, giving it the best of the statements that it could mean."""
        if any(str(length) in tokens(text) for length in self.listing.shortened_axes):
            return UNDECIDED  # it names a length that the samples do not have
        judgements = []
        try:
            for source in self.blank.possible_statements(text):
                budget.spend(20 + len(source) / 2 + 4 * len(text))
                if tree := self.listing.parse(source):
                    judgements.append(self._judge_statement(tree, text, budget))
                    if judgements[-1] is EQUIVALENT:
                        return EQUIVALENT
        except _NOT_FOLLOWED:
            return UNDECIDED
        return max(judgements, key=lambda one: (one.likeness, one is DIFFERS), default=NOT_PYTHON)

    def _judge_statement(self, tree: ast.Module, text: str, budget: Budget) -> Judgement:
        is_hedged = _CHOICE.search(text) and Outline(tree, self.libraries).choices > self._outline.choices
        if is_hedged or _count_statements(tree) > _count_statements(self.tree):
            return UNDECIDED  # a hedge such as `'a' or 'b'`, or further statements
        if self.listing.unknown_libraries.are_used_by(tree):
            return UNDECIDED
        try:
            found = self._compare_on_declared_data(tree.body, budget)
            if is_guessed := found == UNSURE:
                compare = partial(self._compare_on_one_guess, tree.body, budget)
                found = self.listing.compare_on_guesses(self.tree, tree, compare)
        except WouldRaise as failure:
            return would_raise(failure)
        except UnknownName:  # no other sample or guess would settle it
            return UNDECIDED
        if (
            found == SAME
            and (is_guessed or self._depends_on_samples)
            and differs_in_one_number(self.tree, tree)
        ):
            found = UNSURE
        if found == SAME:
            found = all_of(
                one.compare_wording(self.blank.before, self.text, text) for one in self.libraries.all
            )
        return {DIFFERENT: DIFFERS, UNSURE: UNDECIDED, SAME: EQUIVALENT}[found]

    def _compare_on_declared_data(self, statements: list[ast.stmt], budget: Budget) -> Likeness:
        """Try as many sets of samples as it takes to trust an agreement."""
        trials = filter(None, (self._trial(seed) for seed in range(10)))
        results, coverage = [], LimitCoverage()
        for trial in trials:
            found, depends_on_samples = trial.compare(statements, budget, coverage)
            results.append(found)
            if (
                found != SAME
                or not depends_on_samples
                or (len(results) >= 2 and not trial.may_agree_by_chance)
            ):
                break
        if results and self._guards_overflow and (large := self._trial(0, scale=2000)):
            results.append(large.compare(statements, budget, coverage)[0])
        found = min(results, default=UNSURE)
        return self._compare_past_thresholds(statements, budget, coverage) if found == SAME else found

    def _compare_on_one_guess(
        self, statements: list[ast.stmt], budget: Budget, guess: tuple[int, ...], may_grow: bool = True
    ) -> list[Likeness]:
        """Compare on undeclared data of this shape. The list is empty if the key cannot be followed on it."""
        found, coverage = None, LimitCoverage()
        for trial in filter(None, (self._trial(seed, guess=guess) for seed in range(8))):
            found = trial.compare(statements, budget, coverage)[0]
            if found != SAME or (trial.state.samples.seed and not trial.may_agree_by_chance):
                break
        if (room := coverage.shape_with_room(guess)) != guess:
            # On data that is too short, a difference proves nothing.
            if may_grow and (results := self._compare_on_one_guess(statements, budget, room, may_grow=False)):
                return results
            found = SAME if found == SAME else UNSURE
        if found == SAME:
            found = self._compare_past_thresholds(statements, budget, coverage, guess)
        return [] if found is None else [found]

    def _compare_past_thresholds(
        self, statements: list[ast.stmt], budget: Budget, coverage: LimitCoverage, guess: tuple[int, ...] = ()
    ) -> Likeness:
        """Try statements that have agreed so far on larger numbers, until their thresholds are crossed."""
        for scale in (10, 100, 1000):
            if coverage.uncrossed and (trial := self._trial(0, scale, guess)):
                before = coverage.key.uncrossed
                try:
                    found = trial.compare(statements, budget, coverage)[0]
                except WouldRaise:
                    return UNSURE
                if found != SAME:
                    # Unless the key's threshold explains it, this may be an overflow that real data never causes.
                    return found if before - coverage.key.uncrossed else UNSURE
        return SAME if coverage.is_conclusive else UNSURE

    def _trial(self, seed: int, scale: float = 1, guess: tuple[int, ...] = ()) -> Trial | None:
        """Return the trial on the `Samples` with these fields, or None if this answer cannot be followed on them."""
        if (seed, scale, guess) not in self._trials:
            self._trials[seed, scale, guess] = None
            with suppress(SyntaxError, *_NOT_FOLLOWED):
                try:
                    state = self.listing.state_at_blank(seed, scale, guess)
                    self._trials[seed, scale, guess] = Trial(self.listing, self.tree.body, state)
                except WouldRaise:
                    self._raises |= not seed and not guess and scale == 1
        return self._trials[seed, scale, guess]


def _count_statements(tree: ast.Module) -> int:
    return sum(isinstance(node, ast.stmt) for node in nodes_in(tree))
