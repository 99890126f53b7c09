"""Pooling over windows, and over whole feature maps."""

from typing import Any, ClassVar

from quizprop.engine import windows
from quizprop.engine.layers.arguments import Sizes, even_margins, known_padding, per_axis
from quizprop.engine.layers.base import Layer, spatial_axes
from quizprop.engine.layers.convolution import size_after_window
from quizprop.engine.values import Shape, Values


class _Pooling(Layer):
    """Reduces each window to one value. The stride is the pool size by default."""

    always_shown = ("pool_size",)
    channels_first = True
    rank: ClassVar[int]
    average: ClassVar[bool]

    def __init__(
        self,
        pool_size: Sizes = 2,
        strides: Sizes | None = None,
        padding: str | Sizes = "valid",
        **common: Any,
    ) -> None:
        super().__init__(**common)
        self.pool_size, self.strides, self.padding = (
            pool_size,
            strides,
            known_padding(padding, self.framework),
        )
        self.window = per_axis("pool_size", pool_size, self.rank)
        self.steps = self.window if strides is None else per_axis("strides", strides, self.rank)
        self.pads = self._pads()

    def _pads(self) -> windows.Padding:
        """Return the padding as the framework applies it."""
        if not isinstance(self.padding, str):
            pads = per_axis("padding", self.padding, self.rank, least=0)
            if any(2 * pad > size for pad, size in zip(pads, self.window, strict=True)):
                raise ValueError("padding must be at most half the pool size.")
            return pads
        halves = {*self.window, *self.steps} == {2}  # for which 'same' only rounds the length up
        if self.padding == "same" and self.framework.pads_evenly and not halves:
            return even_margins(self.window)
        return self.padding

    def output_shape(self, shape: Shape) -> Shape:
        sizes, pads = spatial_axes(shape, self.rank), windows.by_axis(self.pads, self.rank)
        return (*map(size_after_window, sizes, self.window, self.steps, pads), shape[-1])

    def forward(self, x: Values, training: bool = False) -> Values:
        return windows.pool(x, self.window, self.steps, self.pads, self.average)


class MaxPooling1D(_Pooling):
    """Keeps the largest value of each window of a sequence."""

    rank, average = 1, False


class MaxPooling2D(_Pooling):
    """Keeps the largest value of each window of an image."""

    rank, average = 2, False


class AveragePooling1D(_Pooling):
    """Averages each window of a sequence."""

    rank, average = 1, True


class AveragePooling2D(_Pooling):
    """Averages each window of an image."""

    rank, average = 2, True


class _GlobalPooling(Layer):
    """Reduces each channel to one value."""

    channels_first = True
    rank: ClassVar[int]
    average: ClassVar[bool]

    def __init__(self, *, keepdims: bool = False, **common: Any) -> None:
        super().__init__(**common)
        self.keepdims = keepdims

    def output_shape(self, shape: Shape) -> Shape:
        pooled = [1] * len(spatial_axes(shape, self.rank))
        return (*pooled, shape[-1]) if self.keepdims else (shape[-1],)

    def forward(self, x: Values, training: bool = False) -> Values:
        reduce = x.mean if self.average else x.max
        return reduce(tuple(range(1, self.rank + 1)), keepdims=self.keepdims)


class GlobalMaxPooling1D(_GlobalPooling):
    """Keeps the largest value of each channel of a sequence."""

    rank, average = 1, False


class GlobalMaxPooling2D(_GlobalPooling):
    """Keeps the largest value of each channel of an image."""

    rank, average = 2, False


class GlobalAveragePooling1D(_GlobalPooling):
    """Averages each channel of a sequence."""

    rank, average = 1, True


class GlobalAveragePooling2D(_GlobalPooling):
    """Averages each channel of an image."""

    rank, average = 2, True
