"""What became of each student in one assessment, over its exam and its make-ups."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from fractions import Fraction
from typing import Literal, NamedTuple

from quizprop.reports.term.enrolment import Enrolment
from quizprop.reports.term.summary import ScriptSummary, Summary

Status = Literal["marked", "provisional", "absent", "excused", "not set", "not due", "not graded"]
_ZERO = Fraction(0)


class Outcome(NamedTuple):
    status: Status
    share: Fraction | None = None  # of the maximum, as far as it is marked; none if it does not count
    why: str = ""  # what a provisional one waits for
    script: ScriptSummary | None = None
    make_up: str = ""  # the one that stands in


class _Attendance:
    """One sitting's summary, by the ids that its students have today."""

    def __init__(self, summary: Summary, enrolment: Enrolment) -> None:
        def today(students: Sequence[str]) -> set[str]:
            return {enrolment.id(summary, student) for student in students}

        self.name, self.is_graded = summary.name, summary.is_graded
        self.scripts: dict[str, list[ScriptSummary]] = defaultdict(list)
        for script in summary.scripts:
            self.scripts[enrolment.id(summary, script.student)].append(script)
        self.awaited, self.absent, self.excused = map(
            today, (summary.awaited, summary.absent, summary.excused)
        )
        self.expected = today(
            [one.student for one in summary.owners if not (one.withdrawn or one.joined_late)]
        )
        self.with_paper = today([one.student for one in summary.owners if not one.withdrawn])
        self.has_strays = summary.has_strays or not enrolment.strangers.isdisjoint(self.scripts)


class Outcomes:
    """An exam that has been graded, with its make-ups."""

    def __init__(self, exam: Summary, make_ups: Sequence[Summary], enrolment: Enrolment) -> None:
        self.name, self.started = exam.name, exam.started
        self.points = Fraction(max((script.out_of for script in exam.scripts), default=1))
        self._is_named = bool(exam.owners)
        self._is_due = not exam.deadline or exam.deadline < datetime.now(UTC)
        self._sittings = [_Attendance(summary, enrolment) for summary in (exam, *make_ups)]
        self._exam, *self._make_ups = self._sittings
        everyone = self._exam.expected if self._is_named else {student.id for student in enrolment.everyone}
        expected = everyone - enrolment.outside.keys()
        seen = set[str]().union(*({*one.scripts, *one.awaited, *one.absent} for one in self._sittings))
        self._unseen = expected - seen
        self._lacks_most = 2 * len(self._unseen) > len(expected)

    def of(self, student: str) -> Outcome:
        sat = [one for one in self._sittings if student in one.scripts and student not in one.excused]
        return self._with_script(student, sat) if sat else self._without_script(student)

    def _with_script(self, student: str, sat: list[_Attendance]) -> Outcome:
        first = sat[0]
        script, *more = first.scripts[student]
        why = ""
        if len(sat) > 1:
            why = f"they sat both {first.name} and {sat[1].name}; --excuse them from the one that is not to count"
        elif more:
            why = f"they have several scripts in {first.name}"
        elif script.provisional:
            why = f"their script waits for a marker, in {first.name}'s review.csv or at the desk"
        share = Fraction(script.total) / Fraction(script.out_of) if script.out_of else None
        make_up = "" if first is self._exam else first.name
        return Outcome("provisional" if why else "marked", share, why, script, make_up)

    def _without_script(self, student: str) -> Outcome:
        outcome = self._as_it_stands(student)
        if outcome.status != "not due" and (why := self._awaits(student)):
            return Outcome("provisional", outcome.share, why)
        return outcome

    def _as_it_stands(self, student: str) -> Outcome:
        """What holds for a student with no script, if none turns up."""
        for sitting in reversed(self._sittings):
            if student in sitting.absent:
                return Outcome("excused") if student in sitting.excused else Outcome("absent", _ZERO)
        was_set = student in self._exam.expected or any(student in one.with_paper for one in self._make_ups)
        if self._is_named and not was_set:
            return Outcome("not set")
        return Outcome("absent", _ZERO) if self._is_due else Outcome("not due")

    def _awaits(self, student: str) -> str:
        """Why a script of theirs may yet turn up. A recorded absence or excusal settles that for its sitting."""
        for sitting in self._sittings:
            if student in sitting.awaited and student not in sitting.excused:
                return f"their work for {sitting.name} waits for a decision, which grade names"
            if student in sitting.absent:
                continue
            if not sitting.is_graded and student in sitting.with_paper:
                return f"{sitting.name} is not graded yet; if they did not sit it, grade it with --absent"
            if sitting.has_strays:
                return f"{sitting.name} has a stray script or page; if it is not theirs, use --absent or --excuse"
        if self._lacks_most and student in self._unseen:
            return f"most of the class has no script in {self.name}; if none is to come, use --absent all"
        return ""
