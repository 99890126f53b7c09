"""What the engine computes on, and how it reads numbers that may come from a student."""

from typing import Any, TypeAlias

import numpy as np

# A number or an array of any rank. Most formulas work element by element and return what they get.
Values: TypeAlias = Any
# One example's shape, without the batch axis. None is a length that is left open.
Shape: TypeAlias = tuple[Any, ...]

LONGEST = 100_000


def floats(values: Values) -> Values:
    """Convert to floats, and a list to an array, so that `2 * values` doubles them and nothing overflows."""
    return np.float64(values) if type(values) in (float, int) else np.asarray(values, dtype=float)[()]


def whole(value: Values, least: int = 0, most: int = LONGEST) -> int:
    """Check a size or an index, and return it as an int. 3.0 will do; 2.5 or a billion will not."""
    if not least <= value <= most or value != int(value):
        raise ValueError(f"Expected a whole number from {least} to {most:,}, not {value}.")
    return int(value)
