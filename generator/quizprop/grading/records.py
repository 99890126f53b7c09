"""The logs of one quiz or exam, indexed so that one script's state is found at once."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from string import ascii_lowercase
from typing import NamedTuple, Self, TypeVar

from msgspec.structs import replace

from quizprop.course.folders import Folders
from quizprop.errors import excerpt
from quizprop.grading.entries import (
    NOT_ENTERED,
    Answers,
    Decision,
    Entry,
    Override,
    Points,
    ScriptId,
    Subject,
    Undo,
)
from quizprop.grading.logs import append_log, read_log

E = TypeVar("E", bound=Entry)


class Script(NamedTuple):
    """What one student is on record as having answered."""

    id: ScriptId
    name: str
    answers: dict[str, str]  # by part; in a conflict, the rival texts side by side
    doubts: dict[str, str]  # by part: why the text is not to be marked as it stands
    conflicts: dict[str, list[str]]  # by part: the texts on which sources disagree
    variants: dict[int, str]
    by_machine: set[str]  # the parts whose text comes from a scan, and that no person has read
    dispute: str = ""  # why it may be somebody else's

    @property
    def codes(self) -> set[str]:
        """Of the papers that its questions come from."""
        return {self.id.paper, *self.variants.values()}


class Records:
    """Entries are held in memory by `add`, and reach the disk on `save`."""

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self.entries: dict[str, Entry] = {}
        self.undone: set[str] = set()
        self.set_aside: set[str] = set()  # submissions that are held or replaced: see `hand_ins.py`
        self.clearings: dict[str, Undo] = {}  # by the id of each entry that was cleared with its script
        self._restored: dict[str, str] = {}
        self.renamed: set[str] = set()  # entries that the log has under another student
        self.decided_parts: set[str] = set()  # lets marking skip the look-ups for all other parts
        self._answers: dict[ScriptId, list[Answers]] = defaultdict(list)
        self._overrides: dict[ScriptId, list[Override]] = defaultdict(list)
        self._decisions: dict[Subject, list[Decision]] = defaultdict(list)
        self._pointed: dict[Subject, set[str]] = defaultdict(set)  # answers with points, by part and paper
        self._unsaved: list[Entry] = []
        self.add(*entries)
        self._unsaved.clear()

    @classmethod
    def read(cls, folders: Folders) -> Self:
        logs = folders.answers_log, folders.decisions_log
        return cls(entry for log in logs if log.exists() for entry in read_log(log))

    def save(self, folders: Folders) -> None:
        """Append what was added since the last save, each entry to its log."""
        append_log(folders.answers_log, [one for one in self._unsaved if self._is_about_answers(one)])
        append_log(folders.decisions_log, [one for one in self._unsaved if not self._is_about_answers(one)])
        self._unsaved.clear()

    def add(self, *entries: Entry) -> None:
        """Add entries. One that is already here is passed over, so merging a log twice changes nothing."""
        for entry in entries:
            if entry.id in self.entries:
                continue
            self.entries[entry.id] = entry
            self._unsaved.append(entry)
            self._index(entry)

    def rename(self, new_ids: Mapping[ScriptId, ScriptId]) -> None:
        """Count scripts under the ids that their students now have. The logs stay as they are."""
        for old, new in new_ids.items():
            entries: list[Answers | Override] = [*self._answers.get(old, ()), *self._overrides.get(old, ())]
            for entry in entries:
                self.entries[entry.id] = replace(entry, paper=new.paper, student=new.student)
                self.renamed.add(entry.id)
        if new_ids:
            self._index_again()

    def rename_sources(self, present: Callable[[str], str]) -> None:
        """Count the entries from each file under the name that it has now."""
        own = [e for e in self.entries.values() if isinstance(e, Answers | Decision) and not e.via]
        names = {source: present(source) for source in {entry.source for entry in own}}
        if moved := [replace(e, source=names[e.source]) for e in own if names[e.source] != e.source]:
            self.entries |= {entry.id: entry for entry in moved}
            self._index_again()

    def enter(self, answers: Answers) -> Answers:
        """Add answers that overrule whatever is on record for their parts, as a marker's typing does."""
        known = [old.id for old in self.answers_of(answers.script) if old.answers.keys() & answers.answers]
        self.add(entry := replace(answers, replaces=known))
        return entry

    def decide(self, decision: Decision) -> Decision:
        """Add a decision that overrules earlier ones on its subjects, and a marker's word that it is blank."""
        known = {old.id for subject in decision.subjects for old in self._decisions.get(subject, ())}
        if isinstance(decision, Override):
            known |= {entry.id for entry in self.blanks(decision.script, decision.part)}
        self.add(entry := replace(decision, replaces=sorted(known)))
        return entry

    def history(self, *subject: str) -> list[Decision]:
        """The decisions on a subject that were not undone, whether or not they are still in force."""
        return self._live(self._decisions.get(subject, ()))

    def rulings(self, *subject: str) -> list[Decision]:
        """The decisions in force on a subject. If their values differ, they conflict."""
        return _unreplaced(self.history(*subject)) if subject in self._decisions else []

    def decisions(self) -> list[Decision]:
        """Every decision in force, in the order of the log."""
        in_force = {decision.id for subject in self._decisions for decision in self.rulings(*subject)}
        return [e for e in self.entries.values() if isinstance(e, Decision) and e.id in in_force]

    def answers_with_points(self, part: str, paper: str) -> list[str]:
        """The answers to a part of a paper for which everyone who gave them is given points."""
        answers = sorted(self._pointed.get((part, paper), ()))
        return [
            text for text in answers if any(one.value for one in self.rulings("points", part, paper, text))
        ]

    def dropped_parts(self) -> set[str]:
        return {part for part in self.decided_parts if self.rulings("drop", part)}

    def answers_of(self, script: ScriptId) -> list[Answers]:
        """The script's entries that count, oldest first."""
        return [entry for entry in self.all_answers_of(script) if entry.id not in self.set_aside]

    def all_answers_of(self, script: ScriptId) -> list[Answers]:
        """The script's entries that were not undone, with those that are set aside."""
        return self._live(self._answers.get(script, ()))

    def readings(self, script: ScriptId, part: str) -> list[Answers]:
        """The entries that now say what the student wrote for this part. If their texts differ, they conflict."""
        return _claims(part, [entry for entry in self.answers_of(script) if part in entry.answers])

    def blanks(self, script: ScriptId, part: str) -> list[Answers]:
        """The entries in which a marker now says that the student left this part blank."""
        return [
            entry for entry in self.readings(script, part) if entry.is_seen_blank(part) and not entry.scan
        ]

    def signatures(self, script: ScriptId) -> list[Answers]:
        """The latest entry from each row about the script, where it gives a name or a contact."""
        latest = {(entry.source, entry.copy, entry.repeat): entry for entry in self.answers_of(script)}
        return [entry for entry in latest.values() if entry.name or entry.contact]

    def overrides_of(self, script: ScriptId) -> list[Override]:
        """Those that were not undone, whether or not they are still in force."""
        return self._live(self._overrides.get(script, ()))

    def latest(self, id: str) -> str:
        """The id of the entry's newest copy, if it was undone and restored; else its own."""
        while id in self._restored:
            id = self._restored[id]
        return id

    def cleared(self) -> list[Answers | Override]:
        """The entries that were cleared with their scripts and not restored, oldest first."""
        found = (self.entries.get(id) for id in self.clearings if id not in self._restored)
        return [entry for entry in found if isinstance(entry, Answers | Override)]

    def script_ids(self) -> list[ScriptId]:
        known = dict.fromkeys([*self._answers, *self._overrides])
        return [id for id in known if self.answers_of(id) or self.overrides_of(id)]

    def script(self, id: ScriptId) -> Script:
        """Put together what all sources now say of one script."""
        entries = self.answers_of(id)
        name = next((entry.name for entry in reversed(entries) if entry.name), "")
        variants = {slot: paper for entry in entries for slot, paper in entry.variants.items()}
        script = Script(id, name, {}, {}, {}, variants, set())
        speakers = defaultdict(list)
        for entry in entries:
            for part in entry.answers:
                speakers[part].append(entry)
        for part, said in speakers.items():
            if claims := _claims(part, said):
                _settle(script, part, claims)
        return script

    def _index_again(self) -> None:
        for index in (self._answers, self._overrides, self._decisions):
            index.clear()
        for entry in self.entries.values():
            self._index(entry)

    def _index(self, entry: Entry) -> None:
        if entry.restores:
            self._restored[entry.restores] = entry.id
        if isinstance(entry, Undo):
            self.undone.update(entry.entries)
            if entry.clears:
                self.clearings |= dict.fromkeys(entry.entries, entry)
        elif isinstance(entry, Answers):
            self._answers[entry.script].append(entry)
        elif isinstance(entry, Decision):
            for subject in entry.subjects:
                self._decisions[subject].append(entry)
                self.decided_parts.add(subject[1])
            if isinstance(entry, Override):
                self._overrides[entry.script].append(entry)
            elif isinstance(entry, Points):
                for paper in entry.papers:
                    self._pointed[entry.part, paper].add(entry.answer)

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
    """Those of these entries that still say something about the part."""
    scanned = [entry for entry in entries if entry.scan]
    standing = _unreplaced([entry for entry in entries if not entry.scan] if scanned else entries)
    # An empty cell contradicts nothing: markers who share out the questions leave each other's empty.
    firm = [entry for entry in standing if entry.answers[part] or entry.is_seen_blank(part)]
    # A person's answer, blank or points overrule every scan, earlier or later. An empty cell does not.
    if scanned and not firm and all(entry.signs.get(part, NOT_ENTERED) == NOT_ENTERED for entry in standing):
        return [entry for entry in scanned if entry.signs.get(part) != NOT_ENTERED] or scanned[-1:]
    return firm or [entry for entry in standing if part not in entry.signs]


