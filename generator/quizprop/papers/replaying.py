"""Replaying a class's saved questions, except those that today's templates are known to give."""

from collections.abc import Container, Sequence
from functools import partial

from msgspec.structs import replace

from quizprop.course.output import Output
from quizprop.papers.corrections import Finding, compare
from quizprop.papers.key import Paper
from quizprop.papers.variants import Blueprint
from quizprop.papers.work_record import WorkRecord
from quizprop.questions.bank import Bank
from quizprop.workers import Workers


class Replayer:
    """Remembers the slots whose questions are all as the installed program draws them.

    A template in the course's folder is always replayed, since its Python may import or read anything.
    """

    def __init__(self, output: Output, bank: Bank) -> None:
        self._record, self._bank = WorkRecord(output, "replayed"), bank

    def findings(
        self, papers: Sequence[Paper], blueprint: Blueprint, workers: Workers
    ) -> list[list[Finding]]:
        """For each saved paper, where today's templates give something else."""
        due = {
            index
            for index, slot in enumerate(blueprint.slots)
            if slot.id in self._bank.own_ids
            or self._record.recall(str(index), _inputs(index, papers, blueprint)) is None
        }
        # One paper is replayed whatever the record says, as a check on it.
        due |= {finding.slot for finding in compare(blueprint, (0, papers[0]))}
        if not due:
            return [[] for _ in papers]
        cut = [replace(paper, questions=[q for q in paper.questions if q.slot in due]) for paper in papers]
        return list(workers.map(partial(compare, blueprint), list(enumerate(cut)), "Checking saved papers"))

    def remember(self, papers: Sequence[Paper], blueprint: Blueprint, changed: Container[int]) -> None:
        """Record each slot that was drawn or corrected by today's template: not one that `changed` or was lent."""
        lent = {slot for paper in papers for slot in paper.borrowed or ()}
        for index, slot in enumerate(blueprint.slots):
            if index not in changed and index not in lent and slot.id not in self._bank.own_ids:
                self._record.add(str(index), _inputs(index, papers, blueprint))
        self._record.save()


def _inputs(index: int, papers: Sequence[Paper], blueprint: Blueprint) -> object:
    """All that replaying a slot goes by. The slot holds the text of its template and of the catalogues."""
    asked = [
        (question, paper.origin(index, blueprint.sitting, number))
        for number, paper in enumerate(papers)
        for question in paper.questions
        if question.slot == index
    ]
    slot = blueprint.slots[index]
    limits = replace(slot.limits, used=sorted(slot.limits.used))  # a set has another order in each process
    return replace(slot, limits=limits, recipe=None), asked  # the recipe follows from the other fields
