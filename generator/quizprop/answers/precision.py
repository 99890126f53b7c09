"""When a typed number counts as a key: less than one unit of the last digit asked for away from it."""

import math

from quizprop.answers.rounding import DECIMAL, round_half_away, to_decimal, unit_at
from quizprop.locale import gettext, ngettext

WORKING_DIGITS = 5  # the significant digits that the paper tells students to keep while they work


def check_precision(digits: int | None, decimals: int | None) -> None:
    """Raise ValueError unless this is a precision that a part may ask for."""
    if digits is not None and decimals is not None:
        raise ValueError("Give digits or decimals, not both.")
    if digits is not None and not 1 <= digits <= 12:
        raise ValueError(f"digits must be from 1 to 12, not {digits}.")
    if decimals is not None and not 0 <= decimals <= 20:
        raise ValueError(f"decimals must be from 0 to 20, not {decimals}.")


def last_place(key: float, digits: int | None, decimals: int | None) -> int | None:
    """The power of ten of the last digit asked for. None means that only the key itself will do."""
    if decimals is not None:
        return -decimals
    if digits is None or not key:
        return None
    # The tiny addition has the effect of `rounding.clean`: 0.9999999999999 counts as 1.
    return math.floor(math.log10(abs(key)) + 2.17e-13) - digits + 1


def unit_of(place: int | None) -> float:
    """One unit of the digit at this place: 0.01 for -2, and 0 for an exact value."""
    return 0.0 if place is None else float(f"1e{place}")


def is_within(typed: float, key: float, place: int | None) -> bool:
    """Whether the typed number is less than one unit of the digit at `place` away from the key."""
    if place is None and isinstance(key, int):
        return typed == key
    typed = float(typed)
    unit = 0.0 if place is None else 10.0**place
    excess = abs(typed - key) - unit
    if abs(excess) > 2e-10 * (abs(key) + unit):  # far from the edge, floats can tell
        return excess < 0.0
    exact_gap = DECIMAL.subtract(to_decimal(typed), to_decimal(key)).copy_abs()
    return not exact_gap if place is None else exact_gap < unit_at(place)


def is_one_short(typed: float, key: float, place: int | None, decimals: int | None) -> bool:
    """Whether it is the key correctly rounded, but to one digit fewer than was asked for."""
    if place is None or decimals == 0 or not typed or abs(typed - key) > 6 * 10.0**place:
        return False
    if decimals is None and abs(key) < 10.0 ** (place + 1):  # one digit was asked for
        return False
    if place < 0 and getattr(typed, "place", 0) <= place:  # 0.690 claims the digit that it gets wrong
        return False
    return math.isclose(typed, round_half_away(key, decimals=-place - 1), rel_tol=1e-12)


def precision_instruction(digits: int | None, decimals: int | None) -> str:
    """The phrase that tells a student how to round. Empty for an exact value."""
    if decimals == 0:
        return gettext("nearest whole number")
    if decimals is not None:
        return ngettext("{count} decimal", "{count} decimals", decimals)
    if digits is not None:
        return ngettext("{count} significant digit", "{count} significant digits", digits)
    return ""
