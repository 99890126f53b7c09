"""What a marker's actions put on record, and how they are taken back."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from msgspec.structs import replace

from quizprop.errors import QuizpropError
from quizprop.grading.entries import Answers, Entry, ScriptId, Undo
from quizprop.grading.records import Records
from quizprop.grading.requests import override_of, read_points
from quizprop.grading.scores import PartScore, earned


def enter_answers(records: Records, script: ScriptId, answers: Mapping[str, str]) -> None:
    """Points given directly make way: they would outlast a blank, or return with the answer they were for."""
    if not answers:
        return
    if given := [override.id for override in records.overrides_of(script) if override.part in answers]:
        records.add(Undo(entries=given, reason="The answer was entered again."))
    records.enter(Answers(paper=script.paper, student=script.student, answers=dict(answers), time=_now()))


def give_points(records: Records, script: ScriptId, score: PartScore, typed: str, reason: str) -> None:
    points = read_points(typed, earned(score.part.points, 1))
    records.decide(replace(override_of(script, score, points, reason), time=_now()))


def name_script(records: Records, script: ScriptId, student: str) -> ScriptId:
    """Move all that is on record about a script to its student. Each entry keeps its time."""
    answers = records.answers_of(script)
    if source := next((entry.source for entry in answers if entry.source), ""):
        raise QuizpropError(
            f"These answers come from {source}.", "Name the student there, and grade it again."
        )
    named = ScriptId(script.paper, student)
    others = [id for id in records.script_ids() if id.student == student and id.paper != script.paper]
    if others:
        raise QuizpropError(f"{student} already has a script, on paper {others[0].paper}.")
    if named == script:
        return script
    if entries := [*answers, *records.overrides_of(script)]:
        records.add(*_copies(entries, student=student).values())
        records.add(Undo(entries=[entry.id for entry in entries], reason="The script was given its student."))
    else:
        records.add(Answers(paper=script.paper, student=student, answers={}))
    return named


def take_back(records: Records, entries: Sequence[Entry], restored: dict[str, str]) -> None:
    """A log cannot undo an undo, so what one removed returns as a copy. `restored` remembers which."""

    def latest(id: str) -> str:
        return latest(restored[id]) if id in restored else id

    removed = [records.entries[id] for entry in entries if isinstance(entry, Undo) for id in entry.entries]
    copies = _copies(removed)
    records.add(*copies.values())
    made = [latest(entry.id) for entry in entries if not isinstance(entry, Undo)]
    for kind in (Answers, Entry):  # each log holds the undos of its own entries
        if ids := [id for id in made if id not in records.undone and isinstance(records.entries[id], kind)]:
            records.add(Undo(entries=ids, reason="Undone at the desk."))
    restored |= {id: copy.id for id, copy in copies.items()}


def last_at_desk(records: Records, script: ScriptId) -> list[Entry]:
    """The script's latest entry that was made on this copy, if it has one."""
    typed = [entry for entry in records.answers_of(script) if not entry.source]
    own: list[Entry] = [entry for entry in (*typed, *records.overrides_of(script)) if not entry.via]
    return sorted(own, key=lambda entry: entry.time)[-1:]


def _now() -> str:
    """Finer than the logs' usual second, since it is all that orders entries across the two logs."""
    return datetime.now(UTC).isoformat(timespec="microseconds")


def _copies(entries: Sequence[Entry], **changes: Any) -> dict[str, Entry]:
    """By the original's id. Copies overrule each other as their originals did."""
    ids = {entry.id: Entry().id for entry in entries}
    return {
        entry.id: replace(
            entry, id=ids[entry.id], replaces=[ids.get(id, id) for id in entry.replaces], **changes
        )
        for entry in entries
    }
