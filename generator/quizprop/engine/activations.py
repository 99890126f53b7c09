"""Activation functions, each beside its slope. A slope takes the pre-activation z."""

import math
from collections.abc import Callable

import numpy as np

from quizprop.engine.values import Values, floats

__all__ = [
    "elu",
    "elu_slope",
    "leaky_relu",
    "leaky_relu_slope",
    "logit",
    "relu",
    "relu_slope",
    "sigmoid",
    "sigmoid_slope",
    "sigmoid_slope_from_output",
    "softmax",
    "softmax_backward",
    "softplus",
    "tanh_slope",
    "tanh_slope_from_output",
]


def sigmoid(z: Values) -> Values:
    """Return 1 / (1 + e^-z), in a form that cannot overflow."""
    return np.exp(-softplus(-floats(z)))


def sigmoid_slope(z: Values) -> Values:
    """Return σ(z)(1 - σ(z)), at most 0.25."""
    return sigmoid(z) * sigmoid(-floats(z))


def sigmoid_slope_from_output(a: Values) -> Values:
    """Return a(1 - a), where a = σ(z) is already known."""
    return floats(a) * (1 - floats(a))


def logit(p: Values) -> Values:
    """Return ln(p / (1 - p)): the z whose sigmoid is p."""
    return np.log(floats(p) / (1 - floats(p)))


def tanh_slope(z: Values) -> Values:
    """Return 1 - tanh(z)², at most 1."""
    return tanh_slope_from_output(np.tanh(z))


def tanh_slope_from_output(a: Values) -> Values:
    """Return 1 - a², where a = tanh(z) is already known."""
    return 1 - floats(a) ** 2


def relu(z: Values) -> Values:
    """Return max(z, 0)."""
    return np.maximum(floats(z), 0)


def relu_slope(z: Values) -> Values:
    """Return 1 where z > 0, else 0."""
    return floats(floats(z) > 0)


def leaky_relu(z: Values, slope: float) -> Values:
    """Return z where it is positive, else slope·z."""
    return relu(z) + slope * np.minimum(floats(z), 0)


def leaky_relu_slope(z: Values, slope: float) -> Values:
    """Return 1 where z ≥ 0, else the slope."""
    return floats(np.where(floats(z) >= 0, 1, slope))


def elu(z: Values, alpha: float = 1.0) -> Values:
    """Return z where it is positive, else α(e^z - 1)."""
    return relu(z) + alpha * np.expm1(np.minimum(z, 0))


def elu_slope(z: Values, alpha: float = 1.0) -> Values:
    """Return 1 where z > 0, else α·e^z."""
    return floats(np.where(floats(z) > 0, 1, alpha * np.exp(np.minimum(z, 0))))


def softplus(z: Values) -> Values:
    """Return ln(1 + e^z). Its slope is the sigmoid."""
    return np.logaddexp(0, z)


def softmax(z: Values) -> Values:
    """Return e^z / Σ e^z along the last axis."""
    # Shifting every logit by the same amount changes nothing, and keeps e^z finite.
    powers = np.exp(floats(z) - np.max(z, axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def softmax_backward(p: Values, gradient: Values) -> Values:
    """Return the gradient at the logits, from the gradient at the probabilities p."""
    p, gradient = floats(p), floats(gradient)
    return p * (gradient - (gradient * p).sum(axis=-1, keepdims=True))


def normal_below(z: Values) -> Values:
    """Return the probability that a standard normal variable is below z."""
    return (1 + floats(np.vectorize(math.erf, otypes=[float])(floats(z) / math.sqrt(2)))) / 2


SELU_SCALE, SELU_ALPHA = 1.0507009873554805, 1.6732632423543772
Curve = Callable[[Values], Values]

# Keras's name: (function, slope). Softmax mixes its inputs, so it has no slope of this kind.
ELEMENTWISE: dict[str, tuple[Curve, Curve]] = {
    "linear": (floats, np.ones_like),
    "sigmoid": (sigmoid, sigmoid_slope),
    "tanh": (np.tanh, tanh_slope),
    "relu": (relu, relu_slope),
    "leaky_relu": (lambda z: leaky_relu(z, 0.2), lambda z: leaky_relu_slope(z, 0.2)),
    "elu": (elu, elu_slope),
    "selu": (lambda z: SELU_SCALE * elu(z, SELU_ALPHA), lambda z: SELU_SCALE * elu_slope(z, SELU_ALPHA)),
    "softplus": (softplus, sigmoid),
    "exponential": (np.exp, np.exp),
    "silu": (lambda z: z * sigmoid(z), lambda z: sigmoid(z) + z * sigmoid_slope(z)),
    "gelu": (
        lambda z: z * normal_below(z),
        lambda z: normal_below(z) + z * np.exp(-(z**2) / 2) / math.sqrt(2 * math.pi),
    ),
}
ELEMENTWISE["swish"] = ELEMENTWISE["silu"]
ACTIVATIONS = (*ELEMENTWISE, "softmax")


def activate(name: str | None, z: Values) -> Values:
    """Apply the activation that Keras knows by this name."""
    return softmax(z) if name == "softmax" else ELEMENTWISE[name or "linear"][0](z)


def activate_backward(name: str | None, z: Values, gradient: Values) -> Values:
    """Return the gradient at z, from the gradient at `activate(name, z)`."""
    if name == "softmax":
        return softmax_backward(softmax(z), gradient)
    return gradient * ELEMENTWISE[name or "linear"][1](z)
