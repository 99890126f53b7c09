"""How each of one student's marks came about. The page is shown to that student, so it names no other."""

import secrets
from collections import defaultdict
from datetime import datetime
from typing import NamedTuple

from quizprop.answers.inputs import Prose
from quizprop.grading.entries import Accept, Answers, Credit, Decision, Drop, Override, Points, ScriptId
from quizprop.grading.points import show_points
from quizprop.grading.records import Records
from quizprop.grading.scores import PartScore, score_script
from quizprop.jobs.mark import Desk
from quizprop.locale import gettext, translated


class Ticket:
    """What opens an appeal page: a token for one script, which opens nothing else at the desk.

    There is one at a time, so the browser's history does not show a student the page of the one before.
    """

    def __init__(self) -> None:
        self.script, self.token = ScriptId("", ""), secrets.token_urlsafe(32)

    def issue(self, script: ScriptId) -> None:
        if script != self.script:
            self.script, self.token = script, secrets.token_urlsafe(32)


class Event(NamedTuple):
    """One line of a part's record, in the current language."""

    time: str
    what: str
    comment: str = ""
    in_force: bool = True


def histories(desk: Desk, script: ScriptId) -> dict[str, list[Event]]:
    """List, by part, the answers and the decisions on it that were not undone."""
    records = desk.records
    decisions = [
        e for e in records.entries.values() if isinstance(e, Decision) and e.id not in records.undone
    ]
    found: dict[str, list[Event]] = defaultdict(list)
    for score in desk.tallies[script].score.parts:
        standing = records.readings(script, score.id)
        entries = [entry for entry in records.answers_of(script) if score.id in entry.answers]
        for entry in entries:
            if entry not in standing and (earlier := _earlier_answer(desk, score, entry, entries)):
                found[score.id].append(Event(local_time(entry.time), _origin(entry), earlier, False))
        if standing and score.id not in standing[-1].doubts:
            found[score.id].append(Event(local_time(standing[-1].time), _origin(standing[-1])))
        for decision in decisions:
            if what := _effect(decision, script, score):
                in_force = decision in score.decisions and not score.is_open
                comment = desk.comments.shown(decision, script, score) if in_force else ""
                found[score.id].append(Event(local_time(decision.time), what, translated(comment), in_force))
    return found


def local_time(stamp: str) -> str:
    return datetime.fromisoformat(stamp).astimezone().strftime("%Y-%m-%d %H:%M %Z")


def _origin(entry: Answers) -> str:
    if entry.scan:
        return gettext("Answer read from the scan.")
    return gettext("Answer read from a file.") if entry.source else gettext("Answer entered at the desk.")


def _earlier_answer(desk: Desk, score: PartScore, entry: Answers, entries: list[Answers]) -> str:
    """Say what a replaced entry said and what that earns, or nothing if it made no difference."""
    text = entry.answers[score.id]
    if text == score.answer or score.id in entry.doubts or not (text or entry.is_seen_blank(score.id)):
        return ""
    if not text:
        return gettext("It was blank.")
    if _may_be_anothers(desk, score, entry, entries):
        return gettext("It is not shown, since it may have been somebody else's.")
    script = desk.records.script(entry.script)
    script.answers[score.id] = text
    script.doubts.pop(score.id, None)
    script.conflicts.pop(score.id, None)
    script.by_machine.discard(score.id)
    then = next(one for one in score_script(desk.papers, script, Records()).parts if one.id == score.id)
    if then.points is None:
        return gettext("It was “{answer}”.", answer=text)
    return gettext(
        "It was “{answer}”, which earns {points} of {total}.",
        answer=text,
        points=show_points(then.points),
        total=show_points(then.out_of),
    )


def _may_be_anothers(desk: Desk, score: PartScore, entry: Answers, entries: list[Answers]) -> bool:
    """Say whether a replaced answer may be another student's, entered on the wrong script.

    That is so of sentences, of a row with a name that is not the student's, of one side of a conflict, and of
    a text that another script has.
    """
    text = entry.answers[score.id]
    if text == score.part.answer:
        return False
    if isinstance(score.part.rule.input, Prose):
        return True
    if desk.people.named(desk.records.script(entry.script), [entry]).dispute:
        return True
    rivals = (
        other
        for other in entries
        if other.answers[score.id] not in (text, "") and (other.scan or other.place != entry.place)
    )
    if entry.scan:  # the page says whose it is, unless two pages differ
        return any(other.scan for other in rivals)
    if any(
        not other.scan and other.id not in entry.replaces and entry.id not in other.replaces
        for other in rivals
    ):
        return True
    others = (tally.score for id, tally in desk.tallies.items() if id != entry.script)
    return any((one.id, one.answer) == (score.id, text) for other in others for one in other.parts)


def _effect(decision: Decision, script: ScriptId, score: PartScore) -> str:
    """Say what the decision does to this part, or nothing if it is about something else."""
    total = f"{score.part.points:g}"
    match decision:
        case Override() if (decision.script, decision.part) == (script, score.id):
            return gettext("Given {points} of {total}.", points=show_points(decision.points), total=total)
        case Points() if ("points", score.id, score.paper, score.answer) in decision.subjects:
            return gettext(
                "This answer is given {points} of {total}.", points=show_points(decision.points), total=total
            )
        case Accept() if decision.part == score.id and score.paper in decision.papers:
            return gettext("A second answer is accepted.")
        case Credit() if score.id in decision.parts and decision.mistake in score.mistake_ids:
            return gettext("This mistake earns {percent}.", percent=f"{decision.share:.0%}")
        case Drop() if score.id in decision.parts:
            return gettext("The whole question is dropped for the whole class.")
        case Drop() if decision.part == score.id:
            return gettext("The part is dropped for the whole class.")
    return ""
