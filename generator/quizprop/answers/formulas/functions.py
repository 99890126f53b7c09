"""The functions that a formula may call. Their names are part of the key format."""

import math
from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np

from quizprop.answers.formulas import arithmetic
from quizprop.answers.formulas.arithmetic import NOISE, as_value, cancelled, numbers, whole
from quizprop.answers.formulas.noise import cancelling
from quizprop.answers.rounding import round_half_away
from quizprop.engine.functions import FUNCTIONS as ENGINE_FUNCTIONS

Function = Callable[..., Any]
MAX_ENTRIES = 100_000


def _elementwise(scalar: Function, array: Function) -> Function:
    """Make a function that takes a number or an array."""

    def apply(x: Any) -> Any:
        return array(numbers(x)) if isinstance(x, (np.ndarray, tuple, list)) else scalar(x)

    return apply


def _along(reduction: Function) -> Function:
    """Make a reduction that takes an optional axis."""

    def apply(x: Any, axis: Any = None, **options: Any) -> Any:
        return reduction(numbers(x), axis=whole(axis), **options)

    return apply


def _extreme(scalar: Function, pairwise: np.ufunc) -> Function:
    """Make min or max: max(x) is the largest entry, and max(a, b) the larger of two, entry by entry."""

    of_entries = _along(pairwise.reduce)

    def apply(*values: Any, **options: Any) -> Any:
        if len(values) == 1:
            return of_entries(*values, **options)
        if options or any(isinstance(value, np.ndarray | tuple | list) for value in values):
            return reduce(lambda a, b: pairwise(a, b, **options), map(numbers, values))
        return scalar(values)

    return apply


def _filled(make: Function) -> Function:
    def apply(*sizes: Any) -> Any:
        shape = np.ravel(whole(sizes)).tolist()
        _check_size(math.prod(shape))
        return make(shape, dtype=np.int64)

    return apply


def _check_size(entries: float) -> None:
    if entries > MAX_ENTRIES:
        raise ValueError(f"an array may have at most {MAX_ENTRIES:,} entries")


_ln = _elementwise(math.log, np.log)
_sqrt = _elementwise(math.sqrt, np.sqrt)


def _log(x: Any, base: Any = None) -> Any:
    return _ln(x) if base is None else _ln(x) / _ln(base)


def _round(x: Any, decimals: Any = 0) -> Any:
    places = whole(decimals)
    if abs(places) > 300:
        raise ValueError("too many decimals")
    if np.ndim(x):
        return np.array([_round(item, places) for item in numbers(x)])
    x = as_value(x)
    rounded = x if type(x) is int and places >= 0 else round_half_away(float(x), decimals=places)
    return int(rounded) if places <= 0 else rounded


def _sum(x: Any, axis: Any = None, keepdims: Any = False) -> Any:
    x, axis = numbers(x), whole(axis)
    if axis is None and not keepdims:  # on a few entries, Python is quicker than NumPy
        terms = x.ravel().tolist()
        result = sum(terms)
        return 0.0 if type(result) is float and abs(result) < NOISE * sum(map(abs, terms)) else result
    total = np.add.reduce(x, axis, keepdims=keepdims)
    return cancelled(total, np.add.reduce(abs(x), axis, keepdims=keepdims)) if x.dtype.kind == "f" else total


