"""Grade a quiz or exam from its saved key."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from quizprop.course.course import Course
from quizprop.course.folders import Folders
from quizprop.course.moves import refuse_if_open
from quizprop.course.output import writing
from quizprop.errors import QuizpropError
from quizprop.grading.class_marks import Change, ClassMarks, mark_class
from quizprop.grading.entries import Decision, ScriptId
from quizprop.grading.inbox import read_inbox
from quizprop.grading.recording import put_on_record
from quizprop.grading.register import Register
from quizprop.grading.requests import Requests
from quizprop.grading.scores import ScriptScore
from quizprop.papers.deadline import unsaved_deadline_notes
from quizprop.platforms.gradebooks import CANVAS_FILE, MOODLE_FILE, write_grade_files
from quizprop.platforms.readers import PLATFORM_READERS
from quizprop.reports.results import MARKS_FILE, write_results
from quizprop.tables.summary import TableSummary


@dataclass
class Graded:
    """What a run of `grade` found and wrote."""

    folder: Path
    marks: ClassMarks
    read: list[ScriptId]  # the scripts in this run's files
    reviews: int  # groups of identical answers that wait in review.csv
    changes: list[Change]
    decisions: list[Decision]  # all that are in force
    decided: list[Decision]  # those of them that this run logged
    problems: list[str]  # each names its file and row, where it has one
    unreadable: list[QuizpropError]  # files that were left out whole
    written: list[Path]
    summaries: list[TableSummary]  # what each table gave

    @property
    def scripts(self) -> list[ScriptScore]:
        return self.marks.scripts


def grade(
    name: str,
    responses: Sequence[Path | str] | Path | str = (),
    *,
    columns: Mapping[str, str] | None = None,
    feedback: bool = False,
    root: Path | str = Path(),
    requests: Requests | None = None,
) -> Graded:
    """Take in the responses, review.csv and the requests; then mark everything on record afresh."""
    course = Course(root)
    folders = course.sitting(name)
    paths = [Path(path) for path in ([responses] if isinstance(responses, str | Path) else responses)]
    with writing(folders) as output:
        register = _open(folders)
        inbox = read_inbox(paths, register, columns, platform_readers=PLATFORM_READERS)
        recorded = put_on_record(inbox, requests or Requests(), register)
        warnings, waiting, claimed = _check_scans(register, inbox.scan_folders)
        recorded.problems += warnings
        recorded.problems += unsaved_deadline_notes(
            course.root / f"{folders.name}.toml", register.papers.key.settings.deadline
        )
        marks = mark_class(register, waiting, claimed)
        results = write_results(marks, register, recorded, inbox.own_list, output, feedback)
        import_notes = write_grade_files(marks, register.people, output)
    regraded = _grade_make_ups(course, name) if recorded.drops_changed else []
    steps = (inbox, recorded, marks, results)
    return Graded(
        folder=folders.keys,
        marks=marks,
        read=recorded.scripts,
        reviews=results.reviews,
        changes=results.changes,
        decisions=register.records.decisions(),
        decided=recorded.decisions,
        problems=[*(one for step in steps for one in step.problems), *import_notes, *regraded, *output.notes],
        unreadable=inbox.unreadable,
        written=[path for path in output.written if not path.name.startswith(".")],
        summaries=inbox.summaries,
    )


def _open(folders: Folders) -> Register:
    """Load the key and the logs, unless a result is open in another program."""
    # Before anything is logged: points typed on in an open review list would dispute its earlier ones.
    results = (folders.keys / name for name in (MARKS_FILE, MOODLE_FILE, CANVAS_FILE))
    refuse_if_open([folders.review_list, *results])
    return Register(folders)


def _check_scans(register: Register, copies: list[Path]) -> tuple[list[str], set[str], set[str]]:
    """Take in the pages that assistants scanned.

    Returns warnings, the papers whose pages are in nobody's marks, and the students whose id may be on such a page.
    """
    folders = register.folders
    if not copies and not folders.pages_log.exists():
        return [], set(), set()
    from quizprop.grading.loose_ends import LooseEnds  # the readers of pictures are slow to import
    from quizprop.grading.scanned import Scans

    scans = Scans(folders, register)
    for folder in dict.fromkeys(copies):
        scans.copy_from(folder)
    ends = LooseEnds(scans)
    return ends.problems(), {page.paper for page in ends.unplaced.values()}, ends.owners.claimed


def _grade_make_ups(course: Course, name: str) -> list[str]:
    """Grade again the make-ups that have answers, since they drop what the exam drops. Returns notes."""
    graded = [make_up for make_up in course.assessment(name).make_ups() if make_up.answers_log.exists()]
    for make_up in graded:
        grade(make_up.name, root=course.root)
    return [f"{one.name} drops the same parts, and was graded again: see {one.keys}." for one in graded]
