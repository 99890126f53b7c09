"""PyTorch's arithmetic, reductions and products, on sample arrays and with its own parameter names.

A function raises ValueError where the real one would fail, and CannotFollow for a form that it does not work out.
"""

import math
import operator
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from quizprop.answers.pytorch.tensor import HELD, axis_of, bounded, each, held
from quizprop.locale import message
from quizprop.source import lazy
from quizprop.source.arrays import is_array
from quizprop.source.lazy import LazyArray
from quizprop.source.values import CannotFollow, words


class Picked(NamedTuple):
    """What `max`, `sort` and `topk` give."""

    values: Any
    indices: Any


def floats(array: Any) -> Any:
    """Return an operand that PyTorch takes only with fractions."""
    if not is_array(array) or array.dtype.kind != "f":
        raise ValueError(message("this needs a tensor of floats."))
    return array


def sigmoid(x: Any) -> Any:
    return np.exp(-np.logaddexp(0, -1.0 * x))


def erf(x: Any) -> Any:
    return np.vectorize(math.erf, otypes=[float])(x)


def log_softmax(input: Any, dim: Any) -> Any:
    return floats(held(input)) - _logsumexp(input, axis_of(dim, input.ndim), True)


def softmax(input: Any, dim: Any) -> Any:
    return np.exp(log_softmax(input, dim))


def matmul(input: Any, other: Any) -> Any:
    if not is_array(other) or not input.ndim or not other.ndim or input.dtype != other.dtype:
        raise ValueError
    if input.shape[-1] != other.shape[-min(2, other.ndim)]:
        raise ValueError(
            message("the shapes {first} and {second} cannot be multiplied.", **_shapes(input, other))
        )
    batch = np.broadcast_shapes(input.shape[:-2], other.shape[:-2])
    bounded(*batch, *input.shape[-2:-1], other.shape[-1] if other.ndim > 1 else 1)
    return np.matmul(held(input), held(other))


def _shapes(first: Any, second: Any) -> dict[str, str]:
    return {"first": str(first.shape), "second": str(second.shape)}


def _of_ranks(ranks: tuple[int, int], input: Any, other: Any) -> Any:
    if (input.ndim, np.ndim(other)) != ranks or input.shape[:-2] != other.shape[:-2]:
        raise ValueError
    return matmul(input, other)


