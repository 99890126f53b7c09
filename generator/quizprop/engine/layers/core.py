"""Dense layers, activations and dropout, each forward pass beside its backward pass."""

from __future__ import annotations

from typing import Any

import numpy as np

from quizprop.engine.activations import activate, activate_backward, leaky_relu, leaky_relu_slope
from quizprop.engine.layers.arguments import count, known_activation
from quizprop.engine.layers.base import KernelLayer, Layer, feature_count, with_bias
from quizprop.engine.neurons import bias_gradient, dense, input_gradient, kernel_gradient
from quizprop.engine.regularization import dropout
from quizprop.engine.values import Shape, Values


class Dense(KernelLayer):
    """Computes activation(xW + b) on the last axis, whatever axes come before it."""

    channels_first = False

    def __init__(
        self, units: int, activation: str | None = None, use_bias: bool = True, **options: Any
    ) -> None:
        super().__init__(**options)
        self.units, self.activation, self.use_bias = (
            count("units", units),
            known_activation(activation),
            use_bias,
        )

    def output_shape(self, shape: Shape) -> Shape:
        return (*shape[:-1], self.units)

    def weight_shapes(self, shape: Shape) -> dict[str, Shape]:
        return with_bias(self.use_bias, (self.units,), kernel=(feature_count(shape), self.units))

    def forward(self, x: Values, training: bool = False) -> Values:
        self.x, self.z = x, dense(x, self.weights["kernel"], self.weights.get("bias", 0))
        return activate(self.activation, self.z)

    def backward(self, gradient: Values) -> Values:
        kernel = self.weights["kernel"]
        self.delta = activate_backward(self.activation, self.z, gradient)
        self.gradients = {"kernel": kernel_gradient(self.x, self.delta), "bias": bias_gradient(self.delta)}
        if self.kernel_regularizer:
            self.gradients["kernel"] += self.kernel_regularizer.gradient(kernel)
        return input_gradient(self.delta, kernel)


class _NamedActivation(Layer):
    activation: str | None

    def forward(self, x: Values, training: bool = False) -> Values:
        self.z = x
        return activate(self.activation, x)

    def backward(self, gradient: Values) -> Values:
        return activate_backward(self.activation, self.z, gradient)


class Activation(_NamedActivation):
    """Applies the activation that Keras knows by this name."""

    def __init__(self, activation: str | None, **common: Any) -> None:
        super().__init__(**common)
        self.activation = known_activation(activation)


class ReLU(_NamedActivation):
    """Replaces negative values with 0."""

    activation = "relu"


class Softmax(_NamedActivation):
    """Turns the last axis into probabilities."""

    activation = "softmax"


class LeakyReLU(Layer):
    """Scales negative values down. Keras's default slope is 0.3, though its activation 'leaky_relu' has 0.2."""

    always_shown = ("negative_slope",)
    defaults_row = "leaky_relu"
    activation = "leaky_relu"  # for a diagram's caption

    def __init__(self, negative_slope: float | None = None, **common: Any) -> None:
        super().__init__(**common)
        self.negative_slope = self.or_default("negative_slope", negative_slope)
        if self.negative_slope < 0:
            raise ValueError(f"negative_slope must not be negative, but is {negative_slope!r}.")

    def forward(self, x: Values, training: bool = False) -> Values:
        self.z = x
        return leaky_relu(x, self.negative_slope)

    def backward(self, gradient: Values) -> Values:
        return gradient * leaky_relu_slope(self.z, self.negative_slope)


class Dropout(Layer):
    """Zeroes a random share of the values in training, and does nothing at inference."""

    def __init__(self, rate: float, **common: Any) -> None:
        super().__init__(**common)
        if not 0 <= rate < 1:
            raise ValueError(f"rate must be at least 0 and below 1, not {rate!r}.")
        self.rate = rate

    def build(self, shape: Shape, random: np.random.RandomState) -> None:
        self.random = random

    def forward(self, x: Values, training: bool = False) -> Values:
        self.mask = self.random.random_sample(x.shape) >= self.rate if training else None
        return self._masked(x)

    def backward(self, gradient: Values) -> Values:
        return self._masked(gradient)

    def _masked(self, values: Values) -> Values:
        return values if self.mask is None else dropout(values, self.mask, self.rate)
