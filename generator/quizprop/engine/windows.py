"""Sliding a window over batches shaped (examples, *space, channels), in any number of dimensions."""

import numpy as np

from quizprop.engine.values import Shape, Values


def span(kernel: Values, dilation: Values = 1) -> Values:
    """Return how far a dilated kernel reaches."""
    return dilation * (kernel - 1) + 1


def margins(size: int, reach: int, stride: int, padding: str) -> tuple[int, int]:
    """Return the padding before and after one axis. As in Keras, an odd one out goes at the end."""
    if padding == "causal":
        return reach - 1, 0
    total = max(reach - (size % stride or stride), 0) if padding == "same" else 0
    return total // 2, total - total // 2


def windows(
    x: Values, kernel: Shape, strides: Shape, padding: str, dilation: Shape, fill: float = 0
) -> Values:
    """Return everything the kernel sees, shaped (examples, *positions, channels, *kernel)."""
    reach = tuple(map(span, kernel, dilation))
    edges = [margins(*axis, padding) for axis in zip(x.shape[1:-1], reach, strides, strict=True)]
    padded = np.pad(x, [(0, 0), *edges, (0, 0)], constant_values=fill)
    slide: Values = np.lib.stride_tricks.sliding_window_view
    every = slide(padded, reach, axis=tuple(range(1, x.ndim - 1)))
    return every[tuple(slice(None, None, step) for step in (1, *strides, 1, *dilation))]


def correlate(x: Values, kernel: Values, strides: Shape, padding: str, dilation: Shape) -> Values:
    """Return a convolution layer's sums, with a kernel shaped (*window, channels, filters) that is not flipped."""
    seen = windows(x, kernel.shape[:-2], strides, padding, dilation)
    # Channels lie side by side in memory, so the windows are copied fastest with the channels last.
    return np.tensordot(np.moveaxis(seen, x.ndim - 1, -1), kernel, axes=kernel.ndim - 1)


def correlate_each(x: Values, kernel: Values, strides: Shape, padding: str, dilation: Shape) -> Values:
    """Return a depthwise convolution's sums: each channel has filters of its own, and channels do not mix."""
    channels = [
        correlate(x[..., [c]], kernel[..., [c], :], strides, padding, dilation) for c in range(x.shape[-1])
    ]
    return np.concatenate(channels, axis=-1)


def spread(x: Values, kernel: Values, strides: Shape, padding: str, dilation: Shape) -> Values:
    """Return a transposed convolution's sums: each value stamps the kernel, shaped (*window, filters, channels)."""
    sizes, window = np.array(x.shape[1:-1]), kernel.shape[:-2]
    kept = sizes * strides
    overhang = np.maximum(span(np.array(window), np.array(dilation)) - strides, 0)
    output = np.zeros((len(x), *(kept + overhang), kernel.shape[-2]))
    for tap in np.ndindex(window):
        start = np.multiply(tap, dilation)
        output[:, *map(slice, start, start + kept - strides + 1, strides)] += x @ kernel[tap].T
    return output[:, *map(slice, overhang // 2, overhang // 2 + kept)] if padding == "same" else output


def pool(x: Values, window: Shape, strides: Shape, padding: str, average: bool) -> Values:
    """Return the mean or the largest value of each window. Padding takes no part in either."""
    axes = tuple(range(-len(window), 0))
    dilation = (1,) * len(window)
    if not average:
        return windows(x, window, strides, padding, dilation, fill=-np.inf).max(axes)
    counts = windows(np.ones_like(x), window, strides, padding, dilation).sum(axes)
    return windows(x, window, strides, padding, dilation).sum(axes) / counts
