"""`key.json`: everything needed to print, grade and export a set of papers."""

from pathlib import Path

import msgspec
from msgspec import UNSET, Struct, UnsetType

from quizprop.course.course import Course
from quizprop.course.folders import Folders
from quizprop.course.formats import read_stored
from quizprop.papers.past import Past
from quizprop.papers.settings import Settings
from quizprop.papers.terms import Terms
from quizprop.questions.question import Part, Question

FORMAT = 1


class Paper(Struct, kw_only=True):
    id: str  # the code printed on every page
    student: str = ""  # the roster's id, or the name if it has no ids; empty on an unnamed paper
    name: str = ""
    aliases: dict[str, str] = {}  # the student's other roster columns: email, login, canvas_id, section
    former_ids: list[str] = []  # under which the logs and old sheets may still know the student
    former_names: list[str] = []
    withdrawn: bool = False  # no longer printed, but still graded if a script turns up
    questions: list[Question]
    # For each slot that repeats another paper's question: the sitting and paper that it was drawn for.
    borrowed: dict[int, tuple[int, int]] | UnsetType = UNSET

    @property
    def parts(self) -> list[Part]:
        return [part for question in self.questions for part in question.parts]

    @property
    def by_slot(self) -> list[Question]:
        """The questions in the order of the exam file."""
        return sorted(self.questions, key=lambda question: question.slot)

    @property
    def points(self) -> float:
        return round(sum(question.points for question in self.questions), 6)

    def origin(self, slot: int, sitting: int, number: int) -> tuple[int, int]:
        """The sitting and paper that a question was drawn for, given this paper's own."""
        return (self.borrowed or {}).get(slot, (sitting, number))


class Key(Struct, kw_only=True):
    format: int = FORMAT
    seed: str
    sitting: int = 0  # counts make-ups and replacements, which share a seed but not their numbers
    settings: Settings
    terms: list[Terms] | UnsetType = UNSET  # by slot; worksheets and older exams have none
    past: Past | UnsetType = UNSET  # worksheets and older exams have none
    papers: list[Paper]


def encode_key(key: Key) -> bytes:
    """The key as JSON. Only a single paper is indented for reading, since a class would double in size."""
    data = msgspec.json.encode(key)
    return msgspec.json.format(data, indent=1) + b"\n" if len(key.papers) == 1 else data


def load_key(folders: Folders) -> Key:
    """Read a sitting's key. It is an error if there is none."""
    return read_key(Course(folders.root).sitting(folders.name).key_file)


def read_key(path: Path) -> Key:
    """Read a key file, checking every answer in it."""
    return read_stored(path, Key, FORMAT, "Restore it from a backup.")
