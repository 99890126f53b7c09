"""Reading what earlier assessments asked: those of the course, and those that an exam file says to avoid."""

import hashlib
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Raw, Struct

from quizprop.course.course import Course
from quizprop.course.folders import KEY_FILE, KEYS, OUT, Folders
from quizprop.errors import QuizpropError, did_you_mean
from quizprop.papers.variety import fingerprint, statement_digests
from quizprop.questions.question import Question

T = TypeVar("T")


class _Paper(Struct):
    id: str
    questions: list[Raw]  # most are never needed, and a large class has thousands


class _Settings(Struct, frozen=True):
    homework: bool = False


class _Key(Struct):
    seed: str
    papers: list[_Paper]
    settings: _Settings = _Settings()


class _Head(Struct):
    template: str


class Earlier:
    """One earlier sitting. Its key is only read as data."""

    def __init__(self, folders: Folders) -> None:
        self._file = folders.key_file
        key = self._decode(self._file.read_bytes(), _Key)
        self.is_quiz = key.settings.homework or not folders.is_exam
        self.seed = key.seed
        self.digest = hashlib.blake2b(
            repr([key.seed, *(one.id for one in key.papers[:1])]).encode(), digest_size=6
        ).hexdigest()
        self._questions: dict[str, list[Raw]] = {}
        for raw in (raw for paper in key.papers for raw in paper.questions):
            self._questions.setdefault(self._decode(raw, _Head).template, []).append(raw)

    @property
    def templates(self) -> Collection[str]:
        return self._questions.keys()

    def questions(self, template: str) -> Iterator[Question]:
        """The template's questions on all its papers."""
        return (self._decode(raw, Question) for raw in self._questions.get(template, []))

    def _decode(self, data: bytes | Raw, kind: type[T]) -> T:
        try:
            return msgspec.json.decode(data, type=kind)
        except (ValueError, RecursionError):
            raise QuizpropError(f"{self._file} is damaged, or from a newer quizprop.") from None


def times_set(sittings: Sequence[Earlier]) -> dict[str, tuple[int, int]]:
    """By template, in how many exams and in how many quizzes it was. An exam counts once with its make-ups."""
    exams = Counter(
        id for _, id in {(one.seed, id) for one in sittings if not one.is_quiz for id in one.templates}
    )
    quizzes = Counter(id for one in sittings if one.is_quiz for id in one.templates)
    return {id: (exams[id], quizzes[id]) for id in sorted(exams | quizzes)}


def statements(sittings: Sequence[Earlier]) -> list[str]:
    """The digest of every statement that was asked, from whichever pool."""
    pools = [(one, id) for one in sittings for id in one.templates if next(one.questions(id)).is_pool]
    return sorted({digest for one, id in pools for q in one.questions(id) for digest in statement_digests(q)})


def answers(sittings: Sequence[Earlier], templates: Collection[str]) -> dict[str, list[bytes]]:
    """For those of these templates that were set and are no pools, the fingerprints of their questions."""
    found = {
        id: sorted({fingerprint(q) for one in sittings for q in one.questions(id) if not q.is_pool})
        for id in sorted(templates)
    }
    return {id: fingerprints for id, fingerprints in found.items() if fingerprints}


def find_sittings(name: str, course: Course, beside: Path) -> list[Folders]:
    """The sittings that a name in `avoid` stands for: an assessment of the course, or a path to one or to a course.

    A path starts `beside` the exam file, or else in the course folder.
    """
    typed = Path(name.strip().replace("\\", "/"))
    if not name.strip() or "\0" in name:
        raise QuizpropError(f"{name!r} names nothing to avoid.")
    places = [course.root / typed] if len(typed.parts) == 1 else []
    for path in [*places, beside / typed, course.root / typed]:
        if found := _sittings_at(path):
            return found
    near = did_you_mean(typed.stem, (one.name for one in course.sittings()))
    raise QuizpropError(
        f"There is no quiz, exam or course with saved papers at {name!r}.",
        near or f"Name one of this course, or a folder that has {KEYS}/ in it.",
    )


def _sittings_at(path: Path) -> list[Folders]:
    """Those of a course's folder; or an assessment's, given its name in a course, its file, folder or key."""
    if path.name == KEY_FILE:
        path = path.parent
    if in_course := Course(path.parent if path.name == KEYS else path).sittings():
        return in_course
    course = Course(path.parents[1] if path.parent.name in (KEYS, OUT) else path.parent)
    saved = course.sittings()
    names = {path.name.casefold(), path.name.casefold().removesuffix(".toml")}
    named = [one for one in saved if one.name.casefold() in names]
    return [*named, *(other for one in named for other in course.assessment(one.name).make_ups())]
