"""Whether two drawings of a paper look the same to the student, whatever their keys say."""

import re
from collections.abc import Sequence

from quizprop.answers.inputs import Grid
from quizprop.questions.question import Part, Question


def print_alike(old: Sequence[Question], new: Sequence[Question]) -> bool:
    return list(map(_printed, old)) == list(map(_printed, new))


def structure(question: Question) -> object:
    """What must be the same on every paper of an exam."""
    return question.template, [(part.kind, part.points, _boxes(part)) for part in question.parts]


def unwrapped(text: str) -> str:
    """Markdown without the line breaks inside its paragraphs, which do not print."""
    return re.sub(r"(```.*?```|\n\n+)|\n *", lambda match: match[1] or " ", text, flags=re.S)


def _printed(question: Question) -> object:
    asked = " ".join([question.text, *(part.prompt for part in question.parts)])
    figures = {name: figure for name, figure in question.figures.items() if f":{name})" in asked}
    parts = [
        (unwrapped(part.prompt), part.rule.instruction, list(map(unwrapped, part.options)), part.entry_names)
        for part in question.parts
    ]
    return structure(question), question.section, unwrapped(question.text), figures, parts


def _boxes(part: Part) -> object:
    input = part.rule.input
    return input.shape if isinstance(input, Grid) else len(part.options)
