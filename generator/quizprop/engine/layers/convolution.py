"""Convolution layers: plain, transposed, depthwise and separable."""

from typing import Any, ClassVar

from quizprop.engine import windows
from quizprop.engine.activations import activate
from quizprop.engine.convolution import conv_size, same_size, transposed_size
from quizprop.engine.layers.arguments import Sizes, count, known_activation, known_padding, per_axis
from quizprop.engine.layers.base import KernelLayer, Layer, feature_count, spatial_axes, with_bias
from quizprop.engine.values import Shape, Values


def size_after_window(size: int | None, reach: int, stride: int, padding: str) -> int | None:
    """Return an axis's length after a window that spans `reach` values has slid along it."""
    if size is None:
        return None
    if padding != "valid":
        return same_size(size, stride)
    if reach > size:
        raise ValueError(f"a window of {reach} does not fit in a length of {size}")
    return conv_size(size, reach, stride)


class _Convolution(Layer):
    """What all convolutions share. `window`, `steps` and `gaps` are the kernel, stride and dilation by axis."""

    rank: ClassVar[int]
    more_paddings: ClassVar[tuple[str, ...]] = ()

    def __init__(
        self,
        kernel_size: Sizes,
        strides: Sizes = 1,
        padding: str = "valid",
        *,
        dilation_rate: Sizes = 1,
        activation: str | None = None,
        use_bias: bool = True,
        **options: Any,
    ) -> None:
        super().__init__(**options)
        self.kernel_size, self.window = kernel_size, per_axis("kernel_size", kernel_size, self.rank)
        self.strides, self.steps = strides, per_axis("strides", strides, self.rank)
        self.dilation_rate, self.gaps = dilation_rate, per_axis("dilation_rate", dilation_rate, self.rank)
        self.padding = known_padding(padding, *self.more_paddings)
        self.activation, self.use_bias = known_activation(activation), use_bias
        if max(self.steps) > 1 and max(self.gaps) > 1:
            raise ValueError("strides and dilation_rate cannot both be above 1.")

    def _channels(self, shape: Shape) -> int:
        raise NotImplementedError

    def _sums(self, x: Values) -> Values:
        raise NotImplementedError

    def _size(self, size: int | None, reach: int, stride: int) -> int | None:
        return size_after_window(size, reach, stride, self.padding)

    def output_shape(self, shape: Shape) -> Shape:
        reach = map(windows.span, self.window, self.gaps)
        return (*map(self._size, spatial_axes(shape, self.rank), reach, self.steps), self._channels(shape))

    def forward(self, x: Values, training: bool = False) -> Values:
        return activate(self.activation, self._sums(x) + self.weights.get("bias", 0))


class _Filters(_Convolution):
    """A convolution whose output has a channel for each filter."""

    def __init__(
        self, filters: int, kernel_size: Sizes, strides: Sizes = 1, padding: str = "valid", **options: Any
    ) -> None:
        super().__init__(kernel_size, strides, padding, **options)
        self.filters = count("filters", filters)

    def _channels(self, shape: Shape) -> int:
        return self.filters


class _Conv(_Filters, KernelLayer):
    """A plain convolution, in which each filter looks through every input channel."""

    def weight_shapes(self, shape: Shape) -> dict[str, Shape]:
        return with_bias(
            self.use_bias, (self.filters,), kernel=(*self.window, feature_count(shape), self.filters)
        )

    def _sums(self, x: Values) -> Values:
        return windows.correlate(x, self.weights["kernel"], self.steps, self.padding, self.gaps)


class Conv1D(_Conv):
    """Slides filters along a sequence."""

    rank = 1
    more_paddings = ("causal",)


class Conv2D(_Conv):
    """Slides filters over an image."""

    rank = 2


class _Transposed(_Filters, KernelLayer):
    """A convolution whose stride enlarges the output instead of shrinking it."""

    def _size(self, size: int | None, reach: int, stride: int) -> int | None:
        # 'same' crops the last stamp's overhang; Keras never gives fewer than size·stride.
        return size and transposed_size(
            size, stride if self.padding == "same" else max(reach, stride), stride
        )

    def weight_shapes(self, shape: Shape) -> dict[str, Shape]:
        return with_bias(
            self.use_bias, (self.filters,), kernel=(*self.window, self.filters, feature_count(shape))
        )

    def _sums(self, x: Values) -> Values:
        return windows.spread(x, self.weights["kernel"], self.steps, self.padding, self.gaps)


class Conv1DTranspose(_Transposed):
    """Lengthens a sequence by stamping filters on it."""

    rank = 1


class Conv2DTranspose(_Transposed):
    """Enlarges an image by stamping filters on it."""

    rank = 2


class _Depthwise(_Convolution):
    """A convolution that filters each channel by itself."""

    def __init__(self, *arguments: Any, depth_multiplier: int = 1, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.depth_multiplier = count("depth_multiplier", depth_multiplier)

    def _channels(self, shape: Shape) -> int:
        return feature_count(shape) * self.depth_multiplier

    def _depthwise_shape(self, shape: Shape) -> Shape:
        return (*self.window, feature_count(shape), self.depth_multiplier)

    def _filter_each(self, x: Values, kernel: Values) -> Values:
        return windows.correlate_each(x, kernel, self.steps, self.padding, self.gaps)


class DepthwiseConv2D(_Depthwise):
    """Filters each channel of an image by itself."""

    rank = 2

    def weight_shapes(self, shape: Shape) -> dict[str, Shape]:
        return with_bias(self.use_bias, (self._channels(shape),), kernel=self._depthwise_shape(shape))

    def _sums(self, x: Values) -> Values:
        return self._filter_each(x, self.weights["kernel"])


class _Separable(_Filters, _Depthwise):
    """A depthwise convolution, then a 1×1 convolution that mixes the channels."""

    def weight_shapes(self, shape: Shape) -> dict[str, Shape]:
        depthwise = self._depthwise_shape(shape)
        pointwise = (*[1] * self.rank, feature_count(shape) * self.depth_multiplier, self.filters)
        return with_bias(
            self.use_bias, (self.filters,), depthwise_kernel=depthwise, pointwise_kernel=pointwise
        )

    def _sums(self, x: Values) -> Values:
        mixing = self.weights["pointwise_kernel"].reshape(-1, self.filters)
        return self._filter_each(x, self.weights["depthwise_kernel"]) @ mixing


class SeparableConv1D(_Separable):
    """Filters each channel of a sequence by itself, and then mixes the channels."""

    rank = 1


class SeparableConv2D(_Separable):
    """Filters each channel of an image by itself, and then mixes the channels."""

    rank = 2
