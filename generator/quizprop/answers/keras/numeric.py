"""The NumPy and Python functions that are worked out by value. Each bounds the size of what it makes."""

import math
import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from quizprop.answers.keras import lazy
from quizprop.answers.keras.lazy import SMALL, Lazy
from quizprop.answers.keras.values import Api, Unclear, is_number, words

DTYPES = frozenset(words("bool bool_ float float16 float32 float64 int int8 int16 int32 int64 uint8"))
CONSTANTS = {"numpy.newaxis": None} | {
    f"{module}.{name}": getattr(math, name) for module in ("numpy", "math") for name in ("pi", "e", "inf")
}
MAX_INTEGER = 2**62  # beyond it NumPy turns to Python objects, whose powers have no bound
MAX_ITEMS = 1000  # in a list or a string


def is_array(value: Any) -> bool:
    return isinstance(value, (np.ndarray, np.generic, Lazy))


def as_array(value: Any) -> Any:
    """Numbers stay as they are, so that NumPy's rules for Python scalars apply."""
    if isinstance(value, int) and abs(value) > MAX_INTEGER:
        raise Unclear
    if is_array(value) or is_number(value):
        return value
    if isinstance(value, range):
        return _arange(value.start, value.stop, value.step)
    if value is None:
        raise Unclear
    if not isinstance(value, tuple | list):
        raise TypeError("that is not a number or an array")
    total, waiting = 0, [value]
    while waiting:
        item = waiting.pop()
        total += getattr(item, "size", 1) if is_array(item) else 1
        if total > SMALL or not (is_number(item) or is_array(item) or isinstance(item, tuple | list)):
            raise Unclear
        if isinstance(item, tuple | list):
            waiting.extend(item)
        else:
            as_array(item)
    return np.array(value)


def dtype_of(value: Any) -> Any:
    name = value.name if isinstance(value, Api) else value
    if not isinstance(name, str) or name not in DTYPES:
        raise Unclear
    return np.dtype(name)


def sizes(shape: Any) -> tuple[int, ...]:
    items = shape if isinstance(shape, tuple | list) else [shape]
    if len(items) > 8:
        raise Unclear
    return tuple(operator.index(size) for size in items)


def binary(name: str, left: Any, right: Any) -> Any:
    """An operator, by its name in the `operator` module."""
    function = getattr(operator, name)
    if name == "matmul":
        return _product(np.matmul, left, right)
    if is_array(left) or is_array(right):
        return lazy.elementwise(function, as_array(left), as_array(right))
    if is_number(left) and is_number(right):
        if name == "pow" and abs(right) > 200:
            raise Unclear
    elif name == "mod" or (name == "mul" and any(is_number(n) and n > MAX_ITEMS for n in (left, right))):
        raise Unclear
    elif name not in ("add", "mul") and any(isinstance(one, tuple | list | dict) for one in (left, right)):
        raise Unclear  # comparing nested containers has no bound
    result = function(left, right)
    if isinstance(result, complex) or (isinstance(result, int) and abs(result) > MAX_INTEGER):
        raise Unclear
    if isinstance(result, str | tuple | list) and len(result) > MAX_ITEMS:
        raise Unclear
    return result


def index(whole: Any, key: Any) -> Any:
    if not is_array(whole):
        return whole[key]
    keys = key if isinstance(key, tuple) else (key,)
    keys = tuple(as_array(one) if isinstance(one, tuple | list | range) else one for one in keys)
    return lazy.index(whole, keys)


def _held(value: Any) -> Any:
    array = as_array(value)
    if isinstance(array, Lazy):
        raise Unclear
    return np.asarray(array)


def _product(function: Callable[..., Any], a: Any, b: Any) -> Any:
    a, b = _held(a), _held(b)
    inner = a.shape[-1] if a.ndim and b.ndim and function is not np.outer else 1
    if not inner or a.size * b.size > 4 * SMALL * inner**2:
        raise Unclear
    return function(a, b)


