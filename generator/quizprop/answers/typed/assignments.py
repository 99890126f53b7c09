"""Other ways to give an array's entries, respelt as `name = value` for each."""

import re
from collections.abc import Callable

from quizprop.answers.typed.patterns import pattern
from quizprop.answers.typed.style import Asked

_WEIGHTS_AND_BIAS = pattern(
    r"(?:the )?(?:weights?|w)(?: are| ?[=:])? ?[(\[]?(-?[\d.]+(?:(?:, | and )-?[\d.]+)+)[)\]]?[,;]? "
    r"(?:and |with )?(?:the |a )?(?:bias|b)(?: is| of| ?[=:])? ?(-?[\d.]+)",
    re.IGNORECASE,
)
_PRINTED_LINE = pattern(r"\$(\w+) = ([a-z]) ?([a-z]\w*) \+ ([a-z])\$")
_TYPED_LINE = pattern(r"([a-z]\d?)=(-?[\d.]+)[*×]?([a-z]\d?)([-+][\d.]+)")
_SHARED = pattern(r"\b(\w+) ?= ?(\w+) ?= ?(-?[\d.]+)(?=$|[,;\n])")
_SPACED = pattern(r"(?:^|(?<=[,;\n] ))([A-Za-z]\w*) (-?[\d.]+)(?=$|[,;\n])")


def as_assignments(text: str, asked: Asked, is_name: Callable[[str], bool]) -> str:
    """Respell `weights 1, 2 and bias 3`, `u = v = 1`, and the equation of a line that the prompt prints."""
    if unit := _WEIGHTS_AND_BIAS.fullmatch(text):
        return f"w = [{unit[1].replace(' and ', ', ')}], b = {unit[2]}"
    if "=" not in text:
        return text
    printed, typed = _PRINTED_LINE.search(asked.prompt), _TYPED_LINE.fullmatch(re.sub("[ _]", "", text))
    if printed and typed and typed.group(1, 3) == (printed[1].replace("_", ""), printed[3].replace("_", "")):
        return f"{printed[2]} = {typed[2]}, {printed[4]} = {typed[4]}"
    text = _SPACED.sub(lambda one: f"{one[1]} = {one[2]}" if is_name(one[1]) else one[0], text)
    return _SHARED.sub(
        lambda one: one.expand(r"\1 = \3, \2 = \3") if is_name(one[1]) and is_name(one[2]) else one[0], text
    )
