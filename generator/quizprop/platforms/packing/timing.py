"""Whether feedback may go out yet. It holds keys, which would help anyone who has still to answer."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime

from quizprop.course.course import Course
from quizprop.errors import some
from quizprop.grading.absences import recorded_absences
from quizprop.grading.register import Register

_FEWEST_FOR_A_SITTING = 5  # fewer who have no script are taken to be absent


def reasons_to_wait(register: Register) -> Iterator[str]:
    """Each sign that students have yet to sit this assessment, as a sentence."""
    folders, deadline = register.folders, register.papers.key.settings.deadline
    if deadline and datetime.now(UTC) < deadline:
        yield f"The deadline is {deadline:%Y-%m-%d %H:%M %z}."
    assessment = Course(folders.root).assessment_of(folders)
    sittings = [assessment.main, *assessment.make_ups()]
    others = [Register(one) for one in sittings if not one.is_same(folders)]
    sat = {script.student for one in [register, *others] for script in one.records.script_ids()}
    for sitting in [register, *others]:
        name, excused = sitting.folders.name, recorded_absences(sitting.records, sitting.people)
        roster = sitting.people.roster.values()
        expected = [paper for paper in roster if not paper.withdrawn and paper.student not in excused]
        if sitting.folders.is_make_up:
            if missing := [paper.student for paper in expected if paper.student not in sat]:
                yield f"{name} has no script yet from {some(missing)}."
            elif not roster and not sitting.records.script_ids():
                yield f"{name} has no script yet."
        elif not deadline:
            sections = defaultdict(list)
            for paper in expected:
                sections[paper.aliases.get("section", "")].append(paper.student)
            for section, students in sections.items():
                absent = sum(student not in sat for student in students)
                if absent >= _FEWEST_FOR_A_SITTING and 2 * absent > len(students):
                    where = f" in section {section}" if section else ""
                    yield f"{name} has no script from {absent:,} of {len(students):,} students{where}."
