"""How each of one student's marks came about. The page is shown to that student, so it names no other."""

from collections import defaultdict
from datetime import datetime
from typing import NamedTuple

from quizprop.grading.entries import Accept, Credit, Decision, Drop, Override, Points, ScriptId
from quizprop.grading.points import show_points
from quizprop.grading.scores import PartScore
from quizprop.jobs.mark import Desk
from quizprop.locale import gettext, translated


class Event(NamedTuple):
    """One line of a part's record, in the current language."""

    time: str
    what: str
    comment: str = ""
    in_force: bool = True


def histories(desk: Desk, script: ScriptId) -> dict[str, list[Event]]:
    """List, by part, when its answer was entered and the decisions on it that were not undone."""
    records = desk.records
    decisions = [
        e for e in records.entries.values() if isinstance(e, Decision) and e.id not in records.undone
    ]
    found: dict[str, list[Event]] = defaultdict(list)
    for score in desk.tallies[script].score.parts:
        # What was corrected may have been another student's, entered on the wrong script.
        for entry in records.readings(script, score.id)[-1:]:
            how = (
                gettext("Answer read from a file.")
                if entry.source
                else gettext("Answer entered at the desk.")
            )
            found[score.id].append(Event(local_time(entry.time), how))
        for decision in decisions:
            if what := _effect(decision, script, score):
                in_force = decision in score.decisions and not score.is_open
                comment = desk.comments.shown(decision, script, score) if in_force else ""
                found[score.id].append(Event(local_time(decision.time), what, translated(comment), in_force))
    return found


def local_time(stamp: str) -> str:
    return datetime.fromisoformat(stamp).astimezone().strftime("%Y-%m-%d %H:%M %Z")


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
        case Drop() if decision.part == score.id:
            return gettext("The part is dropped for the whole class.")
    return ""
