"""An exam: a paper for each student, safe to run again."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from quizprop.course.folders import Folders
from quizprop.course.output import writing
from quizprop.course.roster import read_roster
from quizprop.errors import QuizpropError
from quizprop.jobs.exam_files import write_exam
from quizprop.jobs.paper_files import Made, read_formats
from quizprop.jobs.sitting import Sitting
from quizprop.papers.exam_file import ExamFile
from quizprop.questions.bank import Bank
from quizprop.tables.reading import Reading
from quizprop.workers import Workers


def exam(
    file: Path | str,
    *,
    variants: int | None = None,
    roster: Path | str | None = None,
    columns: Mapping[str, str] | None = None,
    spares: int | None = None,
    renamed: Sequence[str] = (),
    formats: str | Iterable[str] = "pdf",
    draft: bool = False,
    replace: bool = False,
    make_up: int = 0,
    cores: int | None = None,
    root: Path | str = Path(),
) -> Made:
    """Make the papers of an exam file under `root`, or bring them up to date."""
    file, root, formats = Path(file), Path(root), read_formats(formats)
    if variants is not None and (roster is not None or spares is not None):
        raise QuizpropError(
            "Give --variants or --roster, not both.", "--spares N adds unnamed papers to a roster."
        )
    if renamed and roster is None:
        raise QuizpropError("--renamed needs the roster that has the new name or id.", "Add --roster FILE.")
    if columns and roster is None:
        raise QuizpropError("--column names a column of the roster.", "Add --roster FILE.")
    readings: list[Reading] = []
    exam_file = ExamFile(file, Bank(root))
    students = None if roster is None else read_roster(Path(roster), columns, readings)
    main = Folders(file.stem, root)
    if not main.key_file.exists() and Folders(file.stem, file.parent).key_file.exists():
        raise QuizpropError(
            f"{file.stem} already has papers in {file.parent}, and this would make another exam here.",
            "Run the command in that folder.",
        )

    with writing(main.make_up(make_up)) as output:
        sitting = Sitting(exam_file, output, main, replace)
        if draft:
            key = sitting.draft(formats)
        else:
            if students:
                students = sitting.recognise(students, [renamed] if isinstance(renamed, str) else renamed)
            unnamed = spares if variants is None else variants
            saved = len(sitting.saved.papers) if sitting.saved else 0
            with Workers(max(len(students or ()) + (unnamed or 0), saved), cores) as workers:
                key = sitting.papers(students, unnamed, formats, workers)
                write_exam(output, key, students or [], formats, workers)
    made = Made(output.folders, key, output.written, output.notes, readings)
    for number in main.sittings() if sitting.corrected else ():
        if number != make_up:
            made.notes += _correct(file, main, number, formats, cores)
    return made


def _correct(file: Path, main: Folders, make_up: int, formats: Sequence[str], cores: int | None) -> list[str]:
    """The exam's other sittings have the same templates, and so had the same wrong key."""
    try:
        notes = exam(file, make_up=make_up, formats=formats, cores=cores, root=main.root).notes
    except QuizpropError as error:
        notes = [f"its key could not be corrected. {error.message}"]
    return [f"{main.make_up(make_up).name}: {note}" for note in notes]
