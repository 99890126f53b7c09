"""An upper bound on a question's printed height, in em. Asking Typst would lay it out twice."""

import math
import re
from typing import assert_never

from quizprop.answers.inputs import Grid, Line, Ordering, Prose, Selection, names_in
from quizprop.questions.question import Part, Question
from quizprop.render.svg import figure_height

SHORT_LINE = 15  # characters; a box for no more stands beside its prompt
_LINE, _GAP, _NAMES = 1.4, 0.9, 1.1
_NOT_PRINTED = re.compile(r"\\[a-zA-Z]+|[{}$`*]")
_TALL_MATHS = re.compile(r"\\(?:d?frac|sum|prod|sqrt|underbrace)")


def height_bound(question: Question, type_size: float) -> float:
    """The most that a question can take of a page, without its room to work."""
    figures = sum(figure_height(figure) / type_size + _GAP for figure in question.figures.values())
    heading = 7 if question.section else 3
    return heading + figures + _text_height(question.text, 90) + sum(map(_part_height, question.parts))


def options_across(texts: list[str]) -> int:
    """How many options stand side by side."""
    longest = max(map(len, texts))
    return (4 if len(texts) % 4 == 0 else 3) if longest <= 14 else 2 if longest <= 36 else 1


def _part_height(part: Part) -> float:
    if not part.prompt:
        return 2.8
    prompt, input = f"{part.prompt} ({part.rule.instruction})", part.rule.input
    names = _NAMES if names_in(input) else 0
    match input:
        case Line() if input.length <= SHORT_LINE:
            return max(_text_height(prompt, 58), 2.9 + names)
        case Line():
            return _text_height(prompt, 85) + 3 + names
        case Grid():
            return _text_height(prompt, 50) + (2.1 + names) * input.rows
        case Selection():
            return _text_height(prompt, 85) + _options_height(input.options) + 1
        case Ordering():
            return _text_height(prompt, 85) + _options_height(input.options) + 4
        case Prose():
            return _text_height(prompt, 85) + 2.2 * input.lines + 1
    assert_never(input)


def _options_height(options: list[str]) -> float:
    across = options_across(options)
    rows = (options[start : start + across] for start in range(0, len(options), across))
    return sum(max(_text_height(text, 85 // across) for text in row) - 0.4 for row in rows)


def _text_height(markdown: str, characters_per_line: int) -> float:
    """Bound the height of Markdown. Each line of its source starts a printed line, and wide letters count double."""
    displays = markdown.count("$$") / 2 + markdown.count("\\[")
    height = _GAP + _LINE * (markdown.count("\\\\") + displays + len(_TALL_MATHS.findall(markdown)) / 2)
    for line in _NOT_PRINTED.sub("", markdown).splitlines():
        width = len(line) if line.isascii() else len(line) + sum(ord(letter) > 0x2E80 for letter in line)
        height += math.ceil(width / characters_per_line) * (1.7 if line.startswith("|") else _LINE) or _LINE
    return height
