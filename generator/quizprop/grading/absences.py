"""The students whom a marker has recorded as absent or excused, so that nobody looks for their scripts."""

from quizprop.course.course import Course
from quizprop.errors import QuizpropError, did_you_mean
from quizprop.grading.entries import Absence
from quizprop.grading.people import People, Roll
from quizprop.grading.records import Records
from quizprop.grading.register import Register


def recorded_absences(records: Records, people: People) -> dict[str, list[Absence]]:
    """List the absences that were not undone, by the id that each student has now."""
    found: dict[str, list[Absence]] = {}
    for absence in records.history(*Absence.SUBJECT):
        assert isinstance(absence, Absence)
        found.setdefault(people.anyone(absence.student), []).append(absence)
    return found


def excused_students(records: Records, people: People) -> set[str]:
    """Those with an excusal that was not undone. A plain absence, earlier or later, does not lift it."""
    absences = recorded_absences(records, people)
    return {student for student, recorded in absences.items() if any(one.excused for one in recorded)}


def new_absences(who: str, register: Register, reason: str, excused: bool = False) -> list[Absence]:
    """The decisions that a student was absent, or with `all`, everyone who has no script and no such record."""
    people, records = register.people, register.records
    if who.casefold() == "all":
        seen = {id.student for id in records.script_ids()} | recorded_absences(records, people).keys()
        listed = people.roster or _course_roll(register).roster
        students = [id for id, paper in listed.items() if id not in seen and not paper.withdrawn]
    else:
        students = [_student(who, register)]
    first = register.papers.key.papers[0]
    return [
        Absence(paper=people.roster.get(student, first).id, student=student, excused=excused, reason=reason)
        for student in students
    ]


def _student(who: str, register: Register) -> str:
    """Someone with a paper, with a script, or else on the course's roster."""
    people = register.people
    paper = people.paper(who)
    if student := people.student(who) or (paper and paper.student):
        return student
    if who and people.anyone(who) in (id.student for id in register.records.script_ids()):
        return people.anyone(who)
    if student := _course_roll(register).student(who):
        return student
    hint = did_you_mean(who, people.roster) or "Give an id from the roster that course.toml names."
    raise QuizpropError(f"{who!r} does not name one student.", hint)


def _course_roll(register: Register) -> Roll:
    course = Course(register.folders.root)
    return Roll.of(course.roster().students if course.settings.roster else ())
