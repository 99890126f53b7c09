"""Layers that move values about and have no weights."""

import math
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from quizprop.engine.layers.arguments import Sizes, count, per_axis
from quizprop.engine.layers.base import Layer, spatial_axes
from quizprop.engine.values import Shape, Values


def channels_to_front(x: Values, wanted: bool) -> Values:
    """Move a batch's last axis to just after the batch axis, if that is wanted."""
    return np.moveaxis(x, -1, 1) if wanted else x


def channels_to_back(x: Values, wanted: bool) -> Values:
    """Undo `channels_to_front`."""
    return np.moveaxis(x, 1, -1) if wanted else x


class Rearranging(Layer):
    """Reads an example's values in order and lays them out anew, so it matters where the channels stand."""

    takes_first = gives_first = False  # its network sets these

    def forward(self, x: Values, training: bool = False) -> Values:
        self.batch_shape = x.shape
        shape = (len(x), *self.output_shape(x.shape[1:]))
        return _rearranged(x, self.takes_first, shape, self.gives_first)

    def backward(self, gradient: Values) -> Values:
        return _rearranged(gradient, self.gives_first, self.batch_shape, self.takes_first)


def _rearranged(x: Values, is_first: bool, shape: Shape, becomes_first: bool) -> Values:
    """Reshape a batch as if its channels, and those of the result, stood first where that is said."""
    order = (shape[0], shape[-1], *shape[1:-1]) if becomes_first else shape
    return channels_to_back(channels_to_front(x, is_first).reshape(order), becomes_first)


class Flatten(Rearranging):
    """Lays each example's values out as one vector."""

    def output_shape(self, shape: Shape) -> Shape:
        return (None if None in shape else math.prod(shape),)


class Reshape(Rearranging):
    """Gives each example another shape. One length may be -1, which stands for whatever is left."""

    def __init__(self, target_shape: Sequence[int], **common: Any) -> None:
        super().__init__(**common)
        if not isinstance(target_shape, tuple | list) or target_shape.count(-1) > 1:
            raise ValueError(f"target_shape must be a tuple with at most one -1, not {target_shape!r}.")
        self.target_shape = tuple(-1 if size == -1 else count("target_shape", size) for size in target_shape)

    def output_shape(self, shape: Shape) -> Shape:
        if None in shape:
            return tuple(None if size == -1 else size for size in self.target_shape)
        values = math.prod(shape)
        rest = values // abs(math.prod(self.target_shape))
        result = tuple(rest if size == -1 else size for size in self.target_shape)
        if math.prod(result) != values:
            raise ValueError(f"{values:,} values do not fill that shape exactly")
        return result


class _ZeroPadding(Layer):
    always_shown = ("padding",)
    channels_first = True
    rank: ClassVar[int]

    def __init__(self, padding: Sizes | Sequence[Sizes] = 1, **common: Any) -> None:
        super().__init__(**common)
        self.padding = padding
        # A pair is (before, after) in one dimension, but (height, width) in two.
        axes = padding if self.rank > 1 and isinstance(padding, tuple | list) else [padding] * self.rank
        if len(axes) != self.rank:
            raise ValueError(f"padding must be one number or a tuple of {self.rank}, not {padding!r}.")
        self.margins = [per_axis("padding", axis, 2, least=0) for axis in axes]

    def output_shape(self, shape: Shape) -> Shape:
        axes = zip(spatial_axes(shape, self.rank), self.margins, strict=True)
        return (*(size and size + sum(margin) for size, margin in axes), shape[-1])

    def forward(self, x: Values, training: bool = False) -> Values:
        return np.pad(x, np.array([(0, 0), *self.margins, (0, 0)]))


class ZeroPadding1D(_ZeroPadding):
    """Adds zeros at both ends of a sequence."""

    rank = 1


class ZeroPadding2D(_ZeroPadding):
    """Adds zeros round an image."""

    rank = 2


class UpSampling2D(Layer):
    """Repeats each row and column."""

    always_shown = ("size",)
    channels_first = True

    def __init__(self, size: Sizes = 2, **common: Any) -> None:
        super().__init__(**common)
        self.size, self.repeats = size, per_axis("size", size, 2)

    def output_shape(self, shape: Shape) -> Shape:
        axes = zip(spatial_axes(shape, 2), self.repeats, strict=True)
        return (*(size and size * repeat for size, repeat in axes), shape[-1])

    def forward(self, x: Values, training: bool = False) -> Values:
        return x.repeat(self.repeats[0], axis=1).repeat(self.repeats[1], axis=2)
