"""Putting one file's submissions on record, against what the same file said before."""

from collections import defaultdict
from collections.abc import Container, Mapping
from itertools import chain

from msgspec.structs import replace

from quizprop.errors import QuizpropError, some
from quizprop.grading.copies import filled_cells, is_another_copy
from quizprop.grading.empty_cells import read_signs
from quizprop.grading.entries import Answers, ScriptId, Undo
from quizprop.grading.register import Register
from quizprop.grading.senders import recall_senders, sign_submissions
from quizprop.responses.submission import Submission

RowKey = tuple[ScriptId, int, str]  # by which a row is known when its file is read again


class Intake:
    """Takes in the files of one run, and keeps what the teacher should be told about them."""

    def __init__(self, register: Register) -> None:
        self.problems: list[str] = []
        self.read: dict[ScriptId, None] = {}  # the scripts in this run's files
        self.empty_rows: dict[str, str] = {}  # where a student is listed with no answers
        self.logged: list[Answers] = []  # what this run's files say that is new
        self._papers, self._people, self._records = register.papers, register.people, register.records
        self._by_source: dict[str, list[str]] = defaultdict(list)
        for entry in self._records.entries.values():
            if isinstance(entry, Answers) and entry.source and not entry.via:
                self._by_source[entry.source].append(entry.id)

    def sources(self) -> list[str]:
        return [source for source in self._by_source if self._on_record(source)]

    def typed_sources(self) -> list[str]:
        """The files on record that `grade` reads, which leaves out scans."""
        return [source for source in self.sources() if not self._on_record(source)[0].scan]

    def forget(self, source: str, reason: str) -> None:
        """Withdraw all that a file said, or all that was scanned from the files in a folder."""
        within = (name for name in self._by_source if name.startswith(f"{source}/"))
        scanned = [entry for name in within for entry in self._on_record(name) if entry.scan]
        if not (entries := self._on_record(source) or scanned):
            sources = some(self.sources()) or "none"
            raise QuizpropError(f"No answers on record come from {source}.", f"Files on record: {sources}.")
        self._withdraw(entries, reason)

    def take(self, files: Mapping[str, list[Submission]]) -> None:
        """Log what each file says that it did not say before."""
        for submissions in files.values():
            if any(submission.sender for submission in submissions):
                recall_senders(submissions, self._records.entries.values())
                sign_submissions(submissions, self._people)
        if files:
            self._people.unify_ids(self._records, chain.from_iterable(files.values()))
        for source, submissions in files.items():
            rows, listed = self._identify(source, submissions)
            on_record = self._on_record(source)
            if on_record and any(submission.by_marker for submission in submissions):
                on_record = self._same_copy(on_record, rows, listed)
            self._update(source, on_record, rows, listed)

    def _same_copy(
        self, on_record: list[Answers], rows: list[Answers], listed: set[ScriptId]
    ) -> list[Answers]:
        """Number the rows as a known copy of the sheet or as a new one, and return what that copy said."""
        copies = defaultdict(list)
        for entry in on_record:
            copies[entry.copy].append(entry)
        now, before = filled_cells(rows), {copy: filled_cells(said) for copy, said in copies.items()}
        nearest = max(before, key=lambda copy: len(before[copy].items() & now.items()))
        source = on_record[0].source
        if is_another_copy(before[nearest], now, listed):
            nearest = max(before) + 1
            self.problems.append(
                f"{source} lacks answers that it had, and has others, so it is taken as another marker's copy. "
                f"Both count. To keep only this one, grade it again with --forget {source}"
            )
        for copy, cells in before.items():
            if copy != nearest and cells.keys() <= now.keys():
                self._withdraw(copies[copy], f"{source} now holds this copy's part too.")
        for row in rows:
            row.copy = nearest
        return copies[nearest]

    def _update(
        self, source: str, on_record: list[Answers], rows: list[Answers], listed: set[ScriptId]
    ) -> None:
        """Log the rows that have changed, and withdraw those that the file has replaced or emptied."""
        earlier: dict[RowKey, list[Answers]] = defaultdict(list)
        for entry in on_record:
            earlier[self._key(entry)].append(entry)
        rows = self._without_cleared(source, rows, earlier)
        newcomers = [entry for entry in rows if self._key(entry) not in earlier]
        changed = defaultdict(list)  # by row number, which each sheet of a workbook has
        for entry in rows:
            if self._record(entry, earlier.pop(self._key(entry), [])):
                changed[entry.row].append(entry)
        kept = []
        for (script, *_), entries in earlier.items():
            if self._papers.key.settings.takes_hand_ins and _was_handed_in_again(entries[-1], rows):
                continue  # it still counts if the new one is late
            if (
                script in listed
                or any(_is_same_row(entries, entry) for entry in changed[entries[-1].row])
                or any(_is_completed(entries[-1], entry) for entry in newcomers)
            ):
                self._withdraw(entries, f"No longer in {source}.")
            elif heirs := [new for new in newcomers if not new.row and new.paper == script.paper]:
                self._withdraw(entries, f"{source} has another name on it.")
                self.problems.append(
                    f"{source} now names {heirs[0].student or 'nobody'}, in place of {script.student}. "
                    "If they are two students, give each worksheet a file name of its own, and grade both."
                )
            else:
                kept.append(str(script))  # the file may be another group's, saved under the same name
        if kept:
            self.problems.append(
                f"{source} no longer lists {some(kept)}. The answers read earlier are kept; "
                f"to remove them, grade it again with --forget {source}"
            )

    def _key(self, entry: Answers) -> RowKey:
        return entry.script, entry.repeat, entry.receipt if self._papers.key.settings.takes_hand_ins else ""

    def _without_cleared(
        self, source: str, rows: list[Answers], on_record: Container[RowKey]
    ) -> list[Answers]:
        """Leave out the rows that a marker cleared at the desk, unless they have changed since."""
        cleared = defaultdict(list)
        for entry in self._records.cleared():
            if isinstance(entry, Answers) and entry.source == source and not entry.via:
                cleared[self._key(entry)].append(entry)
        kept = []
        for row in rows:
            key = self._key(row)
            if key in cleared and key not in on_record and _is_unchanged(cleared[key], row):
                self.problems.append(
                    f"{row.place} is not graded: the script of {row.script} was cleared at the desk. "
                    "To bring it back, change the row, or open the script there and press Ctrl+Z."
                )
                self.read.pop(row.script, None)
            else:
                kept.append(row)
        return kept

    def _identify(self, source: str, submissions: list[Submission]) -> tuple[list[Answers], set[ScriptId]]:
        """Make an entry of each submission that has answers. Also returns every script that is listed."""
        rows: list[tuple[Submission, Answers]] = []
        listed = set()
        places: dict[ScriptId, list[str]] = defaultdict(list)
        for submission in submissions:
            try:
                script = self._people.identify(submission)
            except QuizpropError as error:
                if submission.query:
                    self.problems.append(f"{submission.query} {submission.sender} is not graded.")
                elif not submission.is_empty:
                    self.problems.append(
                        f"{submission.place} is not graded: {error.message}. {error.hint}".strip()
                    )
                continue
            listed.add(script)
            if submission.is_empty and not submission.query:
                self.empty_rows[script.student] = submission.place
                continue
            if not submission.query:
                self.problems += self._people.surprises(submission, script)
            is_resent = script.student and submission.handed_in and self._papers.key.settings.takes_hand_ins
            if places[script] and not script.student and len(self._papers.by_code) == 1 and submission.row:
                script = ScriptId(script.paper, f"{source}, row {submission.row}")
                self.problems.append(f"{submission.place} names nobody, so it is listed by its row.")
            elif places[script] and not (is_resent or submission.query):
                self.problems.append(
                    f"{submission.place} repeats {script} from {places[script][0]}. Answers that differ go to review."
                )
            rows.append((submission, self._entry(source, submission, script, len(places[script]))))
            places[script].append(submission.place)
            self.read[script] = None
        read_signs(rows, self._papers)
        return [entry for _, entry in rows], listed

    def _entry(self, source: str, submission: Submission, script: ScriptId, repeat: int) -> Answers:
        ids = self._papers.ids(script.paper)
        if submission.variants:
            ids = {id: id for id in self._papers.part_ids}
        if strays := [label for label, text in submission.answers.items() if text and label not in ids]:
            self.problems.append(f"{submission.place}: paper {script.paper} has no part {', '.join(strays)}.")
        return Answers(
            paper=script.paper,
            student=script.student,
            name=submission.name,
            contact=submission.contact,
            source=source,
            row=submission.row,
            repeat=repeat,
            answers={ids[label]: text for label, text in submission.answers.items() if label in ids},
            mangled=sorted(ids[label] for label in submission.mangled if label in ids),
            doubts={ids[label]: cause for label, cause in submission.doubts.items() if label in ids},
            variants=submission.variants,
            sender=submission.sender.account if submission.sender else "",
            sender_signs=submission.sender.signs if submission.sender else [],
            handed_in=submission.handed_in,
            submitted=submission.submitted,
            upload=submission.upload,
            late=submission.late,
            query=submission.query,
        )

    def _record(self, entry: Answers, earlier: list[Answers]) -> bool:
        """Log only what changed, so that a correction made at the desk outlives a re-read. False if nothing did."""
        if earlier:
            same_questions = entry.variants == earlier[-1].variants
            said = _said(earlier) if same_questions else {}
            changed = {
                part: text for part, (text, sign) in _said([entry]).items() if said.get(part) != (text, sign)
            }
            last = earlier[-1]
            if not changed and _signature(entry) == _signature(last) and last.id not in self._records.renamed:
                return False
            signs = {part: sign for part, sign in entry.signs.items() if part in changed}
            entry = replace(entry, answers=changed, signs=signs, replaces=[old.id for old in earlier])
            self._withdraw_points(earlier, changed, f"Changed in {entry.source}.")
        self._records.add(entry)
        self.logged.append(entry)
        self._by_source[entry.source].append(entry.id)
        return True

    def _withdraw(self, entries: list[Answers], reason: str) -> None:
        self._records.add(Undo(entries=[entry.id for entry in entries], reason=reason))
        self._withdraw_points(entries, self._papers.part_ids, reason)

    def _withdraw_points(self, entries: list[Answers], parts: Container[str], reason: str) -> None:
        """Undo the points that were typed into these rows' cells."""
        given = [
            override.id
            for entry in entries
            for override in self._records.overrides_of(entry.script)
            if override.read_from == entry.id and override.part in parts
        ]
        if given:
            self._records.add(Undo(entries=given, reason=reason))

    def _on_record(self, source: str) -> list[Answers]:
        live = (
            self._records.entries[id]
            for id in self._by_source.get(source, ())
            if id not in self._records.undone
        )
        return [entry for entry in live if isinstance(entry, Answers)]


