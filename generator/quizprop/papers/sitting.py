"""One sitting of an exam (the exam itself, or a make-up): what is saved of it, and what may change."""

import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

import msgspec
from msgspec import UNSET
from msgspec.structs import replace

from quizprop.course.assessment import Assessment
from quizprop.course.folders import Folders
from quizprop.course.output import Output
from quizprop.course.roster import Student
from quizprop.errors import QuizpropError
from quizprop.papers.avoiding import Avoiding
from quizprop.papers.class_drawing import PrintTest, draw_new_papers, without_unprintable
from quizprop.papers.codes import paper_codes
from quizprop.papers.corrections import compare, corrected, finding_notes
from quizprop.papers.edits import layout_edit, structure_edit, terms_edit
from quizprop.papers.exam_file import ExamFile
from quizprop.papers.giveaways import Giveaways
from quizprop.papers.key import Key, Paper, load_key
from quizprop.papers.past import Past
from quizprop.papers.printed import structure
from quizprop.papers.repeats import earlier_notes, shared_answer_notes, short_pool_notes
from quizprop.papers.replaying import Replayer
from quizprop.papers.roster_changes import RosterChanges
from quizprop.papers.seating import seat
from quizprop.papers.settings import Settings
from quizprop.papers.variants import DRAFT_PAPER, Blueprint
from quizprop.workers import Workers

_KEEP_IDS = (
    "Keep each student's id, and give newcomers ids of their own. "
    "If it is the same person, add --renamed ID for a new name or --renamed OLD=NEW for a new id, "
    "or list them once for all assessments under `renamed` in course.toml"
)
_EDITED = "The exam file would change the printed papers: {}."
_OTHER_STRUCTURE = "The make-up differs from the exam in its questions, parts or points."
_REPLACE = "pass --replace to make new papers. The old key and marks are then kept aside."


