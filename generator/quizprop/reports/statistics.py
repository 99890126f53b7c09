"""What the class's marks say about the exam. Parts that are open or dropped count in nothing."""

from collections import Counter, defaultdict
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from quizprop.grading.class_marks import ClassMarks
from quizprop.grading.scores import PartScore

MIN_SCRIPTS = 5  # fewer say nothing about discrimination


class PartStatistics(NamedTuple):
    example: PartScore
    marked: int
    mean: float | None  # the share of the points that the class earned: the lower, the harder
    discrimination: float | None  # correlation with the share earned on the other parts
    verdicts: Counter[str]


class TopicResult(NamedTuple):
    topic: str
    mean: float


class MistakeCount(NamedTuple):
    id: str
    name: str
    explanation: str  # as one of the students was told it
    students: int
    parts: list[str]


def marked_shares(book: ClassMarks) -> list[Decimal]:
    """Each script's share of the points of its marked parts, if it has any."""
    possible = (sum(p.out_of for p in script.parts if p.points is not None) for script in book.scripts)
    return [script.total / out_of for script, out_of in zip(book.scripts, possible, strict=True) if out_of]


def histogram(book: ClassMarks) -> list[int]:
    """Count the scripts that earned each tenth of their marked points. Full marks count in the top tenth."""
    tenths = Counter(min(int(10 * share), 9) for share in marked_shares(book))
    return [tenths[tenth] for tenth in range(10)]


def part_statistics(book: ClassMarks) -> list[PartStatistics]:
    """Work out each part's share right and discrimination, in the order of the exam file."""
    # By template too, since students' own worksheets ask different things under one number.
    scores: dict[tuple[str, str], list[PartScore]] = defaultdict(list)
    columns: dict[tuple[str, str], list[int]] = defaultdict(list)
    for column, script in enumerate(book.scripts):
        for score in script.parts:
            scores[asked := (score.id, score.question.template)].append(score)
            columns[asked].append(column)
    place = {id: place for place, id in enumerate(book.papers.part_ids)}
    order = sorted(scores, key=lambda asked: (scores[asked][0].question.slot, asked[1], place[asked[0]]))
    # Each has a row for each part and a column for each script. A part without a mark is worth 0.
    points, worth = np.zeros((2, len(order), len(book.scripts)))
    for row, asked in enumerate(order):
        points[row, columns[asked]] = [float(score.points or 0) for score in scores[asked]]
        worth[row, columns[asked]] = [0 if s.points is None else s.part.points for s in scores[asked]]
    other_points, other_worth = points.sum(axis=0) - points, worth.sum(axis=0) - worth

    def statistics_of(row: int, answers: list[PartScore]) -> PartStatistics:
        marked = worth[row] > 0
        both = row, marked & (other_worth[row] > 1e-9)  # scripts with marks here and elsewhere
        return PartStatistics(
            example=answers[0],
            marked=int(marked.sum()),
            mean=float(points[row].sum() / worth[row].sum()) if marked.any() else None,
            discrimination=_correlation(points[both] / worth[both], other_points[both] / other_worth[both]),
            verdicts=Counter(score.verdict for score in answers),
        )

    return [statistics_of(row, scores[asked]) for row, asked in enumerate(order)]


def _correlation(first: np.ndarray, second: np.ndarray) -> float | None:
    if len(first) < MIN_SCRIPTS or min(first.std(), second.std()) < 1e-9:
        return None
    return float(np.corrcoef(first, second)[0, 1])


def topic_results(parts: list[PartStatistics]) -> list[TopicResult]:
    """Work out the share of each topic's points that the class earned, the weakest topic first."""
    earned: dict[str, float] = defaultdict(float)
    worth: dict[str, float] = defaultdict(float)
    for part in parts:
        if part.mean is not None:
            weight = part.marked * part.example.part.points
            earned[part.example.question.topic] += weight * part.mean
            worth[part.example.question.topic] += weight
    return sorted((TopicResult(topic, earned[topic] / worth[topic]) for topic in worth), key=lambda t: t.mean)


def common_mistakes(book: ClassMarks) -> list[MistakeCount]:
    """Count the students who made each named mistake, the commonest first. Each counts once for it."""
    made: dict[tuple[str, str], list[tuple[int, PartScore]]] = defaultdict(list)
    for row, script in enumerate(book.scripts):
        for score in script.parts:
            if score.mistake and score.verdict != "dropped":
                made[score.question.template, score.mistake_ids[0]].append((row, score))
    counts = [
        MistakeCount(
            mistake,
            cases[0][1].mistake_name,
            cases[0][1].explanation,
            len({row for row, _ in cases}),
            sorted({score.id for _, score in cases}, key=book.papers.part_ids.index),
        )
        for (_, mistake), cases in made.items()
    ]
    return sorted(counts, key=lambda count: -count.students)
