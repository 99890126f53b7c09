"""Upper bounds on printed heights, in em. Asking Typst would lay everything out twice."""

import math
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import assert_never

from quizprop.answers.inputs import Grid, Line, Ordering, Prose, Selection, names_in
from quizprop.questions.figures import FIGURE_LINK, Figure
from quizprop.questions.question import Part, Question
from quizprop.render.document import NORMAL_SIZE
from quizprop.render.svg import figure_height

SHORT_LINE = 15  # characters; a box for no more stands beside its prompt
_LINE, _GAP, _NAMES = 1.4, 0.9, 1.1
_PICTURE = "x" * 30  # as an option, it takes half a line
_NOT_PRINTED = re.compile(r"\\[a-zA-Z]+|[{}$`*]")
_TALL_MATHS = re.compile(r"\\(?:d?frac|sum|prod|sqrt|underbrace)")


def parts_bound(question: Question) -> float:
    """The most that a question's parts can take."""
    asked = " ".join(text for part in question.parts for text in (part.prompt, *part.options))
    return sum(map(_part_height, question.parts)) + _figures_height(asked, question.figures)


def stem_bound(question: Question) -> float:
    """The most that a question's heading and text can take."""
    return (7 if question.section else 3) + markdown_bound(question.text, question.figures)


def markdown_bound(markdown: str, figures: Mapping[str, Figure]) -> float:
    """The most that Markdown can take at the full width, with those of the figures that it shows."""
    return _text_height(markdown, 90) + _figures_height(markdown, figures)


def printed_width(markdown: str) -> int:
    """About how many characters Markdown prints. Wide letters count double."""
    text = _NOT_PRINTED.sub("", markdown)
    return len(text) if text.isascii() else len(text) + sum(ord(letter) > 0x2E80 for letter in text)


def options_across(texts: list[str], line: float = 1) -> int:
    """How many options stand side by side. `line` is how much a line holds, compared with a normal one."""
    longest = max(len(FIGURE_LINK.sub(_PICTURE, text)) for text in texts) / line
    if len(texts) in (5, 6) and longest <= 7:
        return len(texts)
    return (4 if len(texts) % 4 == 0 else 3) if longest <= 14 else 2 if longest <= 36 else 1


def _figures_height(markdown: str, figures: Mapping[str, Figure]) -> float:
    shown = (figures[link["name"]] for link in FIGURE_LINK.finditer(markdown) if link["name"] in figures)
    return sum(figure_height(figure) / NORMAL_SIZE + _GAP for figure in shown)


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


@lru_cache(maxsize=1024)  # most prompts are the same on every paper
def _text_height(markdown: str, characters_per_line: int) -> float:
    """Bound the height of Markdown. Each line of its source starts a printed line."""
    displays = markdown.count("$$") / 2 + markdown.count("\\[")
    height = _GAP + _LINE * (markdown.count("\\\\") + displays + len(_TALL_MATHS.findall(markdown)) / 2)
    for line in markdown.splitlines():
        lines = math.ceil(printed_width(line) / characters_per_line)
        height += lines * (1.7 if line.startswith("|") else _LINE) or _LINE
    return height