def _mean(x: Any, axis: Any = None, keepdims: bool = False) -> Any:
    x = numbers(x)
    total = _sum(x, axis, keepdims)
    return total / (x.size // getattr(total, "size", 1))


def _var(x: Any, axis: Any = None, ddof: int = 0, keepdims: bool = False) -> Any:
    x = numbers(x)
    total = _sum(arithmetic.subtract(x, _mean(x, axis, keepdims=True)) ** 2, axis, keepdims)
    return total / (x.size // getattr(total, "size", 1) - ddof)


def _prod(x: Any, axis: Any = None) -> Any:
    x = numbers(x)
    return reduce(
        arithmetic.multiply, x.ravel().tolist() if axis is None else np.moveaxis(x, whole(axis), 0), 1
    )


def _cumsum(x: Any, axis: Any = None) -> Any:
    x = numbers(x)
    totals = x.cumsum(whole(axis))
    return cancelled(totals, abs(x).cumsum(whole(axis))) if x.dtype.kind == "f" else totals


def _norm(x: Any, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Any:
    """Take a norm. Without an axis a matrix counts as one long vector, as it does in gradient clipping."""
    return np.linalg.norm(numbers(x).ravel() if axis is None else numbers(x), ord, whole(axis), keepdims)


def _dot(a: Any, b: Any) -> Any:
    return arithmetic.matmul(a, b) if np.ndim(a) and np.ndim(b) else arithmetic.multiply(a, b)


def _pieces(values: tuple[Any, ...]) -> Any:
    """Unpack arguments so that concat(a, b) and concat([a, b]) mean the same."""
    return values[0] if len(values) == 1 else values


def _concat(*values: Any, axis: Any = 0) -> Any:
    joined = np.concatenate([np.array(piece, ndmin=1) for piece in _pieces(values)], whole(axis))
    if joined.dtype.kind == "f":
        return joined
    return as_value(joined.tolist())  # a shape that holds None stays a tuple


def _eye(size: Any) -> Any:
    _check_size(size * size)
    return np.eye(whole(size), dtype=np.int64)


def _diag(x: Any) -> Any:
    _check_size(len(x) ** 2)
    return np.diag(numbers(x))


def _outer(a: Any, b: Any) -> Any:
    _check_size(np.size(a) * np.size(b))
    return arithmetic.multiply(numbers(a).reshape(-1, 1), numbers(b).ravel())


def _arange(start: Any, stop: Any = None, step: Any = 1) -> Any:
    start, stop = (0, start) if stop is None else (start, stop)
    count = arithmetic.ceil((stop - start) / step)
    _check_size(count)
    return arithmetic.add(start, step * np.arange(count))


# The functions that any answer may use. A part must `allow` the others.
ELEMENTARY: dict[str, Function] = {
    "exp": _elementwise(math.exp, np.exp),
    "ln": _ln,
    "log": _log,
    "log2": _elementwise(math.log2, np.log2),
    "log10": _elementwise(math.log10, np.log10),
    "sqrt": _sqrt,
    "abs": _elementwise(abs, np.abs),
    "sign": _elementwise(lambda x: (x > 0) - (x < 0), np.sign),
    "tanh": _elementwise(math.tanh, np.tanh),
    "sinh": _elementwise(math.sinh, np.sinh),
    "cosh": _elementwise(math.cosh, np.cosh),
    "sech": _elementwise(lambda x: 1 / math.cosh(x), lambda x: 1 / np.cosh(x)),
    "sin": _elementwise(math.sin, np.sin),
    "cos": _elementwise(math.cos, np.cos),
    "tan": _elementwise(math.tan, np.tan),
    "ceil": arithmetic.ceil,
    "floor": arithmetic.floor,
    "round": _round,
    "min": _extreme(min, np.minimum),
    "max": _extreme(max, np.maximum),
}

FUNCTIONS: dict[str, Function] = {
    **{name: cancelling(function) for name, function in ENGINE_FUNCTIONS.items()},
    **ELEMENTARY,
    "maximum": lambda a, b: np.maximum(numbers(a), numbers(b)),
    "minimum": lambda a, b: np.minimum(numbers(a), numbers(b)),
    "mean": _mean,
    "sum": _sum,
    "prod": _prod,
    "cumsum": _cumsum,
    "var": _var,
    "std": lambda *values, **options: _sqrt(_var(*values, **options)),
    "norm": _norm,
    "len": len,
    "clip": lambda x, low, high: np.clip(numbers(x), low, high),
    "argmax": _along(np.argmax),
    "argmin": _along(np.argmin),
    "dot": _dot,
    "outer": _outer,
    "where": lambda condition, a, b: np.where(condition, a, b),
    "all": _along(np.all),
    "any": _along(np.any),
    "sort": lambda x, axis=-1: np.sort(numbers(x), whole(axis)),
    "concat": _concat,
    "stack": lambda *values, axis=0: np.stack([numbers(piece) for piece in _pieces(values)], whole(axis)),
    "reshape": lambda x, *sizes: numbers(x).reshape(np.ravel(whole(sizes))),
    "flatten": lambda x: numbers(x).ravel(),
    "transpose": lambda x, axes=None: np.transpose(numbers(x), whole(axes)),
    "diag": _diag,
    "ones": _filled(np.ones),
    "zeros": _filled(np.zeros),
    "eye": _eye,
    "arange": _arange,
}
