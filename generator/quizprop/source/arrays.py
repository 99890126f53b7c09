"""Operations on sample arrays, from which a library builds its functions. Each bounds the size of what it makes."""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from quizprop.locale import message
from quizprop.source import lazy
from quizprop.source.lazy import SMALL, LazyArray
from quizprop.source.values import CannotFollow, is_number

MAX_INTEGER = 2**62  # beyond it an array holds Python objects, whose powers have no bound


def is_array(value: Any) -> bool:
    return isinstance(value, (np.ndarray, np.generic, LazyArray))


def as_array(value: Any) -> Any:
    """Make an array of a range or of nested lists. Arrays and numbers stay as they are."""
    if isinstance(value, int) and abs(value) > MAX_INTEGER:
        raise CannotFollow
    if is_array(value) or is_number(value):
        return value
    if isinstance(value, range):
        return evenly_spaced(value.start, value.stop, value.step)
    if value is None:
        raise CannotFollow
    if not isinstance(value, tuple | list):
        raise TypeError(message("that is not a number or an array."))
    total, waiting = 0, [value]
    while waiting:
        item = waiting.pop()
        total += getattr(item, "size", 1) if is_array(item) else 1
        if total > SMALL or not (is_number(item) or is_array(item) or isinstance(item, tuple | list)):
            raise CannotFollow
        if isinstance(item, tuple | list):
            waiting.extend(item)
        else:
            as_array(item)
    return np.array(value)


def in_full(value: Any) -> Any:
    """Return the value as an array that is held in memory. Raises CannotFollow if it is too large for that."""
    array = as_array(value)
    if isinstance(array, LazyArray):
        raise CannotFollow
    return np.asarray(array)


def shape_of(value: Any) -> tuple[int, ...]:
    return lazy.as_lazy(as_array(value)).shape


def sizes(shape: Any) -> tuple[int, ...]:
    """Read a shape that is given as one whole number or as several."""
    items = shape if isinstance(shape, tuple | list) else [shape]
    if len(items) > 8:
        raise CannotFollow
    return tuple(operator.index(size) for size in items)


def evenly_spaced(start: Any, stop: Any, step: Any) -> Any:
    count = max(0, math.ceil((stop - start) / step))
    return lazy.build((count,), lambda place: as_array(start) + place[0] * as_array(step))


def index(whole: Any, key: Any) -> Any:
    """Work out `whole[key]`."""
    if not is_array(whole):
        return whole[key]
    keys = key if isinstance(key, tuple) else (key,)
    keys = tuple(as_array(one) if isinstance(one, tuple | list | range) else one for one in keys)
    return lazy.index(whole, keys)


def with_item(whole: Any, key: Any, value: Any) -> Any:
    """Return a copy of the array after `whole[key] = value`."""
    if not isinstance(whole, np.ndarray) or isinstance(value, LazyArray):
        raise CannotFollow
    places = index(np.arange(whole.size).reshape(whole.shape), key)
    if isinstance(places, LazyArray):
        raise CannotFollow
    changed = whole.flatten()
    changed[places] = as_array(value)
    return changed.reshape(whole.shape)


def elementwise(function: Callable[..., Any], count: int, /, *operands: Any) -> Any:
    """Apply a function of `count` numbers entry by entry, with broadcasting."""
    if len(operands) != count:
        raise CannotFollow
    return lazy.elementwise(function, *map(as_array, operands))


def product(function: Callable[..., Any], a: Any, b: Any) -> Any:
    """Apply a matrix product, or the outer product, to two arrays."""
    a, b = in_full(a), in_full(b)
    inner = a.shape[-1] if a.ndim and b.ndim and function is not np.outer else 1
    if not inner or a.size * b.size > 4 * SMALL * inner**2:
        raise CannotFollow
    return function(a, b)
