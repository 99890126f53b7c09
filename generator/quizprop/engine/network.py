"""A stack of layers, as Keras's or PyTorch's Sequential."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Sequence
from typing import Self

import numpy as np

from quizprop.engine import printing, pytorch_code
from quizprop.engine.layers.arguments import count
from quizprop.engine.layers.base import Layer
from quizprop.engine.layers.reshaping import Rearranging, channels_to_back, channels_to_front
from quizprop.engine.rows import starts_channels_first, trace
from quizprop.engine.values import Shape, Values, floats
from quizprop.frameworks import KERAS, current


class Network:
    """A stack of layers. Shapes and counts are known at once and cost no memory; `build` draws the weights.

    It follows the framework that is in force when it is made. `input_shape` is always given with the channels
    last; every shape and array that the network reports or takes after that is in the framework's own order.
    """

    is_chain = True  # each layer takes the output of the one before, and every shape is known
    no_chain = ""

    def __init__(self, input_shape: Sequence[int | None], layers: Iterable[Layer]) -> None:
        if not isinstance(input_shape, tuple | list):
            raise ValueError(f"input_shape must be a tuple such as (784,), not {input_shape!r}.")
        shape = tuple(None if n is None else count("An input length", n) for n in input_shape)
        self.framework = current()
        self.layers = list(layers)
        if strangers := [layer for layer in self.layers if layer.framework is not self.framework]:
            raise ValueError(f"{strangers[0]!r} was made for {strangers[0].framework}, not {self.framework}.")
        self._takes_first = starts_channels_first(shape, self.layers, self.framework)
        self.input_shape: Shape = self.framework.shape(shape) if self._takes_first else shape
        self.rows = trace(shape, self.layers, self.framework)
        self._add_up()

    def _add_up(self) -> None:
        self.output_shape = self.rows[-1].output_shape if self.rows else self.input_shape
        self.trainable = sum(row.trainable for row in self.rows)
        self.non_trainable = sum(row.non_trainable for row in self.rows)
        self.total = self.trainable + self.non_trainable
        self.buffers = sum(row.buffers for row in self.rows)
        self.built = self._is_lazy = False

    def code(self, style: str = "list", input_style: str = "Input") -> str:
        """Return source that builds this network as `model` in its framework. The styles are Keras's."""
        if self.framework is KERAS:
            return self.keras_code(style, input_style)
        return pytorch_code.model_code(self.input_shape, self.layers, self.rows, self._is_lazy)

    def keras_code(self, style: str = "list", input_style: str = "Input") -> str:
        """Return source that builds this network as `model`, with bare class names and no imports."""
        if self.framework is not KERAS:
            raise ValueError(f"This network follows {self.framework}, so it prints with code().")
        return printing.keras_code(self.input_shape, self.layers, style, input_style)

    def hiding_flat_size(self) -> Self:
        """Return the same network, but with code that does not tell how many values a Flatten gives."""
        hiding = copy.copy(self)
        hiding._is_lazy = True
        return hiding

    def summary(self) -> str:
        """Return a table of the layers' shapes and counts, as Keras's `summary()` prints it."""
        return printing.summary(self.rows, self.framework, self.buffers)

    def diagram(self) -> list[tuple[int, str]]:
        """Return (units, role) for each column of a diagram of the Dense layers."""
        return printing.diagram(self.layers, self.rows)

    def build(self, random: np.random.RandomState) -> Self:
        """Draw fresh weights. Dropout goes on drawing its masks from the same generator."""
        if len(set(self.layers)) < len(self.layers):
            raise ValueError("A layer holds its own weights, so it can stand in a network only once.")
        for layer, row in zip(self.layers, self.rows, strict=True):
            if isinstance(layer, Rearranging):
                layer.takes_first, layer.gives_first = row.takes_first, row.gives_first
            layer.build(row.input_channels_last, random)
        self.built = True
        return self

    def get_weights(self) -> list[Values]:
        """Return copies of every weight, in Keras's order and layout."""
        return [values.copy() for layer in self.layers for values in layer.weights.values()]

    def set_weights(self, weights: Sequence[Values]) -> None:
        """Replace every weight, in the order of `get_weights`."""
        slots = [(layer, weight) for layer in self.layers for weight in layer.weights]
        needed, given = [layer.weights[weight].shape for layer, weight in slots], list(map(np.shape, weights))
        if given != needed:
            raise ValueError(f"The built network has weights of shapes {needed}, not {given}.")
        for (layer, weight), values in zip(slots, weights, strict=True):
            layer.weights[weight] = np.array(values, dtype=float)

    def activations(self, x: Values, training: bool = False) -> list[Values]:
        """Return every layer's output for a batch."""
        x, outputs = channels_to_back(self._batch(x), self._takes_first), []
        for layer, row in zip(self.layers, self.rows, strict=True):
            x = layer.forward(x, training)
            outputs.append(channels_to_front(x, row.gives_first))
        return outputs

    def forward(self, x: Values, training: bool = False) -> Values:
        """Return the network's output for a batch."""
        return self.activations(x, training)[-1]

    def backward(self, gradient: Values) -> Values:
        """Apply the chain rule, from the loss's gradient at the last `forward`'s output back to its input."""
        gradient = channels_to_back(gradient, self.rows[-1].gives_first)
        for layer in reversed(self.layers):
            gradient = layer.backward(gradient)
        return channels_to_front(gradient, self._takes_first)

    def trainable_weights(self) -> list[Values]:
        """Return the arrays themselves, for an optimizer to change in place."""
        return [layer.weights[weight] for layer, weight in self._trained()]

    def gradients(self) -> list[Values]:
        """Return what the last `backward` found, in the order of `trainable_weights`."""
        return [layer.gradients[weight] for layer, weight in self._trained()]

    def penalty(self) -> float:
        """Return what the layers' regularizers add to the loss."""
        return float(sum(layer.penalty() for layer in self.layers))

    def _trained(self) -> list[tuple[Layer, str]]:
        return [(layer, weight) for layer in self.layers for weight in layer.weights if layer.trains(weight)]

    def _batch(self, x: Values) -> Values:
        if not self.built:
            raise ValueError("The network has no weights yet: call build(random) first.")
        x, wanted = floats(x), (None, *self.input_shape)
        if x.ndim != len(wanted) or any(
            n not in (None, size) for n, size in zip(wanted, x.shape, strict=True)
        ):
            raise ValueError(f"Expected a batch of shape {wanted}, not {x.shape}.")
        return x
