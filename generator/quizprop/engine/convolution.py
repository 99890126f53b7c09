"""Sizes, counts and feature maps of convolution and pooling. A size is the length of one axis."""

import math

import numpy as np

from quizprop.engine import windows
from quizprop.engine.values import Values, floats, whole

__all__ = [
    "average_pool",
    "conv_multiplications",
    "conv_params",
    "conv_size",
    "convolve",
    "max_pool",
    "padding_for",
    "pool_size",
    "receptive_field",
    "receptive_field_step",
    "same_padding",
    "same_size",
    "separable_params",
    "stride_for",
    "transposed_size",
    "zero_pad",
]


def conv_size(
    size: Values, kernel: Values, stride: Values = 1, padding: Values = 0, dilation: Values = 1
) -> int:
    """Return ⌊(n + 2p - k) / s⌋ + 1, with p zeros on each side."""
    return int((size + 2 * padding - windows.span(kernel, dilation)) // stride) + 1


def same_size(size: Values, stride: Values = 1) -> int:
    """Return ⌈n / s⌉: the output size under `padding='same'`."""
    return math.ceil(float(size) / float(stride))


def pool_size(size: Values, window: Values, stride: Values = None) -> int:
    """Return the size after pooling with no padding; the stride is the window by default."""
    return conv_size(size, window, window if stride is None else stride)


def transposed_size(size: Values, kernel: Values, stride: Values = 1, padding: Values = 0) -> Values:
    """Return (n - 1)s + k - 2p. Keras's 'valid' agrees when k ≥ s; its 'same' gives n·s."""
    return (size - 1) * stride + kernel - 2 * padding


def same_padding(kernel: Values, dilation: Values = 1) -> Values:
    """Return (k - 1) / 2: the zeros on each side that keep the size at stride 1."""
    return (windows.span(kernel, dilation) - 1) / 2


def padding_for(size: Values, wanted: Values, kernel: Values, stride: Values = 1) -> int:
    """Return the fewest zeros on each side that give at least the wanted size."""
    return max(math.ceil(float(transposed_size(wanted, kernel, stride) - size) / 2), 0)


def stride_for(size: Values, wanted: Values, kernel: Values, padding: Values = 0) -> int:
    """Return the largest stride that gives at least the wanted size, which must be 2 or more."""
    return int((size + 2 * padding - kernel) // (wanted - 1))


def receptive_field_step(field: Values, kernel: Values, jump: Values = 1, dilation: Values = 1) -> Values:
    """Return r + (k - 1)·jump after one more layer; the jump is the product of the strides before it."""
    return field + (windows.span(kernel, dilation) - 1) * jump


def receptive_field(kernels: Values, strides: Values = 1, dilations: Values = 1) -> Values:
    """Return how many inputs along one axis reach a unit of the last layer."""
    field, jump = 1, 1
    for kernel, stride, dilation in np.broadcast(kernels, strides, dilations):
        field, jump = receptive_field_step(field, kernel, jump, dilation), jump * stride
    return field


def conv_params(kernel: Values, channels: Values, filters: Values, use_bias: bool = True) -> Values:
    """Return (k·k·channels + 1)·filters, for a square kernel."""
    return (kernel**2 * channels + bool(use_bias)) * filters


def separable_params(kernel: Values, channels: Values, filters: Values, use_bias: bool = True) -> Values:
    """Count a k×k filter for each channel, and then a 1×1 convolution, which has the only biases."""
    return kernel**2 * channels + conv_params(1, channels, filters, use_bias)


def conv_multiplications(
    height: Values, width: Values, kernel: Values, channels: Values, filters: Values
) -> Values:
    """Return k·k·channels for each value of a height × width × filters output."""
    return height * width * conv_params(kernel, channels, filters, use_bias=False)


def zero_pad(image: Values, padding: Values) -> Values:
    """Return a signal or a 2-D map with so many zeros on each side."""
    return np.pad(floats(image), whole(padding, most=100))


def convolve(
    image: Values, kernel: Values, stride: Values = 1, padding: Values = 0, bias: Values = 0
) -> Values:
    """Return the feature map of a signal or a 2-D map. As in every library, the kernel is not flipped."""
    x, ones = zero_pad(image, padding)[None, ..., None], (1,) * np.ndim(image)
    strides = (whole(stride, least=1),) * len(ones)
    return windows.correlate(x, floats(kernel)[..., None, None], strides, "valid", ones)[0, ..., 0] + bias


def _pool(image: Values, window: Values, stride: Values, average: bool) -> Values:
    sizes = (whole(window, least=1),) * np.ndim(image)
    strides = sizes if stride is None else (whole(stride, least=1),) * len(sizes)
    return windows.pool(floats(image)[None, ..., None], sizes, strides, "valid", average)[0, ..., 0]


def max_pool(image: Values, window: Values = 2, stride: Values = None) -> Values:
    """Return each window's largest value; the stride is the window by default."""
    return _pool(image, window, stride, average=False)


def average_pool(image: Values, window: Values = 2, stride: Values = None) -> Values:
    """Return each window's mean; the stride is the window by default."""
    return _pool(image, window, stride, average=True)
