"""Following a shape through the layers: a row for each, as its framework would report it."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import takewhile
from typing import Any, NamedTuple

from quizprop.engine.layers.base import Layer
from quizprop.engine.layers.core import Activation
from quizprop.engine.layers.recurrent import Bidirectional
from quizprop.engine.layers.reshaping import Rearranging
from quizprop.engine.values import Shape
from quizprop.frameworks import KERAS, Framework

# What PyTorch's users call a layer, by how its class's name starts. Any other goes by that name.
_SHORT_NAMES = {
    "Linear": "fc",
    "Conv": "conv",
    "BatchNorm": "bn",
    "LayerNorm": "norm",
    "Multihead": "attention",
}
_SHORT_NAMES |= dict.fromkeys(["MaxPool", "AvgPool", "Adaptive"], "pool")


class Row(NamedTuple):
    """One layer in its place. Shapes are in the framework's order, and leave out the batch axis."""

    name: str  # dense, dense_1, … as a fresh Keras session would name it; fc1, fc2, … in PyTorch
    kind: str  # the name of the engine's class
    input_shape: Shape
    output_shape: Shape
    weight_shapes: dict[str, Shape]  # of the parameters
    trainable: int
    non_trainable: int
    params: int
    type_name: str  # of the framework's class
    buffers: int = 0  # the values that it stores, and that the framework does not count as parameters
    takes_first: bool = False  # the channels of its input stand first
    gives_first: bool = False
    framework: Framework = KERAS
    has_shapes: bool = True  # if not, only its counts mean anything

    @property
    def input_channels_last(self) -> Shape:
        """The input's shape as the layer's own methods take it."""
        return (*self.input_shape[1:], self.input_shape[0]) if self.takes_first else self.input_shape

    @property
    def output_channels_last(self) -> Shape:
        """The output's shape as the layer's own methods give it."""
        return (*self.output_shape[1:], self.output_shape[0]) if self.gives_first else self.output_shape

    @property
    def features(self) -> Any:
        """The number of the input's channels or features."""
        return self.input_channels_last[-1]

    @property
    def batch_input(self) -> Shape:
        """The input's shape as a question gives it, with the batch axis."""
        return (self.framework.batch, *self.input_shape)

    @property
    def batch_output(self) -> Shape:
        return (self.framework.batch, *self.output_shape)


class ShapeError(ValueError):
    """A layer cannot take what the one before it gives. `index` is its place in the list, from 0."""

    def __init__(self, message: str, index: int) -> None:
        super().__init__(message)
        self.index = index


def trace(shape: Shape, layers: Sequence[Layer], framework: Framework) -> list[Row]:
    """Follow an input shape, with its channels last, through the layers. Return a row for each."""
    rows = []
    names = keras_names(layers) if framework is KERAS else _short_names(layers)
    is_first = starts_channels_first(shape, layers, framework)
    for index, (layer, name) in enumerate(zip(layers, names, strict=True)):
        if framework.channels_first and layer.channels_first is not None:
            is_first = layer.channels_first and len(shape) > 1
        try:
            output, weights = layer.output_shape(shape), layer.parameter_shapes(shape)
        except ValueError as error:
            raise ShapeError(f"{layer!r} cannot take an input of shape {shape}: {error}.", index) from None
        takes_first, is_first = is_first, is_first and len(output) > 1
        if isinstance(layer, Rearranging):
            is_first = starts_channels_first(output, layers[index + 1 :], framework)
        params = sum(map(math.prod, weights.values()))
        trainable = sum(math.prod(size) for weight, size in weights.items() if layer.trains(weight))
        stored = [weight for weight in layer.statistics if weight not in weights]
        row = Row(
            name=name,
            kind=type(layer).__name__,
            input_shape=framework.shape(shape) if takes_first else shape,
            output_shape=framework.shape(output) if is_first else output,
            weight_shapes=weights,
            trainable=trainable,
            non_trainable=params - trainable,
            params=params,
            type_name=_type_name(layer, len(shape)),
            buffers=len(stored) * shape[-1] + 1 if stored else 0,  # and a count of the batches
            takes_first=takes_first,
            gives_first=is_first,
            framework=framework,
        )
        rows.append(row)
        shape = output
    return rows


def starts_channels_first(shape: Shape, layers: Sequence[Layer], framework: Framework) -> bool:
    """Say whether these layers' input has its channels first: as the first that minds wants, or as an image has."""
    if not framework.channels_first or len(shape) < 2:
        return False
    for layer in takewhile(lambda layer: not isinstance(layer, Rearranging), layers):
        if layer.channels_first is not None:
            return layer.channels_first
    return len(shape) == 3


def _type_name(layer: Layer, rank: int = 1) -> str:
    """Return the name of the framework's class, which may depend on the number of the input's axes."""
    if layer.framework is KERAS:
        return type(layer).__name__
    if isinstance(layer, Activation):
        return layer.framework.layer_name(layer.activation or "linear")
    name = layer.framework.layer_name(
        type(layer.layer if isinstance(layer, Bidirectional) else layer).__name__
    )
    return f"{name}{max(rank - 1, 1)}d" if layer.statistics else name


def _short_names(layers: Sequence[Layer]) -> list[str]:
    """Name the layers as attributes of a PyTorch module: numbered from 1, where there are several of a kind."""
    stems = [
        next((short for start, short in _SHORT_NAMES.items() if name.startswith(start)), name.lower())
        for name in map(_type_name, layers)
    ]
    total, seen, names = Counter(stems), Counter[str](), []
    for layer, stem in zip(layers, stems, strict=True):
        seen[stem] += 1
        names.append(layer.name or (f"{stem}{seen[stem]}" if total[stem] > 1 else stem))
    return names


def keras_names(layers: Sequence[Layer]) -> list[str]:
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
