"""How many decimals a part asks for when pins have changed the size of its key."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from quizprop.answers.rounding import clean

MOST_ADDED = 3


def decimals_for(key: Any, declared: int, pins: Mapping[str, Any]) -> int:
    """The declared decimals, or more if the key would show only one digit or would round a pinned number."""
    sizes = {abs(clean(float(number))) for number in np.ravel(key)}
    pinned = {abs(number) for pin in pins.values() for number in np.ravel(pin).tolist()}
    repeated = [len(np.format_float_positional(size).partition(".")[2]) for size in sizes & pinned]
    tried = range(declared, declared + MOST_ADDED + 1)
    for_two_digits = next((count for count in tried if max(sizes) * 10**count >= 9.5), declared)
    return max([for_two_digits, *repeated])
