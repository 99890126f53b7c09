"""Weighted sums, forward and backward. As in Keras, a kernel is (inputs, units) and rows are examples."""

import numpy as np

from quizprop.engine.values import Values, floats

__all__ = [
    "bias_gradient",
    "dense",
    "dense_params",
    "dense_units",
    "input_gradient",
    "kernel_gradient",
    "perceptron",
    "perceptron_update",
    "step",
]


def dense(x: Values, kernel: Values, bias: Values = 0) -> Values:
    """Return xW + b, for one example or a batch. A vector of weights is a single unit."""
    return np.dot(floats(x), floats(kernel)) + floats(bias)


def kernel_gradient(x: Values, delta: Values) -> Values:
    """Return xᵀδ, where δ is the gradient at xW + b. A batch's examples are summed."""
    x, delta = floats(x), floats(delta)
    examples = list(range(x.ndim - 1))
    return np.tensordot(x, delta, (examples, examples))[()]


def bias_gradient(delta: Values) -> Values:
    """Return δ summed over a batch's rows. A vector is one example."""
    return np.sum(floats(delta), axis=tuple(range(np.ndim(delta) - 1)))


def input_gradient(delta: Values, kernel: Values) -> Values:
    """Return δWᵀ: what a dense layer passes back to the layer before it."""
    return np.dot(floats(delta), floats(kernel).T)


def dense_params(inputs: Values, units: Values, use_bias: bool = True) -> Values:
    """Count a weight for each input and unit, and a bias for each unit."""
    return (inputs + bool(use_bias)) * units


def dense_units(params: Values, inputs: Values) -> Values:
    """Return the width of a dense layer with biases that has this many parameters; not rounded."""
    return params / (inputs + 1)


def step(z: Values) -> Values:
    """Return 1 where z ≥ 0, else 0."""
    # In floats 0.3 - 0.1 - 0.2 is just below zero; on paper it is zero, and the unit fires.
    return (np.round(floats(z), 12) >= 0).astype(int)


def perceptron(x: Values, weights: Values, bias: Values = 0) -> Values:
    """Return step(x·w + b)."""
    return step(dense(x, weights, bias))


def perceptron_update(weights: Values, x: Values, target: Values, output: Values, rate: float = 1) -> Values:
    """Return w + η(target - output)x. For the bias, x is 1."""
    return floats(weights) + rate * (target - output) * floats(x)
