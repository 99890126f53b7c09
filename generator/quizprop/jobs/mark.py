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
from quizprop.grading.comments import Comments
from quizprop.grading.entries import Answers, Entry, Override, Points, ScriptId, Undo
from quizprop.grading.gradebook import scripts_to_mark
from quizprop.grading.logs import ANSWERS, DECISIONS
from quizprop.grading.people import People
from quizprop.grading.records import Records, Script
from quizprop.grading.scores import PartScore, ScriptScore, score_script
from quizprop.jobs.markers import Markers
from quizprop.papers.index import Papers
from quizprop.workers import without_cycle_search

Stamp = tuple[int, ...]


class Tally(NamedTuple):
    """One script's marks, and how far they have got in the questions that this desk takes."""

    score: ScriptScore
    parts: list[PartScore]  # in the order of what the student handed in
    left: Counter[int]  # parts not entered, by the question's slot
    reviews: int
    started: bool  # something about it is on record


class Desk:
    """Use it only inside `open`. `questions` are numbered as in the exam file; none means all."""

    def __init__(self, folders: Folders, questions: Collection[int] = ()) -> None:
        self.folders, self.questions = folders, sorted(questions)
        self.key_digest = ""
        self.records = Records()
        self.tallies: dict[ScriptId, Tally] = {}
        self.version = 0  # rises whenever anything changes
        self._key_stamp: Stamp | None = None
        self._log_stamp: Stamp | None = None
        if not folders.key_file.exists():
            folders.key()  # its error, before taking the lock leaves a folder behind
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
                self._read_logs(Markers(self.folders.key_file))
            yield

    @contextmanager
    def writing(self) -> Iterator[list[Entry]]:
        """What the block adds to `records` is on the disk when it ends, and is listed in what it yields."""
        known, written = len(self.records.entries), list[Entry]()
        try:
            yield written
            written += islice(self.records.entries.values(), known, None)
            self.records.save(self.folders.keys)
        except Exception:
            if len(self.records.entries) > known:  # some may have reached the disk, so start again from it
                self._key_stamp = None
            raise
        self._recount(written)
        if any(isinstance(one, Answers) and one.student not in self.people.roster for one in written):
            self.comments = Comments(self.papers, self.records)  # there may be a new name to look for
        self._log_stamp = self._stamp_of_logs()
        self.version += bool(written)

    def scripts(self) -> list[Tally]:
        """Those on record, unused papers, and the students whose paper another sat, in the key's order."""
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
        """Without unused spares, withdrawn papers, and the papers of students who sat another."""
        scripts = self.scripts()
        present = {tally.score.id.student for tally in scripts if tally.started}

        def is_awaited(id: ScriptId) -> bool:
            if self.papers.by_code[id.paper].withdrawn:
                return False
            return id.student not in present if id.student else not self.people.roster

        return [tally for tally in scripts if tally.started or is_awaited(tally.score.id)]

    def _read_key(self) -> None:
        self._log_stamp, self.tallies = None, {}
        with without_cycle_search(), Markers(self.folders.key_file) as markers:
            if (self.folders.keys / ANSWERS).exists():
                markers.start()
            self.papers = Papers(self.folders.key())
            self.key_digest = hashlib.sha256(self.folders.key_file.read_bytes()).hexdigest()
            self._read_logs(markers)

    def _read_logs(self, markers: Markers) -> None:
        """Marking a large class takes seconds, so logs that have only grown renew only what they touch."""
        stamp = self._stamp_of_logs()
        before, self.records, self.people = self.records, Records.read(self.folders.keys), People(self.papers)
        self.people.reunite(self.records)
        self.comments = Comments(self.papers, self.records)
        known, on_record, entries = before.entries, self.records.script_ids(), self.records.entries
        if self.tallies and known.keys() <= entries.keys() and before.renamed == self.records.renamed:
            self._recount([entry for id, entry in entries.items() if id not in known])
        else:
            printed = (ScriptId(paper.id, paper.student) for paper in self.papers.key.papers)
            cleared = (entry.script for entry in self.records.cleared())
            scripts = self._scripts(dict.fromkeys([*printed, *on_record, *cleared]))
            scores = {score.id: score for score in markers.score(self.papers, scripts, self.records)}
            self.tallies = {script.id: self._tally(scores[script.id]) for script in scripts}
        self._log_stamp = stamp
        self.version += 1

    def _recount(self, entries: list[Entry]) -> None:
        for script in self._scripts({id for entry in entries for id in self._touched_by(entry)}):
            self.tallies[script.id] = self._tally(score_script(self.papers, script, self.records))

    def _scripts(self, ids: Iterable[ScriptId]) -> list[Script]:
        """Without those whose paper the key lacks, which `grade` reports."""
        return scripts_to_mark(ids, self.papers, self.people, self.records, problems=[])

    def _tally(self, score: ScriptScore) -> Tally:
        parts = [s for s in score.parts if not self.questions or s.question.slot + 1 in self.questions]
        if self.papers.key.settings.answer_sheet:
            parts.sort(key=lambda part: part.question.slot)
        return Tally(
            score,
            parts,
            Counter(part.question.slot for part in parts if part.verdict == "not entered"),
            sum(part.verdict == "review" for part in parts),
            bool(self.records.answers_of(score.id) or self.records.overrides_of(score.id)),
        )

    def _touched_by(self, entry: Entry) -> list[ScriptId]:
        match entry:
            case Answers() | Override():
                return [entry.script]
            case Undo():
                undone = filter(None, map(self.records.entries.get, entry.entries))  # one log may come first
                return [id for old in undone for id in self._touched_by(old)]
            case Points():
                answer = entry.part, entry.answer
                return [
                    id
                    for id, tally in self.tallies.items()
                    if answer in ((s.id, s.answer) for s in tally.parts)
                ]
        return list(self.tallies)

    def _stamp_of_logs(self) -> Stamp:
        return _stamp(self.folders.keys / ANSWERS) + _stamp(self.folders.keys / DECISIONS)


def _stamp(path: Path) -> Stamp:
    if not path.exists():
        return ()
    stat = path.stat()
    return stat.st_mtime_ns, stat.st_size, stat.st_ino
