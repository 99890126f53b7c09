"""The marking desk's view of an exam: the key and logs in memory, kept in step with the disk."""

import hashlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from quizprop.course.folders import Folders
from quizprop.errors import QuizpropError
from quizprop.grading.absences import recorded_absences
from quizprop.grading.comments import Comments
from quizprop.grading.entries import Absence, Answers, Entry, Override, Points, ScriptId, Undo
from quizprop.grading.logs import append_log
from quizprop.grading.loose_ends import LooseEnds
from quizprop.grading.records import Records
from quizprop.grading.register import Register
from quizprop.grading.scanned import Scans
from quizprop.grading.scores import PartScore, ScriptScore, score_script
from quizprop.papers.index import Papers
from quizprop.papers.key import load_key
from quizprop.responses.scans.page import Page

Stamp = tuple[int, ...]


class Tally(NamedTuple):
    """One script's marks, and how far they have got in the questions that this desk takes."""

    score: ScriptScore
    parts: list[PartScore]  # in the order of what the student handed in
    left: Counter[int]  # parts not entered, by the question's slot
    reviews: int
    started: bool  # something about it is on record
    scanned: dict[str, list[str]]  # for each of the parts that is on a scan, the digests of its pages
    unread: list[PartScore]  # scanned, and waiting for a person to look at the handwriting
    decidable: list[PartScore]  # the other reviews, less those that may hang on an unread part


