"""Sums that cancel inside the engine's functions, where the evaluator cannot see their operands.

In floats, dense([0.1, 0.2], [1, 1], -0.3) is 5.6e-17, and 0.5^54 is about the same. Only the first is 0.
They are told apart by moving each argument in its twelfth digit: noise then changes beyond recognition,
and a value that is really tiny stays as it was.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np

SUSPECT = 1e-9  # a larger result is not examined


def cancelling(function: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap a function so that it returns 0 wherever its result is only noise."""

    @wraps(function)
    def apply(*arguments: Any, **options: Any) -> Any:
        result = function(*arguments, **options)
        if not _is_suspect(result):
            return result
        nudged = [_nudged(argument, position) for position, argument in enumerate(arguments)]
        noise = (abs(result) < SUSPECT) & (abs(function(*nudged, **options) - result) > abs(result))
        return np.where(noise, 0.0, result)[()]

    return apply


def _is_suspect(result: Any) -> bool:
    if isinstance(result, float):
        return 0 < abs(result) < SUSPECT
    if not isinstance(result, np.ndarray) or result.dtype.kind != "f":
        return False
    return bool(min(map(abs, filter(None, result.ravel().tolist())), default=1) < SUSPECT)


def _nudged(argument: Any, position: int) -> Any:
    """Move each entry by another amount, so that the moves do not cancel too. Whole numbers stay exact."""
    if not isinstance(argument, float | np.ndarray) or np.asarray(argument).dtype.kind != "f":
        return argument
    values = np.asarray(argument)
    moves = 1e-12 * np.sin(np.arange(1, values.size + 1) ** 2 + 7.3 * position).reshape(values.shape)
    return np.where(values == np.rint(values), values, values * (1 + moves))[()]
