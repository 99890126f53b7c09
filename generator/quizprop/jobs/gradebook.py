"""The term's totals, from every assessment that has been graded."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING

from quizprop.course.course import Course
from quizprop.course.folders import KEYS, Folders, TermFolders
from quizprop.course.output import Output, writing
from quizprop.errors import QuizpropError, some
from quizprop.grading.points import show_points
from quizprop.platforms.grade_files import canvas_rows, grade_of, moodle_notes, moodle_rows
from quizprop.reports.term.book import Book, make_book
from quizprop.reports.term.page import gradebook_html
from quizprop.reports.term.scheme import Scheme
from quizprop.reports.term.summary import Summary, current_summary, edited_sources, ungraded_summary
from quizprop.reports.term.tables import gradebook_csv, gradebook_xlsx
from quizprop.tables.write import csv_bytes

if TYPE_CHECKING:
    from quizprop.render.paper_files import Made

MOODLE_FILE, CANVAS_FILE = "gradebook-moodle.csv", "gradebook-canvas.csv"
_IMPORT_TITLE = "Term total"


@dataclass
class Gradebook:
    """What a run of `gradebook` found and wrote."""

    book: Book
    written: list[Path]
    notes: list[str]
    worksheets: "Made | None" = None

    @property
    def totals(self) -> dict[str, Decimal | None]:
        """Each student's total out of 100, by id."""
        return {standing.student.id: standing.total for standing in self.book.standings}


def gradebook(
    *,
    worksheets: bool = False,
    formats: str | Iterable[str] = "pdf,md",
    cores: int | None = None,
    root: Path | str = Path(),
) -> Gradebook:
    """Write the gradebook of the course in `root`, first grading again whatever has changed since it was graded."""
    course = Course(root)
    scheme = Scheme(course)
    notes: list[str] = []
    names = scheme.names
    sittings = [
        one for one in scheme.saved.values() if one.is_make_up or (one.name in names and one.has_logs)
    ]
    summaries = [_summary(sitting, notes) for sitting in sittings]
    book = make_book(course, scheme, summaries)
    with writing(TermFolders("gradebook", course.root)) as output:
        folder = course.root / KEYS
        output.write(folder / "gradebook.xlsx", gradebook_xlsx(book))
        output.write(folder / "gradebook.html", gradebook_html(book, course.settings.topics))
        output.write(folder / "gradebook.csv", gradebook_csv(book))
        notes += [*book.notes, *_write_imports(book, folder, output)]
    made = _write_worksheets(course, book, summaries, formats, cores) if worksheets else None
    return Gradebook(book, output.written, [*notes, *output.notes], made)


def _summary(sitting: Folders, notes: list[str]) -> Summary:
    """The sitting's summary as of now. If it has to be graded again for that, `notes` says so."""
    if not sitting.has_logs:
        return ungraded_summary(sitting)
    if summary := current_summary(sitting):
        for file in edited_sources(summary, sitting):
            notes.append(
                f"{file} has changed since it was graded. To count that: quizprop grade {sitting.name} {file}"
            )
        return summary
    from quizprop.jobs.grade import grade  # slow to import, and seldom needed

    try:
        graded = grade(sitting.name, root=sitting.root)
    except QuizpropError as error:
        raise QuizpropError(
            f"{sitting.name} must be graded again, and cannot be. {error.message}", error.hint
        ) from None
    changed = {change.script for change in graded.changes}
    news = f"Marks changed for {some(sorted(map(str, changed)))}." if changed else "No mark changed."
    notes.append(f"{sitting.name} was graded again, as its marks were older than its key or logs. {news}")
    if summary := current_summary(sitting):
        return summary
    raise QuizpropError(
        f"{sitting.name} is being changed by another run.", "Run this again when that has ended."
    )


def _write_imports(book: Book, folder: Path, output: Output) -> list[str]:
    """Stage the totals for Moodle and Canvas, and return notes. A total that is not settled gets no row."""
    settled = [one for one in book.standings if one.status in ("final", "so far")]
    grades = [grade_of(one.student, show_points(one.total)) for one in settled]
    output.write(folder / MOODLE_FILE, csv_bytes(moodle_rows(_IMPORT_TITLE, grades)))
    output.write(folder / CANVAS_FILE, csv_bytes(canvas_rows(_IMPORT_TITLE, "100", grades)))
    notes = moodle_notes(MOODLE_FILE, grades)
    if waiting := [one.student.id for one in book.standings if one.status == "provisional"]:
        notes.append(f"{MOODLE_FILE} and {CANVAS_FILE} leave out the provisional totals: {some(waiting)}.")
    return notes


def _write_worksheets(
    course: Course, book: Book, summaries: list[Summary], formats: str | Iterable[str], cores: int | None
) -> "Made":
    """Write each student a worksheet on their weak spots. Earlier ones that differ keep their folders and key."""
    from quizprop.papers.reserved import Reserved  # templates and Typst are slow to import
    from quizprop.papers.revision import revision_key
    from quizprop.papers.worksheet_home import worksheet_home
    from quizprop.questions.bank import Bank
    from quizprop.render.paper_files import Made, read_formats, with_earlier_formats
    from quizprop.render.revision_files import write_revision
    from quizprop.reports.term.weak_spots import weak_spots
    from quizprop.responses.blank_forms import is_blank
    from quizprop.workers import Workers

    # The exam files may name a framework where the course does not.
    latest = max(summaries, key=lambda summary: summary.started)
    formats, bank = read_formats(formats), Bank(course, course.settings.framework or latest.framework)
    secret = summaries[0].seed
    reserved = Reserved(bank)
    key = revision_key(bank, reserved, [one.student for one in book.standings], weak_spots(book), secret)
    asked = course.folders("revision")
    with writing(asked, is_blank) as output, Workers(len(key.papers), cores) as workers:
        folders = output.folders = worksheet_home(key, asked, may_move=True)
        write_revision(
            output, key, with_earlier_formats(formats, folders.keys / "solutions" / key.papers[0].id), workers
        )
    return Made(folders, key, output.written, [*reserved.notes(), *output.notes])