class KeyPlanner:
    """Decides what the sitting's key is to be. `output` says which sitting, and takes its notes."""

    def __init__(
        self, exam_file: ExamFile, assessment: Assessment, output: Output, may_replace: bool = False
    ) -> None:
        self._exam, self.output, self._may_replace = exam_file, output, may_replace
        folders = output.folders
        self.students: list[Student] = []  # none leaves the class as it is
        self._original = None if folders == assessment.main else load_key(assessment.main)
        self.saved, self._lost = _saved_key(folders)
        self.corrected = False
        self._changed: list[int] = []  # the slots whose templates no longer print what the saved papers have
        self._other_people = ""  # why the roster cannot have the saved papers
        # A draft leaves its seed here, so that the exam has the templates and forms that the teacher saw.
        self._seed_file = folders.keys / "draft-seed.txt"
        drafted = self._seed_file.read_text(encoding="utf-8").strip() if self._seed_file.exists() else ""
        source = self.saved or self._original
        self._seed = source.seed if source else drafted or secrets.token_hex(32)
        self._past_file = folders.keys / "draft-past.json"  # and here what its picks went by
        self._printed = source.settings if source and not may_replace else None
        if followed := self._original.settings if self._original else self._printed:
            output.notes += exam_file.keep_framework(followed)
        self._avoiding = Avoiding(exam_file, folders, self._seed)
        self._replayer = Replayer(output, exam_file.bank)
        self._relatives = _relatives(assessment, folders, self._seed)
        self._next_number = max((key.sitting + 1 for key in [*self._relatives, self.saved] if key), default=0)

    def draft(self) -> Key:
        """A key with one paper that is nobody's. Only what decides its templates and forms is saved."""
        blueprint, past = self._new_blueprint(seen=_past(self.saved))
        paper = Paper(id="DRAFT", questions=blueprint.arrange(DRAFT_PAPER, blueprint.draw(DRAFT_PAPER)))
        if not self.saved:
            self.output.write(self._seed_file, self._seed + "\n", overwrite=True)
        if past and not (self.saved or self._original):
            seen = Past(avoid=past.avoid, times_set=past.times_set)
            self.output.write(self._past_file, msgspec.json.encode(seen), overwrite=True)
        self.output.notes += self._choice_notes(blueprint, [paper], past)
        self.output.notes += earlier_notes([paper.by_slot], Past(statements=past.statements if past else []))
        return Key(seed=self._seed, settings=self._exam.settings()[0], papers=[paper])

    def enrol(self, students: list[Student], renamed: Sequence[str]) -> None:
        """Take a roster, giving each student the id that the key is to have. Call this before `papers`."""
        standing = self._exam.bank.course.settings.renamed
        if students and self._original:
            in_exam = RosterChanges(students, self._original.papers, (), marked=False, standing=standing)
            if in_exam.problem:
                raise QuizpropError(in_exam.problem, "Give a make-up the ids and names that its exam has.")
            students = in_exam.students
        if students and self.saved:
            folders = self.output.folders
            marked = folders.answers_log.exists() or folders.decisions_log.exists()
            changes = RosterChanges(students, self.saved.papers, renamed, marked, standing)
            self._other_people = changes.problem
            if not changes.problem:
                changes.give_new_ids()
                self.output.notes += changes.notes
                students = changes.students
        self.students = students

    def size(self, unnamed: int | None) -> int:
        """About how many papers there will be."""
        return max(len(self.students) + (unnamed or 0), len(self.saved.papers) if self.saved else 0)

    def papers(self, unnamed: int | None, try_to_print: PrintTest, workers: Workers) -> Key:
        """The key: the saved papers with any corrections, and new ones for whoever has none."""
        students = self.students or None
        kept: list[Paper] = []
        others = self._relatives
        settings, look_notes = self._exam.settings(self._printed)
        self.output.notes += look_notes
        if self._original:  # a make-up is set after the deadline
            settings = replace(settings, deadline=None)
            if settings.framework != self._original.settings.framework:
                _refuse_make_up(f"'framework' is not what it was ({self._original.settings.framework!r})")
        if self._lost:
            self._start_afresh(self._lost, "Restore key.json from a backup")
        if self.saved:
            blueprint, past = self._blueprint_like(self.saved, self.saved.sitting), self._followed(self.saved)
            if self._can_keep(self.saved, blueprint, settings, students):
                blueprint = without_unprintable(blueprint, self.saved, try_to_print)
                kept = self._replayed(self.saved, blueprint, workers)
            if not kept:
                students, unnamed = _same_class(self.saved, students, unnamed)
                others = [*others, self.saved]
        if not kept:
            blueprint, past = self._new_blueprint(seen=_past(self.saved) or self._drafted_past())
            self._changed = []
            if self._original:
                _refuse_make_up(structure_edit(self._original, blueprint) or self._avoid_edit(self._original))
                blueprint = without_unprintable(blueprint, self._original, try_to_print)
                self._changed = _changed_since(self._original, blueprint)
        number = blueprint.sitting
        existing = [*kept, *(paper for key in others for paper in key.papers)]
        papers = seat(
            kept, students, unnamed, paper_codes(self._seed, number, {paper.id for paper in existing})
        )
        if kept and self.output.folders.answers_log.exists():
            for paper in papers[len(kept) :]:
                paper.joined_late = True
        terms = [slot.terms for slot in blueprint.slots]
        key = Key(
            seed=self._seed, sitting=number, settings=settings, terms=terms, past=past or UNSET, papers=papers
        )
        lenders = [
            lender for lender in (replace(key, papers=kept), self._original) if lender and lender.papers
        ]
        notes = draw_new_papers(papers, blueprint, existing, lenders, past or Past(), workers)
        self.output.notes += [*self._change_notes(blueprint, papers[len(kept) :]), *notes]
        self._replayer.remember(papers, blueprint, self._changed if kept else ())
        self.output.notes += self._exam.model_notes(blueprint.slots)
        if not kept:
            self.output.notes += self._choice_notes(blueprint, papers, past)
        self.output.remove(self._seed_file)
        self.output.remove(self._past_file)
        return key

    def _can_keep(
        self, saved: Key, blueprint: Blueprint, settings: Settings, students: list[Student] | None
    ) -> bool:
        """Whether the roster and the exam file fit the saved papers. If not, they are replaced or this raises."""
        known = {paper.student for paper in saved.papers if paper.student}
        if self._other_people:
            self._start_afresh(self._other_people, _KEEP_IDS)
        elif known and students and known.isdisjoint(student.id for student in students):
            self._start_afresh(
                "The roster has none of this exam's students.", "Give the whole class's roster"
            )
        elif edit := layout_edit(saved, blueprint, settings) or self._avoid_edit(saved):
            self._start_afresh(_EDITED.format(edit), "Undo the edit")
        elif self._original and _structures(self._original.papers[0]) != _structures(saved.papers[0]):
            self._start_afresh(_OTHER_STRUCTURE, "Restore the exam that it was made for")
        return not self.output.old

    def _replayed(self, saved: Key, blueprint: Blueprint, workers: Workers) -> list[Paper]:
        """The saved papers with the templates' corrections; none if they are being replaced."""
        findings = self._replayer.findings(saved.papers, blueprint, workers)
        found = [finding for paper in findings for finding in paper]
        self._changed = sorted({finding.slot for finding in found if not finding.prints_alike})
        if edit := terms_edit(saved, blueprint, self._changed):
            self._start_afresh(_EDITED.format(edit), "Undo the edit")
            return []
        if self._changed and self._may_replace:
            self.output.set_aside_first()
            return []
        self.corrected = any(finding.corrected for finding in found)
        self.output.notes += finding_notes(found, blueprint)
        return list(map(corrected, saved.papers, findings))

    def _change_notes(self, blueprint: Blueprint, new: Sequence[Paper]) -> Iterator[str]:
        def templates(slots: Iterable[int]) -> str:
            return ", ".join(dict.fromkeys(blueprint.slots[slot].id for slot in slots))

        if self._changed:
            yield (
                f"Templates have changed since papers were made: {templates(self._changed)}. "
                "Saved papers keep their print and key; --replace makes new ones."
            )
        if drawn := [s for s in self._changed if any(s not in (paper.borrowed or {}) for paper in new)]:
            yield f"New papers take today's draw of {templates(drawn)}, with the same parts and points."

    def _start_afresh(self, problem: str, remedy: str) -> None:
        """Set the saved papers aside if they may be replaced, and else raise."""
        if not self._may_replace:
            raise QuizpropError(f"{problem} Nothing was written.", f"{remedy}, or {_REPLACE}")
        self.output.set_aside_first()

    def _blueprint_like(self, key: Key, number: int) -> Blueprint:
        """The blueprint of a sitting with this key's templates, points, models and past."""
        printed = key.papers[0].by_slot
        terms = () if key is self.saved and self._may_replace else key.terms or ()
        slots = self._exam.slots(self._seed, number, _past(key), printed, terms)
        return Blueprint(slots, self._seed, number, self._exam.shuffle).with_shares(printed)

    def _new_blueprint(self, seen: Past | None) -> tuple[Blueprint, Past | None]:
        """The blueprint and past of new papers. A make-up has its exam's past, whatever has happened since."""
        if self._original:
            return self._blueprint_like(self._original, self._next_number), self._followed(self._original)
        past = self._avoiding.past(seen)
        slots = self._exam.slots(self._seed, self._next_number, past)
        blueprint = Blueprint(slots, self._seed, self._next_number, self._exam.shuffle).with_shares([])
        return blueprint, self._avoiding.with_answers(past, {slot.id for slot in slots})

    def _followed(self, key: Key) -> Past | None:
        return self._avoiding.followed(key.past) if key.past else None

    def _avoid_edit(self, key: Key) -> str:
        past = _past(key) or Past()
        if self._avoiding.followed(past):
            return ""
        return f"'avoid' is not what it was ({'none' if past.avoid is None else list(past.avoid)})"

    def _drafted_past(self) -> Past | None:
        with suppress(OSError, ValueError):
            return msgspec.json.decode(self._past_file.read_bytes(), type=Past)
        return None

    def _choice_notes(
        self, blueprint: Blueprint, papers: Sequence[Paper], past: Past | None
    ) -> Iterator[str]:
        """What the teacher should know of the questions of a new exam. Its make-ups can only follow it."""
        if papers and past and not self._original:
            yield from self._avoiding.notes
            yield from self._exam.pick_notes(blueprint.slots, past)
            yield from shared_answer_notes(blueprint.slots)
            yield from short_pool_notes(papers[0].by_slot, blueprint.slots)
            yield from Giveaways(self._exam.bank, self._seed).notes([paper.by_slot for paper in papers])


