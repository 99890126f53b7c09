"""Convolution layers: plain, transposed, depthwise and separable."""

import operator
from typing import Any, ClassVar

from quizprop.engine import windows
from quizprop.engine.activations import activate
from quizprop.engine.convolution import conv_size, same_size, transposed_size
from quizprop.engine.layers.arguments import (
    Sizes,
    count,
    even_margins,
    known_activation,
    known_padding,
    per_axis,
)
from quizprop.engine.layers.base import KernelLayer, Layer, feature_count, spatial_axes, with_bias
from quizprop.engine.values import Shape, Values
from quizprop.frameworks import KERAS


def size_after_window(size: int | None, reach: int, stride: int, padding: str | int) -> int | None:
    """Return an axis's length after a window that spans `reach` values has slid along it."""
    if size is None:
        return None
    if padding in ("same", "causal"):
        return same_size(size, stride)
    size += sum(windows.margins(size, reach, stride, padding))
    if reach > size:
        raise ValueError(f"a window of {reach} does not fit in a length of {size}")
    return conv_size(size, reach, stride)


class _Convolution(Layer):
    """What all convolutions share.

    `window`, `steps`, `gaps` and `reach` are the kernel, stride, dilation and dilated kernel by axis.
    `pads` is the padding as the framework applies it.
    """

    channels_first = True
    rank: ClassVar[int]
    more_paddings: ClassVar[tuple[str, ...]] = ()

    def __init__(
        self,
        kernel_size: Sizes,
        strides: Sizes = 1,
        padding: str | Sizes = "valid",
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
        self.reach = tuple(map(windows.span, self.window, self.gaps))
        self.padding = known_padding(padding, self.framework, *self.more_paddings)
        self.pads = self._pads()
        self.activation, self.use_bias = known_activation(activation), use_bias
        if self.framework is KERAS and max(self.steps) > 1 and max(self.gaps) > 1:
            raise ValueError("strides and dilation_rate cannot both be above 1.")

    def _channels(self, shape: Shape) -> int:
        raise NotImplementedError

    def _sums(self, x: Values) -> Values:
        raise NotImplementedError

    def _pads(self) -> windows.Padding:
        if not isinstance(self.padding, str):
            return per_axis("padding", self.padding, self.rank, least=0)
        if self.padding == "same" and self.framework.pads_evenly and max(self.steps) > 1:
            return even_margins(self.reach)
        return self.padding

    def _lengths(self, sizes: Shape) -> Shape:
        return tuple(
            map(size_after_window, sizes, self.reach, self.steps, windows.by_axis(self.pads, self.rank))
        )

    def output_shape(self, shape: Shape) -> Shape:
        return (*self._lengths(spatial_axes(shape, self.rank)), self._channels(shape))

    def forward(self, x: Values, training: bool = False) -> Values:
        return activate(self.activation, self._sums(x) + self.weights.get("bias", 0))


class _Filters(_Convolution):
    """A convolution whose output has a channel for each filter."""

    def __init__(
        self,
        filters: int,
        kernel_size: Sizes,
        strides: Sizes = 1,
        padding: str | Sizes = "valid",
        **options: Any,
    ) -> None:
        super().__init__(kernel_size, strides, padding, **options)
        self.filters = count("filters", filters)

    def _channels(self, shape: Shape) -> int:
        return self.filters


class _Conv(_Filters, KernelLayer):
    """A plain convolution, in which each filter looks through every input channel of its group."""

    def __init__(self, *arguments: Any, groups: int = 1, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.groups = count("groups", groups)
        if self.filters % groups:
            raise ValueError(f"{self.filters} filters cannot be shared among {groups} groups.")

    def weight_shapes(self, shape: Shape) -> dict[str, Shape]:
        channels, left = divmod(feature_count(shape), self.groups)
        if left:
            raise ValueError(f"its channels cannot be shared among {self.groups} groups")
        return with_bias(self.use_bias, (self.filters,), kernel=(*self.window, channels, self.filters))

    def _sums(self, x: Values) -> Values:
        return windows.correlate_groups(
            x, self.weights["kernel"], self.groups, self.steps, self.pads, self.gaps
        )


class Conv1D(_Conv):
    """Slides filters along a sequence."""

    rank = 1
    more_paddings = ("causal",)


class Conv2D(_Conv):
    """Slides filters over an image."""

    rank = 2


class _Transposed(_Filters, KernelLayer):
    """A convolution whose stride enlarges the output instead of shrinking it.

    Its padding is cropped from both ends of the output, and then `extras` are put back at the end.
    """

    def __init__(self, *arguments: Any, output_padding: Sizes = 0, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.output_padding = output_padding
        self.extras = per_axis("output_padding", output_padding, self.rank, least=0)
        if isinstance(self.padding, str):
            if any(self.extras):
                raise ValueError("output_padding needs a padding that is a number.")
            self.extras = tuple(
                map(self._extra, self.reach, self.steps, windows.by_axis(self.pads, self.rank))
            )
        limits = map(max, self.steps, self.gaps)
        if self.framework.pads_evenly and any(map(operator.ge, self.extras, limits)):
            raise ValueError("output_padding must be less than the stride.")

    def _pads(self) -> windows.Padding:
        if self.padding == "same":  # which crops the last stamp's overhang
            overhangs = (max(reach - step, 0) for reach, step in zip(self.reach, self.steps, strict=True))
            return tuple((overhang + self.framework.pads_evenly) // 2 for overhang in overhangs)
        return (0,) * self.rank if self.padding == "valid" else super()._pads()

    def _extra(self, reach: int, stride: int, pad: int) -> int:
        """Return what makes a length size·stride: always for 'same', and in Keras rather than any less."""
        short = stride - reach + 2 * pad
        if self.padding == "same":
            return short
        return 0 if self.framework.pads_evenly else max(short, 0)

    def _lengths(self, sizes: Shape) -> Shape:
        axes = zip(sizes, self.reach, self.steps, self.pads, self.extras, strict=True)
        lengths = tuple(size and transposed_size(size, *window) + extra for size, *window, extra in axes)
        if any(length is not None and length < 1 for length in lengths):
            raise ValueError("its padding crops the whole output")
        return lengths

    def weight_shapes(self, shape: Shape) -> dict[str, Shape]:
        return with_bias(
            self.use_bias, (self.filters,), kernel=(*self.window, self.filters, feature_count(shape))
        )

    def _sums(self, x: Values) -> Values:
        return windows.spread(
            x, self.weights["kernel"], self.steps, self.gaps, tuple(self.pads), self._lengths(x.shape[1:-1])
        )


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

    def parameter_shapes(self, shape: Shape) -> dict[str, Shape]:
        shapes = super().parameter_shapes(shape)
        if self.framework.outputs_first:  # as a convolution with a group for each channel
            shapes[next(iter(shapes))] = (feature_count(shape) * self.depth_multiplier, 1, *self.window)
        return shapes

    def _filter_each(self, x: Values, kernel: Values) -> Values:
        return windows.correlate_each(x, kernel, self.steps, self.pads, self.gaps)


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
