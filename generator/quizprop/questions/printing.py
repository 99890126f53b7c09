"""How a value looks in a template's text, maths and code."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np

from quizprop.answers.precision import WORKING_DIGITS
from quizprop.answers.rounding import clean, show

Place = Literal["text", "math", "code"]

# A value this short prints exactly. A longer one prints as a student is told to keep it.
EXACT_DIGITS = 7
# Among a template's values: whether it is pinned, and so may have more digits than its Markdown expects.
KEEP_EXACT = "keep exact"

_NUMBERS = (int, float)

# Negative numbers and powers of ten are wrapped in these until their neighbours are known.
_OPEN, _CLOSE = "\ue000", "\ue001"
_WRAPPED = re.compile(rf"(?:(\+|[-−×/]|\\times|\\cdot|\\div)( *))?{_OPEN}(.*?){_CLOSE}(?=( *\^)?)")


class Rounded(NamedTuple):
    value: Any
    digits: int | None = None
    decimals: int | None = None


class Joined(NamedTuple):
    values: Any
    separator: str


class Snippet(NamedTuple):
    """Python source: a block of its own in text, and as it is inside a block."""

    source: str


def print_value(value: Any, place: Place) -> str:
    """Print any value as suits its place. `settle_signs` must follow, on the text around it."""
    if isinstance(value, str):
        return value
    if isinstance(value, _NUMBERS) and not isinstance(value, bool):
        return _standalone(value, place, None, None)
    if hasattr(value, "keras_code"):
        value = Snippet(value.code())
    if isinstance(value, Snippet):
        source = value.source.strip("\n")
        return source if place == "code" else f"\n```python\n{source}\n```\n"
    if isinstance(value, Joined):
        rounded = value.values if isinstance(value.values, Rounded) else None
        items = [rounded._replace(value=item) for item in rounded.value] if rounded else value.values
        return value.separator.join(print_value(item, place) for item in items)
    value, digits, decimals = value if isinstance(value, Rounded) else Rounded(value)
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple | range):
        return _sequence(value, place, digits, decimals)
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)  # also raises for a name that the template has not defined
    return _standalone(value, place, digits, decimals)


def print_argument(value: Any) -> str:
    """Print a value after `^`, `_` or `\\frac`, where LaTeX takes only one character unless there are braces."""
    text = print_value(value, "math")
    return text if isinstance(value, str) or len(text) == 1 else f"{{{text}}}"


def settle_signs(text: str) -> str:
    """Write `a + -3` as `a - 3`, and bracket a negative number that is subtracted, multiplied or raised."""

    def settle(match: re.Match[str]) -> str:
        operator, space, number, raised = match.groups("")
        negative = number[0] in "-−"
        if raised or operator in ("/", r"\div") or (negative and operator not in ("", "+")):
            return f"{operator}{space}({number})"
        if negative and operator:
            return f"{number[0]}{space}{number[1:]}"
        return f"{operator}{space}{number}"

    return _WRAPPED.sub(settle, text) if _OPEN in text else text


def prints_exactly(value: float) -> bool:
    """Whether a number is short enough to be printed without rounding."""
    return clean(value) == float(f"{value:.{EXACT_DIGITS}g}") or (value.is_integer() and abs(value) < 1e15)


def without_loss(rounded: Rounded) -> Rounded:
    """The same, with no rounding if that would change a value which is short enough to print in full."""
    numbers = [float(number) for number in np.ravel(rounded.value)]
    shown = [float(show(number, digits=rounded.digits, decimals=rounded.decimals)) for number in numbers]
    is_lossy = shown != list(map(clean, numbers)) and all(map(prints_exactly, numbers))
    return Rounded(rounded.value) if is_lossy else rounded


def table(rows: Iterable[Iterable[Any]], header: Iterable[Any]) -> str:
    """Print rows as a Markdown table."""

    def line(cells: Iterable[Any]) -> str:
        return "| " + " | ".join(print_value(cell, "text") for cell in cells) + " |"

    titles = list(header)
    return "\n".join(["", line(titles), "|" + "---|" * len(titles), *map(line, rows), ""])


def _standalone(value: float, place: Place, digits: int | None, decimals: int | None) -> str:
    text = _scalar(value, place, digits, decimals, grouped=True)
    return f"{_OPEN}{text}{_CLOSE}" if place != "code" and (text[0] in "-−" or "^" in text) else text


@lru_cache(maxsize=20_000, typed=True)  # hand-sized numbers come up again and again
def _scalar(value: float, place: Place, digits: int | None, decimals: int | None, grouped: bool) -> str:
    if digits is not None or decimals is not None:
        text = show(value, digits=digits, decimals=decimals)
    elif isinstance(value, int):
        text = str(value)
    elif not prints_exactly(value):
        text = show(value, digits=WORKING_DIGITS)
    else:
        text = repr(float(clean(value)) + 0.0)
        text = text if place == "code" else text.removesuffix(".0")
    mantissa, _, exponent = text.partition("e")
    if place == "code":
        return f"{mantissa}e{int(exponent)}" if exponent else text
    if exponent:
        text = ("" if mantissa == "1" else rf"{mantissa} \times ") + f"10^{{{int(exponent)}}}"
        return text if place == "math" else f"${text}$"
    if grouped and abs(value) >= 10_000:
        whole, point, fraction = text.partition(".")
        text = f"{int(whole):,}{point}{fraction}"
    return text.replace(",", "{,}") if place == "math" else text.replace("-", "−")


def _common_decimals(matrix: Any) -> int | None:
    """The decimals of a matrix's longest entry, to which all are printed so that their points line up."""
    numbers = [value for row in matrix for value in row]
    if not all(isinstance(value, float) and prints_exactly(value) for value in numbers):
        return None
    texts = [_scalar(value, "text", None, None, False) for value in numbers]
    most = max(len(text.partition(".")[2]) for text in texts)
    return most if most and "^" not in "".join(texts) else None


def _sequence(values: Any, place: Place, digits: int | None, decimals: int | None) -> str:
    def entry(value: Any, place: Place) -> str:
        if isinstance(value, _NUMBERS) and not isinstance(value, bool):
            return _scalar(value, place, digits, decimals, grouped=False)
        if isinstance(value, np.ndarray | np.generic):
            return entry(value.tolist(), place)
        if isinstance(value, list | tuple):
            return _sequence(value, place, digits, decimals)
        return repr(value) if place == "code" else rf"\text{{{value}}}" if place == "math" else str(value)

    if place != "code" and len(values) and isinstance(values[0], list | np.ndarray):
        if digits is None and decimals is None:
            decimals = _common_decimals(values)
        rows = r" \\ ".join(" & ".join(entry(value, "math") for value in row) for row in values)
        matrix = rf"\begin{{bmatrix}} {rows} \end{{bmatrix}}"
        return matrix if place == "math" else f"${matrix}$"
    inside = (r",\," if place == "math" else ", ").join(entry(value, place) for value in values)
    if isinstance(values, tuple):
        return f"({inside}{',' if len(values) == 1 else ''})"
    return f"[{inside}]"
