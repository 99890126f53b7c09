"""Where one sitting's files are, how folders are named, and the lock that keeps two runs apart."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import msgspec

from quizprop.errors import QuizpropError

OUT, KEYS, KEY_FILE = "out", "answer_keys", "key.json"
PAGES_LOG = "pages.jsonl"
EXPORT_FILES = {"moodle": "moodle.xml", "moodle backup": "moodle.mbz", "canvas": "canvas.zip"}
LOCK_WAIT_SECONDS = 600
_UNSAFE_NAME = re.compile(r'[\x00-\x1f/\\:*?"<>|]|^[. ]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)', re.I)
_MAKE_UP = re.compile(r"-makeup(?:-(\d+))?$", re.I)
_SET_ASIDE = re.compile(r"-old-\d+$", re.I)


class _Seeded(msgspec.Struct):
    seed: str


@dataclass(frozen=True)
class Folders:
    """The two folders of a quiz, an exam or a make-up: `out/NAME/` and `answer_keys/NAME/`."""

    name: str
    root: Path = Path()

    def __post_init__(self) -> None:
        if not self.is_name(self.name):
            raise QuizpropError(
                f"{self.name[:160]!r} cannot be the name of a folder.",
                "Use a short name of letters, digits and dashes, such as 'midterm'.",
            )

    @staticmethod
    def is_name(name: str) -> bool:
        """Whether every system allows a folder of this name."""
        return 0 < len(name.encode(errors="replace")) <= 150 and not _UNSAFE_NAME.search(name)

    @property
    def out(self) -> Path:
        """What students may see."""
        return self.root / OUT / self.name

    @property
    def keys(self) -> Path:
        """What only the teacher sees."""
        return self.root / KEYS / self.name

    @property
    def key_file(self) -> Path:
        return self.keys / KEY_FILE

    @property
    def answers_log(self) -> Path:
        return self.keys / "answers.jsonl"

    @property
    def decisions_log(self) -> Path:
        return self.keys / "decisions.jsonl"

    @property
    def scans(self) -> Path:
        """A picture of each scanned page."""
        return self.keys / "scans"

    @property
    def pages_log(self) -> Path:
        return self.scans / PAGES_LOG

    @property
    def review_list(self) -> Path:
        return self.keys / "review.csv"

    @property
    def is_exam(self) -> bool:
        """Whether it was made from an exam file, as a homework is too. Worksheets have no list of papers."""
        return (self.keys / "papers.csv").exists()

    @property
    def has_logs(self) -> bool:
        return self.answers_log.exists() or self.decisions_log.exists()

    @property
    def in_use(self) -> bool:
        """Whether anything but a draft has been written here."""
        names = (path.name for folder in (self.out, self.keys) for path in folder.glob("*"))
        return any(not name.startswith((".", "draft", "figures")) for name in names)

    @property
    def make_up_number(self) -> int:
        """Which make-up its name says that it is; 0 for none."""
        return int(match[1] or 1) if (match := _MAKE_UP.search(self.name)) else 0

    @property
    def is_make_up(self) -> bool:
        return bool(self.make_up_number)

    @property
    def is_original(self) -> bool:
        """Whether it is named neither as a make-up nor as a sitting that was set aside."""
        return not self.is_make_up and not _SET_ASIDE.search(self.name)

    def is_same(self, other: "Folders") -> bool:
        """Whether both have one name, in any case, since the disk may ignore it."""
        return self.name.casefold() == other.name.casefold()

    def is_set_aside_from(self, name: str) -> bool:
        return _SET_ASIDE.sub("", self.name) == name != self.name

    def seed(self) -> str:
        """Read the key's seed without building its papers. A key that is missing or damaged has none."""
        try:
            return msgspec.json.decode(self.key_file.read_bytes(), type=_Seeded).seed
        except (OSError, ValueError, RecursionError):
            return ""

    def make_up(self, number: int) -> "Folders":
        """The folders of this exam's first or a later make-up; 0 is the exam itself."""
        ending = {0: "", 1: "-makeup"}.get(number, f"-makeup-{number}")
        return Folders(self.name + ending, self.root)

    def next_set_aside(self) -> "Folders":
        """Where these go when they are replaced: the first free `NAME-old-N`, or the one that has their papers."""
        names = (Folders(f"{self.name}-old-{number}", self.root) for number in count(1))
        return next(old for old in names if not old.keys.exists() and self._can_move_to(old))

    def _can_move_to(self, old: "Folders") -> bool:
        """Whether `old` has no papers, or has ours: a run may be killed between moving papers and key."""
        if not old.out.exists():
            return True
        solved = (self.keys / "solutions" / paper.name for paper in old.out.glob("papers/*.*"))
        return not self.out.exists() and any(map(Path.exists, solved))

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


class TermFolders(Folders):
    """The gradebook's files stand in `answer_keys/` itself, and only their ledger has a folder."""

    @property
    def keys(self) -> Path:
        return self.root / KEYS / f".{self.name}"
