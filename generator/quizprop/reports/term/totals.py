"""Each student's total for the term. Shares stay exact fractions until they are printed."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from functools import cached_property

from quizprop.course.course import Group
from quizprop.course.roster import Student
from quizprop.reports.term.outcomes import Outcome


@dataclass
class Standing:
    """One student's row of the gradebook."""

    student: Student
    outcomes: dict[str, Outcome]  # by assessment
    doubt: str = ""  # why these marks may be another's
    groups: dict[str, Fraction | None] = field(default_factory=dict)
    dropped: list[str] = field(default_factory=list)
    share: Fraction | None = None  # none while nothing counts
    status: str = ""

    @property
    def total(self) -> Decimal | None:
        """Out of 100."""
        return percent(self.share)

    @property
    def section(self) -> str:
        return self.student.aliases.get("section", "")

    @cached_property
    def templates(self) -> dict[str, tuple[float, float]]:
        """The points earned and possible by template, in the marked parts of their scripts."""
        scripts = (outcome.script for outcome in self.outcomes.values() if outcome.script)
        return summed(item for script in scripts for item in script.templates.items())


def add_up(standing: Standing, groups: Sequence[Group]) -> None:
    """Fill in the total. A group in which nothing counts for the student leaves its weight to the others."""
    outcomes = standing.outcomes
    weighted = earned = Fraction(0)
    for group in groups:
        shares = {name: share for name in group.of if (share := outcomes[name].share) is not None}
        dropped = sorted(shares, key=shares.__getitem__)[: min(group.drop_lowest, len(shares) - 1)]
        kept = [share for name, share in shares.items() if name not in dropped]
        standing.dropped += dropped
        mean = standing.groups[group.name] = sum(kept, Fraction(0)) / len(kept) if kept else None
        if mean is not None:
            weight = Fraction(str(group.weight))
            weighted, earned = weighted + weight, earned + weight * mean
    standing.share = earned / weighted if weighted else None
    idle = {name for group in groups if not group.weight for name in group.of}
    standing.status = _status(standing, {name: one for name, one in outcomes.items() if name not in idle})


def _status(standing: Standing, counted: Mapping[str, Outcome]) -> str:
    statuses = {outcome.status for outcome in counted.values()}
    if standing.doubt or "provisional" in statuses:
        return "provisional"
    if standing.share is None:
        return "no marks"
    return "so far" if statuses & {"not graded", "not due"} else "final"


def percent(share: Fraction | None) -> Decimal | None:
    """A share out of 100, to the hundredth. A half goes up."""
    if share is None:
        return None
    return Decimal((20_000 * share.numerator + share.denominator) // (2 * share.denominator)) / 100


def summed(points: Iterable[tuple[str, tuple[float, float]]]) -> dict[str, tuple[float, float]]:
    """Add up the points earned and possible that have the same name."""
    sums: dict[str, tuple[float, float]] = {}
    for name, pair in points:
        before = sums.get(name)
        sums[name] = (before[0] + pair[0], before[1] + pair[1]) if before else pair
    return sums
