"""What every layer has. Shapes and counts need no weights; those exist only after `build`."""

from __future__ import annotations

import math
from typing import Any, ClassVar

import numpy as np

from quizprop.engine.initializers import Initializer, fan_in_uniform, initial_weights
from quizprop.engine.keras_call import KerasCall
from quizprop.engine.layers.arguments import known_initializer
from quizprop.engine.regularizers import Regularizer
from quizprop.engine.values import Shape, Values
from quizprop.frameworks import current, using


class Layer(KerasCall):
    """One step of a network. Shapes leave out the batch axis; the arrays that pass through have it first.

    A layer computes with the channels last in any framework. Its network turns shapes and arrays round.
    """

    # Weights that the layer keeps up to date itself, and that no optimizer touches.
    statistics: ClassVar[tuple[str, ...]] = ()
    # Whether it takes the channels first, in a framework that has them so. None if it takes them as they come.
    channels_first: ClassVar[bool | None] = None

    def __init__(self, *, trainable: bool = True, name: str | None = None) -> None:
        self.framework = current()
        self.trainable, self.name = trainable, name
        self.weights: dict[str, Values] = {}
        self.gradients: dict[str, Values] = {}

    def output_shape(self, shape: Shape) -> Shape:
        """Return the shape that this input shape becomes, or raise ValueError if the layer cannot take it."""
        return shape

    def weight_shapes(self, shape: Shape) -> dict[str, Shape]:
        """Return each weight's name and shape, in Keras's order."""
        return {}

    def parameter_shapes(self, shape: Shape) -> dict[str, Shape]:
        """Return the weights that the framework counts as parameters, in the shapes that it gives them."""
        return {
            weight: self.framework.weight_shape(size) if weight.endswith("kernel") else size
            for weight, size in self.weight_shapes(shape).items()
            if self.framework.counts_statistics or weight not in self.statistics
        }

    def trains(self, weight: str) -> bool:
        """Say whether an optimizer changes this weight."""
        return self.trainable and weight not in self.statistics

    def initializer(self, weight: str) -> Initializer:
        """Return the initializer of this weight."""
        return str(
            self.framework.defaults["kernel"][
                "bias_initializer" if weight.endswith("bias") else "kernel_initializer"
            ]
        )

    def fan_in(self, weight: str, shape: Shape) -> int:
        """Return the inputs to one unit, by which PyTorch scales a kernel's starting values and its bias's."""
        kernels = {
            name: size for name, size in self.parameter_shapes(shape).items() if name.endswith("kernel")
        }
        return math.prod(kernels.get(weight, [*kernels.values()][-1])[1:])

    def build(self, shape: Shape, random: np.random.RandomState) -> None:
        """Draw the layer's weights for inputs of this shape."""
        self.weights = {}
        for weight, size in self.weight_shapes(shape).items():
            initializer = self.initializer(weight)
            if initializer == "fan_in_uniform":  # a bias's own shape does not tell its fan-in
                initializer = fan_in_uniform(self.fan_in(weight, shape))
            with using(self.framework):
                self.weights[weight] = initial_weights(initializer, size, random)

    def forward(self, x: Values, training: bool = False) -> Values:
        """Return the output for a batch. The layer remembers whatever `backward` will need."""
        raise NotImplementedError

    def backward(self, gradient: Values) -> Values:
        """From the gradient at the last output, fill `gradients` and return the gradient at the input."""
        raise NotImplementedError(f"{type(self).__name__} has a forward pass only.")

    def penalty(self) -> Values:
        """Return what the layer adds to the loss."""
        return 0.0


class KernelLayer(Layer):
    """A layer with one kernel and a bias, and Keras's options for them."""

    defaults_row = "kernel"

    def __init__(
        self,
        *,
        kernel_initializer: Initializer | None = None,
        bias_initializer: Initializer | None = None,
        kernel_regularizer: Regularizer | None = None,
        **common: Any,
    ) -> None:
        super().__init__(**common)
        if not isinstance(kernel_regularizer, Regularizer | None):
            raise ValueError(f"kernel_regularizer must be an L1, L2 or L1L2, not {kernel_regularizer!r}.")
        for initializer in filter(None, [kernel_initializer, bias_initializer]):
            known_initializer(initializer)
        self.kernel_initializer: Initializer = self.or_default("kernel_initializer", kernel_initializer)
        self.bias_initializer: Initializer = self.or_default("bias_initializer", bias_initializer)
        self.kernel_regularizer = kernel_regularizer

    def initializer(self, weight: str) -> Initializer:
        return self.bias_initializer if weight == "bias" else self.kernel_initializer

    def penalty(self) -> Values:
        if self.kernel_regularizer is None or not self.trainable:
            return 0.0
        return self.kernel_regularizer.penalty(self.weights["kernel"])


def feature_count(shape: Shape, axis: int = -1) -> int:
    """Return the length of the axis that a layer's weights must fit."""
    if not -len(shape) <= axis < len(shape) or shape[axis] is None:
        raise ValueError("it needs an axis of features whose length is known")
    return int(shape[axis])


def spatial_axes(shape: Shape, rank: int) -> Shape:
    """Return the axes before the channels: a sequence's steps, or an image's height and width."""
    if len(shape) != rank + 1:
        raise ValueError(f"it needs {'(steps, features)' if rank == 1 else '(height, width, channels)'}")
    return shape[:-1]


def with_bias(use_bias: bool, bias: Shape, **kernels: Shape) -> dict[str, Shape]:
    """Return the shapes of these kernels, and then of the bias if there is one."""
    return {**kernels, "bias": bias} if use_bias else kernels
