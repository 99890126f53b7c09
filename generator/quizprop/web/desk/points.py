"""Points as a marker types them: a number with a reason, or the numbers of a rubric's criteria."""

import re

from quizprop.answers import Written
from quizprop.errors import QuizpropError
from quizprop.grading.entries import excerpt
from quizprop.grading.scores import earned
from quizprop.questions.question import Part

_MOST_CRITERIA = 9  # a digit each
_TICKS = re.compile(r"(\d(?: ?\d)*)(?:\s+(.*))?", re.S)


def criteria(part: Part) -> list[str]:
    """Those that have a key each. They share the part's points equally."""
    if not isinstance(part.rule, Written) or len(part.rule.rubric) > _MOST_CRITERIA:
        return []
    return part.rule.rubric or ["Says what the model answer says."]


def given_directly(text: str) -> tuple[str, str]:
    """The points and the reason in `#1.5 Right method`."""
    points, _, reason = text.removeprefix("#").strip().partition(" ")
    return points, reason.strip()


def given_by_rubric(text: str, part: Part) -> tuple[str, str]:
    """The points and the reason for `13`, which meets the first and third criteria, or `0 Off the topic`."""
    rubric, match = criteria(part), _TICKS.fullmatch(text)
    met = {int(digit) for digit in match[1].replace(" ", "")} if match else set()
    if not rubric or not match or max(met) > len(rubric) or (0 in met and len(met) > 1):
        ticks = f"the numbers of the criteria that it meets (1 to {len(rubric)}, or 0 for none), or "
        raise QuizpropError(
            f"This part is written, and {excerpt(text)} does not mark it."
            if text
            else "This part is written, so it cannot just match the key.",
            f"Type {ticks if rubric else ''}# and its points.",
        )
    findings = [
        f"{'Met' if number in met else 'Not met'}: {criterion.removesuffix('.')}."
        for number, criterion in enumerate(rubric, 1)
    ]
    points = earned(part.points, len(met - {0}) / len(rubric))
    return f"{points:f}", " ".join([*findings, match[2] or ""]).strip()
