"""The whole class's marks: the rows of marks.csv, and what has changed since the last run."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import msgspec

from quizprop.grading.absences import excused_students
from quizprop.grading.entries import ScriptId
from quizprop.grading.people import People
from quizprop.grading.points import show_points
from quizprop.grading.problems import script_problems, swap_problems
from quizprop.grading.records import Records
from quizprop.grading.register import Register
from quizprop.grading.scores import ScriptScore, score_script
from quizprop.grading.swaps import Swap, find_swaps
from quizprop.papers.index import Papers
from quizprop.papers.key import Paper

PrintedMarks = list[tuple[ScriptId, dict[str, str]]]
_DROPPED = "dropped"


class Change(NamedTuple):
    script: ScriptId
    part: str  # empty when the whole script was withdrawn
    before: str  # empty where there was no mark
    after: str


@dataclass
class ClassMarks:
    papers: Papers
    scripts: list[ScriptScore]  # in the key's order
    absent: list[Paper]  # of the roster's students who have no script
    problems: list[str]
    awaited: list[Paper] = field(
        default_factory=list
    )  # with no script yet, since their pages wait for a person
    excused: set[str] = field(default_factory=set)  # students, with a script or without
    has_stray_pages: bool = False  # some wait for a person, and may be anybody's

    @cached_property
    def printed(self) -> PrintedMarks:
        """Each script's marks by part, as text. They are saved, so that the next run can say what changed."""
        return [
            (script.id, {s.id: show_points(s.points) if s.out_of else _DROPPED for s in script.parts})
            for script in self.scripts
        ]

    def rows(self) -> list[list[str]]:
        """The rows of marks.csv. Open and dropped parts have empty cells, as has an absent student."""
        ids = self.papers.part_ids
        rows = []
        for script, (_, marks) in zip(self.scripts, self.printed, strict=True):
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
        excused = [paper for paper in self.absent if paper.student in self.excused]
        absent = [paper for paper in self.absent if paper.student not in self.excused]
        for status, papers in (("absent", absent), ("excused", excused), ("provisional", self.awaited)):
            rows += [
                [paper.id, paper.student, paper.name, "", "", status, *[""] * len(ids)] for paper in papers
            ]
        rows.sort(key=lambda row: self.papers.place[row[0]])
        return [["paper", "student", "name", "total", "max", "status", *ids], *rows]

    def changes_since(self, saved: bytes, people: People) -> list[Change]:
        """How the marks differ from those that an earlier run saved."""
        now = dict(self.printed)
        by_student = {script.student: script for script in now}
        changes = []
        for known_as, before in _read_marks(saved):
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

    def new_since(self, saved: bytes) -> list[str]:
        """Name the scripts whose papers an earlier run had no marks for."""
        earlier = {script.paper for script, _ in _read_marks(saved)}
        return [str(script.id) for script in self.scripts if script.id.paper not in earlier]


def _read_marks(saved: bytes) -> PrintedMarks:
    try:
        return msgspec.json.decode(saved, type=PrintedMarks)
    except msgspec.DecodeError:
        return []  # they only serve to list changes, and are written anew


def mark_class(
    register: Register, waiting: Collection[str] = (), claimed: Collection[str] = ()
) -> ClassMarks:
    """Score every script on record, and hold back those that seem to be filed under the wrong paper.

    `waiting` are the codes of papers whose scanned pages are on no script yet, and `claimed` the students whose
    id may be on a scanned spare.
    """
    papers, records = register.papers, register.records
    waiting = {*waiting, *register.awaited_papers}
    scores = [score_script(papers, script, records) for script in register.scripts(records.script_ids())]
    scores.sort(key=lambda score: (papers.place[score.id.paper], score.id.student))
    swaps = find_swaps(papers, scores, suspects=register.hand_ins.replaced_on_trust)
    misfiled = _misfiled(swaps, scores, records)
    problems = [*script_problems(scores, register), *swap_problems(swaps, misfiled)]
    for score in scores:
        if score.id in misfiled:
            score.provisional, score.dispute = True, f"its answers fit paper {misfiled[score.id]}"
        if score.id.student in claimed:
            score.provisional = True
            problems.append(
                f"{score.id} is provisional, since a spare may be theirs too. Name it at the desk."
            )
    present = {score.id.student for score in scores}
    roster = register.people.roster
    unseen = [paper for student, paper in roster.items() if student not in present and not paper.withdrawn]
    absent = [paper for paper in unseen if paper.id not in waiting]
    awaited = [paper for paper in unseen if paper.id in waiting]
    excused = excused_students(records, register.people)
    has_stray_pages = not {paper.id for paper in roster.values()}.issuperset(waiting)
    return ClassMarks(papers, scores, absent, problems, awaited, excused, has_stray_pages)


def _misfiled(swaps: list[Swap], scripts: list[ScriptScore], records: Records) -> dict[ScriptId, str]:
    """The scripts that fit a paper which nobody else has sat, so that they cannot have been copied from it.

    An override with a note shows that a marker has looked into the script.
    """
    suspects = {swap.script for swap in swaps}
    sat = {script.id.paper for script in scripts if script.id not in suspects}
    unseen = (swap for swap in swaps if not any(one.note for one in records.overrides_of(swap.script)))
    return {swap.script: swap.fits for swap in unseen if swap.fits not in sat}
