"""Rounding as it is taught: in decimal, with halves going away from zero."""

import math
from decimal import MAX_EMAX, MIN_EMIN, ROUND_HALF_UP, Context, Decimal

# Wide enough for any float written out in full, and apart from the caller's own decimal context.
DECIMAL = Context(prec=700, rounding=ROUND_HALF_UP, Emax=MAX_EMAX, Emin=MIN_EMIN)


def clean(value: float) -> float:
    """The value to 12 significant digits, which removes binary noise: 0.1 + 0.2 becomes 0.3."""
    return float(f"{value:.12g}") + 0.0


def to_decimal(value: float) -> Decimal:
    """An integer exactly, or a float cleaned to 12 significant digits."""
    return Decimal(value if isinstance(value, int) else f"{value:.12g}")


def unit_at(exponent: int) -> Decimal:
    """Ten to this power, exactly."""
    return Decimal((0, (1,), exponent))


def round_half_away(value: float, *, digits: int | None = None, decimals: int | None = None) -> float:
    """Round to significant digits or to decimals. With neither, only clean the value."""
    if (places := _safe_places(value, digits, decimals)) is not None:
        return round(float(value), places) + 0.0
    return float(_round(to_decimal(value), digits, decimals)) + 0.0


def show(value: float, *, digits: int | None = None, decimals: int | None = None) -> str:
    """The rounded value as text, with its trailing zeros, and scientific if very small or large."""
    if (places := _safe_places(value, digits, decimals)) is not None:
        return f"{value:z.{places}f}"
    number = _round(to_decimal(value), digits, decimals)
    if not number:
        return f"{0:.{max(decimals or 0, 0)}f}"
    size = number.adjusted()
    if decimals is None and (size < -5 or size >= (9 if digits else 16)):
        mantissa = DECIMAL.scaleb(number, -size)
        return f"{mantissa if digits else mantissa.normalize(DECIMAL):f}e{size}"
    return f"{number:f}"


def _safe_places(value: float, digits: int | None, decimals: int | None) -> int | None:
    """The decimals to which `round` can take the value. None near a half or a carry, where it needs Decimal."""
    size = abs(value)
    if decimals is None:
        if digits is None or not 1e-4 < size < 1e8:
            return None
        decimals = digits - 1 - math.floor(math.log10(size))
        if not 10.0 ** (digits - 1) <= size * 10.0**decimals < 10.0**digits - 1:
            return None
    if not 0 <= decimals <= 20 or not size < 1e8:
        return None
    scaled = size * 10.0**decimals
    return decimals if scaled < 1e8 and abs(scaled % 1 - 0.5) > 0.001 else None


def _round(number: Decimal, digits: int | None, decimals: int | None) -> Decimal:
    if not number.is_finite():
        return number
    if decimals is not None:
        return DECIMAL.quantize(number, unit_at(-decimals))
    if digits is None:
        return number
    rounded = DECIMAL.quantize(number, unit_at(number.adjusted() - digits + 1))
    # A carry adds a digit: 0.9996 to three digits is 1.00, not 1.000.
    return DECIMAL.quantize(rounded, unit_at(rounded.adjusted() - digits + 1))
