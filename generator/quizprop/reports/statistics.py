"""What the class's marks say about the exam. Parts that are open or dropped count in nothing."""

from collections import Counter, defaultdict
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


def histogram(book: ClassMarks) -> list[int]:
    """Count the scripts that earned each tenth of the maximum. Full marks count in the top tenth."""
    tenths = Counter(min(int(10 * s.total / s.out_of), 9) for s in book.scripts if s.out_of)
    return [tenths[tenth] for tenth in range(10)]


def part_statistics(book: ClassMarks) -> list[PartStatistics]:
    """Work out each part's difficulty and discrimination, in the order of the exam file."""
    row_of = {id: row for row, id in enumerate(book.papers.part_ids)}
    scores: dict[str, list[PartScore]] = defaultdict(list)
    # Each has a row for each part and a column for each script. A part without a mark is worth 0.
    points, worth = np.zeros((2, len(row_of), len(book.scripts)))
    for column, script in enumerate(book.scripts):
        for score in script.parts:
            scores[score.id].append(score)
            if score.points is not None:
                cell = row_of[score.id], column
                points[cell], worth[cell] = float(score.points), score.part.points
    other_points, other_worth = points.sum(axis=0) - points, worth.sum(axis=0) - worth

    def statistics_of(id: str) -> PartStatistics:
        row = row_of[id]
        marked = worth[row] > 0
        both = row, marked & (other_worth[row] > 1e-9)  # scripts with marks here and elsewhere
        return PartStatistics(
            example=scores[id][0],
            marked=int(marked.sum()),
            mean=float(points[row].sum() / worth[row].sum()) if marked.any() else None,
            discrimination=_correlation(points[both] / worth[both], other_points[both] / other_worth[both]),
            verdicts=Counter(score.verdict for score in scores[id]),
        )

    return [statistics_of(id) for id in row_of if id in scores]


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
