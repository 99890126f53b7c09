"""What a marker's actions put on record, and how they are taken back."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from msgspec.structs import replace

from quizprop.errors import QuizpropError
from quizprop.grading.entries import Absence, Answers, Decision, Entry, Override, ScriptId, Undo
from quizprop.grading.points import Award
from quizprop.grading.records import Records
from quizprop.grading.review import override_of
from quizprop.grading.scores import PartScore


def enter_answers(records: Records, script: ScriptId, answers: Mapping[str, str]) -> None:
    """Record these answers, undoing any manual points on the same parts."""
    if not answers:
        return
    # Left standing, such points would outlast a blank, or return with the answer that they were for.
    if given := [override.id for override in records.overrides_of(script) if override.part in answers]:
        records.add(Undo(entries=given, reason="The answer was entered again."))
    records.enter(Answers(paper=script.paper, student=script.student, answers=dict(answers), time=_now()))


def give_points(records: Records, script: ScriptId, score: PartScore, award: Award) -> None:
    """Record points for one part of one script."""
    records.decide(replace(override_of(script, score, award), time=_now()))


def doubt_answer(records: Records, script: ScriptId, score: PartScore) -> None:
    """Say that an answer is to be read again. It loses its mark until then."""
    answers, doubts = {score.id: score.answer or ""}, {score.id: "It was pulled out to be read again."}
    records.enter(
        Answers(paper=script.paper, student=script.student, answers=answers, doubts=doubts, time=_now())
    )


def doubts_at_desk(records: Records, script: ScriptId, part: str) -> list[Answers]:
    """The entries by which a marker has asked for this answer to be read again."""
    return [entry for entry in records.readings(script, part) if part in entry.doubts and not entry.source]


def record_absence(records: Records, script: ScriptId) -> None:
    """Record that the student for whom this paper was printed did not sit the exam."""
    records.add(Absence(paper=script.paper, student=script.student, time=_now()))


def clear_script(records: Records, script: ScriptId) -> None:
    """Undo all of a script's answers and points, wherever they came from."""
    entries: list[Entry] = [*records.all_answers_of(script), *records.overrides_of(script)]
    if not entries:
        raise QuizpropError("Nothing is entered on this script.")
    _undo(records, [entry.id for entry in entries], clears=True)


def name_script(records: Records, script: ScriptId, student: str) -> ScriptId:
    """Move all that is on record about a script to its student. Each entry keeps its time."""
    answers = records.answers_of(script)
    if source := next((entry.source for entry in answers if entry.source and not entry.scan), ""):
        raise QuizpropError(
            f"These answers come from {source}.", "Name the student there, and grade it again."
        )
    named = ScriptId(script.paper, student)
    refuse_second_script(records, named)
    if named == script:
        return script
    if entries := [*answers, *records.overrides_of(script)]:
        copies = copies_of(records, entries, student=student, restores="")
        records.add(
            *(replace(copy, inferred=False) if isinstance(copy, Answers) else copy for copy in copies)
        )
        records.add(Undo(entries=[entry.id for entry in entries], reason="The script was given its student."))
    else:
        records.add(Answers(paper=script.paper, student=student, answers={}))
    return named


def refuse_second_script(records: Records, script: ScriptId) -> None:
    """Raise QuizpropError if this student has a script on another paper."""
    others = [id for id in records.script_ids() if id.student == script.student and id.paper != script.paper]
    if others:
        raise QuizpropError(
            f"{script.student} already has a script, on paper {others[0].paper}.",
            "If that one is a mistake, open it and type :clear.",
        )


def take_back(
    records: Records, entries: Sequence[Entry], clears: bool = False, refiles: bool = False
) -> None:
    """Reverse these entries. A log cannot undo an undo, so what one removed returns as a copy.

    With `refiles`, the scanned pages that this takes off their scripts are still to be filed.
    """
    removed = [records.entries[id] for id in _removed(records, entries)]
    copies = copies_of(records, removed)
    records.add(*(replace(copy, restores=old.id) for old, copy in zip(removed, copies, strict=True)))
    _undo(records, _made(records, entries), clears, refiles)


def stands(records: Records, entries: Sequence[Entry]) -> bool:
    """Whether nothing has reversed these entries. A key that was replaced has taken its logs with it."""
    return (
        all(entry.id in records.entries for entry in entries)
        and records.undone.isdisjoint(_made(records, entries))
        and records.undone.issuperset(_removed(records, entries))
    )


def built_upon(records: Records, entries: Sequence[Entry]) -> bool:
    """Whether a marker has since entered answers or points for the parts that these entries brought."""
    order = {id: number for number, id in enumerate(records.entries)}
    own = {entry.id for entry in entries}
    for entry in (entry for entry in entries if isinstance(entry, Answers) and entry.scan):
        typed = [one for one in records.answers_of(entry.script) if not one.source and one.id not in own]
        if any(order[one.id] > order[entry.id] and one.answers.keys() & entry.answers for one in typed):
            return True
        given = (one for one in records.overrides_of(entry.script) if one.id not in own)
        if any(one.part in entry.answers and one.time[:19] >= entry.time[:19] for one in given):
            return True
    return False


def last_at_desk(records: Records, script: ScriptId) -> list[Entry]:
    """The script's latest entry that was typed on this copy, or if it is empty, its absence or clearing."""
    entries: list[Answers | Override] = [*records.answers_of(script), *records.overrides_of(script)]
    if entries:
        own: list[Entry] = [entry for entry in entries if not entry.source and not entry.via]
        return sorted(own, key=lambda entry: entry.time)[-1:]
    absences = (one for one in records.history(*Absence.SUBJECT) if isinstance(one, Absence))
    if absent := [one for one in absences if one.script == script and not one.via]:
        return [absent[-1]]
    cleared = (entry for entry in records.cleared() if entry.script == script)
    undos = {undo.id: undo for undo in (records.clearings[entry.id] for entry in cleared)}.values()
    latest = max((undo.time for undo in undos), default="")
    return [undo for undo in undos if undo.time == latest]


def _made(records: Records, entries: Sequence[Entry]) -> list[str]:
    return [records.latest(entry.id) for entry in entries if not isinstance(entry, Undo)]


def _removed(records: Records, entries: Sequence[Entry]) -> list[str]:
    return [records.latest(id) for entry in entries if isinstance(entry, Undo) for id in entry.entries]


def _undo(records: Records, ids: list[str], clears: bool, refiles: bool = False) -> None:
    reason, time = "Cleared at the desk." if clears else "Undone at the desk.", _now()
    for kind in (Answers, Decision):  # each log holds the undos of its own entries
        if own := [id for id in ids if isinstance(records.entries[id], kind)]:
            records.add(Undo(entries=own, reason=reason, time=time, clears=clears, by_machine=refiles))


def _now() -> str:
    """The time to the microsecond, since it is all that orders entries across the two logs."""
    return datetime.now(UTC).isoformat(timespec="microseconds")


def copies_of(records: Records, entries: Sequence[Entry], **changes: Any) -> list[Entry]:
    """Copy entries under ids of their own. The copies overrule and refer to other entries as their originals did."""
    ids = {entry.id: Entry().id for entry in entries}

    def now(id: str) -> str:
        return ids.get(records.latest(id), records.latest(id))

    copies = [
        replace(old, id=ids[old.id], replaces=list(map(now, old.replaces)), **changes) for old in entries
    ]
    for copy in copies:
        if isinstance(copy, Decision):
            copy.read_from = now(copy.read_from)
    return copies
