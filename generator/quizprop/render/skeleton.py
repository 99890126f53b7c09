"""Papers differ mostly in their numbers, so a text is converted once with stand-ins for them."""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise

from quizprop.errors import QuizpropError
from quizprop.questions.markdown import BRACKETED_MATH

# Digits and signs that Markdown or LaTeX reads as syntax stay as they are.
_SYNTAX = (
    r"^[ >]*\d+[.)] |#\w+",  # a list item, &#60;
    r"[^\W\d]\.*\d[\w.]*",  # a name
    r"\d*\.\d+\.\d[\d.]*",  # 1.2.3, which is no number
    r"[\^_] *-?\d+",  # x^23
    r"\\[a-z]*(?:frac|binom)(?!\{)[^$]*",  # \frac x -1
    r"(?:\\[a-z]+(?:\[\d\])?|\.|\{,\}) *-",  # \hat -1
)
_SIGN = r"(?<![\w\-<>])[-−](?![\d.]++ *[{^_'])"
_NUMBER = re.compile(
    r"(?=[-−\d^_\\#.{]|\w[.\d]|^)"  # most places cannot start a match, and this says so quickly
    rf"(?:({'|'.join(_SYNTAX)})|(?:{_SIGN})?[0-9]++(?:\.[0-9]++)?+(?![^\W\d]))",
    re.M,
)
_BLOCK_EDGE = re.compile(
    rf"```.*?```|~~~.*?~~~|\$\$.*?\$\$|{BRACKETED_MATH}|(?P<cut>\n\n(?=\S)|\n(?=- ))", re.S
)
_STAND_IN = "70819263"
STAND_INS = re.compile(rf"{_STAND_IN}(\d{{5}})")


def blocks(markdown: str) -> list[str]:
    """The paragraphs, listings, tables and outermost bullets."""
    cuts = [0, *(edge.end() for edge in _BLOCK_EDGE.finditer(markdown) if edge["cut"]), len(markdown)]
    return [markdown[start:end] for start, end in pairwise(cuts)]


def once_per_skeleton(convert: Callable[[str], str]) -> Callable[[str], str]:
    """A faster `convert`. A text whose numbers it does not copy whole, as in `\\frac 1 2`, is converted as it is."""

    @lru_cache(maxsize=4096)
    def converted(skeleton: str, count: int) -> list[str] | None:
        try:
            pieces = STAND_INS.split(convert(skeleton))
        except QuizpropError:  # an error must quote the real text
            return None
        return pieces if sorted(map(int, pieces[1::2])) == list(range(count)) else None

    @lru_cache(maxsize=4096)
    def faster(markdown: str) -> str:
        numbers: list[str] = []

        def leave_out(match: re.Match[str]) -> str:
            if match[1]:
                return match[1]
            numbers.append(match[0])
            return f"{_STAND_IN}{len(numbers) - 1:05}"

        skeleton = _NUMBER.sub(leave_out, markdown)
        if not (pieces := converted(skeleton, len(numbers))):
            return convert(markdown)
        return "".join(numbers[int(piece)] if index % 2 else piece for index, piece in enumerate(pieces))

    return faster
