"""The logs of one quiz or exam, indexed so that one script's state is found at once."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple, Self, TypeVar

from msgspec.structs import replace

from quizprop.grading.entries import Answers, Decision, Entry, Override, ScriptId, Subject, Undo
from quizprop.grading.logs import ANSWERS, DECISIONS, append_log, read_log

E = TypeVar("E", bound=Entry)


class Script(NamedTuple):
    """What one student is on record as having answered."""

    id: ScriptId
    name: str
    answers: dict[str, str]  # by part; in a conflict, the rival texts side by side
    doubts: dict[str, str]  # by part: why the text is not to be marked as it stands
    conflicts: list[str]  # the parts on which sources disagree
    variants: dict[int, str]

    @property
    def codes(self) -> set[str]:
        """Of the papers that its questions come from."""
        return {self.id.paper, *self.variants.values()}


class Records:
    """Entries are held in memory by `add`, and reach the disk on `save`."""

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self.entries: dict[str, Entry] = {}
        self.undone: set[str] = set()
        self.decided_parts: set[str] = set()  # lets marking skip the look-ups for all other parts
        self._answers: dict[ScriptId, list[Answers]] = defaultdict(list)
        self._overrides: dict[ScriptId, list[Override]] = defaultdict(list)
        self._decisions: dict[Subject, list[Decision]] = defaultdict(list)
        self._unsaved: list[Entry] = []
        self.add(*entries)
        self._unsaved.clear()

    @classmethod
    def read(cls, folder: Path) -> Self:
        logs = [folder / name for name in (ANSWERS, DECISIONS)]
        return cls(entry for log in logs if log.exists() for entry in read_log(log))

    def save(self, folder: Path) -> None:
        append_log(folder / ANSWERS, [entry for entry in self._unsaved if self._is_about_answers(entry)])
        append_log(
            folder / DECISIONS, [entry for entry in self._unsaved if not self._is_about_answers(entry)]
        )
        self._unsaved.clear()

    def add(self, *entries: Entry) -> None:
        """An entry that is already here is passed over, so merging a log twice changes nothing."""
        for entry in entries:
            if entry.id in self.entries:
                continue
            self.entries[entry.id] = entry
            self._unsaved.append(entry)
            if isinstance(entry, Undo):
                self.undone.update(entry.entries)
            elif isinstance(entry, Answers):
                self._answers[entry.script].append(entry)
            elif isinstance(entry, Decision):
                for subject in entry.subjects:
                    self._decisions[subject].append(entry)
                    self.decided_parts.add(subject[1])
                if isinstance(entry, Override):
                    self._overrides[entry.script].append(entry)

    def enter(self, answers: Answers) -> Answers:
        """Add answers that overrule whatever is on record for their parts, as a marker's typing does."""
        known = [old.id for old in self.answers_of(answers.script) if old.answers.keys() & answers.answers]
        self.add(entry := replace(answers, replaces=known))
        return entry

    def decide(self, decision: Decision) -> Decision:
        """Add a decision that overrules earlier ones on its subjects."""
        known = {old.id for subject in decision.subjects for old in self._decisions.get(subject, ())}
        self.add(entry := replace(decision, replaces=sorted(known)))
        return entry

    def rulings(self, *subject: str) -> list[Decision]:
        """The decisions in force on a subject. If their values differ, they conflict."""
        decisions = self._decisions.get(subject)
        return _unreplaced(self._live(decisions)) if decisions else []

    def decisions(self) -> list[Decision]:
        """Every decision in force, in the order of the log."""
        in_force = {decision.id for subject in self._decisions for decision in self.rulings(*subject)}
        return [e for e in self.entries.values() if isinstance(e, Decision) and e.id in in_force]

    def answers_of(self, script: ScriptId) -> list[Answers]:
        """The script's entries that were not undone, oldest first."""
        return self._live(self._answers.get(script, ()))

    def readings(self, script: ScriptId, part: str) -> list[Answers]:
        """The entries that now say what the student wrote for this part. If their texts differ, they conflict."""
        return _claims(part, [entry for entry in self.answers_of(script) if part in entry.answers])

    def overrides_of(self, script: ScriptId) -> list[Override]:
        """Those that were not undone, whether or not they are still in force."""
        return self._live(self._overrides.get(script, ()))

    def script_ids(self) -> list[ScriptId]:
        known = dict.fromkeys([*self._answers, *self._overrides])
        return [id for id in known if self.answers_of(id) or self.overrides_of(id)]

    def script(self, id: ScriptId) -> Script:
        entries = self.answers_of(id)
        name = next((entry.name for entry in reversed(entries) if entry.name), "")
        variants = {slot: paper for entry in entries for slot, paper in entry.variants.items()}
        if len(entries) == 1 and not entries[0].mangled:
            return Script(id, name, entries[0].answers, entries[0].doubts, [], variants)
        script = Script(id, name, {}, {}, [], variants)
        speakers = defaultdict(list)
        for entry in entries:
            for part in entry.answers:
                speakers[part].append(entry)
        for part, said in speakers.items():
            _settle(script, part, _claims(part, said))
        return script

    def _live(self, entries: Iterable[E]) -> list[E]:
        return [entry for entry in entries if entry.id not in self.undone]

    def _is_about_answers(self, entry: Entry) -> bool:
        if isinstance(entry, Undo):
            return any(isinstance(self.entries.get(id), Answers) for id in entry.entries)
        return isinstance(entry, Answers)


def _unreplaced(entries: Sequence[E]) -> list[E]:
    replaced = {id for entry in entries for id in entry.replaces}
    return [entry for entry in entries if entry.id not in replaced]


def _claims(part: str, entries: list[Answers]) -> list[Answers]:
    standing = _unreplaced(entries)
    # An empty cell contradicts nothing: markers who share out the questions leave each other's empty.
    return [entry for entry in standing if entry.answers[part] or not entry.source] or standing


def _settle(script: Script, part: str, claims: list[Answers]) -> None:
    texts = sorted({entry.answers[part] for entry in claims})
    script.answers[part] = " ≠ ".join(texts)
    if len(texts) > 1:
        script.conflicts.append(part)
        script.doubts[part] = f"Sources disagree: {'; '.join(entry.place for entry in claims)}."
    elif any(part in entry.mangled for entry in claims):
        became = "an error" if texts[0].startswith("#") else "a date"
        script.doubts[part] = f"The spreadsheet turned this answer into {became}. Look at the script."
    elif all(part in entry.doubts for entry in claims):
        script.doubts[part] = claims[0].doubts[part]
    elif script.variants and texts[0]:
        slot = int(part.rstrip(ascii_lowercase)) - 1
        asked = {entry.variants.get(slot, entry.paper) for entry in claims if entry.source}
        if others := asked - {script.variants.get(slot, script.id.paper)}:
            script.doubts[part] = f"This is from another attempt, and answers paper {min(others)}."