class Desk:
    """One sitting's scripts and marks. Use it only inside `open`.

    `questions` are numbered as in the exam file; none means all.
    """

    def __init__(self, folders: Folders, questions: Collection[int] = ()) -> None:
        self.folders, self.questions = folders, sorted(questions)
        self.key_digest = ""
        self.records = Records()
        self.tallies: dict[ScriptId, Tally] = {}
        self.version = 0  # rises whenever anything changes
        self._loose_ends: tuple[int, LooseEnds] | None = None  # with the version that they are of
        self._key_stamp: Stamp | None = None
        self._log_stamp: Stamp | None = None
        with self.open():
            count = max(len(paper.questions) for paper in self.papers.key.papers)
        if unknown := [number for number in self.questions if not 1 <= number <= count]:
            raise QuizpropError(f"There is no question {unknown[0]}: {folders.name} has {count}.")

    @contextmanager
    def open(self) -> Iterator[None]:
        """Wait for any `exam` or `grade` that is running, and take in what it changed."""
        with self.folders.locked():
            if (stamp := _stamp(self.folders.key_file)) != self._key_stamp:
                self._read_key()
                self._key_stamp = stamp
            elif self._stamp_of_logs() != self._log_stamp:
                self._read_logs()
            yield

    @contextmanager
    def writing(self) -> Iterator[list[Entry]]:
        """Save what the block adds to `records`. The list that it yields then holds those entries."""
        known, written = len(self.records.entries), list[Entry]()
        try:
            yield written
            written += islice(self.records.entries.values(), known, None)
            self.records.save(self.folders)
        except Exception:
            if len(self.records.entries) > known:  # some may have reached the disk, so start again from it
                self._key_stamp = None
            raise
        self._recount(written)
        if any(isinstance(one, Answers) and one.student not in self.people.roster for one in written):
            self.comments = Comments(self.papers, self.records)  # there may be a new name to look for
        stamp = self._stamp_of_logs()
        self.version += bool(written) or stamp != self._log_stamp  # dismissing a page may write no entry
        self._log_stamp = stamp

    @property
    def absences(self) -> dict[str, list[Absence]]:
        """The recorded absences, by student."""
        return recorded_absences(self.records, self.people)

    @property
    def loose_ends(self) -> LooseEnds:
        if not self._loose_ends or self._loose_ends[0] != self.version:
            self._loose_ends = self.version, LooseEnds(self.scans)
        return self._loose_ends[1]

    def missing_pages(self, script: ScriptId) -> list[int]:
        """List the pages of a script's sheet that no scan has shown, and that nobody has typed."""
        missing = self.loose_ends.missing.get(script)
        return missing.pages if missing else []

    def restore_page(self, page: Page) -> None:
        """Make an earlier line about a scanned page the last word again. Use it inside `writing`."""
        append_log(self.folders.pages_log, [page])
        self.scans.pages[page.digest] = page

    def scripts(self) -> list[Tally]:
        """List the scripts on record, unused papers, and the students whose paper another sat, in the key's order."""
        started = [id for id, tally in self.tallies.items() if tally.started]
        used, present = {id.paper for id in started}, {id.student for id in started}
        waiting = [
            ScriptId(paper.id, paper.student)
            for paper in self.papers.key.papers
            if paper.id not in used or (paper.student and paper.student not in present)
        ]
        return [
            self.tallies[id] for id in sorted(started + waiting, key=lambda id: self.papers.place[id.paper])
        ]

    def expected(self) -> list[Tally]:
        """List the scripts without spares, withdrawn papers, and those of students who were absent or sat another."""
        scripts = self.scripts()
        accounted_for = {tally.score.id.student for tally in scripts if tally.started} | set(self.absences)

        def is_awaited(id: ScriptId) -> bool:
            if self.papers.by_code[id.paper].withdrawn:
                return False
            return id.student not in accounted_for if id.student else not self.people.roster

        return [tally for tally in scripts if tally.started or is_awaited(tally.score.id)]

    def _read_key(self) -> None:
        self._log_stamp, self.tallies = None, {}
        self.papers = Papers(load_key(self.folders))
        self.key_digest = hashlib.sha256(self.folders.key_file.read_bytes()).hexdigest()
        self._read_logs()

    def _read_logs(self) -> None:
        """Read the logs again. If they have only grown, mark just the scripts that the new entries touch."""
        stamp, before = self._stamp_of_logs(), self.records
        self._register = Register(self.folders, self.papers)
        self.records, self.people = self._register.records, self._register.people
        self.comments = Comments(self.papers, self.records)
        self.scans = Scans(self.folders, self._register)
        known, entries = before.entries, self.records.entries
        if self.tallies and known.keys() <= entries.keys() and before.renamed == self.records.renamed:
            self._recount([entry for id, entry in entries.items() if id not in known])
        else:
            printed = (ScriptId(paper.id, paper.student) for paper in self.papers.key.papers)
            cleared = (entry.script for entry in self.records.cleared())
            self.tallies = self._tallies(dict.fromkeys([*printed, *self.records.script_ids(), *cleared]))
        self._log_stamp = stamp
        self.version += 1

    def _recount(self, entries: list[Entry]) -> None:
        self.tallies |= self._tallies({id for entry in entries for id in self._touched_by(entry)})

    def _tallies(self, ids: Iterable[ScriptId]) -> dict[ScriptId, Tally]:
        scores = (score_script(self.papers, script, self.records) for script in self._register.scripts(ids))
        return {score.id: self._tally(score) for score in scores}

    def _tally(self, score: ScriptScore) -> Tally:
        parts = [s for s in score.parts if not self.questions or s.question.slot + 1 in self.questions]
        if self.papers.key.settings.answer_sheet:
            parts.sort(key=lambda part: part.question.slot)
        entries = self.records.answers_of(score.id)
        scans = [entry for entry in entries if entry.scan]
        scanned = {
            s.id: pages for s in parts if (pages := [one.scan for one in scans if s.id in one.answers])
        }
        reviews = [part for part in parts if part.verdict == "review"]
        unread = [part for part in reviews if part.doubted and part.id in scanned]
        held = {part.question.slot for part in unread if not part.part.rule.needs_marker}
        decidable = [
            part
            for part in reviews
            if (part.id not in scanned if part.doubted else part.question.slot not in held)
        ]
        return Tally(
            score,
            parts,
            Counter(part.question.slot for part in parts if part.verdict == "not entered"),
            len(reviews),
            bool(entries or self.records.overrides_of(score.id)),
            scanned,
            unread,
            decidable,
        )

    def _touched_by(self, entry: Entry) -> list[ScriptId]:
        match entry:
            case Answers() | Override():
                return [entry.script]
            case Absence():
                return []
            case Undo():
                undone = filter(None, map(self.records.entries.get, entry.entries))  # one log may come first
                return [id for old in undone for id in self._touched_by(old)]
            case Points():  # a scanned answer that is close to this one may no longer stand
                return [
                    id
                    for id, tally in self.tallies.items()
                    for s in tally.parts
                    if s.id == entry.part
                    and (s.answer == entry.answer or (s.by_machine and s.paper in entry.papers))
                ]
        return list(self.tallies)

    def _stamp_of_logs(self) -> Stamp:
        folders = self.folders
        return _stamp(folders.answers_log) + _stamp(folders.decisions_log) + _stamp(folders.pages_log)


def _stamp(path: Path) -> Stamp:
    if not path.exists():
        return ()
    stat = path.stat()
    return stat.st_mtime_ns, stat.st_size, stat.st_ino
