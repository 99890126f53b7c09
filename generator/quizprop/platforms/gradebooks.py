"""The files that take one sitting's marks into Moodle's and Canvas's gradebooks."""

from collections import Counter

from quizprop.course.output import Output
from quizprop.course.roster import Student
from quizprop.errors import some
from quizprop.grading.class_marks import ClassMarks
from quizprop.grading.people import People
from quizprop.grading.points import show_points
from quizprop.grading.scores import ScriptScore
from quizprop.platforms.grade_files import Grade, canvas_rows, grade_of, moodle_notes, moodle_rows
from quizprop.tables.write import csv_bytes

MOODLE_FILE, CANVAS_FILE = "marks-moodle.csv", "marks-canvas.csv"


def write_grade_files(book: ClassMarks, people: People, output: Output) -> list[str]:
    """Stage the files that import marks into Moodle and Canvas, and return what the teacher should know.

    Only final totals get a row. An empty cell would erase a grade that the gradebook already has.
    With no roster and no ids, as when students mark their own worksheets, there are no such files.
    """
    gone = {student for student, paper in people.roster.items() if paper.withdrawn}
    named = [script for script in book.scripts if script.id.student and script.id.student not in gone]
    known = (_grade(script, people) for script in named)
    if not people.roster and not any(grade.id or grade.email or grade.login for grade in known):
        for name in (MOODLE_FILE, CANVAS_FILE):
            output.remove(output.folders.keys / name)
        return []
    scripts = Counter(script.id.student for script in named)
    final = [script for script in named if not script.provisional and scripts[script.id.student] == 1]
    grades = [_grade(script, people) for script in final]
    title = book.papers.key.settings.title
    out_of = show_points(max((script.out_of for script in book.scripts), default=None))
    output.write(output.folders.keys / MOODLE_FILE, csv_bytes(moodle_rows(title, grades)))
    output.write(output.folders.keys / CANVAS_FILE, csv_bytes(canvas_rows(title, out_of, grades)))

    notes = []
    settled = {script.id.student for script in final}
    if waiting := [student for student in scripts if student not in settled]:
        notes.append(f"{MOODLE_FILE} and {CANVAS_FILE} leave out totals that are not final: {some(waiting)}.")
    if withdrawn := sorted(gone.intersection(script.id.student for script in book.scripts)):
        notes.append(
            f"{MOODLE_FILE} and {CANVAS_FILE} leave out those no longer on the roster: {some(withdrawn)}."
        )
    return notes + moodle_notes(MOODLE_FILE, grades)


def _grade(script: ScriptScore, people: People) -> Grade:
    student = script.id.student
    aliases = people.roster[student].aliases if student in people.roster else {}
    addresses = (text for text in (student, people.newcomers.contact(student)) if "@" in text)
    email = aliases.get("email") or next(addresses, "")
    return grade_of(Student(student, script.name, aliases | {"email": email}), show_points(script.total))
