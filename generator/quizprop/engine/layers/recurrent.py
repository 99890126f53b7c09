"""Recurrent layers. As in Keras, the kernels of a cell's gates stand side by side in one matrix."""

from __future__ import annotations

import copy
from typing import Any, ClassVar

import numpy as np

from quizprop.engine.activations import activate, sigmoid
from quizprop.engine.initializers import Initializer
from quizprop.engine.layers.arguments import count, known_activation, one_of
from quizprop.engine.layers.base import Layer, feature_count, spatial_axes, with_bias
from quizprop.engine.neurons import dense
from quizprop.engine.recurrent import gru_state, lstm_cell, rnn_sum
from quizprop.engine.values import Shape, Values


class Recurrent(Layer):
    """Reads a sequence step by step, and carries a state from each step to the next."""

    defaults_row = "recurrent"
    channels_first = False
    blocks: ClassVar[int]  # the gates and the candidate

    def __init__(
        self,
        units: int,
        activation: str | None = "tanh",
        *,
        use_bias: bool = True,
        return_sequences: bool = False,
        **common: Any,
    ) -> None:
        super().__init__(**common)
        self.units, self.activation = count("units", units), known_activation(activation)
        self.use_bias, self.return_sequences = use_bias, return_sequences

    def output_shape(self, shape: Shape) -> Shape:
        (steps,) = spatial_axes(shape, 1)
        return (steps, self.units) if self.return_sequences else (self.units,)

    def weight_shapes(self, shape: Shape) -> dict[str, Shape]:
        width, biases = self.blocks * self.units, self.biases_per_unit()
        return with_bias(
            self.use_bias,
            (biases, width) if biases > 1 else (width,),
            kernel=(feature_count(shape), width),
            recurrent_kernel=(self.units, width),
        )

    def biases_per_unit(self) -> int:
        """Return 1, or 2 if the input's product and the state's product each have a bias."""
        return self.framework.recurrent_biases

    def initializer(self, weight: str) -> Initializer:
        return str(self.or_default(weight, None))

    def fan_in(self, weight: str, shape: Shape) -> int:
        return self.units

    def forward(self, x: Values, training: bool = False) -> Values:
        h = cell = np.zeros((len(x), self.units))
        states = []
        for t in range(x.shape[1]):
            h, cell = self.step(x[:, t], h, cell)
            states.append(h)
        return np.stack(states, axis=1) if self.return_sequences else h

    def step(self, x: Values, h: Values, cell: Values) -> tuple[Values, Values]:
        """Return the next state and cell state. Only an LSTM uses the second."""
        raise NotImplementedError

    def _sums(self, x: Values, h: Values) -> Values:
        bias = np.atleast_2d(self.weights.get("bias", 0)).sum(axis=0)
        return rnn_sum(x, h, self.weights["kernel"], self.weights["recurrent_kernel"], bias)


class SimpleRNN(Recurrent):
    """A recurrent layer without gates."""

    blocks = 1

    def step(self, x: Values, h: Values, cell: Values) -> tuple[Values, Values]:
        return activate(self.activation, self._sums(x, h)), cell


class LSTM(Recurrent):
    """A recurrent layer with a cell state, and input, forget and output gates."""

    blocks = 4

    def build(self, shape: Shape, random: np.random.RandomState) -> None:
        super().build(shape, random)
        if self.use_bias and self.framework.opens_forget_gate:  # so that it remembers until it learns not to
            self.weights["bias"][self.units : 2 * self.units] = 1

    def step(self, x: Values, h: Values, cell: Values) -> tuple[Values, Values]:
        enter, forget, candidate, leave = np.split(self._sums(x, h), 4, axis=-1)
        cell = lstm_cell(cell, sigmoid(forget), sigmoid(enter), activate(self.activation, candidate))
        return sigmoid(leave) * activate(self.activation, cell), cell


class GRU(Recurrent):
    """A recurrent layer with update and reset gates.

    With `reset_after`, the reset gate acts after the recurrent product, which gets its own bias.
    """

    always_shown = ("reset_after",)
    blocks = 3

    def __init__(
        self, units: int, activation: str | None = "tanh", *, reset_after: bool = True, **options: Any
    ) -> None:
        super().__init__(units, activation, **options)
        self.reset_after = reset_after
        if not reset_after and self.framework.recurrent_biases > 1:
            raise ValueError(f"{self.framework}'s GRU always resets after the recurrent product.")

    def biases_per_unit(self) -> int:
        return 2 if self.reset_after else 1

    def step(self, x: Values, h: Values, cell: Values) -> tuple[Values, Values]:
        bias, recurrent = self.weights.get("bias", 0), self.weights["recurrent_kernel"]
        x_bias, h_bias = bias if np.ndim(bias) == 2 else (bias, 0)
        x_update, x_reset, x_new = np.split(dense(x, self.weights["kernel"], x_bias), 3, axis=-1)
        h_update, h_reset, h_new = np.split(dense(h, recurrent, h_bias), 3, axis=-1)
        update, reset = sigmoid(x_update + h_update), sigmoid(x_reset + h_reset)
        recalled = reset * h_new if self.reset_after else dense(reset * h, recurrent[:, -self.units :])
        return gru_state(h, update, activate(self.activation, x_new + recalled)), cell


MERGES: dict[str, Any] = {
    "concat": lambda a, b: np.concatenate([a, b], axis=-1),
    "sum": np.add,
    "mul": np.multiply,
    "ave": lambda a, b: (a + b) / 2,
}
DIRECTIONS = ("forward_", "backward_")


class Bidirectional(Layer):
    """Two copies of a recurrent layer, of which one reads the sequence from its end."""

    channels_first = False

    def __init__(self, layer: Layer, merge_mode: str = "concat", **common: Any) -> None:
        super().__init__(**common)
        if not isinstance(layer, Recurrent):
            raise ValueError(f"Bidirectional needs a SimpleRNN, GRU or LSTM, not {layer!r}.")
        if layer.trainable and not self.trainable:
            # Keras accepts this, calls the layer frozen, and goes on training it.
            raise ValueError("To freeze a Bidirectional layer, give trainable=False to the layer inside it.")
        self.layer, self.merge_mode = layer, one_of("merge_mode", merge_mode, tuple(MERGES))

    def arguments(self) -> list[str]:
        """List the arguments, with the inner layer in pieces so that a long line can break between them."""
        inner, *rest = super().arguments()
        return [*inner.split(", ", len(self.layer.arguments()) - 1), *rest]

    def output_shape(self, shape: Shape) -> Shape:
        *steps, units = self.layer.output_shape(shape)
        return (*steps, 2 * units if self.merge_mode == "concat" else units)

    def weight_shapes(self, shape: Shape) -> dict[str, Shape]:
        shapes = self.layer.weight_shapes(shape)
        return {direction + weight: size for direction in DIRECTIONS for weight, size in shapes.items()}

    def trains(self, weight: str) -> bool:
        return self.trainable and self.layer.trainable

    def build(self, shape: Shape, random: np.random.RandomState) -> None:
        for direction in DIRECTIONS:
            self.layer.build(shape, random)
            self.weights |= {direction + weight: values for weight, values in self.layer.weights.items()}

    def forward(self, x: Values, training: bool = False) -> Values:
        onward, back = self._read("forward_", x), self._read("backward_", x[:, ::-1])
        return MERGES[self.merge_mode](onward, back[:, ::-1] if self.layer.return_sequences else back)

    def _read(self, direction: str, x: Values) -> Values:
        reader = copy.copy(self.layer)
        reader.weights = {weight: self.weights[direction + weight] for weight in self.layer.weights}
        return reader.forward(x)
