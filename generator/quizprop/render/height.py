"""An upper bound on a question's printed height, in em. Asking Typst would lay it out twice."""

import math
import re

import numpy as np

from quizprop.answers import Array, Written
from quizprop.questions.question import Part, Question
from quizprop.render.svg import figure_height

_LINE, _GAP, _NAMES = 1.4, 0.9, 1.1
_NOT_PRINTED = re.compile(r"\\[a-zA-Z]+|[{}$`*]")
_TALL_MATHS = re.compile(r"\\(?:d?frac|sum|prod|sqrt|underbrace)")


def height_bound(question: Question, type_size: float) -> float:
    figures = sum(figure_height(figure) / type_size + _GAP for figure in question.figures.values())
    heading = 7 if question.section else 3
    return heading + figures + _text(question.text, 90) + sum(map(_part, question.parts))


def options_across(texts: list[str]) -> int:
    longest = max(map(len, texts))
    return (4 if len(texts) % 4 == 0 else 3) if longest <= 14 else 2 if longest <= 36 else 1


def _part(part: Part) -> float:
    rule = part.rule
    if not part.prompt:
        return 2.8
    prompt = f"{part.prompt} ({rule.instruction})"
    if options := part.options:
        across = options_across(options)
        rows = (
            max(_text(text, 85 // across) for text in options[at : at + across])
            for at in range(0, len(options), across)
        )
        return _text(prompt, 85) + sum(row - 0.4 for row in rows) + 3 * (part.kind == "order") + 1
    names = _NAMES if part.entry_names else 0
    if isinstance(rule, Array):
        return _text(prompt, 50) + (2.1 + names) * math.prod(np.shape(rule.value)[:-1])
    if part.kind in ("integer", "number", "shape"):
        return max(_text(prompt, 58), 2.9 + names)
    return _text(prompt, 85) + (11 if isinstance(rule, Written) else 3)


def _text(markdown: str, characters_per_line: int) -> float:
    """Every line of the source is counted as a line of its own, and wide letters count double."""
    displays = markdown.count("$$") / 2 + markdown.count("\\[")
    height = _GAP + _LINE * (markdown.count("\\\\") + displays + len(_TALL_MATHS.findall(markdown)) / 2)
    for line in _NOT_PRINTED.sub("", markdown).splitlines():
        width = len(line) if line.isascii() else len(line) + sum(ord(letter) > 0x2E80 for letter in line)
        height += math.ceil(width / characters_per_line) * (1.7 if line.startswith("|") else _LINE) or _LINE
    return height
