"""An exam: a paper for each student, safe to run again."""

import secrets
from collections.abc import Iterable, Sequence
from contextlib import suppress
from glob import escape
from pathlib import Path

from quizprop.errors import QuizpropError
from quizprop.jobs.exam_drawing import draw_new_papers, replay_saved_papers
from quizprop.jobs.exam_files import write_draft, write_exam
from quizprop.jobs.folders import Folders
from quizprop.jobs.output import Output, writing
from quizprop.jobs.paper_files import Made, read_formats
from quizprop.jobs.workers import Workers
from quizprop.papers.codes import paper_codes
from quizprop.papers.exam_file import ExamFile
from quizprop.papers.key import Key, Paper, read_key
from quizprop.papers.printed import structure
from quizprop.papers.roster import Student, read_roster
from quizprop.papers.seating import seat
from quizprop.papers.variants import Blueprint
from quizprop.questions.bank import Bank

DRAFT_PAPER = -1  # nobody's real paper


def exam(
    file: Path | str,
    *,
    variants: int | None = None,
    roster: Path | str | None = None,
    spares: int | None = None,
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
    exam_file = ExamFile(file, Bank(root))
    students = None if roster is None else read_roster(Path(roster))
    main = Folders(file.stem, root)
    folders = main.make_up(make_up)

    with writing(folders) as output:
        run = _Run(exam_file, output, original=main.key() if make_up else None, family=main)
        if draft:
            key = run.draft(formats)
        else:
            unnamed = spares if variants is None else variants
            size = max(len(students or ()) + (unnamed or 0), len(run.saved.papers) if run.saved else 0)
            with Workers(size, cores) as workers:
                key = run.papers(students, unnamed, replace, workers)
                write_exam(output, key, students or [], formats, workers)
            output.remove(run.seed_file)
    return Made(folders, key, output.written, output.notes)


class _Run:
    def __init__(self, exam_file: ExamFile, output: Output, original: Key | None, family: Folders) -> None:
        self._exam, self._output, self._original = exam_file, output, original
        folders = output.folders
        self.saved = folders.key() if folders.key_file.exists() else None
        # A draft leaves its seed here, so that the exam has the templates and forms that the teacher saw.
        self.seed_file = folders.keys / "draft-seed.txt"
        drafted = self.seed_file.read_text(encoding="utf-8").strip() if self.seed_file.exists() else ""
        source = self.saved or original
        self._seed = source.seed if source else drafted or secrets.token_hex(32)
        self._relatives = _relatives(family, folders, self._seed)
        self._next_sitting = max(
            (key.sitting + 1 for key in [*self._relatives, self.saved] if key), default=0
        )

    def draft(self, formats: Sequence[str]) -> Key:
        blueprint = self._blueprint(self._next_sitting, self._original)
        paper = Paper(id="DRAFT", questions=blueprint.arrange(DRAFT_PAPER, blueprint.draw(DRAFT_PAPER)))
        if not self.saved:
            self._output.write(self.seed_file, self._seed + "\n", overwrite=True)
        write_draft(self._output, paper, self._exam.settings, formats)
        return Key(seed=self._seed, settings=self._exam.settings, papers=[paper])

    def papers(
        self, students: list[Student] | None, unnamed: int | None, replace: bool, workers: Workers
    ) -> Key:
        kept: list[Paper] = []
        sitting, others = self._next_sitting, self._relatives
        if self.saved:
            blueprint = self._blueprint(self.saved.sitting, self.saved)
            kept, change = replay_saved_papers(
                self.saved, blueprint, self._exam.settings, workers, self._output.notes
            )
            if not change:
                sitting = self.saved.sitting
            elif not replace:
                raise QuizpropError(
                    f"The printed papers would change: {change}. Nothing was written.",
                    "Undo the edit, or pass --replace to make new papers. The old key and marks are then kept aside.",
                )
            else:
                students, unnamed = _same_class(self.saved, students, unnamed)
                others = [*others, self.saved]
                self._output.set_aside_first()
        if not kept:
            blueprint = self._blueprint(sitting, self._original)
        existing = [*kept, *(paper for key in others for paper in key.papers)]
        papers = seat(
            kept, students, unnamed, paper_codes(self._seed, sitting, {paper.id for paper in existing})
        )
        draw_new_papers(papers, blueprint, existing, workers, self._output.notes)
        if self._original and _structures(self._original.papers[0]) != _structures(papers[0]):
            raise QuizpropError(
                "The make-up would differ from the exam in its questions, parts or points.",
                "Restore the exam file and templates, or copy the file under a new name for a different exam.",
            )
        return Key(seed=self._seed, sitting=sitting, settings=self._exam.settings, papers=papers)

    def _blueprint(self, sitting: int, like: Key | None) -> Blueprint:
        printed = [question.template for question in like.papers[0].by_slot] if like else []
        return Blueprint(self._exam.slots(self._seed, sitting, printed), self._seed, self._exam.shuffle)


def _relatives(family: Folders, own: Folders, seed: str) -> list[Key]:
    """The exam's other sittings, whose codes and answers are not used again."""
    keys = []
    patterns = (f"{escape(family.name)}{ending}/key.json" for ending in ("", "-makeup*", "-old-*"))
    for path in sorted(path for pattern in patterns for path in family.keys.parent.glob(pattern)):
        with suppress(QuizpropError):
            if path != own.key_file and (key := read_key(path)).seed == seed:
                keys.append(key)
    return keys


def _same_class(saved: Key, students: list[Student] | None, unnamed: int | None) -> tuple[list[Student], int]:
    present = [paper for paper in saved.papers if not paper.withdrawn]
    if students is None:
        students = [Student(paper.student, paper.name, paper.aliases) for paper in present if paper.student]
    return students, sum(not paper.student for paper in present) if unnamed is None else unnamed


def _structures(paper: Paper) -> list[object]:
    return [structure(question) for question in paper.by_slot]
