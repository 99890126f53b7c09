"""The course's own templates that are kept for its exams, and so left out of practice and homework's picks."""

import os
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import msgspec
from msgspec import Struct

from quizprop.course.settings_file import parse_toml, read_text
from quizprop.errors import QuizpropError
from quizprop.papers.exam_file import Contents, Entry
from quizprop.questions.bank import Bank
from quizprop.questions.pool import is_for_exams_only

# What tells an exam file from other TOML, even when it has a fault.
_HAS_QUESTIONS = re.compile(r"""^[ \t\xa0\["']*questions?[\s"']*[\]=]""", re.M | re.I)
_ANY_TEMPLATE = [Entry()]
_HINT = "To offer one all the same, put practice = true in its front matter."


class Reserved:
    """Leaves templates out, and remembers which so that the command can say so."""

    def __init__(self, bank: Bank) -> None:
        self._bank = bank
        self._left_out: dict[str, str] = {}

    def leave_out(self, ids: list[str]) -> list[str]:
        """Keep the templates that students may practise. It is an error if there are none."""
        reasons = {id: reason for id in ids if (reason := self._reason(id))}
        if ids and reasons.keys() >= set(ids):
            raise QuizpropError("\n".join(_sentences(reasons)), _HINT)
        self._left_out |= reasons
        return [id for id in ids if id not in reasons]

    def notes(self) -> list[str]:
        return [*_sentences(self._left_out), _HINT] if self._left_out else []

    def _reason(self, id: str) -> str:
        """Why it is kept for exams; empty if it is not."""
        try:
            if not self._bank.is_own(id):
                return ""
            template = self._bank.read(id)
        except QuizpropError:  # it cannot be drawn either, and that gives the error
            return ""
        if is_for_exams_only(template.prose):
            return "no practice side"
        for reason, entries in () if template.front.practice else self._exams:
            if any(entry.can_ask(template) for entry in entries):
                return reason
        return ""

    @cached_property
    def _exams(self) -> list[tuple[str, list[Entry]]]:
        """What each exam can ask. Keys count too, since an exam's file may be kept outside the course."""
        root, exams = self._bank.course.root, []
        keys = [one.key_file for one in self._bank.course.sittings() if one.is_exam]
        for path in [*_toml_files(root), *keys]:
            name = path.relative_to(root).as_posix()
            try:
                entries = _asked_in_key(path) if path in keys else _asked_in_file(path)
                exams.append((f"named by {name}", entries))
            except (QuizpropError, OSError, ValueError):
                exams.append((f"{name} cannot be read, and may name any", _ANY_TEMPLATE))
        return exams


def _sentences(reasons: dict[str, str]) -> Iterator[str]:
    for reason in dict.fromkeys(reasons.values()):
        yield f"Kept for exams ({reason}): {', '.join(id for id in reasons if reasons[id] == reason)}."


def _toml_files(root: Path) -> Iterator[Path]:
    for folder, subfolders, names in os.walk(root):
        if "pyvenv.cfg" in names:  # a virtual environment holds quizprop's own example exam
            subfolders.clear()
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        for name in sorted(names):
            # A dot also starts the names of editors' lock files, and of macOS's `._` files.
            if name.casefold().endswith(".toml") and not name.startswith("."):
                yield Path(folder, name)


def _asked_in_file(path: Path) -> list[Entry]:
    text = read_text(path)
    contents = parse_toml(text, Contents, path) if _HAS_QUESTIONS.search(text) else None
    return contents.questions if contents and not contents.homework else []


class _Question(Struct):
    template: str


class _Paper(Struct):
    questions: list[_Question]


class _Settings(Struct):
    homework: bool = False


class _Key(Struct):
    settings: _Settings
    papers: list[_Paper]


def _asked_in_key(path: Path) -> list[Entry]:
    key = msgspec.json.decode(path.read_bytes(), type=_Key)
    papers = [] if key.settings.homework else key.papers
    ids = {question.template for paper in papers for question in paper.questions}
    return [Entry(template=id) for id in ids]
