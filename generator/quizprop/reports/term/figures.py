"""What the term's marks say about the class. Parts that have no mark yet count in nothing."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean, median
from typing import NamedTuple

from quizprop.errors import some
from quizprop.reports.term.book import Book
from quizprop.reports.term.totals import Standing, summed

LOW_TOTAL = 0.5
RECENT = 2  # the latest assessments, which are compared with those before
SLIDE = 0.2  # how much ground a student must have lost on the class in them


class Cohort(NamedTuple):
    """The figures of the class, or of one section. A share is missing where nobody has a mark."""

    name: str
    size: int
    mean: float | None
    median: float | None
    assessments: dict[str, float]  # the mean share of those with a settled mark
    topics: dict[str, float]


class TermMistake(NamedTuple):
    id: str
    name: str
    students: int
    repeaters: int  # those who made it in more than one assessment
    templates: list[str]
    assessments: list[str]


def topic_shares(standings: Iterable[Standing]) -> dict[str, float]:
    """The share of each topic's points that these students earned."""
    points = summed((id.partition("/")[0], pair) for one in standings for id, pair in one.templates.items())
    return {topic: earned / possible for topic, (earned, possible) in points.items() if possible}


def cohort(name: str, standings: Sequence[Standing]) -> Cohort:
    totals = [float(one.share) for one in standings if one.share is not None]
    shares = defaultdict(list)
    for standing in standings:
        for assessment, share in _settled(standing).items():
            shares[assessment].append(share)
    means = {assessment: fmean(listed) for assessment, listed in shares.items()}
    mean, middle = (fmean(totals), median(totals)) if totals else (None, None)
    return Cohort(name, len(standings), mean, middle, means, topic_shares(standings))


def sections(book: Book) -> list[Cohort]:
    """The figures of each section, if there are several."""
    members = defaultdict(list)
    for standing in book.standings:
        members[standing.section].append(standing)
    names = sorted(members, key=lambda name: (not name, len(name), name)) if len(members) > 1 else []
    return [cohort(name or "No section", members[name]) for name in names]


def common_mistakes(book: Book) -> list[TermMistake]:
    """Count the students who made each named mistake, in whichever template. The commonest is first."""
    cases = defaultdict(list)
    for standing in book.standings:
        for assessment, outcome in standing.outcomes.items():
            for template, id in outcome.script.mistakes if outcome.script else ():
                cases[id].append((standing.student.id, assessment, template))
    mistakes = []
    for id, made in cases.items():
        times = Counter(student for student, _ in {case[:2] for case in made})
        repeaters = sum(count > 1 for count in times.values())
        templates = [template for template, _ in Counter(case[2] for case in made).most_common()]
        assessments = sorted({case[1] for case in made}, key=book.graded.index)
        mistakes.append(
            TermMistake(id, book.mistake_names[id], len(times), repeaters, templates, assessments)
        )
    return sorted(mistakes, key=lambda mistake: (-mistake.students, -mistake.repeaters, mistake.id))


def falling_behind(book: Book, whole_class: Cohort) -> list[tuple[Standing, list[str]]]:
    """The students who give cause for concern, with the causes. The lowest total is first."""
    found = [(standing, list(_concerns(standing, book.graded, whole_class))) for standing in book.standings]
    return sorted((pair for pair in found if pair[1]), key=lambda pair: pair[0].share or 0)


def _concerns(standing: Standing, graded: list[str], whole_class: Cohort) -> Iterator[str]:
    if standing.share is not None and standing.share < LOW_TOTAL and standing.status != "provisional":
        yield f"Total below {100 * LOW_TOTAL:.0f}"
    missed = [name for name in graded if standing.outcomes[name].status == "absent"]
    if len(missed) > 1 or graded[-1] in missed:
        yield f"Missed {some(missed)}"
    # Against the class's mean, so that a hard exam does not make everyone fall.
    settled = _settled(standing)
    names = [name for name in graded if name in settled]
    leads = [settled[name] - whole_class.assessments[name] for name in names]
    if len(leads) > RECENT:
        recent = fmean(leads[-RECENT:])
        if (lost := fmean(leads[:-RECENT]) - recent) >= SLIDE and recent < 0:
            yield f"Down {100 * lost:.0f} points against the class's mean, over {' and '.join(names[-RECENT:])}"


def _settled(standing: Standing) -> dict[str, float]:
    """Their shares in the assessments that they sat and that are fully marked."""
    marked = ((name, one.share) for name, one in standing.outcomes.items() if one.status == "marked")
    return {name: float(share) for name, share in marked if share is not None}
