"""Numbers typed as bare digits, which most answers are. These need none of the other readers."""

import ast
import re
from decimal import Decimal
from typing import Any, NamedTuple, Self

PLAIN = re.compile(r"-?(?:[0-9]{1,40}(?:\.[0-9]{0,40})?|\.[0-9]{1,40})(?:[eE][-+]?[0-9]{1,2})?")
COUNT = re.compile(r"-?(?:[0-9]{1,20}|[1-9][0-9]{0,2}(?:,[0-9]{3}){1,6})")
# The commonest spelling. The group matches 1.234 and its like, which may be a thousand times that.
_DECIMAL = re.compile(
    r"-?(?:(?=([1-9][0-9]{0,2}\.[0-9]{3})$)|(?![1-9][0-9]{0,2},[0-9]{3}$))"
    r"(?:[0-9]{1,15}|(?=\.))(?:[.,]([0-9]{1,15}))?"
)


class Numeral(float):
    """A number typed as digits, which remembers the power of ten of the last: 0.69 is not 0.690."""

    __slots__ = ("place",)
    place: int

    @classmethod
    def of(cls, number: Decimal | str, place: int) -> Self:
        numeral = cls(number)
        numeral.place = place
        return numeral


class Reading(NamedTuple):
    """One value that typed text may mean."""

    value: Any
    tree: ast.expr | None = None  # if it was typed as an expression


def read_decimal(text: str) -> list[Numeral]:
    """Read digits with a decimal point or comma. `1.234` has two readings, and other text has none."""
    if not (match := _DECIMAL.fullmatch(text)):
        return []
    numeral = Numeral(text.replace(",", "."))
    numeral.place = -len(match[2] or "")
    return [numeral, Numeral.of(text.replace(".", ""), 0)] if match[1] else [numeral]
