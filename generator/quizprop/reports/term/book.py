"""The term's gradebook, put together from the summaries of its sittings."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from quizprop.course.course import Course, Group
from quizprop.errors import QuizpropError, some
from quizprop.papers.roster_changes import RENAME_HINT
from quizprop.reports.term.enrolment import Enrolment
from quizprop.reports.term.outcomes import Outcome, Outcomes
from quizprop.reports.term.scheme import Scheme
from quizprop.reports.term.summary import Summary
from quizprop.reports.term.totals import Standing, add_up

_NOT_GRADED = Outcome("not graded")
_MEANINGS = {
    "absent": "absent, which counts as 0",
    "not set": "not set for them, so left out of their totals (--absent would count it as 0)",
}


@dataclass
class Book:
    groups: list[Group]  # none if the course has none
    assessments: list[str]  # all that count, in the order of the groups
    graded: list[str]  # those that have marks, the earliest first
    standings: list[Standing]  # the class
    outside: list[Standing]  # those who have left, or were never on the roster
    mistake_names: dict[str, str]
    notes: list[str]


def make_book(course: Course, scheme: Scheme, summaries: Sequence[Summary]) -> Book:
    """Work out every total. `summaries` are of the counted exams that have logs, and of all make-ups."""
    names = scheme.names
    exams = sorted((s for s in summaries if s.name in names and s.is_graded), key=lambda s: s.started)
    if not exams:
        raise QuizpropError(
            f"Nothing that counts has been graded yet{': ' if names else ''}{some(names)}.",
            "Run quizprop grade first, in the course folder. A quiz counts only if a [[gradebook]] group names it.",
        )
    seeds = {exam.seed: exam.name for exam in exams if scheme.saved[exam.name].is_original}
    make_ups = [one for one in summaries if one.name not in names and one.seed in seeds]
    make_ups.sort(key=lambda one: scheme.saved[one.name].make_up_number)
    enrolment = Enrolment(course, [*reversed(exams), *make_ups])
    if len(enrolment.everyone) == len(enrolment.outside):
        raise QuizpropError(
            "No paper or script names a student.", 'Put roster = "roster.csv" in course.toml.'
        )
    graded = {
        exam.name: Outcomes(exam, [one for one in make_ups if seeds[one.seed] == exam.name], enrolment)
        for exam in exams
    }
    groups = scheme.groups
    if not groups:
        names = list(dict.fromkeys([*graded, *names]))
        groups = [Group(name, [name], float(graded[name].points) if name in graded else 1) for name in names]

    standings, outside = [], []
    for student in enrolment.everyone:
        outcomes = {name: graded[name].of(student.id) if name in graded else _NOT_GRADED for name in names}
        standing = Standing(student, outcomes, enrolment.doubts.get(student.id, ""))
        if student.id in enrolment.outside:
            standing.status = enrolment.outside[student.id]
            outside.append(standing)
        else:
            add_up(standing, groups)
            standings.append(standing)

    mistake_names = {id: name for one in (*make_ups, *exams) for id, name in one.mistake_names.items()}
    book = Book(scheme.groups, names, list(graded), standings, outside, mistake_names, [*scheme.notes()])
    if waiting := [name for name in names if name in scheme.saved and name not in graded]:
        book.notes.append(f"Not graded yet, so in no total: {some(waiting)}.")
    used = {one.name for one in (*exams, *make_ups)}
    if unused := [one.name for one in summaries if one.scripts and one.name not in used]:
        book.notes.append(f"Not counted, as their exam is not: {some(unused)}.")
    book.notes += _student_notes(book)
    return book


def _student_notes(book: Book) -> Iterator[str]:
    """Name everyone whose total holds a zero that they did not earn, lacks an assessment, or is in doubt."""
    for name in book.graded:
        students = defaultdict(list)
        for standing in book.standings:
            outcome = standing.outcomes[name]
            if meaning := f"provisional, as {outcome.why}" if outcome.why else _MEANINGS.get(outcome.status):
                students[meaning].append(standing.student.id)
        yield from (f"{name}: {meaning}: {some(ids)}." for meaning, ids in students.items())
    for group in (group for group in book.groups if group.weight and set(group.of) & set(book.graded)):
        if ids := [one.student.id for one in book.standings if one.groups[group.name] is None]:
            yield f"Nothing in {group.name} counts, so its weight goes to their other groups: {some(ids)}."
    if doubts := [standing.doubt for standing in book.standings if standing.doubt]:
        yield f"Provisional, as marks may be on other people: {some(doubts, 5, '; ')}. {RENAME_HINT}"
    for status in dict.fromkeys(standing.status for standing in book.outside):
        ids = [standing.student.id for standing in book.outside if standing.status == status]
        yield f"{status.capitalize()}, so listed apart with no total: {some(ids)}."
