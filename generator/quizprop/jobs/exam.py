"""Make an exam: a paper for each student. It is safe to run again."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

from msgspec import structs

from quizprop.course.assessment import Assessment
from quizprop.course.course import Course
from quizprop.course.output import writing
from quizprop.course.roster import Roster
from quizprop.errors import QuizpropError
from quizprop.papers.exam_file import ExamFile
from quizprop.papers.index import find_paper
from quizprop.papers.key import Key, load_key
from quizprop.papers.reserved import Reserved
from quizprop.papers.sitting import KeyPlanner
from quizprop.questions.bank import Bank
from quizprop.render.exam_files import exam_formats, write_draft, write_exam, write_large_print
from quizprop.render.paper_files import Made, read_formats, try_to_print
from quizprop.responses.blank_forms import is_blank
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
    file, course, formats = Path(file), Course(root), read_formats(formats)
    if variants is not None and (roster is not None or spares is not None):
        raise QuizpropError(
            "Give --variants or --roster, not both.", "--spares N adds unnamed papers to a roster."
        )
    has_roster = roster is not None or (variants is None and not make_up and bool(course.settings.roster))
    if renamed and not has_roster:
        raise QuizpropError("--renamed needs the roster that has the new name or id.", "Add --roster FILE.")
    if columns and not has_roster:
        raise QuizpropError("--column names a column of the roster.", "Add --roster FILE.")
    bank = Bank(course)
    reserved = Reserved(bank)
    exam_file = ExamFile(file, bank, reserved.leave_out)
    people = course.roster(roster, columns) if has_roster else Roster()
    _refuse_second_exam(file, course)

    with writing(course.folders(file.stem).make_up(make_up), is_blank) as output:
        assessment = course.assessment(file.stem)
        planner = KeyPlanner(exam_file, assessment, output, replace)
        if draft:
            key = planner.draft()
            pages = write_draft(output, key.papers[0], key.settings, formats)
        else:
            planner.enrol(people.students, [renamed] if isinstance(renamed, str) else renamed)
            key, pages = _write_papers(planner, spares if variants is None else variants, formats, cores)
    made = Made(
        output.folders, key, output.written, [*reserved.notes(), *output.notes], people.summaries, pages
    )
    if planner.corrected:
        made.notes += _correct_others(exam_file, assessment, make_up, formats, cores)
    return made


def large_print(name: str, who: str, make_up: int = 0, root: Path | str = Path()) -> Made:
    """Print one saved paper again in large type. It is found by its code, student id or name."""
    course = Course(root)
    folders = course.sitting(course.folders(name).make_up(make_up).name)
    key = load_key(folders)
    paper = find_paper(key, who, name)
    with writing(folders) as output:
        pages = write_large_print(output, paper, key)
    return Made(folders, structs.replace(key, papers=[paper]), output.written, output.notes, pages=pages)


def _refuse_second_exam(file: Path, course: Course) -> None:
    """Raise if the exam was made in the folder of its file, and the command is run in another."""
    here, there = course.folders(file.stem), Course(file.parent).folders(file.stem)
    if there.key_file.exists() and not here.key_file.exists():
        raise QuizpropError(
            f"{file.stem} already has papers in {file.parent}, and this would make another exam here.",
            "Run the command in that folder.",
        )


def _write_papers(
    planner: KeyPlanner, unnamed: int | None, formats: Sequence[str], cores: int | None
) -> tuple[Key, list[int]]:
    """Draw the papers that are missing, and stage every file of the sitting. Returns its key and page counts."""
    output = planner.output
    formats = exam_formats(formats, output.folders)
    with Workers(planner.size(unnamed), cores) as workers:
        key = planner.papers(unnamed, partial(try_to_print, formats=formats), workers)
        return key, write_exam(output, key, planner.students, formats, workers)


def _correct_others(
    exam_file: ExamFile, assessment: Assessment, done: int, formats: Sequence[str], cores: int | None
) -> list[str]:
    """Correct the exam's other sittings, which had the same wrong key. Returns their notes."""
    notes = []
    for number in (number for number in assessment.saved_numbers() if number != done):
        folders = assessment.sitting(number)
        try:
            with writing(folders, is_blank) as output:
                _write_papers(KeyPlanner(exam_file, assessment, output), None, formats, cores)
            notes += [f"{folders.name}: {note}" for note in output.notes]
        except QuizpropError as error:
            notes.append(f"{folders.name}: its key could not be corrected. {error.message}")
    return notes
