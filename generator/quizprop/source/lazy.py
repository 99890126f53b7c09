"""Arrays too large to hold, such as 60,000 images: any entry can be worked out, and a few are compared."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from quizprop.locale import message
from quizprop.source.values import CannotFollow

SMALL = 4096  # entries; an array up to this size is held in full
MAX_ENTRIES = 10**12
MAX_WORK = 200  # operations behind one entry
_ESTIMATED = (np.mean, np.sum, np.count_nonzero)
_EXTREMES = (np.max, np.amax, np.min, np.amin)
Place = tuple[Any, ...]  # an array of indices for each axis


@dataclass(frozen=True, slots=True)
class LazyArray:
    """An array whose entries `at` works out on demand, each at a cost of `work` operations."""

    shape: tuple[int, ...]
    at: Callable[[Place], Any]
    work: int = 1

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def dtype(self) -> Any:
        return self.at((np.zeros(1, int),) * self.ndim).dtype


def build(shape: tuple[int, ...], at: Callable[[Place], Any], work: int = 1) -> Any:
    """Make the array whose entries `at` gives: a real one if it is small."""
    if any(size < 0 for size in shape):
        raise ValueError(message("negative dimensions are not allowed."))
    if work > MAX_WORK or math.prod(size or 1 for size in shape) > (MAX_ENTRIES if all(shape) else SMALL):
        raise CannotFollow
    if math.prod(shape) > SMALL:
        return LazyArray(shape, at, work)
    return np.array(np.broadcast_to(at(tuple(np.indices(shape))), shape))[()]


def as_lazy(array: Any) -> LazyArray:
    if isinstance(array, LazyArray):
        return array
    held = np.asarray(array)
    return LazyArray(held.shape, lambda place: held[place])


def probe(array: LazyArray, count: int = 48) -> Any:
    """Return the same few entries of any array of this shape, the first and last among them."""
    spread = np.arange(1, count - 1) * 0.6180339887498949 % 1
    flat = np.concatenate([[0, array.size - 1], (spread * array.size).astype(np.int64)])
    return array.at(np.unravel_index(flat, array.shape))


def entries(array: Any) -> Any:
    """Return all of a small array, or a sample of a large one."""
    array = as_lazy(array)
    return np.asarray(probe(array) if array.size > SMALL else array.at((Ellipsis,)))


def noise(shape: tuple[int, ...], seed: int, spread: Callable[[Any], Any]) -> Any:
    """Make repeatable random entries, by applying `spread` to numbers between 0 and 1."""

    def at(place: Place) -> Any:
        flat = np.ravel_multi_index(place, shape) if shape and all(shape) else np.zeros(shape, int)
        bits = np.asarray(flat).astype(np.uint64) + np.uint64(seed << 20)
        for odd in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
            bits = np.multiply(bits ^ (bits >> np.uint64(29)), np.uint64(odd))  # wraps without a warning
        return spread(((bits >> np.uint64(12)) + 0.5) / 2**52)

    return build(shape, at)


def elementwise(function: Callable[..., Any], *operands: Any) -> Any:
    """Apply a function entry by entry to arrays and numbers, with broadcasting."""
    shape = np.broadcast_shapes(*[getattr(operand, "shape", ()) for operand in operands])
    if math.prod(shape) <= SMALL and LazyArray not in map(type, operands):
        return function(*operands)

    def picked(operand: Any, place: Place) -> Any:
        if not getattr(operand, "shape", ()):
            return operand
        own = place[len(place) - operand.ndim :]
        return as_lazy(operand).at(tuple(i * (size > 1) for i, size in zip(own, operand.shape, strict=True)))

    work = 1 + sum(getattr(operand, "work", 0) for operand in operands)
    return build(shape, lambda place: function(*(picked(operand, place) for operand in operands)), work)


def reshape(array: Any, sizes: tuple[int, ...]) -> Any:
    if not isinstance(array, LazyArray):
        return np.reshape(array, sizes)
    shape = _empty_like(array).reshape(sizes).shape

    def at(place: Place) -> Any:
        return array.at(np.unravel_index(np.ravel_multi_index(place, shape), array.shape))

    return build(shape, at, array.work + 1)


def view(array: Any, take: Callable[[Any], Any]) -> Any:
    """Apply a slice or a transposition, by applying it to the indices of each axis."""
    if not isinstance(array, LazyArray):
        return take(np.asarray(array))
    if max(array.shape) > 200_000:
        raise CannotFollow
    axes = np.indices(array.shape, dtype=np.int32, sparse=True)
    grids = [np.asarray(take(np.broadcast_to(axis, array.shape))) for axis in axes]
    return build(grids[0].shape, lambda place: array.at(tuple(grid[place] for grid in grids)), array.work + 1)


def index(array: Any, key: Any) -> Any:
    """Work out `array[key]`. Of a large array, an array of indices can pick only rows."""
    keys = key if isinstance(key, tuple) else (key,)
    if isinstance(array, LazyArray) and any(isinstance(one, bool | np.bool_) for one in keys):
        raise CannotFollow  # NumPy would copy all of it
    picked = [one for one in keys if isinstance(one, np.ndarray | LazyArray)]
    if not picked:
        return view(array, lambda whole: whole[key])
    if not any(isinstance(one, LazyArray) for one in [array, *picked]):
        longest = math.prod(np.broadcast_shapes(*(one.shape for one in picked if one.dtype != bool), ()))
        if longest * array.size <= 16 * SMALL * min(array.shape, default=1):
            return array[key]
    if len(keys) > 1 or picked[0].dtype.kind not in "iu":
        raise CannotFollow
    source, rows = as_lazy(array), as_lazy(picked[0])

    def at(place: Place) -> Any:
        chosen = rows.at(place[: rows.ndim]).astype(np.int64)
        if ((chosen >= source.shape[0]) | (chosen < -source.shape[0])).any():
            raise IndexError(message("an index is out of bounds."))
        return source.at((chosen % source.shape[0], *place[rows.ndim :]))

    return build(rows.shape + source.shape[1:], at, source.work + rows.work + 1)


def reduce(
    function: Callable[..., Any], array: Any, axis: Any = None, keepdims: bool = False, **more: Any
) -> Any:
    """Apply a reduction such as `np.sum`. Of a large array, only a short axis is reduced exactly."""
    if not isinstance(array, LazyArray):
        return function(array, axis=axis, keepdims=keepdims, **more)
    if array.ndim == 1 and axis in (None, 0, -1) and not keepdims and function in _ESTIMATED:
        # An estimate, but the same one for equal arrays: enough to compare two ways to write an accuracy.
        sample = probe(array)
        return function(sample) * (array.size / sample.size if function is not np.mean else 1)
    if axis is None and not keepdims and function in _EXTREMES and array.work < 10:
        # Pixels and labels take few values, so an extreme that a sample holds many times is the array's.
        sample = probe(array, SMALL)
        if np.count_nonzero(sample == function(sample)) > 3:
            return function(sample)
    if not isinstance(axis, int):
        raise CannotFollow
    along = range(array.ndim)[axis]

    def at(place: Place) -> Any:
        outer = [np.asarray(i)[..., None] for i in place]
        outer[along : along + keepdims] = [np.arange(array.shape[along])]
        return function(array.at(tuple(np.broadcast_arrays(*outer))), axis=-1, **more)

    shape = array.shape[:along] + (1,) * keepdims + array.shape[along + 1 :]
    return build(shape, at, array.work * array.shape[along])


def _empty_like(array: LazyArray) -> Any:
    """Make a real array of the same shape that takes no memory."""
    return np.broadcast_to(False, array.shape)
