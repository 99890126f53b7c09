"""Gradients over many layers, clipping, and the numerical check of a gradient."""

import math
from collections.abc import Callable

import numpy as np

from quizprop.engine.values import Values, floats

__all__ = [
    "central_difference",
    "chain_gradient",
    "chain_product",
    "clip_by_norm",
    "clip_by_value",
    "clip_scale",
    "dead_units",
    "depth_to_pass",
    "percent_lost",
    "relative_error",
]


def chain_product(factor: Values, times: Values, start: Values = 1) -> Values:
    """Return start·factor^times: a signal after so many multiplications."""
    return floats(start) * floats(factor) ** floats(times)


def chain_gradient(slopes: Values, weights: Values = 1) -> Values:
    """Return Π slopeᵢ·wᵢ along a chain of single units."""
    return np.prod(floats(slopes) * floats(weights))


def percent_lost(remaining: Values) -> Values:
    """Return 100(1 - remaining)."""
    return 100 * (1 - floats(remaining))


def depth_to_pass(factor: float, bound: float) -> int:
    """Return the fewest multiplications that take factor^n strictly past the bound."""
    return math.floor(round(math.log(bound) / math.log(factor), 9)) + 1


def dead_units(z: Values) -> Values:
    """Return 1 for each column of pre-activations that is never positive, else 0."""
    return np.all(np.atleast_2d(z) <= 0, axis=0).astype(int)


def clip_by_value(gradient: Values, limit: float) -> Values:
    """Return each component held within ±limit, which can turn the gradient."""
    return np.clip(floats(gradient), -limit, limit)


def clip_scale(length: Values, limit: float) -> Values:
    """Return min(1, limit / length): what clipping by norm multiplies by."""
    return limit / np.maximum(floats(length), limit)


def clip_by_norm(gradient: Values, limit: float) -> Values:
    """Return the gradient shortened to the limit if it is longer, in the same direction."""
    return floats(gradient) * clip_scale(np.linalg.norm(gradient), limit)


def central_difference(above: Values, below: Values, h: float) -> Values:
    """Return (f(w + h) - f(w - h)) / 2h, from the two values of f."""
    return (floats(above) - floats(below)) / (2 * h)


def relative_error(a: Values, b: Values) -> Values:
    """Return ‖a - b‖ / (‖a‖ + ‖b‖)."""
    size = np.linalg.norm(a) + np.linalg.norm(b)
    return np.linalg.norm(floats(a) - floats(b)) / (size or 1)


def numerical_gradient(loss: Callable[[], float], weights: Values, h: float = 1e-6) -> Values:
    """Return the gradient by central differences. `loss` must read `weights`, which is nudged in place."""
    gradient = np.zeros_like(weights)
    for index in np.ndindex(weights.shape):
        original = weights[index]
        weights[index] = original + h
        above = loss()
        weights[index] = original - h
        below = loss()
        weights[index] = original
        gradient[index] = central_difference(above, below, h)
    return gradient
