"""One sitting of an exam (the exam itself, or a make-up): what is saved of it, and what may change."""

import secrets
from collections.abc import Sequence
from contextlib import suppress

from quizprop.errors import QuizpropError
from quizprop.grading.logs import ANSWERS, DECISIONS
from quizprop.jobs.exam_drawing import draw_new_papers, replay_saved_papers
from quizprop.jobs.exam_files import write_draft
from quizprop.jobs.folders import Folders
from quizprop.jobs.ledger import load_key
from quizprop.jobs.output import Output
from quizprop.jobs.workers import Workers
from quizprop.papers.codes import paper_codes
from quizprop.papers.exam_file import ExamFile
from quizprop.papers.key import Key, Paper
from quizprop.papers.printed import key_changes, structure
from quizprop.papers.roster import Student
from quizprop.papers.roster_changes import RosterChanges
from quizprop.papers.seating import seat
from quizprop.papers.variants import Blueprint

DRAFT_PAPER = -1  # nobody's real paper
_KEEP_IDS = (
    "Keep each student's id, and give newcomers ids of their own. "
    "If it is the same person, add --renamed ID for a new name or --renamed OLD=NEW for a new id"
)
_REPLACE = "pass --replace to make new papers. The old key and marks are then kept aside."


class Sitting:
    def __init__(self, exam_file: ExamFile, output: Output, main: Folders, replace: bool) -> None:
        self._exam, self._output, self._replace = exam_file, output, replace
        folders = output.folders
        self._original = None if folders == main else main.key()
        self.saved, self._lost = _saved_key(folders)
        self.corrected = False
        self._other_people = ""  # why the roster cannot have the saved papers
        # A draft leaves its seed here, so that the exam has the templates and forms that the teacher saw.
        self._seed_file = folders.keys / "draft-seed.txt"
        drafted = self._seed_file.read_text(encoding="utf-8").strip() if self._seed_file.exists() else ""
        source = self.saved or self._original
        self._seed = source.seed if source else drafted or secrets.token_hex(32)
        self._relatives = _relatives(main, folders, self._seed)
        self._next_number = max((key.sitting + 1 for key in [*self._relatives, self.saved] if key), default=0)

    def draft(self, formats: Sequence[str]) -> Key:
        blueprint = self._blueprint(self._next_number, self._original)
        paper = Paper(id="DRAFT", questions=blueprint.arrange(DRAFT_PAPER, blueprint.draw(DRAFT_PAPER)))
        if not self.saved:
            self._output.write(self._seed_file, self._seed + "\n", overwrite=True)
        write_draft(self._output, paper, self._exam.settings, formats)
        return Key(seed=self._seed, settings=self._exam.settings, papers=[paper])

    def recognise(self, students: list[Student], renamed: Sequence[str]) -> list[Student]:
        """The roster with each student's id as the key is to have it. Call this before `papers`."""
        if self._original:
            in_exam = RosterChanges(students, self._original.papers, renamed=(), marked=False)
            if in_exam.problem:
                raise QuizpropError(in_exam.problem, "Give a make-up the ids and names that its exam has.")
            students = in_exam.students
        if not self.saved:
            return students
        marked = any((self._output.folders.keys / log).exists() for log in (ANSWERS, DECISIONS))
        changes = RosterChanges(students, self.saved.papers, renamed, marked)
        self._other_people = changes.problem
        if changes.problem:
            return students
        changes.give_new_ids()
        self._output.notes += changes.notes
        return changes.students

    def papers(self, students: list[Student] | None, unnamed: int | None, workers: Workers) -> Key:
        kept: list[Paper] = []
        others = self._relatives
        if self._lost:
            self._start_afresh(self._lost, "Restore key.json from a backup")
        if self.saved:
            number, blueprint = self.saved.sitting, self._blueprint(self.saved.sitting, self.saved)
            kept = self._kept(self.saved, blueprint, students, workers)
            if not kept:
                students, unnamed = _same_class(self.saved, students, unnamed)
                others = [*others, self.saved]
        if not kept:
            number, blueprint = self._next_number, self._blueprint(self._next_number, self._original)
        existing = [*kept, *(paper for key in others for paper in key.papers)]
        papers = seat(
            kept, students, unnamed, paper_codes(self._seed, number, {paper.id for paper in existing})
        )
        draw_new_papers(papers, blueprint, existing, workers, self._output.notes)
        if self._original and _structures(self._original.papers[0]) != _structures(papers[0]):
            raise QuizpropError(
                "The make-up would differ from the exam in its questions, parts or points.",
                "Restore the exam file and templates, or copy the file under a new name for a different exam.",
            )
        self._output.remove(self._seed_file)
        return Key(seed=self._seed, sitting=number, settings=self._exam.settings, papers=papers)

    def _kept(
        self, saved: Key, blueprint: Blueprint, students: list[Student] | None, workers: Workers
    ) -> list[Paper]:
        """The saved papers with today's keys; none if they are being replaced."""
        if self._other_people:
            self._start_afresh(self._other_people, _KEEP_IDS)
            return []
        known = {paper.student for paper in saved.papers if paper.student}
        if known and students and known.isdisjoint(student.id for student in students):
            self._start_afresh(
                "The roster has none of this exam's students.", "Give the whole class's roster"
            )
            return []
        kept, change = replay_saved_papers(saved, blueprint, self._exam.settings, workers)
        if change:
            self._start_afresh(f"The printed papers would change: {change}.", "Undo the edit")
        for part, count in key_changes(saved.papers, kept).items():
            self._output.notes.append(f"The key of {part} changed on {count:,} papers: grade again.")
            self.corrected = True
        return kept

    def _start_afresh(self, problem: str, remedy: str) -> None:
        if not self._replace:
            raise QuizpropError(f"{problem} Nothing was written.", f"{remedy}, or {_REPLACE}")
        self._output.set_aside_first()

    def _blueprint(self, number: int, like: Key | None) -> Blueprint:
        printed = [question.template for question in like.papers[0].by_slot] if like else []
        return Blueprint(self._exam.slots(self._seed, number, printed), self._seed, self._exam.shuffle)


def _saved_key(folders: Folders) -> tuple[Key | None, str]:
    """The key, or else why papers or marks are there without one."""
    if not folders.key_file.exists():
        return (
            None,
            f"{folders.name} has papers or marks, but {folders.key_file} is missing." * folders.in_use,
        )
    try:
        return folders.key(), ""
    except QuizpropError as error:
        return None, error.message


def _relatives(main: Folders, own: Folders, seed: str) -> list[Key]:
    """The exam's other sittings, whose codes and answers are not used again."""
    keys = []
    for path in main.related_keys():
        with suppress(QuizpropError):
            if path != own.key_file and (key := load_key(path)).seed == seed:
                keys.append(key)
    return keys


def _same_class(saved: Key, students: list[Student] | None, unnamed: int | None) -> tuple[list[Student], int]:
    present = [paper for paper in saved.papers if not paper.withdrawn]
    if students is None:
        students = [Student(paper.student, paper.name, paper.aliases) for paper in present if paper.student]
    return students, sum(not paper.student for paper in present) if unnamed is None else unnamed


def _structures(paper: Paper) -> list[object]:
    return [structure(question) for question in paper.by_slot]
