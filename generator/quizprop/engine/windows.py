"""Sliding a window over batches shaped (examples, *space, channels), in any number of dimensions."""

from typing import Any, TypeAlias

import numpy as np

from quizprop.engine.values import Shape, Values

# 'valid', 'same' or 'causal', or what is added on both sides of each axis.
Padding: TypeAlias = str | Shape


def span(kernel: Values, dilation: Values = 1) -> Values:
    """Return how far a dilated kernel reaches."""
    return dilation * (kernel - 1) + 1


def by_axis(padding: Padding, rank: int) -> Shape:
    """Return each axis's padding."""
    return (padding,) * rank if isinstance(padding, str) else padding


def margins(size: int, reach: int, stride: int, padding: str | int) -> tuple[int, int]:
    """Return the padding before and after one axis. As in Keras, an odd one out goes at the end."""
    if isinstance(padding, int):
        return padding, padding
    if padding == "causal":
        return reach - 1, 0
    total = max(reach - (size % stride or stride), 0) if padding == "same" else 0
    return total // 2, total - total // 2


def windows(
    x: Values, kernel: Shape, strides: Shape, padding: Padding, dilation: Shape, fill: float = 0
) -> Values:
    """Return everything the kernel sees, shaped (examples, *positions, channels, *kernel)."""
    reach = tuple(map(span, kernel, dilation))
    edges = [
        margins(*axis)
        for axis in zip(x.shape[1:-1], reach, strides, by_axis(padding, len(kernel)), strict=True)
    ]
    padded = np.pad(x, [(0, 0), *edges, (0, 0)], constant_values=fill)
    slide: Values = np.lib.stride_tricks.sliding_window_view
    every = slide(padded, reach, axis=tuple(range(1, x.ndim - 1)))
    return every[tuple(slice(None, None, step) for step in (1, *strides, 1, *dilation))]


def correlate(x: Values, kernel: Values, strides: Shape, padding: Padding, dilation: Shape) -> Values:
    """Return a convolution layer's sums, with a kernel shaped (*window, channels, filters) that is not flipped."""
    seen = windows(x, kernel.shape[:-2], strides, padding, dilation)
    # Channels lie side by side in memory, so the windows are copied fastest with the channels last.
    return np.tensordot(np.moveaxis(seen, x.ndim - 1, -1), kernel, axes=kernel.ndim - 1)


def correlate_groups(x: Values, kernel: Values, groups: int, *window: Any) -> Values:
    """Return a grouped convolution's sums: each share of the filters sees its own share of the channels."""
    shares = zip(np.split(x, groups, axis=-1), np.split(kernel, groups, axis=-1), strict=True)
    return np.concatenate([correlate(channels, filters, *window) for channels, filters in shares], axis=-1)


def correlate_each(x: Values, kernel: Values, *window: Any) -> Values:
    """Return a depthwise convolution's sums: each channel has filters of its own, and channels do not mix."""
    return correlate_groups(x, kernel.reshape(*kernel.shape[:-2], 1, -1), x.shape[-1], *window)


def spread(
    x: Values, kernel: Values, strides: Shape, dilation: Shape, starts: Shape, lengths: Shape
) -> Values:
    """Return a transposed convolution's sums: each value stamps the kernel, shaped (*window, filters, channels).

    Of all that is stamped, each axis keeps a stretch with this start and length.
    """
    sizes, window = np.array(x.shape[1:-1]), kernel.shape[:-2]
    kept = sizes * strides
    output = np.zeros((len(x), *(kept + span(np.array(window), np.array(dilation))), kernel.shape[-2]))
    for tap in np.ndindex(window):
        start = np.multiply(tap, dilation)
        output[:, *map(slice, start, start + kept - strides + 1, strides)] += x @ kernel[tap].T
    return output[:, *map(slice, starts, np.add(starts, lengths))]


def pool(x: Values, window: Shape, strides: Shape, padding: Padding, average: bool) -> Values:
    """Return the mean or the largest value of each window. Only a padding of given sizes counts in a mean."""
    axes = tuple(range(-len(window), 0))
    dilation = (1,) * len(window)
    if not average:
        return windows(x, window, strides, padding, dilation, fill=-np.inf).max(axes)
    counts = windows(
        np.ones_like(x), window, strides, padding, dilation, fill=not isinstance(padding, str)
    ).sum(axes)
    return windows(x, window, strides, padding, dilation).sum(axes) / counts
