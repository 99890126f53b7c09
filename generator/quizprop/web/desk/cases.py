"""Scanned answers, lined up part by part across the class."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from quizprop.grading.entries import ScriptId
from quizprop.grading.scores import PartScore
from quizprop.jobs.mark import Desk, Tally


class Case(NamedTuple):
    """One part of one script."""

    tally: Tally
    score: PartScore

    @property
    def script(self) -> ScriptId:
        return self.tally.score.id

    @property
    def id(self) -> str:
        return f"{self.score.id} {self.script.paper} {self.script.student}"


def lined_up(desk: Desk, chosen: Callable[[Tally], Iterable[PartScore]]) -> dict[str, Case]:
    """List the chosen parts of every script by id: part by part, and within a part in the key's order."""
    by_part: dict[str, list[Case]] = {id: [] for id in desk.papers.part_ids}
    for script in sorted(desk.tallies, key=lambda id: (desk.papers.place[id.paper], id.student)):
        tally = desk.tallies[script]
        for score in chosen(tally):
            by_part[score.id].append(Case(tally, score))
    return {case.id: case for cases in by_part.values() for case in cases}


def case_at(desk: Desk, id: str) -> Case | None:
    """Find a case by its id, whether or not it is still in any line."""
    part, script = _split(id)
    tally = desk.tallies.get(script)
    return next((Case(tally, score) for score in tally.parts if score.id == part), None) if tally else None


def at_or_after(desk: Desk, cases: dict[str, Case], at: str) -> str:
    """Return this id or, if its case has left the line, that of the next one, going round at the end."""
    if at in cases:
        return at
    parts = {id: number for number, id in enumerate(desk.papers.part_ids)}

    def rank(id: str) -> tuple[int, int, str]:
        part, (paper, student) = _split(id)
        return parts.get(part, -1), desk.papers.place.get(paper, -1), student

    here = rank(at)
    return next((id for id in cases if rank(id) > here), next(iter(cases), ""))


def _split(id: str) -> tuple[str, ScriptId]:
    part, _, script = id.partition(" ")
    paper, _, student = script.partition(" ")
    return part, ScriptId(paper, student)