def _einsum(equation: Any, *operands: Any) -> Any:
    arrays = list(
        map(held, operands[0] if len(operands) == 1 and isinstance(operands[0], list | tuple) else operands)
    )
    if not isinstance(equation, str) or len(arrays) > 3:
        raise CannotFollow
    equation = equation.replace(" ", "")
    lengths: dict[Any, int] = {}
    for term, array in zip(equation.partition("->")[0].split(","), arrays, strict=True):
        front, _, back = term.partition("...")
        spread = range(len(front) + len(back) - array.ndim, 0)
        for letter, length in zip(
            [*front, *(spread if "..." in term else ()), *back], array.shape, strict=True
        ):
            lengths[letter] = max(length, lengths.get(letter, 1))
    bounded(math.prod(lengths.values()) // 8)
    return np.einsum(equation, *arrays)


def _unary(function: Callable[[Any], Any]) -> Callable[..., Any]:
    return lambda input: each(function, input)


def _binary(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda input, other: each(function, input, other)


def _of_two_tensors(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda input, other: each(function, input, other if is_array(other) else None)


def _subtract(a: Any, b: Any) -> Any:
    if bool in (np.result_type(a), np.result_type(b)):
        raise ValueError
    return a - b


def _power(base: Any, exponent: Any) -> Any:
    return np.power(base, exponent)


def _divide(input: Any, other: Any, *, rounding_mode: Any = None) -> Any:
    if rounding_mode == "trunc":
        raise CannotFollow
    return each({None: np.true_divide, "floor": np.floor_divide}[rounding_mode], input, other)


def _clamp(input: Any, min: Any = None, max: Any = None) -> Any:
    if min is None and max is None:
        raise ValueError
    if min is not None and max is not None and is_array(min) != is_array(max):
        raise CannotFollow
    for bound, function in ((min, np.maximum), (max, np.minimum)):
        input = input if bound is None else each(function, input, bound)
    return input


def where(condition: Any, input: Any, other: Any) -> Any:
    if not is_array(condition) or condition.dtype != bool:
        raise ValueError(message("this needs a tensor of True and False."))
    return each(np.where, condition, input, other)


def _masked_fill(input: Any, mask: Any, value: Any) -> Any:
    if np.ndim(value) or input.dtype.kind != "f":
        raise CannotFollow
    return where(mask, 1.0 * value, input)


def _axes(input: Any, dim: Any) -> Any:
    if isinstance(dim, tuple | list):
        return tuple(axis_of(one, input.ndim) for one in dim) or None
    return None if dim is None or (not input.ndim and dim in (0, -1)) else axis_of(dim, input.ndim)


def _reduce(function: Callable[..., Any], input: Any, dim: Any = None, keepdim: Any = False) -> Any:
    if not isinstance(keepdim, bool):
        raise ValueError
    if isinstance(input, LazyArray) and dim is None and function not in (np.max, np.min):
        raise CannotFollow
    return lazy.reduce(function, input, _axes(input, dim), keepdim)


def _along_one(function: Callable[..., Any], input: Any, dim: Any = None, keepdim: Any = False) -> Any:
    if isinstance(dim, tuple | list) or (input.dtype == bool and function is not np.prod):
        raise ValueError
    return _reduce(function, input, dim, keepdim)


def _extreme(is_max: bool, input: Any, dim: Any = None, keepdim: Any = False, *, other: Any = None) -> Any:
    if is_array(other := dim if other is None else other):
        return each(np.maximum if is_max else np.minimum, input, other)
    if isinstance(dim, tuple | list) or (dim is None and keepdim):
        raise ValueError
    values = _reduce(np.max if is_max else np.min, input, dim, keepdim)
    return (
        values
        if dim is None
        else Picked(values, _reduce(np.argmax if is_max else np.argmin, input, dim, keepdim))
    )


def _spread(
    root: float,
    input: Any,
    dim: Any = None,
    unbiased: Any = True,
    keepdim: Any = False,
    *,
    correction: Any = None,
) -> Any:
    if isinstance(dim, bool):
        dim, unbiased = None, dim
    lost = int(unbiased) if correction is None else correction
    if _reduce(np.sum, np.ones(held(input).shape), dim).max(initial=0) <= lost:
        raise CannotFollow  # too few entries to have a variance
    return np.var(floats(held(input)), _axes(input, dim), ddof=lost, keepdims=keepdim) ** root


def norm(input: Any, p: Any = 2, dim: Any = None, keepdim: Any = False) -> Any:
    p = 2 if p in ("fro", None) else p
    if isinstance(p, str) or not 0 < p < 100:
        raise CannotFollow
    return _reduce(np.sum, np.abs(floats(held(input))) ** p, dim, keepdim) ** (1 / p)


def _linalg_norm(input: Any, ord: Any = None, dim: Any = None, keepdim: Any = False) -> Any:
    if ord is not None and input.ndim != 1 and not isinstance(dim, int):
        raise CannotFollow  # a norm of matrices
    return norm(input, ord, dim, keepdim)


def _logsumexp(input: Any, dim: Any, keepdim: Any = False) -> Any:
    top = _reduce(np.max, held(input), dim, True)
    total = np.log(_reduce(np.sum, np.exp(input - top), dim, keepdim))
    return total + top.reshape(total.shape)


def _sort(input: Any, dim: Any = -1, descending: Any = False) -> Picked:
    order = np.argsort(
        -1.0 * held(input) if descending else held(input), axis_of(dim, input.ndim), kind="stable"
    )
    return Picked(np.take_along_axis(input, order, dim), order)


def _topk(input: Any, k: Any, dim: Any = -1, largest: Any = True, sorted: Any = True) -> Picked:
    if not 0 <= operator.index(k) <= input.shape[dim]:
        raise ValueError
    return Picked(*(np.take(one, range(k), dim) for one in _sort(input, dim, largest)))


def _distances(x1: Any, x2: Any, p: Any = 2.0) -> Any:
    if min(x1.ndim, x2.ndim) < 2 or x1.shape[-1] != x2.shape[-1]:
        raise ValueError
    return norm(each(np.subtract, held(x1)[..., None, :], held(x2)[..., None, :, :]), p, -1)


def _outer(input: Any, vec2: Any) -> Any:
    if (input.ndim, vec2.ndim) != (1, 1) or input.size * vec2.size > HELD:
        raise ValueError if input.ndim + vec2.ndim != 2 else CannotFollow
    return np.outer(input, vec2)


_OF_ONE = (
    "abs ceil cos cosh exp expm1 floor log log10 log1p log2 sign sin sinh sqrt square tan tanh trunc isnan"
)
_COMPARISONS = {"eq": "equal", "ne": "not_equal", "gt": "greater", "ge": "greater_equal"}
_COMPARISONS |= {"lt": "less", "le": "less_equal"}

ARITHMETIC: dict[str, Callable[..., Any]] = {
    **{name: _unary(getattr(np, name)) for name in words(_OF_ONE + " logical_not")},
    **{name: _binary(getattr(np, theirs)) for name, theirs in _COMPARISONS.items()},
    **{
        name: _binary(getattr(np, name))
        for name in words("floor_divide remainder bitwise_and bitwise_or bitwise_xor")
    },
    **{name: _of_two_tensors(getattr(np, name)) for name in words("maximum minimum logical_and logical_or")},
    **{name: partial(_reduce, getattr(np, name)) for name in words("sum any all amax amin")},
    **{name: partial(_along_one, getattr(np, name)) for name in words("argmax argmin prod")},
    "neg": _unary(lambda x: _subtract(0, x)),
    "bitwise_not": _unary(lambda x: ~x if x.dtype.kind != "f" else floats(None)),
    "rsqrt": _unary(lambda x: 1 / np.sqrt(x)),
    "reciprocal": _unary(lambda x: 1 / x),
    "sigmoid": _unary(sigmoid),
    "erf": _unary(erf),
    "relu": _unary(lambda x: np.maximum(x, 0)),
    "round": lambda input, *, decimals=0: each(lambda x: np.round(x, decimals), input),
    "add": lambda input, other, *, alpha=1: each(
        lambda a, b: a + (b if alpha == 1 else alpha * b), input, other
    ),
    "sub": lambda input, other, *, alpha=1: each(
        lambda a, b: _subtract(a, b if alpha == 1 else alpha * b), input, other
    ),
    "mul": _binary(np.multiply),
    "div": _divide,
    "pow": lambda input, exponent: each(_power, input, exponent),
    "lerp": lambda input, end, weight: each(lambda a, b, w: a + w * (b - a), input, end, weight),
    "clamp": _clamp,
    "clamp_min": lambda input, min: _clamp(input, min),
    "clamp_max": lambda input, max: _clamp(input, None, max),
    "where": where,
    ".where": lambda input, condition, other: where(condition, input, other),
    "masked_fill": _masked_fill,
    "mean": lambda input, dim=None, keepdim=False: _reduce(np.mean, floats(input), dim, keepdim),
    "count_nonzero": lambda input, dim=None: _reduce(np.count_nonzero, input, dim),
    "max": partial(_extreme, True),
    "min": partial(_extreme, False),
    "var": partial(_spread, 1),
    "std": partial(_spread, 0.5),
    "norm": norm,
    "linalg.norm": _linalg_norm,
    "linalg.vector_norm": lambda input, ord=2, dim=None, keepdim=False: norm(input, ord, dim, keepdim),
    "logsumexp": _logsumexp,
    "cumsum": lambda input, dim: np.cumsum(held(input), axis_of(dim, input.ndim)),
    "softmax": softmax,
    "log_softmax": log_softmax,
    "sort": _sort,
    "argsort": lambda input, dim=-1, descending=False: _sort(input, dim, descending).indices,
    "topk": _topk,
    "matmul": matmul,
    "mm": lambda input, mat2: _of_ranks((2, 2), input, mat2),
    "bmm": lambda input, mat2: _of_ranks((3, 3), input, mat2),
    "mv": lambda input, vec: _of_ranks((2, 1), input, vec),
    "dot": lambda input, tensor: _of_ranks((1, 1), input, tensor),
    "addmm": lambda input, mat1, mat2, *, beta=1, alpha=1: (
        beta * input + alpha * _of_ranks((2, 2), mat1, mat2)
    ),
    "addcmul": lambda input, tensor1, tensor2, *, value=1: each(
        lambda a, b, c: a + value * b * c, input, tensor1, tensor2
    ),
    "cdist": _distances,
    "outer": _outer,
    "einsum": _einsum,
}

# Another name of a function → the one above.
SYNONYMS = {theirs: name for name, theirs in _COMPARISONS.items() if theirs != "equal"} | {
    **{"absolute": "abs", "negative": "neg", "subtract": "sub", "multiply": "mul", "clip": "clamp"},
    **{"divide": "div", "true_divide": "div", "concat": "cat", "concatenate": "cat"},
    **{"special.expit": "sigmoid", "special.softmax": "softmax", "special.log_softmax": "log_softmax"},
    **{"linalg.matmul": "matmul", "moveaxis": "movedim"},
}
