"""The text of a workbook's cell: what it shows, with every digit that it holds."""

import re
from functools import lru_cache
from typing import NamedTuple

from quizprop.tables.table import DateCell

# A number format's pieces: quoted and escaped text, colours and locales, padding, and single signs.
_PIECE = re.compile(r'"[^"]*"|\\.|\[[^\]]*\]|[_*].|.', re.DOTALL)


class Look(NamedTuple):
    """What a number format does to the meaning of a number. Rounding and currency signs do nothing to it."""

    scale: int = 1
    suffix: str = ""
    grouped: bool = False
    bracketed: bool = False  # a negative number stands in brackets
    pattern: tuple[str, ...] = ()  # as for ids: a `0` or `#` for each digit, among quoted text


PLAIN = Look()


@lru_cache(maxsize=256)
def look_of(number_format: str) -> Look:
    sections: list[list[str]] = [[]]
    for piece in _PIECE.findall(number_format):
        if piece == ";":
            sections.append([])
        elif piece[0] not in "[_*":
            sections[-1].append(piece)
    pieces = sections[0]
    signs = "".join(piece for piece in pieces if len(piece) == 1)
    if any("%" in piece for piece in pieces):
        return Look(scale=100 if "%" in signs else 1, suffix="%")
    if re.search("[0#],[0#]", signs):
        return Look(grouped=True, bracketed=any("(" in piece for part in sections[1:2] for piece in part))
    if "00" in signs and not re.search("[.,/?]|[Ee][+-]", signs):
        return Look(pattern=tuple(pieces))
    return PLAIN


def cell_text(value: object, look: Look = PLAIN) -> str:
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, bool):
        return str(value)
    if isinstance(value, float | int):
        return f"{value:.15g}" if look is PLAIN else _shown(value, look)  # all that a spreadsheet keeps
    if error := getattr(value, "value", ""):
        return str(error)  # such as #NAME?, where an answer was taken for a formula
    return DateCell(value)


def _shown(number: float, look: Look) -> str:
    text = f"{number * look.scale:{',' * look.grouped}.15g}"
    # Only a shape, (784,200), is told by its brackets. To a marker (5) would be five.
    if look.bracketed and number < 0 and "," in text and "." not in text:
        return f"({text[1:]})"
    if look.pattern and text.isdigit():
        return _filled(look.pattern, text)
    return text + look.suffix


def _filled(pattern: tuple[str, ...], digits: str) -> str:
    """Digits take their places from the right, and the first place takes all that are left."""
    first = min(place for place, piece in enumerate(pattern) if piece in ("0", "#"))
    shown = []
    for place, piece in reversed(list(enumerate(pattern))):
        if piece in ("0", "#"):
            taken, digits = (digits, "") if place == first else (digits[-1:], digits[:-1])
            shown.append(taken or piece.strip("#"))
        else:
            shown.append(piece.strip('"').removeprefix("\\"))
    return "".join(reversed(shown)).strip()
