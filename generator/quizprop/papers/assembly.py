"""Putting drawn questions on a paper: their order, labels and points."""

import re
from collections.abc import Sequence
from fractions import Fraction

from msgspec import structs

from quizprop.answers.formulas.evaluator import mentions
from quizprop.errors import QuizpropError
from quizprop.questions.question import Part, Question

_POINT_STEPS = [Fraction(1, parts) for parts in (1, 2, 4, 10, 20, 100)]
_NUMBER = re.compile(r"(?<![\w^{])\d[\d.]*|(?<=frac\{)\d|(?<=\}\{)\d")  # but no subscript or power


def numbered(questions: Sequence[Question]) -> list[Question]:
    return [
        structs.replace(
            question, parts=[structs.replace(part, label=f"{number}{part.letter}") for part in question.parts]
        )
        for number, question in enumerate(questions, 1)
    ]


def worth(question: Question, points: float | None, shares: Sequence[float] = ()) -> Question:
    """Give the parts these shares of the points. Shares that do not suit them are made anew from their weights."""
    if points is None:
        return question
    weights = [part.points for part in question.parts]
    if not _are_fair([Fraction(str(share)) for share in shares], points, weights):
        shares = share_points(points, weights)
    parts = [structs.replace(part, points=share) for part, share in zip(question.parts, shares, strict=True)]
    return structs.replace(question, parts=parts)


def shares_by_effort(question: Question, points: float) -> list[float]:
    """Share the points so that the harder parts gain by the rounding. Another draw may rank them otherwise."""
    weights = [part.points for part in question.parts]
    hardness = [(_depth(part.name, question), _effort(part, question)) for part in question.parts]
    return share_points(points, weights, [sorted(hardness).index(one) for one in hardness])


def share_points(points: float, weights: Sequence[float], efforts: Sequence[float] = ()) -> list[float]:
    """The roundest shares that stay near the weights and sum exactly.

    Among parts of one weight, what is left over goes to those of the most effort, and then to the later ones.
    """
    total, ideal = Fraction(str(points)), _ideal_shares(points, weights)
    if all((2 * share).denominator == 1 for share in ideal):
        return [float(share) for share in ideal]
    efforts = efforts or [0] * len(weights)
    for step in _POINT_STEPS:
        shares = [share // step * step for share in ideal]
        neediest = sorted(range(len(shares)), key=lambda i: (shares[i] - ideal[i], -efforts[i], -i))
        for index in neediest[: (total - sum(shares)) // step]:
            shares[index] += step
        if _are_fair(shares, points, weights):
            return [float(share) for share in shares]
    raise QuizpropError(f"{points:g} points cannot be shared among {len(weights)} parts in hundredths.")


def _ideal_shares(points: float, weights: Sequence[float]) -> list[Fraction]:
    return [Fraction(str(points)) * Fraction(weight) / sum(map(Fraction, weights)) for weight in weights]


def _are_fair(shares: Sequence[Fraction], points: float, weights: Sequence[float]) -> bool:
    """Whether the shares add up, each is within half of its ideal, and twice the weight always earns more."""
    if len(shares) != len(weights) or sum(shares) != Fraction(str(points)):
        return False
    pairs = list(zip(shares, _ideal_shares(points, weights), strict=True))
    return all(abs(share - ideal) <= ideal / 2 for share, ideal in pairs) and not any(
        ideal >= 2 * other_ideal and share <= other for share, ideal in pairs for other, other_ideal in pairs
    )


def _depth(name: str, question: Question) -> int:
    """How many results, one built on another, lead up to a part or a step."""
    formulas = {step: formula for step, formula in question.steps.items() if isinstance(formula, str)}
    formulas |= {part.name: part.formula for part in question.parts}
    depths: dict[str, int] = {}

    def depth(name: str) -> int:
        if name not in depths:
            depths[name] = 0  # a formula's variable may have the name of its part
            used = mentions(formulas[name]) & formulas.keys() if formulas[name] else ()
            depths[name] = max((depth(other) + 1 for other in used), default=0)
        return depths[name]

    return depth(name)


def _effort(part: Part, question: Question) -> float:
    """How much work a part is: the numbers in its working, and the numbers and words in its answer."""
    sharing = sum(other.working == part.working for other in question.parts)
    return len(_NUMBER.findall(part.working)) / sharing + len(re.findall(r"\w[\w.]*(?:,\d{3})*", part.answer))
