"""Papers differ mostly in their numbers, so a text is converted once with stand-ins for them."""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise

from quizprop.errors import QuizpropError

# Digits that Markdown or LaTeX reads as syntax (`1. item`, `x^23`, `&#60;`, `2em`) stay as they are.
_NUMBER = re.compile(
    r"(?=[-−\d^_\\#]|\w[.\d]|^)"  # most places cannot start a match, and this says so quickly
    r"(?:(^[ >]*\d+[.)] |[^\W\d]\.*\d[\w.]*|[\^_] *-?\d+|\\[a-z]*frac *\d+|#\w+)"
    r"|(?:(?<![\w\-<>])[-−](?!\d+\{))?[0-9]++(?:\.[0-9]++)?+(?![^\W\d]))",
    re.M,
)
_BLOCK_EDGE = re.compile(r"```.*?```|~~~.*?~~~|\$\$.*?\$\$|(\n\n(?=\S)|\n(?=- ))", re.S)
_STAND_IN = "70819263"
STAND_INS = re.compile(rf"{_STAND_IN}(\d{{5}})")


def blocks(markdown: str) -> list[str]:
    """The paragraphs, listings, tables and outermost bullets."""
    cuts = [0, *(edge.end() for edge in _BLOCK_EDGE.finditer(markdown) if edge[1]), len(markdown)]
    return [markdown[start:end] for start, end in pairwise(cuts)]


def once_per_skeleton(convert: Callable[[str], str]) -> Callable[[str], str]:
    """A faster `convert`, for one that copies the numbers of its Markdown unchanged."""

    @lru_cache(maxsize=4096)
    def converted(skeleton: str) -> list[str]:
        return STAND_INS.split(convert(skeleton))

    @lru_cache(maxsize=4096)
    def faster(markdown: str) -> str:
        numbers: list[str] = []

        def leave_out(match: re.Match[str]) -> str:
            if match[1]:
                return match[1]
            numbers.append(match[0])
            return f"{_STAND_IN}{len(numbers) - 1:05}"

        try:
            pieces = converted(_NUMBER.sub(leave_out, markdown)).copy()
            pieces[1::2] = [numbers[int(index)] for index in pieces[1::2]]
        except (QuizpropError, IndexError):  # an error must quote the real text
            return convert(markdown)
        return "".join(pieces)

    return faster
