"""Other ways to give an array's entries, respelt as `name = value` for each."""

import re
from collections.abc import Callable

from quizprop.answers.typed.style import Asked

_WEIGHTS = re.compile(
    r"(?:with )?(?:the )?\b(?:weights?|w)(?: are| ?[=:])? ?"
    r"(?:(?=w_?1)|[(\[]?(-?[\d.]+(?:(?:, | and )-?[\d.]+)+)[)\]]?)",
    re.IGNORECASE,
)
_BIAS = re.compile(
    r"(?:(?:and |with )?(?:the |a )?)\b(?:bias|b)(?: is| of| ?[=:])? ?(-?[\d.]*\d)", re.IGNORECASE
)
_PRINTED_LINE = re.compile(r"\$(\w+) = ([a-z]) ?([a-z]\w*) \+ ([a-z])\$")
_TYPED_LINE = re.compile(r"([a-z]\d?)=(-?[\d.]+)[*×]?([a-z]\d?)([-+][\d.]+)")
_SHARED = re.compile(r"\b((?:\w{1,12} ?= ?){2,6})(-?[\d.]+)(?=$|[,;\n])")
_BETWEEN = re.compile(r",? and |[,;] |\n")
_NAMED = re.compile(r"([A-Za-z]\w*)(?: | ?[=:] ?)(-?[\d.]+)|(-?[\d.]+) ([A-Za-z]\w*)")


def as_assignments(text: str, asked: Asked, is_name: Callable[[str], bool]) -> str:
    """Respell `weights 1, 2 and bias 3`, `3 channels, height 8`, `u = v = 1` and a line's equation."""
    if _WEIGHTS.search(text) and (bias := _BIAS.search(text)):
        weights = _WEIGHTS.sub(_as_vector, _BIAS.sub("", text, count=1)).strip(" ,;").removeprefix("and ")
        text = f"{weights}, b = {bias[1]}"
    named = [one for piece in _BETWEEN.split(text) if (one := _NAMED.fullmatch(piece))]
    if len(named) == len(_BETWEEN.split(text)) > 1 and all(is_name(one[1] or one[4]) for one in named):
        return ", ".join(f"{one[1] or one[4]} = {one[2] or one[3]}" for one in named)
    if "=" not in text:
        return text
    printed, typed = _PRINTED_LINE.search(asked.prompt), _TYPED_LINE.fullmatch(re.sub("[ _]", "", text))
    if printed and typed and typed.group(1, 3) == (printed[1].replace("_", ""), printed[3].replace("_", "")):
        return f"{printed[2]} = {typed[2]}, {printed[4]} = {typed[4]}"
    return _SHARED.sub(lambda shared: _one_each(shared, is_name), text)


def _as_vector(weights: re.Match[str]) -> str:
    return f"w = [{weights[1].replace(' and ', ', ')}]" if weights[1] else ""


def _one_each(shared: re.Match[str], is_name: Callable[[str], bool]) -> str:
    """Respell `u = v = 1` as `u = 1, v = 1`, if those are names of entries."""
    names = re.findall(r"\w+", shared[1])
    return ", ".join(f"{name} = {shared[2]}" for name in names) if all(map(is_name, names)) else shared[0]
