"""Putting one file's submissions on record, against what the same file said before."""

from collections import defaultdict

from msgspec.structs import replace

from quizprop.errors import QuizpropError
from quizprop.grading.entries import Answers, ScriptId, Undo
from quizprop.grading.papers import Papers
from quizprop.grading.people import People
from quizprop.grading.records import Records
from quizprop.grading.submission import Submission


class Intake:
    def __init__(self, papers: Papers, records: Records, problems: list[str]) -> None:
        self.people = People(papers, records.script_ids())
        self.read: dict[ScriptId, None] = {}  # the scripts in this run's files
        self.empty_rows: dict[str, str] = {}  # where a student is listed with no answers
        self._papers, self._records, self._problems = papers, records, problems
        self._by_source: dict[str, list[Answers]] = defaultdict(list)
        for entry in records.entries.values():
            if isinstance(entry, Answers) and entry.source and not entry.via:
                self._by_source[entry.source].append(entry)

    def sources(self) -> list[str]:
        return [source for source in self._by_source if self._on_record(source)]

    def forget(self, source: str, reason: str) -> None:
        """Withdraw all that a file said."""
        if not (entries := self._on_record(source)):
            sources = some(self.sources()) or "none"
            raise QuizpropError(f"No answers on record come from {source}.", f"Files on record: {sources}.")
        self._records.add(Undo(entries=[entry.id for entry in entries], reason=reason))

    def take(self, source: str, submissions: list[Submission]) -> None:
        earlier: dict[tuple[ScriptId, int], list[Answers]] = defaultdict(list)
        for entry in self._on_record(source):
            earlier[entry.script, entry.repeat].append(entry)
        rows, listed = self._identify(source, submissions)
        newcomers = [entry for entry in rows if (entry.script, entry.repeat) not in earlier]
        for entry in rows:
            self._record(entry, earlier.pop((entry.script, entry.repeat), []))
        kept = []
        for (script, _), entries in earlier.items():
            ids = [entry.id for entry in entries]
            if script in listed or any(_is_renamed(entries, entry) for entry in newcomers):
                self._records.add(Undo(entries=ids, reason=f"No longer in {source}."))
            elif heirs := [new for new in newcomers if not new.row and new.paper == script.paper]:
                self._records.add(Undo(entries=ids, reason=f"{source} has another name on it."))
                self._problems.append(
                    f"{source} now names {heirs[0].student or 'nobody'}, in place of {script.student}. "
                    "If they are two students, give each worksheet a file name of its own, and grade both."
                )
            else:
                kept.append(str(script))  # the file may be another group's, saved under the same name
        if kept:
            self._problems.append(
                f"{source} no longer lists {some(kept)}. The answers read earlier are kept; "
                f"to remove them, grade it again with --forget {source}"
            )

    def _identify(self, source: str, submissions: list[Submission]) -> tuple[list[Answers], set[ScriptId]]:
        rows: list[Answers] = []
        listed = set()
        places: dict[ScriptId, list[str]] = defaultdict(list)
        for submission in submissions:
            try:
                script = self.people.identify(submission, [] if submission.is_empty else self._problems)
            except QuizpropError as error:
                if not submission.is_empty:
                    self._problems.append(
                        f"{submission.place} is not graded: {error.message}. {error.hint}".strip()
                    )
                continue
            listed.add(script)
            if submission.is_empty:
                self.empty_rows[script.student] = submission.place
                continue
            if places[script] and not script.student and len(self._papers.by_code) == 1 and submission.row:
                script = ScriptId(script.paper, f"{source}, row {submission.row}")
                self._problems.append(f"{submission.place} names nobody, so it is listed by its row.")
            elif places[script]:
                self._problems.append(
                    f"{submission.place} repeats {script} from {places[script][0]}. Answers that differ go to review."
                )
            rows.append(self._entry(source, submission, script, len(places[script])))
            places[script].append(submission.place)
            self.read[script] = None
        return rows, listed

    def _entry(self, source: str, submission: Submission, script: ScriptId, repeat: int) -> Answers:
        ids = self._papers.ids(script.paper)
        if submission.variants:
            ids = {id: id for id in self._papers.part_ids}
        if strays := [label for label, text in submission.answers.items() if text and label not in ids]:
            self._problems.append(
                f"{submission.place}: paper {script.paper} has no part {', '.join(strays)}."
            )
        return Answers(
            paper=script.paper,
            student=script.student,
            name=submission.name,
            source=source,
            row=submission.row,
            repeat=repeat,
            answers={ids[label]: text for label, text in submission.answers.items() if label in ids},
            mangled=sorted(ids[label] for label in submission.mangled if label in ids),
            doubts={ids[label]: cause for label, cause in submission.doubts.items() if label in ids},
            variants=submission.variants,
        )

    def _record(self, entry: Answers, earlier: list[Answers]) -> None:
        """Log only what changed, so that a correction made at the desk outlives a re-read."""
        if earlier:
            same_questions = entry.variants == earlier[-1].variants
            said = _said(earlier) if same_questions else {}
            changed = {part: text for part, text in entry.answers.items() if said.get(part) != text}
            if not changed and entry.name == earlier[-1].name:
                return
            entry = replace(entry, answers=changed, replaces=[old.id for old in earlier])
        self._records.add(entry)
        self._by_source[entry.source].append(entry)

    def _on_record(self, source: str) -> list[Answers]:
        return [entry for entry in self._by_source.get(source, ()) if entry.id not in self._records.undone]


def some(names: list[str], limit: int = 10) -> str:
    more = f" and {len(names) - limit} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + more


def _said(entries: list[Answers]) -> dict[str, str]:
    return {part: text for entry in entries for part, text in entry.answers.items()}


def _is_renamed(old: list[Answers], new: Answers) -> bool:
    """Whether the new script is the old one with its student filled in, or its id or paper code put right."""
    last = old[-1]
    if last.paper == new.paper:
        return last.student in ("", last.source) or (last.row == new.row and _said(old) == new.answers)
    return (bool(last.student) and last.student == new.student) or (
        last.row == new.row and sorted(_said(old).values()) == sorted(new.answers.values())
    )
