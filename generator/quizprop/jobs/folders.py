"""Where a quiz or exam lives in a course folder, and the lock that keeps two runs apart."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from glob import escape
from pathlib import Path

from quizprop.errors import QuizpropError, did_you_mean
from quizprop.jobs.ledger import load_key
from quizprop.papers.key import Key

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

    def exam(self) -> "Folders":
        """Those of the exam that this is a make-up of, or else these."""
        return Folders(re.sub(r"(?<=.)-makeup(-\d+)?$", "", self.name), self.root)

    def sittings(self) -> list[int]:
        """0 for the exam and the number of each make-up, as far as they have keys."""
        names = (path.parent.name.removeprefix(self.name) for path in self.keys.parent.glob("*/key.json"))
        numbers = {
            int(match[1] or 1) for name in names if (match := re.fullmatch(r"-makeup(?:-(\d+))?", name))
        }
        return [number for number in sorted({0, *numbers}) if self.make_up(number).key_file.exists()]

    def related_keys(self) -> list[Path]:
        """The key files that are named as the exam's own, a make-up's or a replaced one's would be."""
        patterns = (f"{escape(self.name)}{ending}/key.json" for ending in ("", "-makeup*", "-old-*"))
        return sorted(path for pattern in patterns for path in self.keys.parent.glob(pattern))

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
        return load_key(self.key_file)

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
