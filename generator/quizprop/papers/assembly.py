"""Putting drawn questions on a paper: their order, labels and points."""

from collections.abc import Sequence
from fractions import Fraction

from msgspec import structs

from quizprop.errors import QuizpropError
from quizprop.questions.question import Question

_POINT_STEPS = [Fraction(1, parts) for parts in (1, 2, 4, 10, 20, 100)]


def numbered(questions: Sequence[Question]) -> list[Question]:
    return [
        structs.replace(
            question, parts=[structs.replace(part, label=f"{number}{part.letter}") for part in question.parts]
        )
        for number, question in enumerate(questions, 1)
    ]


def worth(question: Question, points: float | None) -> Question:
    """Share the points among the parts by their weights."""
    if points is None:
        return question
    shares = share_points(points, [part.points for part in question.parts])
    parts = [structs.replace(part, points=share) for part, share in zip(question.parts, shares, strict=True)]
    return structs.replace(question, parts=parts)


def share_points(points: float, weights: Sequence[float]) -> list[float]:
    """The roundest shares that stay near the weights and sum exactly. Later parts take what is left over."""
    total = Fraction(str(points))
    ideal = [total * Fraction(weight) / Fraction(sum(weights)) for weight in weights]
    if all((4 * share).denominator == 1 for share in ideal):
        return [float(share) for share in ideal]
    for step in _POINT_STEPS:
        shares = [share // step * step for share in ideal]
        neediest = sorted(range(len(shares)), key=lambda index: (shares[index] - ideal[index], -index))
        for index in neediest[: (total - sum(shares)) // step]:
            shares[index] += step
        near = all(
            abs(share - fair) <= fair * Fraction(3, 10) for share, fair in zip(shares, ideal, strict=True)
        )
        if near and sum(shares) == total:
            return [float(share) for share in shares]
    raise QuizpropError(f"{points:g} points cannot be shared among {len(weights)} parts in hundredths.")