def _einsum(subscripts: Any, a: Any, b: Any) -> Any:
    if not isinstance(subscripts, str) or not 0 < _held(a).size * _held(b).size <= 64 * SMALL:
        raise Unclear
    return np.einsum(subscripts, _held(a), _held(b))


def _each(function: Callable[..., Any], count: int, *operands: Any) -> Any:
    if len(operands) != count:
        raise Unclear
    return lazy.elementwise(function, *map(as_array, operands))


def _reduce(
    function: Callable[..., Any], a: Any, axis: Any = None, *, keepdims: Any = False, **more: Any
) -> Any:
    if more.keys() - {"ddof"}:
        raise TypeError(f"there is no argument {next(iter(more))}")
    return lazy.reduce(function, as_array(a), axis, bool(keepdims), **more)


def _clip(a: Any, a_min: Any = None, a_max: Any = None, *, min: Any = None, max: Any = None) -> Any:
    for bound, function in ((a_min, np.maximum), (min, np.maximum), (a_max, np.minimum), (max, np.minimum)):
        a = a if bound is None else _each(function, 2, a, bound)
    return a


def _cast(a: Any, dtype: Any = None) -> Any:
    if dtype is None:
        return as_array(a) if isinstance(a, Lazy | range) else _held(a)
    kind = dtype_of(dtype)
    return lazy.elementwise(lambda entries: np.asarray(entries).astype(kind), as_array(a))


def _full(shape: Any, fill_value: Any, dtype: Any = None) -> Any:
    if not is_number(fill_value):
        raise Unclear
    return _cast(
        lazy.build(sizes(shape), lambda place: np.full(np.shape(sum(place)), as_array(fill_value))), dtype
    )


def _arange(start: Any, stop: Any = None, step: Any = 1) -> Any:
    start, stop = (0, start) if stop is None else (start, stop)
    return lazy.build(
        (max(0, math.ceil((stop - start) / step)),), lambda place: as_array(start) + place[0] * as_array(step)
    )


def _eye(N: Any, dtype: Any = None) -> Any:
    if isinstance(dtype, int):
        raise Unclear  # a number of columns
    return _cast(lazy.build(sizes((N, N)), lambda place: 1.0 * (place[0] == place[1])), dtype)


def _one_hot(x: Any, num_classes: Any = None) -> Any:
    labels = lazy.lift(as_array(x))
    if labels.dtype.kind not in "iu":
        raise Unclear
    if labels.ndim > 1 and labels.shape[-1] == 1:
        x = lazy.reshape(as_array(x), labels.shape[:-1])
    seen = lazy.probe(labels) if labels.size > SMALL else _held(x)
    classes = num_classes or int(seen.max()) + 1
    if classes <= seen.max():
        raise ValueError("there are more classes than that")
    return lazy.index(_eye(classes), as_array(x) if is_array(x) else _held(x))


def _reshape(a: Any, *shape: Any, **named: Any) -> Any:
    if named:
        raise Unclear
    return lazy.reshape(as_array(a), sizes(shape[0] if len(shape) == 1 else shape))


def _transpose(a: Any, *axes: Any) -> Any:
    order = sizes(axes[0] if len(axes) == 1 else axes) or None
    return lazy.view(as_array(a), lambda whole: whole.transpose(order))


def _python(function: Callable[..., Any], *args: Any) -> Any:
    """A built-in function of numbers, or of one short list of them."""
    items = args[0] if len(args) == 1 and function in (min, max, sum, math.prod) else args
    if isinstance(items, Lazy) or len(items) > 200 or not all(is_number(n) or is_array(n) for n in items):
        raise Unclear
    if len({np.shape(n) for n in items if np.ndim(n)}) > 1 or any(isinstance(n, Lazy) for n in items):
        raise Unclear  # they could broadcast to any size
    if function is round and len(args) > 1 and abs(args[1]) > 20:
        raise Unclear
    return function(*args)


def _listed(kind: Callable[..., Any], *sources: Any) -> Any:
    if any(isinstance(one, Lazy) or (not is_number(one) and len(one) > MAX_ITEMS) for one in sources):
        raise Unclear
    return list(kind(*sources)) if kind in (zip, enumerate) else kind(*sources)