def _settle(script: Script, part: str, claims: list[Answers]) -> None:
    """Give the script its answer to a part, with any conflict or doubt that the claims raise."""
    texts = sorted({entry.answers[part] for entry in claims})
    script.answers[part] = " ≠ ".join(texts)
    if claims[0].scan:
        script.by_machine.add(part)
    if len(texts) > 1:
        script.conflicts[part] = texts
        readings = (
            f"{excerpt(entry.answers[part]) if entry.answers[part] else 'blank'} in {entry.place}"
            for entry in sorted(claims, key=lambda entry: entry.answers[part])
        )
        script.doubts[part] = f"Sources disagree: {'; '.join(readings)}."
    elif any(part in entry.mangled for entry in claims):
        became = "an error" if texts[0].startswith("#") else "a date"
        script.doubts[part] = f"The spreadsheet turned this answer into {became}. Look at the script."
    elif (any if claims[0].scan else all)(part in entry.doubts for entry in claims):
        script.doubts[part] = next(entry.doubts[part] for entry in claims if part in entry.doubts)
    elif script.variants and texts[0]:
        slot = int(part.rstrip(ascii_lowercase)) - 1
        asked = {entry.variants.get(slot, entry.paper) for entry in claims if entry.source}
        if others := asked - {script.variants.get(slot, script.id.paper)}:
            script.doubts[part] = f"This is from another attempt, and answers paper {min(others)}."
