"""Whether two drawings of a paper look the same to the student, whatever their keys say."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from quizprop.answers import Array
from quizprop.papers.key import Paper
from quizprop.questions.question import Part, Question


def first_difference(old: Sequence[Question], new: Sequence[Question]) -> str:
    """In words; empty if they print alike."""
    if len(old) != len(new):
        return f"it had {len(old)} questions and would have {len(new)}"
    for number, (before, after) in enumerate(zip(old, new, strict=True), 1):
        if before.template != after.template:
            return f"question {number} was {before.template} and would be {after.template}"
        was, would_be = _printed(before), _printed(after)
        for aspect in was:
            if was[aspect] != would_be[aspect]:
                return f"the {aspect} of question {number} ({before.template}) would differ"
    return ""


def key_changes(old: Sequence[Paper], new: Sequence[Paper]) -> Counter[str]:
    """For papers that print alike: on how many each part's key differs."""
    return Counter(
        f"part ({now.letter}) of {after.template}"
        for papers in zip(old, new, strict=False)
        for before, after in zip(*(paper.questions for paper in papers), strict=True)
        for was, now in zip(before.parts, after.parts, strict=True)
        if was.answer != now.answer
    )


def structure(question: Question) -> object:
    """What must be the same on every paper of an exam."""
    return question.template, [(part.kind, part.points, _boxes(part)) for part in question.parts]


def _printed(question: Question) -> dict[str, Any]:
    asked = " ".join([question.text, *(part.prompt for part in question.parts)])
    return {
        "text": question.text,
        "section": question.section,
        "figure": {name: figure for name, figure in question.figures.items() if f":{name})" in asked},
        "parts": [(part.kind, part.prompt, part.rule.instruction) for part in question.parts],
        "options or boxes": [(part.options, _boxes(part)) for part in question.parts],
        "points": [part.points for part in question.parts],
    }


def _boxes(part: Part) -> object:
    return np.shape(part.rule.value) if isinstance(part.rule, Array) else len(part.options)