def _past(key: Key | None) -> Past | None:
    return key.past if key and key.past else None


def _saved_key(folders: Folders) -> tuple[Key | None, str]:
    """The key, or else why papers or marks are there without one."""
    if not folders.key_file.exists():
        missing = f"{folders.name} has papers or marks, but {folders.key_file} is missing."
        return None, missing if folders.in_use else ""
    try:
        return load_key(folders), ""
    except QuizpropError as error:
        return None, error.message


def _relatives(assessment: Assessment, own: Folders, seed: str) -> list[Key]:
    """The keys of the exam's other sittings, whose codes and answers are not used again."""
    keys = []
    for other in assessment.drawn_from(seed):
        with suppress(QuizpropError):
            if not other.is_same(own):
                keys.append(load_key(other))
    return keys


def _same_class(saved: Key, students: list[Student] | None, unnamed: int | None) -> tuple[list[Student], int]:
    """Who gets the papers that replace these: the same people and number of spares, unless others are given."""
    present = [paper for paper in saved.papers if not paper.withdrawn]
    if students is None:
        students = [Student(paper.student, paper.name, paper.aliases) for paper in present if paper.student]
    return students, sum(not paper.student for paper in present) if unnamed is None else unnamed


def _changed_since(exam: Key, blueprint: Blueprint) -> list[int]:
    """For a new make-up, the slots whose templates have changed. It may have other terms that keep the parts."""
    findings = compare(replace(blueprint, sitting=exam.sitting), (0, exam.papers[0]))
    edits = {f.slot: terms_edit(exam, blueprint, [f.slot]) for f in findings if not f.prints_alike}
    for slot, edit in edits.items():
        if edit and not _fits(blueprint, exam, slot):
            _refuse_make_up(edit)
    return sorted(slot for slot, edit in edits.items() if not edit)


def _refuse_make_up(edit: str) -> None:
    if edit:
        raise QuizpropError(
            f"The exam file would make the make-up differ from the exam: {edit}.",
            "Undo the edit, or copy the file under a new name for a different exam.",
        )


def _fits(blueprint: Blueprint, exam: Key, slot: int) -> bool:
    drawn = blueprint.try_to_draw(0)[slot]
    return not isinstance(drawn, str) and structure(drawn) == structure(exam.papers[0].by_slot[slot])


def _structures(paper: Paper) -> list[object]:
    return [structure(question) for question in paper.by_slot]
