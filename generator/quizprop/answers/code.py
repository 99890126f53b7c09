"""A blank in code, marked by what the filled-in code means.

This module is loaded at start-up, so it imports `quizprop.source` and the libraries only when they are needed.
"""

import re
import textwrap
from functools import cache, lru_cache
from importlib import import_module
from typing import TYPE_CHECKING, ClassVar, Self

from msgspec.structs import replace

from quizprop.answers import typed
from quizprop.answers.answer import Answer, visible
from quizprop.answers.code_signs import framework_of
from quizprop.answers.escaping import code_span
from quizprop.answers.inputs import Line
from quizprop.answers.mark import RIGHT, Mark, unreadable
from quizprop.answers.typed.style import UNASKED, Asked
from quizprop.locale import message

if TYPE_CHECKING:
    from quizprop.source.blanks.checker import BlankChecker
    from quizprop.source.blanks.listing import Examples
    from quizprop.source.libraries import Libraries

# The libraries that a blank may use, by framework: modules with a `LIBRARY`. Where two know a name, the first wins.
FRAMEWORKS = {
    "keras": (
        "quizprop.answers.keras.library",
        "quizprop.answers.sklearn.library",
        "quizprop.answers.matplotlib.library",
        "quizprop.answers.numpy.library",
    ),
    "pytorch": (
        "quizprop.answers.pytorch.library",
        "quizprop.answers.sklearn.library",
        "quizprop.answers.matplotlib.library",
        "quizprop.answers.numpy.library",
    ),
}

# A shape, a number, or a small example written as source: (4, 3), 0.1, "[0, 2, 1, 2]".
Example = tuple[int, ...] | int | float | str

_PLAIN_SIGNS = {
    **dict.fromkeys(map(ord, "‘’‚‛′´"), "'"),
    **dict.fromkeys(map(ord, "“”„‟″«»"), '"'),
    **dict.fromkeys(map(ord, "−–—‐‑"), "-"),
    **dict.fromkeys(map(ord, "\u00a0\u2009\u202f\u3000"), " "),
    **{code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},  # full-width forms
    ord("×"): "*",
    ord("÷"): "/",
    ord("\r"): "",
}
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_FENCED = r"(?s)```(?:(?:python|py)?[ \t]*\n)?(.*?)```|`([^`]*)`"
_COMMENTED = r"""((?:[^#'"\n]|'[^'\n]*'|"[^"\n]*")+)\s#(.*)"""


class Code(Answer):
    """`context` is a line or a listing with `___` at the blank, and `value` fills it."""

    context: str
    value: str
    arrays: dict[str, Example] = {}  # noqa: RUF012 - msgspec copies empty defaults
    also: list[str] = []  # noqa: RUF012

    max_length: ClassVar[int] = 1000

    @property
    def input(self) -> Line:
        return Line("code", 30)

    @property
    def framework(self) -> str:
        """The row of `FRAMEWORKS` that the listing and the key are written for."""
        return _framework_for(self.context, self.value) or "keras"

    @property
    def text(self) -> str:
        return self.value

    def shown(self, text: str) -> str:
        return code_span(text)

    def with_answer(self, text: str, asked: Asked = UNASKED) -> Self:
        if not text.strip():
            raise ValueError("A code answer cannot be empty.")
        return replace(self, value=text.strip(), also=[])

    def spellings(self) -> list[str]:
        """List common ways to type a right answer, for platforms that can only compare strings."""
        from quizprop.source.blanks.spellings import spellings

        def is_right(text: str) -> bool:
            return self.mark(text).verdict == "right"

        return spellings(libraries_of(self.framework), self.context, self._accepted, is_right)

    def could_mean(self, text: str) -> bool:
        """Tell, by its words alone, whether a draw's values could have made a declared mistake right."""
        from quizprop.source.blanks.coincidence import could_coincide

        libraries = libraries_of(self.framework)
        return any(could_coincide(libraries, key, text, self.context, self.arrays) for key in self._accepted)

    def means(self, text: str, other: str, asked: Asked = UNASKED) -> bool:
        from quizprop.source.parsing import lexemes

        if len(text) > self.max_length:
            return False
        code = _as_source(visible(text))
        return lexemes(code) == lexemes(other) or self._checker.means(code, other)

    def _judge(self, text: str, asked: Asked) -> Mark:
        if text == self.value.strip() or text in self.also:
            return RIGHT
        from quizprop.source.blanks.judgement import UNDECIDED
        from quizprop.source.parsing import lexemes
        from quizprop.source.values import SAME, UNSURE

        code = _as_source(text)
        if lexemes(code) in [lexemes(answer.strip()) for answer in self._accepted]:
            return RIGHT
        judgement = self._checker.judge(code)
        if not judgement.is_python:
            return unreadable(judgement.reason)
        if judgement.likeness == SAME:
            return Mark("right", 1.0, judgement.reason)
        if judgement.likeness == UNSURE:
            return Mark("review", 0.0, judgement.reason)
        if (ungrouped := _THOUSANDS.sub("", code)) != code and self._checker.judge(
            ungrouped
        ).likeness == SAME:
            return Mark(
                "review",
                0.0,
                message("Right if the comma only separates thousands, which Python does not allow."),
            )
        if not _framework_for(self.context, self.value) and framework_of(code) == "pytorch":
            return Mark("review", 0.0, UNDECIDED.reason)  # the listing's arrays may be tensors
        return Mark(
            "wrong", 0.0, judgement.reason, mistake="letter-case" if judgement.only_letter_case else ""
        )

    def _echo(self, text: str) -> str:
        code = " ".join(_as_source(text).replace("`", "'").split())
        return f"`{code}`" if code else ""

    @property
    def _accepted(self) -> list[str]:
        return [self.value, *self.also]

    @property
    def _checker(self) -> "BlankChecker":
        arrays = [(name, tuple(one) if isinstance(one, list) else one) for name, one in self.arrays.items()]
        return _checker_for(self.framework, self.context, tuple(self._accepted), tuple(arrays))


@cache
def libraries_of(framework: str) -> "Libraries":
    """Load the libraries of one of the `FRAMEWORKS`."""
    from quizprop.source.libraries import Libraries

    return Libraries(*(import_module(module).LIBRARY for module in FRAMEWORKS[framework]))


@lru_cache(maxsize=512)
def _framework_for(context: str, key: str) -> str:
    return framework_of(re.sub("_{3,}", lambda _: key, context))


@lru_cache(maxsize=512)  # a blank's key and mistakes are followed once for all the texts that are tried in it
def _checker_for(
    framework: str, context: str, answers: tuple[str, ...], examples: "Examples"
) -> "BlankChecker":
    from quizprop.source.blanks.checker import BlankChecker

    return BlankChecker(libraries_of(framework), context, answers, examples)


def _as_source(text: str) -> str:
    """Undo what typing and pasting do to code: curly quotes, Markdown backticks and a closing comment."""
    text = text.translate(_PLAIN_SIGNS)
    if fenced := re.fullmatch(_FENCED, text.strip()):
        text = textwrap.dedent(fenced[1] or fenced[2] or "")
    # A comment would swallow the rest of the line. One that takes the code back stays, and is looked at.
    commented = re.fullmatch(_COMMENTED, text.strip()) if "#" in text else None
    if commented and not typed.takes_back(commented[2]):
        text = commented[1]
    return text.strip()
