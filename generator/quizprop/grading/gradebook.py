"""The whole class's marks: marks.csv, what changed since the last run, and what the teacher should know."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import tee
from typing import NamedTuple

import msgspec

from quizprop.errors import some
from quizprop.grading.entries import Override, ScriptId, excerpt
from quizprop.grading.people import People
from quizprop.grading.records import Records, Script
from quizprop.grading.scores import ScriptScore, show_points
from quizprop.grading.swaps import Swap, find_swaps
from quizprop.papers.index import Papers
from quizprop.papers.key import Paper

# Each script's printed marks by part, as the last run left them.
Snapshot = list[tuple[ScriptId, dict[str, str]]]
_DROPPED = "dropped"
_HELD = " Its total is provisional until the code or id is corrected, or it has an --override with a --note."


class Change(NamedTuple):
    script: ScriptId
    part: str  # empty when the whole script was withdrawn
    before: str  # empty where there was no mark
    after: str


@dataclass
class Gradebook:
    papers: Papers
    scripts: list[ScriptScore]  # in the key's order
    absent: list[Paper]  # of the roster's students who have no script

    def __post_init__(self) -> None:
        self.snapshot: Snapshot = [
            (script.id, {s.id: show_points(s.points) if s.out_of else _DROPPED for s in script.parts})
            for script in self.scripts
        ]

    def rows(self) -> list[list[str]]:
        """A part that is open or dropped has an empty cell, as has all of an absent student's row."""
        ids = self.papers.part_ids
        rows = []
        for script, (_, marks) in zip(self.scripts, self.snapshot, strict=True):
            totals = show_points(script.total), show_points(script.out_of)
            status = "provisional" if script.provisional else "final"
            rows.append(
                [
                    *script.id,
                    script.name,
                    *totals,
                    status,
                    *(marks.get(id, "").replace(_DROPPED, "") for id in ids),
                ]
            )
        rows += [
            [paper.id, paper.student, paper.name, "", "", "absent", *[""] * len(ids)] for paper in self.absent
        ]
        rows.sort(key=lambda row: self.papers.place[row[0]])
        return [["paper", "student", "name", "total", "max", "status", *ids], *rows]

    def changes_since(self, saved: bytes, people: People) -> list[Change]:
        try:
            earlier = msgspec.json.decode(saved, type=Snapshot)
        except msgspec.DecodeError:
            return []  # it only serves this list, and is written anew
        now = dict(self.snapshot)
        by_student = {script.student: script for script in now}
        changes = []
        for known_as, before in earlier:
            student = known_as.student if known_as in now else people.anyone(known_as.student)
            script = by_student.get(student, known_as) if student != known_as.student else known_as
            if not student and script not in now:  # it may have been given its student since
                script = next((id for id in now if id.paper == script.paper), script)
            if (after := now.get(script)) is None:
                changes.append(Change(script, "", "", ""))
            elif after != before:
                parts = [part for part in after if after[part] != before.get(part, "")]
                changes += [Change(script, part, before.get(part, ""), after[part]) for part in parts]
        return changes


def scripts_to_mark(
    ids: Iterable[ScriptId], papers: Papers, people: People, records: Records, problems: list[str]
) -> list[Script]:
    scripts = []
    for script in map(records.script, ids):
        if papers.has(script.codes):
            scripts.append(people.named(script, records.signatures(script.id)))
        else:
            problems.append(f"The answers of {script.id} are on record, but the key has no such paper.")
    return scripts


