"""The zip for Moodle's "Upload feedback files in a zip", and the grading worksheet that goes with it."""

import re
from collections.abc import Sequence

from quizprop.course.roster import Student
from quizprop.errors import QuizpropError, counted, some
from quizprop.grading.points import show_points
from quizprop.platforms.archive import Member, zipped
from quizprop.platforms.packing.matching import Matches
from quizprop.platforms.packing.parcel import Delivery, LeftOut, Parcel
from quizprop.platforms.packing.worksheet import Worksheet, WorksheetRow

ZIP_FILE, WORKSHEET_FILE = "files.zip", "worksheet.csv"
FOLDER_NUMBER = re.compile(r"_(\d+)_assignsubmission_file")


def for_moodle(parcels: Sequence[Parcel], students: Sequence[Student], worksheet: Worksheet) -> Delivery:
    """Put each parcel in its participant's folder, and any marks into the worksheet."""
    matches = Matches(worksheet.participants, students)
    if not matches.rows and not matches.doubts:
        raise QuizpropError(
            f"Nobody in {worksheet.path} is a student of this class.",
            "Is it the worksheet of another course?",
        )
    delivery, marks = Delivery(), {}
    members: list[Member] = []
    for parcel in parcels:
        student = parcel.student
        if not (row := matches.rows.get(student.id)):
            why = matches.doubts.get(student.id, "they are not in the worksheet")
            delivery.left_out.append(LeftOut.of(student, why))
            continue
        delivery.students.append(student.id)
        members += [(f"{_folder(row)}/{name}", [data]) for name, data in parcel.files.items()]
        if parcel.marks:
            marks[row.number] = parcel.marks
    delivery.left_out += [
        LeftOut(row.name, "they are in the worksheet, but not known in this class")
        for row in matches.strangers
    ]
    delivery.files[ZIP_FILE] = zipped(members)
    if by_name := [id for id in delivery.students if id in matches.by_name_alone]:
        delivery.notes.append(
            f"Found in the worksheet by name alone: {some(by_name)}. Addresses in the roster would be surer."
        )
    if marks and worksheet.maximum:
        delivery.files[WORKSHEET_FILE] = worksheet.filled(marks)
        if others := {out_of for _, out_of in marks.values()} - {worksheet.maximum}:
            delivery.notes.append(
                f"Totals out of {show_points(max(others))} are scaled to the assignment's "
                f"{counted(float(worksheet.maximum), 'point')}."
            )
    elif marks:
        delivery.notes.append("The assignment is not graded in points, so the worksheet is not filled in.")
    return delivery


def _folder(row: WorksheetRow) -> str:
    """Moodle reads only the number. The name loses all that could pass for one, or for a path."""
    name = " ".join(re.sub(r"[\x00-\x1f!-,./:-@\[-`{-\x9f]", " ", row.name[:50]).split())
    return f"{name or 'Participant'}_{row.number}_assignsubmission_file"
