"""How each of one student's marks came about. The page is shown to that student, so it names no other."""

import re
from collections import defaultdict
from datetime import datetime
from typing import NamedTuple

from quizprop.grading.entries import Accept, Credit, Decision, Drop, Override, Points, ScriptId, Undo
from quizprop.grading.scores import PartScore, show_points
from quizprop.jobs.desk import Desk

_SHORTEST = 3  # a shorter piece of a name would hide ordinary words


class Event(NamedTuple):
    time: str
    what: str
    reason: str = ""
    status: str = ""  # empty while it stands


def histories(desk: Desk, script: ScriptId) -> dict[str, list[Event]]:
    """By part: when its answer was entered, and every decision that has borne on it."""
    records, others = desk.records, _other_students(desk, script)
    entries = list(records.entries.values())
    decisions = [entry for entry in entries if isinstance(entry, Decision)]
    undos = {id: entry for entry in entries if isinstance(entry, Undo) for id in entry.entries}
    found: dict[str, list[Event]] = defaultdict(list)
    for score in desk.tallies[script].score.parts:
        # An answer that was corrected may have been another student's, entered on the wrong script.
        for entry in [entry for entry in records.answers_of(script) if score.id in entry.answers][-1:]:
            how = "read from a file" if entry.source else "entered at the desk"
            found[score.id].append(Event(local_time(entry.time), f"Answer {how}."))
        for decision in decisions:
            if what := _bearing(decision, script, score):
                status = "" if decision in score.decisions else "Not in force"
                if undo := undos.get(decision.id):
                    status = f"Withdrawn {local_time(undo.time)}. {_masked(undo.reason, others)}".strip()
                reason = _masked(decision.reason, others)
                found[score.id].append(Event(local_time(decision.time), what, reason, status))
    return found


def local_time(stamp: str) -> str:
    return datetime.fromisoformat(stamp).astimezone().strftime("%Y-%m-%d %H:%M %Z")


def _bearing(decision: Decision, script: ScriptId, score: PartScore) -> str:
    """What the decision does to this part, in words; empty if it is about something else."""
    out_of = f"of {score.part.points:g}"
    match decision:
        case Override() if (decision.script, decision.part) == (script, score.id):
            return f"Given {show_points(decision.points)} {out_of}."
        case Points() if ("points", score.id, score.paper, score.answer) in decision.subjects:
            return f"This answer is given {show_points(decision.points)} {out_of}."
        case Accept() if decision.part == score.id and score.paper in decision.papers:
            return "A second answer is accepted."
        case Credit() if score.id in decision.parts and decision.mistake == score.mistake:
            return f"This mistake earns {decision.share:.0%}."
        case Drop() if decision.part == score.id:
            return "The part is dropped for the whole class."
    return ""


def _other_students(desk: Desk, script: ScriptId) -> set[str]:
    """Every id, code, address and piece of a name by which a reason could point at someone else."""
    own: set[str] = set()
    others: set[str] = set()
    for id, tally in desk.tallies.items():
        paper, name = desk.papers.by_code[id.paper], tally.score.name
        contacts = [paper.aliases.get(role, "") for role in ("email", "login") if paper.student == id.student]
        words = re.findall(r"\w+", f"{name} {id.student}")
        pieces = [text for text in (*id, *contacts, *words) if len(text) >= _SHORTEST or not text.isascii()]
        is_own = id == script or (id.student and id.student == script.student)
        (own if is_own else others).update(text.lower() for text in (name, *pieces) if text)
    return others - own


def _masked(reason: str, others: set[str]) -> str:
    lowered = reason.lower()
    for text in sorted((text for text in others if text in lowered), key=len, reverse=True):
        reason = re.sub(rf"(?<![a-z0-9]){re.escape(text)}(?![a-z0-9])", "[…]", reason, flags=re.I)
    return reason
