"""Encoding data, and the room that it takes."""

import math

import numpy as np

from quizprop.engine.values import Shape, Values, floats, whole

__all__ = [
    "broadcast_shape",
    "element_count",
    "flat_index",
    "flat_shape",
    "kilobytes",
    "megabytes",
    "memory_bytes",
    "multi_hot",
    "one_hot",
    "percent",
    "scale_pixels",
    "size_text",
]


def one_hot(labels: Values, classes: Values) -> Values:
    """Return a row for each label, with a 1 at the label's index; labels count from 0."""
    rows = floats(labels)[..., None] == np.arange(whole(classes, least=1))
    if not rows.any(axis=-1).all():
        raise ValueError(f"Labels must be whole numbers from 0 to {int(classes) - 1}.")
    return rows.astype(int)


def multi_hot(indices: Values, size: Values) -> Values:
    """Return one vector with a 1 at every index that occurs, however often."""
    return one_hot(np.atleast_1d(indices), size).max(axis=-2, initial=0)


def scale_pixels(pixels: Values, brightest: float = 255) -> Values:
    """Return pixels / 255."""
    return floats(pixels) / brightest


def flat_index(row: Values, column: Values, width: Values) -> Values:
    """Return row·width + column: a pixel's place after flattening, all counted from 0."""
    return row * width + column


def element_count(shape: Values) -> Values:
    """Return the number of values in an array of this shape."""
    return math.prod(np.ravel(shape).tolist())


def flat_shape(shape: Values) -> Shape:
    """Return (examples, everything else): a data set's shape after flattening each example."""
    return (shape[0], element_count(shape[1:]))


def broadcast_shape(first: Values, second: Values) -> Shape:
    """Return the shape of an element-wise operation's result; an error if NumPy refuses it."""
    return np.broadcast_shapes(*([whole(n, most=10**9) for n in shape] for shape in (first, second)))


def percent(part: Values, total: Values) -> Values:
    """Return 100·part / total."""
    return 100 * floats(part) / floats(total)


def memory_bytes(values: Values, bytes_each: Values = 4) -> Values:
    """Return the bytes that so many values take; float32 by default."""
    return values * bytes_each


def kilobytes(values: Values, bytes_each: Values = 4) -> Values:
    """Return the memory that so many values take, in KB of 1,024 bytes."""
    return memory_bytes(values, bytes_each) / 1024


def megabytes(values: Values, bytes_each: Values = 4) -> Values:
    """Return the memory that so many values take, in MB of 1,024 KB."""
    return kilobytes(values, bytes_each) / 1024


def size_text(params: Values) -> str:
    """Return the size that `summary()` prints for so many float32 parameters, such as '50.79 KB'."""
    size, units = memory_bytes(params), ["B", "KB", "MB", "GB", "TB", "PB"]
    while size >= 1024 and len(units) > 1:
        size, units = size / 1024, units[1:]
    return f"{size:.2f} {units[0]}"
