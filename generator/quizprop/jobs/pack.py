"""Prepare each student's paper or feedback for delivery."""

from dataclasses import dataclass
from pathlib import Path

from quizprop.course.course import Course
from quizprop.course.folders import Folders
from quizprop.course.output import Output, writing
from quizprop.course.packed import packed_folder
from quizprop.errors import QuizpropError, did_you_mean
from quizprop.grading.class_marks import ClassMarks
from quizprop.grading.register import Register
from quizprop.jobs.grade import grade
from quizprop.platforms.packing.assignment import refuse_anothers
from quizprop.platforms.packing.contents import Contents
from quizprop.platforms.packing.mail import for_mail
from quizprop.platforms.packing.moodle_zip import for_moodle
from quizprop.platforms.packing.parcel import Delivery, LeftOut, Parcel, left_out_lines
from quizprop.platforms.packing.timing import reasons_to_wait
from quizprop.platforms.packing.worksheet import Worksheet
from quizprop.reports.feedback_files import file_stem
from quizprop.tables.write import csv_bytes

KINDS = ("papers", "feedback")
LEFT_OUT_FILE = "left-out.csv"


@dataclass
class Packed:
    """What a run of `pack` wrote, and for whom."""

    folder: Path
    files: list[Path]
    students: list[str]  # the ids of those who get something
    left_out: list[LeftOut]
    notes: list[str]


def pack(
    name: str,
    what: str,
    *,
    moodle: Path | str | None = None,
    mail: bool = False,
    early: bool = False,
    root: Path | str = Path(),
) -> Packed:
    """Pack the `papers` or the `feedback`, for the Moodle assignment of this grading worksheet or as mail.

    Feedback is first graded again, so that it is never stale. `early` packs it while some have yet to sit.
    """
    if what not in KINDS:
        raise QuizpropError(f"Cannot pack {what!r}.", did_you_mean(what, KINDS) or "Use papers or feedback.")
    if (moodle is not None) == mail:
        raise QuizpropError("Give one way to deliver them: --moodle WORKSHEET or --mail.")
    folders = Course(root).sitting(name)
    worksheet = None if moodle is None else Worksheet(Path(moodle))
    if worksheet:
        refuse_anothers(worksheet, folders)
    marks, notes = _bring_up_to_date(folders, early) if what == "feedback" else (None, [])
    folder = packed_folder(folders, what, "moodle" if worksheet else "mail")
    with writing(folders) as output:
        register = Register(folders)
        if register.roster_notes:  # so a leaver, or an address that has changed, would go unnoticed
            raise QuizpropError(
                "Nothing is packed until the roster is in order.", " ".join(register.roster_notes)
            )
        contents = Contents(register, file_stem)
        found = list(contents.feedback(marks) if marks else contents.papers())
        parcels, students = [one for one in found if isinstance(one, Parcel)], [*contents.students.values()]
        if worksheet:
            delivery = for_moodle(parcels, students, worksheet)
        else:
            delivery = for_mail(parcels, students, register.papers.key.settings.title, bool(marks), folder)
        delivery.left_out[:0] = [one for one in found if isinstance(one, LeftOut)]
        _stage(delivery, folder, output)
    notes += [*delivery.notes, *output.notes]
    return Packed(folder, output.written, delivery.students, delivery.left_out, notes)


def _bring_up_to_date(folders: Folders, early: bool) -> tuple[ClassMarks, list[str]]:
    """Grade with feedback, unless it is too soon to give any. Returns the marks, and notes."""
    with folders.locked():
        register = Register(folders)
        if not register.records.script_ids():
            raise QuizpropError(f"{folders.name} has no scripts yet.", "Grade the responses first.")
        if reasons := [] if early else list(reasons_to_wait(register)):
            raise QuizpropError(
                " ".join(["Feedback shows the right answers, and some students have yet to sit.", *reasons]),
                "Pack it when they have. If they will not, add --early.",
            )
    graded = grade(folders.name, feedback=True, root=folders.root)
    notes = []
    if graded.changes:
        notes.append(f"Marks have changed since the last run of `grade`: see {graded.folder}.")
    if graded.marks.absent:
        notes.append(
            "Feedback shows the right answers. If any who have no script will sit later, hold it back."
        )
    return graded.marks, notes


def _stage(delivery: Delivery, folder: Path, output: Output) -> None:
    """Make the folder hold these files and no earlier ones, which may be for an address that has changed."""
    if not delivery.students:
        raise QuizpropError("There is nothing to pack.", "\n".join(left_out_lines(delivery.left_out)))
    files = {folder / name: data for name, data in delivery.files.items()}
    if delivery.left_out:
        files[folder / LEFT_OUT_FILE] = csv_bytes([LeftOut._fields, *delivery.left_out])
    for path, data in files.items():
        output.write(path, data)
    for path in folder.rglob("*"):
        if path.is_file() and path not in files:
            output.remove(path)
