"""`key.json`: everything needed to print, grade and export a set of papers."""

from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from quizprop.course.course import Course
from quizprop.course.folders import Folders
from quizprop.course.formats import read_stored
from quizprop.errors import QuizpropError
from quizprop.papers.past import Past
from quizprop.papers.settings import Settings
from quizprop.papers.terms import Terms
from quizprop.questions.figures import Picture
from quizprop.questions.question import Part, Question

FORMAT = 1
_REMEDY = "Restore it from a backup."


class Paper(Struct, kw_only=True):
    id: str  # the code printed on every page
    student: str = ""  # the roster's id, or the name if it has no ids; empty on an unnamed paper
    name: str = ""
    aliases: dict[str, str] = {}  # the student's other roster columns: email, login, canvas_id, section
    former_ids: list[str] = []  # under which the logs and old sheets may still know the student
    former_names: list[str] = []
    withdrawn: bool = False  # no longer printed, but still graded if a script turns up
    joined_late: bool | UnsetType = UNSET  # it was made when the class's answers were already in
    questions: list[Question]
    # For each slot that repeats another paper's question: the sitting and paper that it was drawn for.
    borrowed: dict[int, tuple[int, int]] | UnsetType = UNSET

    @property
    def parts(self) -> list[Part]:
        return [part for question in self.questions for part in question.parts]

    @property
    def owner(self) -> "Paper":
        """A copy that says whose it is, and has no questions."""
        return replace(self, questions=[], borrowed=UNSET)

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
    pictures: dict[str, bytes] | UnsetType = UNSET  # by id; only in the file, as a `Picture` holds its own


def encode_key(key: Key) -> bytes:
    """The key as JSON. Only a single paper is indented for reading, since a class would double in size."""
    pictures = {picture.id: picture.data for picture in _pictures(key)}
    data = msgspec.json.encode(replace(key, pictures=pictures or UNSET))
    return msgspec.json.format(data, indent=1) + b"\n" if len(key.papers) == 1 else data


def load_key(folders: Folders) -> Key:
    """Read a sitting's key. It is an error if there is none."""
    return read_key(Course(folders.root).sitting(folders.name).key_file)


def read_key(path: Path) -> Key:
    """Read a key file, checking every answer in it."""
    key = read_stored(path, Key, FORMAT, _REMEDY)
    stored, key.pictures = key.pictures or {}, UNSET
    for picture in _pictures(key):
        if picture.id not in stored:
            raise QuizpropError(f"{path} is damaged: a picture is missing.", _REMEDY)
        picture.holding(stored[picture.id])
    return key


def as_saved(question: Question) -> Question:
    """The question as it would come back from a key file."""
    saved = msgspec.json.decode(msgspec.json.encode(question), type=Question)
    saved.figures |= {name: one for name, one in question.figures.items() if isinstance(one, Picture)}
    return saved


def _pictures(key: Key) -> Iterator[Picture]:
    """Every picture of the settings and of each paper."""
    asked = [question.figures for paper in key.papers for question in paper.questions if question.figures]
    for figures in (key.settings.figures, *asked):
        yield from (figure for figure in figures.values() if isinstance(figure, Picture))
