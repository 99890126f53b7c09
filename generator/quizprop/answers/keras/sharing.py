"""Lets papers whose listings differ only in drawn values share one analysis.

A value elsewhere in the listing is replaced by a call that the marker cannot follow. Such a call equals only
itself, so a verdict that would depend on the value comes out as review, and the real listing then decides.
"""

import re
from functools import lru_cache
from itertools import count
from typing import NamedTuple

from quizprop.answers.keras.marker import Marker
from quizprop.answers.keras.reference import DIFFERS
from quizprop.answers.keras.sameness import SAME, UNSURE
from quizprop.answers.keras.samples import Examples
from quizprop.answers.keras.settings import FIRST_ARGUMENT, NAMED, changes_a_setting
from quizprop.answers.keras.typed import lexemes, straighten
from quizprop.answers.mark import RIGHT, Mark

_NAMED = f"{NAMED}|random_state|kernel_initializer|clipnorm|clipvalue|activation"
_DRAWN = re.compile(
    rf"({FIRST_ARGUMENT}|Input\(shape=|[(,]\s*(?:{_NAMED})=)"
    r"(\d+(?:\.\d+)?|\([\d, ]+\)|'(?!linear)[a-z]+(?:_[a-z]+)?')(?=[,)])"
)
_WORD = re.compile(r"[a-z_]+|\d+(?:\.\d+)?")
# The last layer's width settles what these mean.
_NEEDS_OUTPUTS = re.compile("predict|binary|bce")


_marker_for = lru_cache(maxsize=2048)(Marker)


class SharedMarker(NamedTuple):
    context: str
    answers: tuple[str, ...]
    examples: Examples

    def mark(self, text: str) -> Mark:
        text = straighten(text)
        if lexemes(text) in [lexemes(answer.strip()) for answer in self.answers]:
            return RIGHT
        if all(changes_a_setting(self.context, answer, text) for answer in self.answers):
            return DIFFERS
        mark = self._general(text).mark(text)
        return _marker_for(*self).mark(text) if mark.verdict == "review" else mark

    def means(self, text: str, other: str) -> bool:
        text = straighten(text)
        if lexemes(text) == lexemes(other):
            return True
        if changes_a_setting(self.context, other, text):
            return False
        found = self._general(f"{text} {other}").likeness(text, other)
        return (_marker_for(*self).likeness(text, other) if found == UNSURE else found) == SAME

    def _general(self, text: str) -> Marker:
        context = _generalised(self.context, " ".join([text, *self.answers]))
        return _marker_for(context, self.answers, self.examples)


def _generalised(context: str, texts: str) -> str:
    """The context without its drawn values, but for those in `texts`: they may be retyped around the blank."""
    if "def " in context:  # a function's defaults flow on into arithmetic
        return context
    kept = set(_WORD.findall(texts.lower()))
    last_layer = context.rfind("Dense(") if _NEEDS_OUTPUTS.search((context + texts).lower()) else -1

    def hide(match: re.Match[str]) -> str:
        if match.start() == last_layer or kept.issuperset(_WORD.findall(match[2])):
            return match[0]
        return f"{match[1]}_drawn({next(places)})"

    places = count()
    return _DRAWN.sub(hide, context)
