"""The blank `responses.xlsx` beside a key."""

from collections.abc import Sequence

from quizprop.papers.key import Paper
from quizprop.tables.write import xlsx_bytes


def responses_sheet(papers: Sequence[Paper]) -> bytes:
    """A column for every label that is printed. Shuffling leaves each paper without some of them."""
    order = {part.label: (int(part.label[:-1]), part.letter) for paper in papers for part in paper.parts}
    labels = sorted(order, key=order.__getitem__)

    def row(paper: Paper) -> list[str | None]:
        own = {part.label for part in paper.parts}
        return [paper.id, paper.student, paper.name, *("" if label in own else None for label in labels)]

    return xlsx_bytes([["paper", "student", "name", *labels], *map(row, papers)])
