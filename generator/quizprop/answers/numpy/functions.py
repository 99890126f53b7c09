"""The NumPy functions that are worked out on sample arrays. Each bounds the size of what it makes."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from quizprop.locale import message
from quizprop.source import lazy
from quizprop.source.arrays import as_array, elementwise, evenly_spaced, in_full, product, shape_of, sizes
from quizprop.source.lazy import SMALL, LazyArray
from quizprop.source.values import ARRAY_ERRORS, CannotFollow, LibraryName, is_number, words

DTYPES = frozenset(words("bool bool_ float float16 float32 float64 int int8 int16 int32 int64 uint8"))
# Arguments that NumPy takes and these functions do not.
_NOT_FOLLOWED = frozenset(words("out where order initial copy casting decimals weights ord k M"))


def dtype_of(value: Any) -> Any:
    """Read a dtype from its name, or from the class of that name in any library."""
    name = value.name if isinstance(value, LibraryName) else value
    if not isinstance(name, str) or name not in DTYPES:
        raise CannotFollow
    return np.dtype(name)


def _apply(function: Callable[..., Any], /, *args: Any, **keywords: Any) -> Any:
    """Call one of the functions below, unless its keywords make it a form that only NumPy itself may take."""
    if not _NOT_FOLLOWED.isdisjoint(keywords):
        raise CannotFollow
    try:
        return function(*args, **keywords)
    except ARRAY_ERRORS:
        if "dtype" in keywords:
            raise CannotFollow from None
        raise


def _einsum(subscripts: Any, a: Any, b: Any) -> Any:
    if not isinstance(subscripts, str) or not 0 < in_full(a).size * in_full(b).size <= 64 * SMALL:
        raise CannotFollow
    return np.einsum(subscripts, in_full(a), in_full(b))


def _reduce(
    function: Callable[..., Any], a: Any, axis: Any = None, *, keepdims: Any = False, **more: Any
) -> Any:
    if more.keys() - {"ddof"}:
        raise TypeError(message("there is no argument {name}.", name=next(iter(more))))
    return lazy.reduce(function, as_array(a), axis, bool(keepdims), **more)


def _clip(a: Any, a_min: Any = None, a_max: Any = None, *, min: Any = None, max: Any = None) -> Any:
    for bound, function in ((a_min, np.maximum), (min, np.maximum), (a_max, np.minimum), (max, np.minimum)):
        a = a if bound is None else elementwise(function, 2, a, bound)
    return a


def _cast(a: Any, dtype: Any = None) -> Any:
    if dtype is None:
        return as_array(a) if isinstance(a, LazyArray | range) else in_full(a)
    kind = dtype_of(dtype)
    return lazy.elementwise(lambda entries: np.asarray(entries).astype(kind), as_array(a))


def _full(shape: Any, fill_value: Any, dtype: Any = None) -> Any:
    if not is_number(fill_value):
        raise CannotFollow
    return _cast(
        lazy.build(sizes(shape), lambda place: np.full(np.shape(sum(place)), as_array(fill_value))), dtype
    )


def _arange(start: Any, stop: Any = None, step: Any = 1) -> Any:
    start, stop = (0, start) if stop is None else (start, stop)
    return evenly_spaced(start, stop, step)


def eye(N: Any, dtype: Any = None) -> Any:
    if isinstance(dtype, int):
        raise CannotFollow  # a number of columns
    return _cast(lazy.build(sizes((N, N)), lambda place: 1.0 * (place[0] == place[1])), dtype)


def _reshape(a: Any, *shape: Any, **named: Any) -> Any:
    if named:
        raise CannotFollow
    return lazy.reshape(as_array(a), sizes(shape[0] if len(shape) == 1 else shape))


def _transpose(a: Any, *axes: Any) -> Any:
    order = sizes(axes[0] if len(axes) == 1 else axes) or None
    return lazy.view(as_array(a), lambda whole: whole.transpose(order))


_OF_ONE_NUMBER = (
    "abs absolute ceil cosh exp floor log log10 log1p log2 negative round sign sinh sqrt square tanh "
    "logical_not"
)
_OF_TWO_NUMBERS = (
    "add subtract multiply divide true_divide power maximum minimum equal not_equal greater less heaviside"
)
_REDUCTIONS = "sum mean average max amax min amin argmax argmin std var prod any all count_nonzero"

_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{f"numpy.{name}": partial(elementwise, getattr(np, name), 1) for name in _OF_ONE_NUMBER.split()},
    **{f"numpy.{name}": partial(elementwise, getattr(np, name), 2) for name in _OF_TWO_NUMBERS.split()},
    "numpy.where": partial(elementwise, np.where, 3),
    "numpy.clip": _clip,
    **{f"numpy.{name}": partial(_reduce, getattr(np, name)) for name in _REDUCTIONS.split()},
    **{f"numpy.{name}": partial(product, getattr(np, name)) for name in ("dot", "matmul", "outer")},
    **{f"numpy.{name}": partial(_cast, dtype=name) for name in DTYPES - {"int", "float"}},
    **dict.fromkeys(("numpy.array", "numpy.asarray", "numpy.copy", ".copy", ".astype"), _cast),
    **dict.fromkeys(("numpy.ravel", ".flatten"), lambda a: _reshape(a, -1)),
    **dict.fromkeys(("numpy.eye", "numpy.identity"), eye),
    "numpy.linalg.norm": lambda x, *, axis=None, keepdims=False: _reduce(
        np.linalg.norm, x, axis, keepdims=keepdims
    ),
    "numpy.einsum": _einsum,
    "numpy.argsort": lambda a, axis=-1: np.argsort(in_full(a), axis),
    "numpy.reshape": lambda a, shape: _reshape(a, shape),
    ".reshape": _reshape,
    "numpy.transpose": lambda a, axes=(): _transpose(a, axes),
    ".transpose": _transpose,
    "numpy.expand_dims": lambda a, axis: lazy.view(as_array(a), lambda whole: np.expand_dims(whole, axis)),
    "numpy.squeeze": lambda a, axis=None: lazy.view(as_array(a), lambda whole: whole.squeeze(axis)),
    "numpy.swapaxes": lambda a, axis1, axis2: lazy.view(
        as_array(a), lambda whole: whole.swapaxes(axis1, axis2)
    ),
    "numpy.shape": lambda a: shape_of(a),
    "numpy.zeros": lambda shape, dtype=None: _full(shape, 0.0, dtype),
    "numpy.ones": lambda shape, dtype=None: _full(shape, 1.0, dtype),
    "numpy.zeros_like": lambda a, dtype=None: _full(shape_of(a), 0.0, dtype),
    "numpy.ones_like": lambda a, dtype=None: _full(shape_of(a), 1.0, dtype),
    "numpy.full": _full,
    "numpy.arange": _arange,
}
FUNCTIONS = {path: partial(_apply, function) for path, function in _FUNCTIONS.items()}
