"""PyTorch's functions that rearrange, join and pick entries, on sample arrays."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from quizprop.answers.pytorch.tensor import axis_of, bounded, held
from quizprop.locale import message
from quizprop.source import lazy
from quizprop.source.arrays import is_array
from quizprop.source.lazy import LazyArray
from quizprop.source.values import CannotFollow


def whole_numbers(*given: Any) -> tuple[int, ...]:
    """Read sizes or axes that are given one by one, or as one tuple or list."""
    items = given[0] if len(given) == 1 and isinstance(given[0], tuple | list) else given
    if len(items) > 8 or any(map(is_array, items)):
        raise CannotFollow
    if not given or any(type(one) is not int for one in items):
        raise ValueError(message("sizes must be whole numbers."))
    return tuple(items)


def _in_one(sizes: Any) -> Any:
    """Return sizes that a function takes only as a tuple or a list."""
    if not isinstance(sizes, tuple | list):
        raise ValueError
    return sizes


def _reshape(input: Any, *sizes: Any, shape: Any = None) -> Any:
    wanted = whole_numbers(*sizes) if shape is None else whole_numbers(shape)
    known = math.prod(size for size in wanted if size != -1)
    fits = input.size == known if -1 not in wanted else known and not input.size % known
    if not fits or wanted.count(-1) > 1 or min(wanted, default=0) < -1:
        raise ValueError(
            message(
                "a tensor of shape {shape}, for example, cannot take the shape {new}.",
                shape=str(input.shape),
                new=str(wanted),
            )
        )
    return lazy.reshape(input, wanted)


def _view(input: Any, *sizes: Any, size: Any = None) -> Any:
    found = _reshape(input, *sizes, shape=size)
    if isinstance(input, np.ndarray) and input.size and not np.may_share_memory(found, input):
        raise ValueError(message("view needs a contiguous tensor."))
    return found


def flatten(input: Any, start_dim: Any = 0, end_dim: Any = -1) -> Any:
    first, last = axis_of(start_dim, input.ndim), axis_of(end_dim, input.ndim)
    if first > last:
        raise ValueError
    return _reshape(input, *input.shape[:first], -1, *input.shape[last + 1 :])


def unflatten(input: Any, dim: Any, sizes: Any) -> Any:
    axis = axis_of(dim, input.ndim)
    return _reshape(input, *input.shape[:axis], *_in_one(sizes), *input.shape[axis + 1 :])


def _permute(input: Any, *order: Any, dims: Any = None) -> Any:
    axes = whole_numbers(*order) if dims is None else whole_numbers(dims)
    return lazy.view(input, lambda whole: whole.transpose(axes))


def transpose(input: Any, dim0: Any, dim1: Any) -> Any:
    return lazy.view(
        input, lambda whole: whole.swapaxes(axis_of(dim0, input.ndim), axis_of(dim1, input.ndim))
    )


def _t(input: Any) -> Any:
    if input.ndim > 2:
        raise ValueError
    return lazy.view(input, np.transpose)


def _squeeze(input: Any, dim: Any = None, *more: Any) -> Any:
    dims = range(input.ndim) if dim is None else whole_numbers(dim, *more)
    dropped = {axis_of(one, input.ndim) for one in dims}
    kept = tuple(size for axis, size in enumerate(input.shape) if size != 1 or axis not in dropped)
    return lazy.reshape(input, kept)


def _unsqueeze(input: Any, dim: Any) -> Any:
    axis = axis_of(dim, input.ndim + 1)
    return lazy.reshape(input, (*input.shape[:axis], 1, *input.shape[axis:]))


def _expand(input: Any, *sizes: Any, size: Any = None) -> Any:
    wanted = whole_numbers(*sizes) if size is None else whole_numbers(size)
    own = (-1,) * (len(wanted) - input.ndim) + input.shape
    shape = tuple(old if new == -1 else new for old, new in zip(own, wanted, strict=True))
    bounded(*shape)
    return np.broadcast_to(held(input), shape)


def _tile(input: Any, *dims: Any) -> Any:
    bounded(input.size, *whole_numbers(*dims))
    return np.ascontiguousarray(np.tile(held(input), whole_numbers(*dims)))


def _repeat(input: Any, *repeats: Any) -> Any:
    if len(whole_numbers(*repeats)) < input.ndim:
        raise ValueError
    return _tile(input, *repeats)


def _repeat_interleave(input: Any, repeats: Any, dim: Any = None) -> Any:
    bounded(input.size, *whole_numbers(repeats))
    return np.repeat(held(input), repeats, dim)


def _joined(function: Callable[..., Any], tensors: Any, *dim: Any) -> Any:
    if not isinstance(tensors, tuple | list) or not all(map(is_array, tensors)):
        raise ValueError(message("this needs a list of tensors."))
    bounded(sum(held(one).size for one in tensors))
    return np.asarray(function(tensors, *whole_numbers(dim)), order="C")


def _split(input: Any, split_size: Any, dim: Any = 0) -> tuple[Any, ...]:
    length = input.shape[axis_of(dim, input.ndim)]
    lengths = whole_numbers(split_size)
    if isinstance(split_size, int):
        lengths = (split_size,) * min(math.ceil(length / split_size), 65)
    elif sum(lengths) != length:
        raise ValueError
    if len(lengths) > 64:
        raise CannotFollow
    return tuple(np.split(held(input), np.cumsum(lengths)[:-1], dim))


def _gather(input: Any, dim: Any, index: Any) -> Any:
    if held(index).ndim != input.ndim or index.dtype.kind != "i" or (index < 0).any():
        raise ValueError
    places = list(np.indices(index.shape, sparse=True))
    places[axis_of(dim, input.ndim)] = index
    return held(input)[tuple(places)]


def _index_select(input: Any, dim: Any, index: Any) -> Any:
    bounded(input.size // input.shape[dim], index.size)
    return np.take(held(input), held(index), dim)


def _triangle(function: Callable[..., Any]) -> Callable[..., Any]:
    def of(input: Any, diagonal: Any = 0) -> Any:
        if input.ndim < 2:
            raise ValueError
        return function(held(input), *whole_numbers(diagonal))

    return of


def index(input: Any, key: Any) -> Any:
    """Work out `input[key]`."""
    keys = key if isinstance(key, tuple) else (key,)
    keys = tuple(np.array(one) if isinstance(one, list | tuple) else one for one in keys)
    if any(isinstance(one, range | bool) for one in keys):
        if any(isinstance(one, bool) or (isinstance(one, range) and len(one) > 4096) for one in keys):
            raise CannotFollow
        keys = tuple(np.array(one) if isinstance(one, range) else one for one in keys)
    if any(isinstance(one, slice) and (one.step or 1) < 0 for one in keys):
        raise ValueError(message("a tensor cannot be sliced backwards."))
    arrays = [one for one in keys if is_array(one)]
    if isinstance(input, LazyArray) or LazyArray in map(type, keys):
        return lazy.index(input, keys)
    if arrays and any(isinstance(one, int) for one in keys) and any(isinstance(one, slice) for one in keys):
        raise CannotFollow  # NumPy orders the axes of such a mixture in another way
    picks = np.broadcast_shapes(*(one.shape for one in arrays if one.dtype != bool))
    picked = [size for size, one in zip(input.shape, keys, strict=False) if is_array(one)]
    is_plain = not any(one is None or one is Ellipsis for one in keys)
    bounded(*picks, input.size // max(1, math.prod(picked) if is_plain else 1))
    return input[keys]


SHAPES: dict[str, Callable[..., Any]] = {
    "reshape": lambda input, shape: _reshape(input, _in_one(shape)),
    ".reshape": _reshape,
    "view": _view,
    "view_as": lambda input, other: _view(input, other.shape),
    "reshape_as": lambda input, other: _reshape(input, other.shape),
    "flatten": flatten,
    "ravel": lambda input: flatten(input),
    "unflatten": unflatten,
    "permute": lambda input, dims: _permute(input, _in_one(dims)),
    ".permute": _permute,
    "transpose": transpose,
    "swapdims": transpose,
    "swapaxes": lambda input, axis0, axis1: transpose(input, axis0, axis1),
    "movedim": lambda input, source, destination: lazy.view(
        input, lambda x: np.moveaxis(x, source, destination)
    ),
    "t": _t,
    ".T": lambda input: lazy.view(input, np.transpose),
    ".mT": lambda input: transpose(input, -2, -1),
    "squeeze": _squeeze,
    "unsqueeze": _unsqueeze,
    "expand": _expand,
    "expand_as": lambda input, other: _expand(input, other.shape),
    "broadcast_to": lambda input, size: _expand(input, size),
    "repeat": _repeat,
    "tile": _tile,
    "repeat_interleave": _repeat_interleave,
    "contiguous": lambda input: input if isinstance(input, LazyArray) else np.asarray(input, order="C"),
    "clone": lambda input: input if isinstance(input, LazyArray) else input.copy(order="K"),
    "cat": lambda tensors, dim=0: _joined(np.concatenate, tensors, dim),
    "stack": lambda tensors, dim=0: _joined(np.stack, tensors, dim),
    "hstack": lambda tensors: _joined(np.hstack, tensors),
    "vstack": lambda tensors: _joined(np.vstack, tensors),
    "column_stack": lambda tensors: _joined(np.column_stack, tensors),
    "split": lambda tensor, split_size_or_sections, dim=0: _split(tensor, split_size_or_sections, dim),
    ".split": _split,
    "chunk": lambda input, chunks, dim=0: _split(input, math.ceil(input.shape[dim] / chunks), dim),
    "unbind": lambda input, dim=0: tuple(one.squeeze(dim) for one in _split(input, 1, dim)),
    "select": lambda input, dim, index: np.take(held(input), whole_numbers(index)[0], dim),
    "gather": _gather,
    "index_select": _index_select,
    "flip": lambda input, dims: np.flip(held(input), _in_one(dims)).copy(),
    ".flip": lambda input, *order, dims=None: np.flip(held(input), whole_numbers(*order or [dims])).copy(),
    "tril": _triangle(np.tril),
    "triu": _triangle(np.triu),
    ".__getitem__": index,
    ".size": lambda input, dim=None: input.shape if dim is None else input.shape[axis_of(dim, input.ndim)],
    ".shape": lambda input: input.shape,
    ".__len__": lambda input: input.shape[0],
    **dict.fromkeys([".dim", ".ndim", ".ndimension"], lambda input: input.ndim),
    **dict.fromkeys(["numel", ".nelement"], lambda input: input.size),
    ".item": lambda input: held(input).item(),
    ".tolist": lambda input: held(input).tolist() if input.size <= 1000 else held(lazy.as_lazy(input)),
}