def _said(entries: list[Answers]) -> dict[str, tuple[str, str]]:
    """Each part's latest text and sign."""
    return {part: (text, one.signs.get(part, "")) for one in entries for part, text in one.answers.items()}


def _signature(entry: Answers) -> tuple[object, ...]:
    """All that an entry says besides its answers."""
    return entry.name, entry.contact, entry.handed_in, entry.submitted, entry.late, entry.query


def _was_handed_in_again(old: Answers, rows: list[Answers]) -> bool:
    """Whether a submission has left its file because a later one took its place, as against being corrected."""
    is_corrected = old.row and any((new.row, new.handed_in) == (old.row, old.handed_in) for new in rows)
    return not is_corrected and any(new.student == old.student and new.is_later_than(old) for new in rows)


def _is_unchanged(old: list[Answers], new: Answers) -> bool:
    return _said(old) == _said([new]) and (old[-1].name, old[-1].contact) == (new.name, new.contact)


def _is_completed(old: Answers, new: Answers) -> bool:
    """Whether the new script is the old one with its student filled in, or its paper code put right."""
    if old.paper == new.paper:
        return old.student in ("", old.source)
    return bool(old.student) and old.student == new.student


def _is_same_row(old: list[Answers], new: Answers) -> bool:
    """Whether what now stands in the old script's row is that script, with another id or paper code."""
    is_same_name = bool(new.name) and new.name == old[-1].name
    return is_same_name or sorted(text for text, _ in _said(old).values()) == sorted(new.answers.values())
