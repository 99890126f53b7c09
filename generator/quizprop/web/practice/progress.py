"""The student's attempts, kept in SQLite. The tables are a format: every later release must open them."""

import json
import os
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

import platformdirs
from msgspec import Struct

from quizprop.answers import Mark
from quizprop.course.formats import refuse_newer
from quizprop.errors import QuizpropError
from quizprop.locale import gettext
from quizprop.questions.question import Question
from quizprop.web.practice.bank import question_digest

FORMAT = 1
DAY = 86_400

_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS attempts (
    id INTEGER PRIMARY KEY,
    time REAL NOT NULL,        -- seconds since 1970
    template TEXT NOT NULL,
    seed TEXT NOT NULL,
    question TEXT NOT NULL,    -- a digest of what was asked
    fields TEXT NOT NULL,      -- the form as it was filled in, as JSON
    counts INTEGER NOT NULL    -- 0 if the solution had been seen
);
CREATE TABLE IF NOT EXISTS parts (
    attempt INTEGER NOT NULL REFERENCES attempts,
    label TEXT NOT NULL,
    points REAL NOT NULL,
    credit REAL,               -- from 0 to 1; NULL until the student has marked it
    mistake TEXT NOT NULL,
    explanation TEXT NOT NULL,
    PRIMARY KEY (attempt, label)
);
PRAGMA user_version = {FORMAT};
COMMIT;
"""

# A file of format 1 may lack this table, so it is added on opening.
_WORKSHEET_TABLE = """
CREATE TABLE IF NOT EXISTS worksheet (
    id INTEGER PRIMARY KEY,    -- always 1
    seed TEXT NOT NULL,
    templates TEXT NOT NULL    -- their ids, as JSON
)"""

Fields = dict[str, list[str]]


class Attempt(Struct):
    """One submitted form. A part's credit is None until the student has marked it."""

    id: int
    template: str
    seed: str
    question: str
    fields: Fields
    counts: bool
    credits: dict[str, float | None]


class Result(Struct):
    """An attempt that counts, and its share of the points that have been marked."""

    attempt: int
    time: float
    template: str
    score: float


class MistakeMade(Struct):
    """A named mistake, as it was last made."""

    attempt: int
    template: str
    id: str
    explanation: str  # as it was saved, for when the question can no longer be drawn
    times: int


class Worksheet(Struct):
    """All that is needed to draw a worksheet of weak spots, or its solutions."""

    seed: str
    templates: list[str]


def progress_file() -> Path:
    """Say where this user's progress is kept."""
    folder = os.environ.get("QUIZPROP_DATA") or platformdirs.user_data_dir("quizprop", appauthor=False)
    return Path(folder).expanduser() / "progress.sqlite"


