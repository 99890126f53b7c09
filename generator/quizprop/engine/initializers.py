"""Starting weights, by Keras's names. The variances themselves are in `variances`."""

from __future__ import annotations

import math
from typing import TypeAlias

import numpy as np

from quizprop.engine.keras_call import KerasCall
from quizprop.engine.values import Shape, Values
from quizprop.engine.variances import scheme_variance, uniform_limit
from quizprop.frameworks import current

# The standard deviation of a standard normal variable that is cut off at ±2.
TRUNCATED_STD = 0.87962566103423978


class Constant(KerasCall):
    """Starts every weight at one value."""

    always_shown = ("value",)

    def __init__(self, value: float = 0.0) -> None:
        self.value = value

    def draw(self, shape: Shape, random: np.random.RandomState) -> Values:
        return np.full(shape, float(self.value))


class RandomNormal(KerasCall):
    """Draws each weight from a normal distribution."""

    always_shown = ("stddev",)

    def __init__(self, mean: float = 0.0, stddev: float = 0.05) -> None:
        self.mean, self.stddev = mean, stddev

    def draw(self, shape: Shape, random: np.random.RandomState) -> Values:
        return random.normal(self.mean, self.stddev, shape)


class RandomUniform(KerasCall):
    """Draws each weight evenly from a range."""

    always_shown = ("minval", "maxval")

    def __init__(self, minval: float = -0.05, maxval: float = 0.05) -> None:
        self.minval, self.maxval = minval, maxval

    def draw(self, shape: Shape, random: np.random.RandomState) -> Values:
        return random.uniform(self.minval, self.maxval, shape)


Distribution: TypeAlias = Constant | RandomNormal | RandomUniform
Initializer: TypeAlias = str | Distribution

FIXED: dict[str, Distribution] = {
    "zeros": Constant(0),
    "ones": Constant(1),
    "normal": RandomNormal(),
    "random_normal": RandomNormal(),
    "uniform": RandomUniform(),
    "random_uniform": RandomUniform(),
}
SCALED = tuple(f"{scheme}_{form}" for scheme in ("lecun", "glorot", "he") for form in ("normal", "uniform"))
INITIALIZERS = (*FIXED, *SCALED, "orthogonal")


def fans(shape: Shape) -> tuple[int, int]:
    """Return (fan_in, fan_out) of a kernel. A convolution's window multiplies both."""
    if len(shape) == 1:
        return shape[0], shape[0]
    window = math.prod(shape[:-2])
    return window * shape[-2], window * shape[-1]


def fan_in_uniform(fan_in: int) -> RandomUniform:
    """Return U(±1/√fan_in), from which PyTorch draws a layer's weights and its biases alike."""
    return RandomUniform(-(fan_in**-0.5), fan_in**-0.5)


def initial_weights(initializer: Initializer, shape: Shape, random: np.random.RandomState) -> Values:
    """Draw an array of weights, by an initializer or by Keras's name for one."""
    if not isinstance(initializer, str):
        return initializer.draw(shape, random)
    if initializer in FIXED:
        return FIXED[initializer].draw(shape, random)
    if initializer == "orthogonal":
        return _orthogonal(shape, random)
    if initializer == "standard_normal":  # a default of PyTorch's, for which Keras has no name
        return random.standard_normal(shape)
    if initializer not in SCALED:
        raise ValueError(f"Unknown initializer {initializer!r}: expected one of {', '.join(INITIALIZERS)}.")
    variance = scheme_variance(initializer, *fans(shape))
    if initializer.endswith("uniform"):
        return random.uniform(-uniform_limit(variance), uniform_limit(variance), shape)
    if not current().truncates_normal:
        return random.normal(0, math.sqrt(variance), shape)
    # Cutting off the tails narrows the spread, so Keras widens it again to the variance it promised.
    return _truncated_normal(shape, random) * math.sqrt(variance) / TRUNCATED_STD


def _truncated_normal(shape: Shape, random: np.random.RandomState) -> Values:
    values = random.standard_normal(shape)
    while (outside := np.abs(values) > 2).any():
        values[outside] = random.standard_normal(outside.sum())
    return values


def _orthogonal(shape: Shape, random: np.random.RandomState) -> Values:
    rows, columns = math.prod(shape[:-1]), shape[-1]
    q, r = np.linalg.qr(random.standard_normal((max(rows, columns), min(rows, columns))))
    q *= np.sign(np.diag(r))
    return (q if rows >= columns else q.T).reshape(shape)
