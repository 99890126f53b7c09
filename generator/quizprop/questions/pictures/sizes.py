"""How large a picture prints. All sizes are in points."""

import math
import re
from typing import NamedTuple

from quizprop.errors import QuizpropError

MM = 72 / 25.4
POINTS = {"mm": MM, "cm": 10 * MM, "in": 72, "pt": 1, "pc": 12, "px": 0.75, "": 0.75}
_SETTING = re.compile(r"""(width|height) *= *["']?(\d+(?:[.,]\d+)?|\.\d+) *(mm|cm|in|pt|px|%|)["']?[ ,;]*""")


class Size(NamedTuple):
    width: float
    height: float


LARGEST = Size(174 * MM, 200 * MM)  # the text's width on A4, and a height that leaves room for a question
USUAL = Size(140 * MM, 70 * MM)  # the most that a picture takes unasked
SMALLEST = 3 * MM


def read_size(typed: str) -> Size | None:
    """The room that text such as `width=6cm` gives a picture. None if the text is empty."""
    settings = typed.casefold().strip(": ")
    if not settings:
        return None
    asked = {
        side: float(number.replace(",", "."))
        * (getattr(LARGEST, side) / 100 if unit == "%" else POINTS[unit])
        for side, number, unit in _SETTING.findall(settings)
    }
    if _SETTING.sub("", settings) or min(asked.values()) < SMALLEST:
        raise QuizpropError(
            f"cannot have the size {{{typed}}}",
            "Write {width=6cm}, {height=40mm} or {width=50%}, of 3 mm or more.",
        )
    return Size(*map(min, (asked.get("width", math.inf), asked.get("height", math.inf)), LARGEST))


def printed_size(natural: Size, room: Size | None) -> Size:
    """Scale a picture to fill its room, keeping its shape. Without a room it only ever shrinks."""
    most = room or USUAL
    scale = min(most.width / natural.width, most.height / natural.height)
    scale = scale if room else min(scale, 1)
    return Size(*(max(round(side * scale, 1), 1.0) for side in natural))
