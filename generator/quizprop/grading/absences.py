"""The students whom a marker has recorded as absent, so that nobody looks for their scripts."""

from quizprop.grading.entries import Absence
from quizprop.grading.people import People
from quizprop.grading.records import Records


def recorded_absences(records: Records, people: People) -> dict[str, list[Absence]]:
    """List the absences that were not undone, by the id that each student has now."""
    found: dict[str, list[Absence]] = {}
    for absence in records.history(*Absence.SUBJECT):
        assert isinstance(absence, Absence)
        found.setdefault(people.anyone(absence.student), []).append(absence)
    return found
