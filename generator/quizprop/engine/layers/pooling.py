"""Pooling over windows, and over whole feature maps."""

from typing import Any, ClassVar

from quizprop.engine import windows
from quizprop.engine.layers.arguments import Sizes, known_padding, per_axis
from quizprop.engine.layers.base import Layer, space
from quizprop.engine.layers.convolution import size_after_window
from quizprop.engine.values import Shape, Values


class _Pooling(Layer):
    """The stride is the pool size unless told."""

    always_shown = ("pool_size",)
    rank: ClassVar[int]
    average: ClassVar[bool]

    def __init__(
        self, pool_size: Sizes = 2, strides: Sizes | None = None, padding: str = "valid", **common: Any
    ) -> None:
        super().__init__(**common)
        self.pool_size, self.strides, self.padding = pool_size, strides, known_padding(padding)
        self.window = per_axis("pool_size", pool_size, self.rank)
        self.steps = self.window if strides is None else per_axis("strides", strides, self.rank)

    def output_shape(self, shape: Shape) -> Shape:
        axes = zip(space(shape, self.rank), self.window, self.steps, strict=True)
        return (*(size_after_window(*axis, self.padding) for axis in axes), shape[-1])

    def forward(self, x: Values, training: bool = False) -> Values:
        return windows.pool(x, self.window, self.steps, self.padding, self.average)


class MaxPooling1D(_Pooling):
    rank, average = 1, False


class MaxPooling2D(_Pooling):
    rank, average = 2, False


class AveragePooling1D(_Pooling):
    rank, average = 1, True


class AveragePooling2D(_Pooling):
    rank, average = 2, True


class _GlobalPooling(Layer):
    """One value for each channel."""

    rank: ClassVar[int]
    average: ClassVar[bool]

    def __init__(self, *, keepdims: bool = False, **common: Any) -> None:
        super().__init__(**common)
        self.keepdims = keepdims

    def output_shape(self, shape: Shape) -> Shape:
        pooled = [1] * len(space(shape, self.rank))
        return (*pooled, shape[-1]) if self.keepdims else (shape[-1],)

    def forward(self, x: Values, training: bool = False) -> Values:
        reduce = x.mean if self.average else x.max
        return reduce(tuple(range(1, self.rank + 1)), keepdims=self.keepdims)


class GlobalMaxPooling1D(_GlobalPooling):
    rank, average = 1, False


class GlobalMaxPooling2D(_GlobalPooling):
    rank, average = 2, False


class GlobalAveragePooling1D(_GlobalPooling):
    rank, average = 1, True


class GlobalAveragePooling2D(_GlobalPooling):
    rank, average = 2, True