class Progress:
    """The progress file. It is made if it is missing, and refused if it is damaged or too new."""

    def __init__(self, path: Path) -> None:
        self.path = path
        path.parent.mkdir(parents=True, exist_ok=True)
        with self._open() as db:
            version = db.execute("PRAGMA user_version").fetchone()[0]
            refuse_newer(path, version, FORMAT)
            if not version and not db.execute("SELECT 1 FROM sqlite_master").fetchone():
                db.executescript(_SCHEMA)
            elif version < 1 or db.execute("PRAGMA quick_check").fetchone()[0] != "ok":
                raise _unusable(
                    gettext(
                        "The progress file {path} cannot be used: it does not hold quizprop's tables intact.",
                        path=path,
                    )
                )
            db.execute("SELECT 1 FROM attempts JOIN parts ON attempt = id")
            db.execute(_WORKSHEET_TABLE)

    def has_seen(self, question: Question, seed: str, now: float) -> bool:
        """Say whether the student has seen this question's solution, so that an attempt would not count.

        A link counts once. A question with few forms, met under another link, counts again after a day.
        """
        query = "SELECT 1 FROM attempts WHERE question = ? AND (seed = ? OR time > ?)"
        with self._open() as db:
            return bool(db.execute(query, (question_digest(question), seed, now - DAY)).fetchone())

    def record(
        self, question: Question, seed: str, fields: Fields, marks: Mapping[str, Mark], now: float
    ) -> int:
        """Save an attempt and return its id. The same answers sent twice, as by a double click, are one."""
        sent = (question.template, seed, question_digest(question), json.dumps(fields))
        counts = not self.has_seen(question, seed, now)
        with self._open() as db:
            same = "SELECT id FROM attempts WHERE (template, seed, question, fields) = (?, ?, ?, ?)"
            if earlier := db.execute(same, sent).fetchone():
                return int(earlier[0])
            added = db.execute("INSERT INTO attempts VALUES (NULL, ?, ?, ?, ?, ?, ?)", (now, *sent, counts))
            id = added.lastrowid or 0
            for part in question.parts:
                mark = marks[part.label]
                credit = None if mark.verdict == "review" else mark.credit
                row = (id, part.label, part.points, credit, mark.mistake, mark.reason if mark.mistake else "")
                db.execute("INSERT INTO parts VALUES (?, ?, ?, ?, ?, ?)", row)
            return id

    def self_mark(self, attempt: int, label: str, credit: float) -> None:
        with self._open() as db:
            db.execute(
                "UPDATE parts SET credit = ? WHERE attempt = ? AND label = ?", (credit, attempt, label)
            )

    def attempt(self, id: int) -> Attempt | None:
        with self._open() as db:
            query = "SELECT template, seed, question, fields, counts FROM attempts WHERE id = ?"
            if not (row := db.execute(query, (id,)).fetchone()):
                return None
            template, seed, question, fields, counts = row
            credits = dict(db.execute("SELECT label, credit FROM parts WHERE attempt = ?", (id,)))
        return Attempt(id, template, seed, question, json.loads(fields), bool(counts), credits)

    def results(self) -> list[Result]:
        """List the attempts that count, the oldest first."""
        query = """
            SELECT id, time, template, sum(points * credit) / sum(points) FROM attempts JOIN parts ON attempt = id
            WHERE counts AND credit IS NOT NULL GROUP BY id HAVING sum(points) > 0 ORDER BY id"""
        with self._open() as db:
            return [Result(*row) for row in db.execute(query)]

    def mistakes(self) -> list[MistakeMade]:
        """List the named mistakes that were made in each template, the commonest first."""
        query = """
            SELECT max(id), template, mistake, explanation, count(DISTINCT id)
            FROM attempts JOIN parts ON attempt = id
            WHERE counts AND mistake != '' GROUP BY template, mistake ORDER BY 5 DESC, 1 DESC"""
        with self._open() as db:
            return [MistakeMade(*row) for row in db.execute(query)]

    def keep_worksheet(self, sheet: Worksheet) -> None:
        with self._open() as db:
            db.execute("REPLACE INTO worksheet VALUES (1, ?, ?)", (sheet.seed, json.dumps(sheet.templates)))

    def worksheet(self) -> Worksheet | None:
        """Return the worksheet that was kept last."""
        with self._open() as db:
            row = db.execute("SELECT seed, templates FROM worksheet").fetchone()
        return Worksheet(row[0], json.loads(row[1])) if row else None

    def latest_seed(self) -> str:
        """Return the seed of the last attempt, or an empty one if there is none."""
        with self._open() as db:
            row = db.execute("SELECT seed FROM attempts ORDER BY id DESC").fetchone()
        return row[0] if row else ""

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        """Open the file for one transaction."""
        try:
            with closing(sqlite3.connect(self.path)) as db, db:
                yield db
        except sqlite3.DatabaseError as error:
            # Translators: {error} is SQLite's own message.
            message = gettext(
                "The progress file {path} cannot be used: {error}.", path=self.path, error=error
            )
            raise _unusable(message) from None


def _unusable(message: str) -> QuizpropError:
    return QuizpropError(
        message, gettext("If it is damaged, restore it from a backup, or move it away to start afresh.")
    )