_ONE = "abs absolute ceil cosh exp floor log log10 log1p log2 negative round sign sinh sqrt square tanh logical_not"
_TWO = "add subtract multiply divide true_divide power maximum minimum equal not_equal greater less heaviside"
_REDUCTIONS = "sum mean average max amax min amin argmax argmin std var prod any all count_nonzero"

# NumPy's functions that are also methods, with the array as the first argument.
METHODS = frozenset(
    words(
        "sum mean max min argmax argmin std var prod any all round clip dot reshape ravel flatten transpose "
        "squeeze swapaxes astype copy argsort"
    )
)

FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{f"numpy.{name}": partial(_each, getattr(np, name), 1) for name in _ONE.split()},
    **{f"numpy.{name}": partial(_each, getattr(np, name), 2) for name in _TWO.split()},
    "numpy.where": partial(_each, np.where, 3),
    "numpy.clip": _clip,
    **{f"numpy.{name}": partial(_reduce, getattr(np, name)) for name in _REDUCTIONS.split()},
    **{f"numpy.{name}": partial(_product, getattr(np, name)) for name in ("dot", "matmul", "outer")},
    **{f"numpy.{name}": partial(_cast, dtype=name) for name in DTYPES - {"int", "float"}},
    **dict.fromkeys(("numpy.array", "numpy.asarray", "numpy.copy", ".copy", ".astype"), _cast),
    **dict.fromkeys(("numpy.ravel", ".flatten"), lambda a: _reshape(a, -1)),
    **dict.fromkeys(("numpy.eye", "numpy.identity"), _eye),
    "numpy.linalg.norm": lambda x, *, axis=None, keepdims=False: _reduce(
        np.linalg.norm, x, axis, keepdims=keepdims
    ),
    "numpy.einsum": _einsum,
    "numpy.argsort": lambda a, axis=-1: np.argsort(_held(a), axis),
    "numpy.reshape": lambda a, shape: _reshape(a, shape),
    ".reshape": _reshape,
    "numpy.transpose": lambda a, axes=(): _transpose(a, axes),
    ".transpose": _transpose,
    "numpy.expand_dims": lambda a, axis: lazy.view(as_array(a), lambda whole: np.expand_dims(whole, axis)),
    "numpy.squeeze": lambda a, axis=None: lazy.view(as_array(a), lambda whole: whole.squeeze(axis)),
    "numpy.swapaxes": lambda a, axis1, axis2: lazy.view(
        as_array(a), lambda whole: whole.swapaxes(axis1, axis2)
    ),
    "numpy.shape": lambda a: lazy.lift(as_array(a)).shape,
    "numpy.zeros": lambda shape, dtype=None: _full(shape, 0.0, dtype),
    "numpy.ones": lambda shape, dtype=None: _full(shape, 1.0, dtype),
    "numpy.zeros_like": lambda a, dtype=None: _full(lazy.lift(as_array(a)).shape, 0.0, dtype),
    "numpy.ones_like": lambda a, dtype=None: _full(lazy.lift(as_array(a)).shape, 1.0, dtype),
    "numpy.full": _full,
    "numpy.arange": _arange,
    "keras.utils.to_categorical": _one_hot,
    "builtins.len": lambda a: a.shape[0] if isinstance(a, Lazy) else len(a),
    "builtins.abs": partial(_each, abs, 1),
    "builtins.range": range,
    **{f"builtins.{f.__name__}": partial(_python, f) for f in (int, float, bool, round, min, max, sum)},
    **{f"builtins.{f.__name__}": partial(_listed, f) for f in (list, tuple, zip, enumerate)},
    **{
        f"math.{name}": partial(_python, getattr(math, name))
        for name in words("ceil floor sqrt exp log log2 prod")
    },
}

# Arguments that NumPy takes and these functions do not.
UNFOLLOWED = frozenset(words("out where order initial copy casting decimals weights ord k M"))
