"""Saved papers' questions for new papers, where today's template cannot give one of the same parts."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from quizprop.papers.key import Key
from quizprop.questions.question import Question


class Loan(NamedTuple):
    code: str  # of the paper that has the question
    origin: tuple[int, int]  # the sitting and paper that it was drawn for
    question: Question


def lend(keys: Sequence[Key], slot: int, count: int) -> list[Loan]:
    """That many questions from these keys. Those that the fewest papers have go first."""
    loans: dict[tuple[int, int], Loan] = {}
    uses = Counter[tuple[int, int]]()
    for key in keys:
        for number, paper in enumerate(key.papers):
            origin = paper.origin(slot, key.sitting, number)
            loans.setdefault(origin, Loan(paper.id, origin, paper.by_slot[slot]))
            uses[origin] += 1
    lent = []
    for _ in range(count):
        origin = min(uses, key=uses.__getitem__)
        uses[origin] += 1
        lent.append(loans[origin])
    return lent
