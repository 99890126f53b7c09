"""Following a shape through the layers: the rows of Keras's `summary()`."""

import math
import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from quizprop.engine.layers.base import Layer
from quizprop.engine.layers.recurrent import Bidirectional
from quizprop.engine.values import Shape


class Row(NamedTuple):
    """One layer in its place. Shapes leave out the batch axis."""

    name: str  # as a fresh Keras session would name it: dense, dense_1, …
    kind: str  # the class's name
    input_shape: Shape
    output_shape: Shape
    weight_shapes: dict[str, Shape]
    trainable: int
    non_trainable: int
    params: int


class ShapeError(ValueError):
    """A layer cannot take what the one before it gives. `index` is its place in the list, from 0."""

    def __init__(self, message: str, index: int) -> None:
        super().__init__(message)
        self.index = index


def trace(shape: Shape, layers: Sequence[Layer]) -> list[Row]:
    """Follow an input shape through the layers, and return a row for each."""
    rows = []
    for index, (layer, name) in enumerate(zip(layers, _names(layers), strict=True)):
        try:
            output, weights = layer.output_shape(shape), layer.weight_shapes(shape)
        except ValueError as error:
            raise ShapeError(f"{layer!r} cannot take an input of shape {shape}: {error}.", index) from None
        params = sum(map(math.prod, weights.values()))
        trainable = sum(math.prod(size) for weight, size in weights.items() if layer.trains(weight))
        rows.append(
            Row(name, type(layer).__name__, shape, output, weights, trainable, params - trainable, params)
        )
        shape = output
    return rows


def _names(layers: Sequence[Layer]) -> list[str]:
    """Name the layers as a fresh Keras session would."""
    used: dict[str, int] = {}

    def name(layer: Layer) -> str:
        if isinstance(layer, Bidirectional):
            name(layer.layer)  # The wrapped layer uses up a number too.
        if layer.name:
            return layer.name
        stem = _snake_case(type(layer).__name__)
        used[stem] = number = used.get(stem, -1) + 1
        return f"{stem}_{number}" if number else stem

    return [name(layer) for layer in layers]


@cache
def _snake_case(kind: str) -> str:
    """Turn a class name into a layer name by Keras's rule, which makes conv2d_transpose and re_lu."""
    return re.sub(r"(?<=.)(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])", "_", kind).lower()