def grade_class(
    papers: Papers, people: People, records: Records, scored: Iterable[ScriptScore], problems: list[str]
) -> Gradebook:
    """`scored` may come in any order, and each is looked at as it comes, while others are still being marked."""

    def order(id: ScriptId) -> tuple[int, str]:
        return papers.place[id.paper], id.student

    scored, arriving = tee(scored)
    swaps = sorted(find_swaps(papers, arriving), key=lambda swap: order(swap.script))
    scores = sorted(scored, key=lambda script: order(script.id))
    misfiled = _misfiled(swaps, scores, records)
    problems += [
        f"Conflict in {score.id} of {script.id}, {excerpt(score.answer or '')}. {score.reason}"
        for script in scores
        if script.provisional
        for score in script.parts
        if score.conflict and score.is_open
    ]
    problems += [
        f"The script of {script.id} may be somebody else's: {script.dispute}. "
        "Its total is provisional until that is corrected."
        for script in scores
        if script.dispute
    ]
    for script in scores:
        if script.id in misfiled:
            script.provisional, script.dispute = True, f"its answers fit paper {misfiled[script.id]}"
    present = Counter(script.id.student for script in scores)
    absent = [
        paper for student, paper in people.roster.items() if student not in present and not paper.withdrawn
    ]
    problems += [
        f"{student} has scripts on {n} papers." for student, n in present.items() if student and n > 1
    ]
    if people.roster and (nameless := [script.id.paper for script in scores if not script.id.student]):
        problems.append(
            f"No student is named on paper {some(nameless)}. Give the id in the sheet, or with @ at the desk."
        )
    problems += _unentered(scores)
    if records.decided_parts:
        problems += _decision_trouble(scores, records) + _held_down(scores)
    problems += [
        f"The answers of {swap.script} fit paper {swap.fits} far better: {swap.right_there} right against "
        f"{swap.right_here}. Check the code on the script." + (_HELD if swap.script in misfiled else "")
        for swap in swaps
    ]
    return Gradebook(papers, scores, absent)


def _misfiled(swaps: list[Swap], scripts: list[ScriptScore], records: Records) -> dict[ScriptId, str]:
    """The scripts that fit a paper which nobody else has sat, so that they cannot have been copied from it.

    An override with a note shows that a marker has looked into the script.
    """
    suspects = {swap.script for swap in swaps}
    sat = {script.id.paper for script in scripts if script.id not in suspects}
    unseen = (swap for swap in swaps if not any(one.note for one in records.overrides_of(swap.script)))
    return {swap.script: swap.fits for swap in unseen if swap.fits not in sat}


def _unentered(scripts: list[ScriptScore]) -> list[str]:
    gaps = [
        (script.id, s.id)
        for script in scripts
        if script.provisional
        for s in script.parts
        if s.verdict == "not entered"
    ]
    if not gaps:
        return []
    students, parts = (list(dict.fromkeys(map(str, column))) for column in zip(*gaps, strict=True))
    return [
        f"Not entered yet: {some(parts)}, for {some(students, 5)}. "
        "Type / where a student left a part blank, and points such as #4 for a written answer."
    ]


def _held_down(scripts: list[ScriptScore]) -> list[str]:
    """A penalty looks the same as points that were given before the key was corrected, so both are listed."""
    lowered = {
        decision.id: (decision, score.otherwise)
        for script in scripts
        for score in script.parts
        for decision in score.decisions
        if score.points is not None and score.points < score.otherwise
    }
    return [
        f"Decision {id} ({decision}) gives less than the {show_points(earns)} that the answer now earns "
        f"without it. Unless that is meant, grade again with --undo {id}"
        for id, (decision, earns) in lowered.items()
    ]


def _decision_trouble(scripts: list[ScriptScore], records: Records) -> list[str]:
    scores = {(script.id, score.id): score for script in scripts for score in script.parts}
    trouble = [
        f"Conflict in {part} of {script}. {score.reason}"
        for (script, part), score in scores.items()
        if score.decisions and score.is_open
    ]
    for override in (decision for decision in records.decisions() if isinstance(decision, Override)):
        score = scores.get((override.script, override.part))
        if score and not score.decisions:
            trouble.append(
                f"Decision {override.id} ({override}) no longer applies: it was about the answer "
                f"{excerpt(override.answer)}, which is now {excerpt(score.answer or '')}."
            )
    return trouble
