"""Where a quiz or exam lives in a course folder, and the lock that keeps two runs apart."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from quizprop.errors import QuizpropError, did_you_mean
from quizprop.papers.key import Key, read_key

EXPORT_FILES = {"moodle": "moodle.xml", "canvas": "canvas.zip"}
LOCK_WAIT_SECONDS = 600
_UNSAFE_NAME = re.compile(r'[\x00-\x1f/\\:*?"<>|]|^[. ]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)', re.I)


@dataclass(frozen=True)
class Folders:
    name: str
    root: Path = Path()

    def __post_init__(self) -> None:
        if not 0 < len(self.name.encode(errors="replace")) <= 150 or _UNSAFE_NAME.search(self.name):
            raise QuizpropError(
                f"{self.name[:160]!r} cannot be the name of a folder.",
                "Use a short name of letters, digits and dashes, such as 'midterm'.",
            )

    @property
    def out(self) -> Path:
        """What students may see."""
        return self.root / "out" / self.name

    @property
    def keys(self) -> Path:
        """What only the teacher sees."""
        return self.root / "answer_keys" / self.name

    @property
    def key_file(self) -> Path:
        return self.keys / "key.json"

    def make_up(self, number: int) -> "Folders":
        """Those of the exam's first or a later make-up; 0 is the exam itself."""
        ending = "" if not number else "-makeup" if number == 1 else f"-makeup-{number}"
        return Folders(self.name + ending, self.root)

    def next_old(self) -> "Folders":
        """Where these go when they are replaced: the first free `NAME-old-N`, or the one that has their papers."""
        names = (Folders(f"{self.name}-old-{number}", self.root) for number in count(1))
        return next(old for old in names if not old.keys.exists() and self._can_join(old))

    def _can_join(self, old: "Folders") -> bool:
        """A run may have been killed between moving the papers and moving their key."""
        if not old.out.exists():
            return True
        solved = (self.keys / "solutions" / paper.name for paper in old.out.glob("papers/*.*"))
        return not self.out.exists() and any(map(Path.exists, solved))

    def sittings(self) -> list[int]:
        """0 for the exam and the number of each make-up, as far as they have keys."""
        numbers = {int(match[1] or 1) for match in self._named(r"-makeup(?:-(\d+))?")}
        return [number for number in sorted({0, *numbers}) if self.make_up(number).key_file.exists()]

    def related_keys(self) -> list[Path]:
        """The key files that are named as the exam's own, a make-up's or a replaced one's would be."""
        return [self.keys.parent / match[0] / "key.json" for match in self._named("(-makeup.*|-old-.*)?")]

    def _named(self, ending: str) -> list[re.Match[str]]:
        """The keys' folders that have this name and ending, in any case, since the disk may ignore it."""
        names = sorted(path.parent.name for path in self.keys.parent.glob("*/key.json"))
        return [match for name in names if (match := re.fullmatch(re.escape(self.name) + ending, name, re.I))]

    @property
    def in_use(self) -> bool:
        """Whether anything but a draft has been written here."""
        names = (path.name for folder in (self.out, self.keys) for path in folder.glob("*"))
        return any(not name.startswith((".", "draft", "figures")) for name in names)

    def key(self) -> Key:
        if not self.key_file.exists():
            known = (path.parent.name for path in self.keys.parent.glob("*/key.json"))
            raise QuizpropError(
                f"There is no quiz or exam named {self.name!r}: {self.key_file} does not exist.",
                did_you_mean(self.name, known) or "Run this in the folder where the papers were made.",
            )
        return read_key(self.key_file)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Wait for other runs in this course. SQLite's lock works on every system and dies with its owner."""
        self.keys.parent.mkdir(parents=True, exist_ok=True)
        try:
            lock = sqlite3.connect(self.keys.parent / ".lock", timeout=LOCK_WAIT_SECONDS)
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            raise QuizpropError(
                f"Cannot lock {self.keys.parent}: {error}.", "Is another quizprop run still going?"
            ) from None
        with closing(lock):
            yield
