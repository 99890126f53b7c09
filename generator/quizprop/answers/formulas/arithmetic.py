"""Operators on numbers and arrays. Whole numbers stay exact, and a sum that cancels is exactly 0."""

import math
from collections.abc import Callable
from contextvars import Context
from fractions import Fraction
from typing import Any

import numpy as np

# A sum this small beside its operands is binary noise: it lies past their twelfth digit.
NOISE = 5e-13
_MAX_BITS = 1100  # a little more than the largest float
_SCALARS = frozenset({int, float, Fraction, bool})
_READY = frozenset({float, int, np.ndarray})
_QUIET = Context()
_QUIET.run(np.seterr, all="ignore")


def quietly(function: Callable[..., Any], /, *arguments: Any, **options: Any) -> Any:
    """Call a function without NumPy's warnings, at a fraction of what `np.errstate` costs."""
    return _QUIET.copy().run(function, *arguments, **options)


def as_value(value: Any) -> Any:
    """Turn lists of numbers into arrays, and other lists (a shape with None, ragged rows) into tuples."""
    if (kind := type(value)) in _READY:
        return value
    if kind is np.float64:
        return float(value)  # quicker than `item`
    if kind is not list:
        return value.item() if isinstance(value, np.generic) else value
    try:
        array = np.array(value)
        if array.dtype.kind in "biuf":
            return array
    except ValueError:
        pass
    return tuple(as_value(item) for item in value)


def numbers(value: Any) -> Any:
    """Make an array that is fit for arithmetic: true and false count as 1 and 0."""
    array = np.asarray(value)
    kind = array.dtype.kind
    if kind in "if":
        return array
    if kind in "bu":
        return array.astype(np.int64)
    if kind == "O" and None not in array.flat:
        return array.astype(float)
    raise TypeError(f"{value!r} is not a number")


def whole(value: Any) -> Any:
    """Convert an index or size, or several, to integers. Whole floats will do."""
    if value is None or type(value) is int:
        return value
    if isinstance(value, tuple | list):
        return tuple(whole(item) for item in value)
    array = np.asarray(value)
    if array.dtype.kind != "b":
        array = settled(numbers(array))
        if (array != np.rint(array)).any():
            raise ValueError(f"{value} is not a whole number")
        array = array.astype(np.int64)
    return array if array.ndim else int(array)


def settled(value: Any) -> Any:
    """Round to a whole number if only noise lies between, so that ceil(0.1 * 3 * 10) is 3."""
    if type(value) in _SCALARS:
        near = round(value)
        return near if type(value) is float and abs(value - near) <= NOISE * abs(value) else value
    value = numbers(value)
    return np.where(abs(value - np.rint(value)) <= NOISE * abs(value), np.rint(value), value)


def cancelled(total: Any, size: Any, times: int = 1) -> Any:
    """Zero `total` wherever it is only noise beside `size * times`, the summed size of its operands."""
    # On a few entries Python is quicker than NumPy, and nearly always shows that there is nothing to do.
    smallest = min(map(abs, filter(None, total.ravel().tolist())), default=math.inf)
    if smallest >= sum(map(abs, size.ravel().tolist())) * (NOISE * times):
        return total
    noise = abs(total) < abs(size) * (NOISE * times)
    return np.where(noise, 0.0, total)[()] if np.count_nonzero(noise) else total


def add(a: Any, b: Any) -> Any:
    if type(a) in _SCALARS and type(b) in _SCALARS:
        total = a + b
        if type(total) is float:
            return 0.0 if abs(total) < 2 * NOISE * abs(a) else total
        return _bounded(total)
    a = numbers(a)
    total = a + (b if type(b) is float else numbers(b))
    return cancelled(total, a, 2) if total.dtype.kind == "f" else total


def negative(a: Any) -> Any:
    return -a if type(a) in _SCALARS else -numbers(a)


def subtract(a: Any, b: Any) -> Any:
    return add(a, -b if type(b) in _SCALARS else -numbers(b))


def multiply(a: Any, b: Any) -> Any:
    if type(a) in _SCALARS and type(b) in _SCALARS:
        product = a * b
        return product if type(product) is float else _bounded(product)
    if type(a) is float or type(b) is float:
        return a * numbers(b) if type(a) is float else numbers(a) * b
    return _unwrapped(np.multiply, numbers(a), numbers(b))


def divide(a: Any, b: Any) -> Any:
    if type(a) in _SCALARS and type(b) in _SCALARS:
        if type(a) is int and type(b) is int and a % b == 0:
            return a // b
        quotient = a / b
        return quotient if type(quotient) is float else _bounded(quotient)
    return numbers(a) / numbers(b)


def floor_divide(a: Any, b: Any) -> Any:
    return a // b if type(a) is int and type(b) is int else floor(divide(a, b))


def remainder(a: Any, b: Any) -> Any:
    return subtract(a, multiply(b, floor_divide(a, b)))


def power(a: Any, b: Any) -> Any:
    if type(a) in _SCALARS and type(b) in _SCALARS:
        exact = type(a) is not float and type(b) is not float and b.denominator == 1
        if exact and abs(b) * (max(abs(a.numerator), a.denominator).bit_length() - 1) <= _MAX_BITS:
            return _bounded(a ** int(b)) if b >= 0 else divide(1, a ** -int(b))
        return math.pow(a, b)
    a = numbers(a)
    if a.dtype.kind == "f" and type(b) in (int, float):
        return a**b
    b = numbers(b)
    return np.float_power(a, b) if b.min() < 0 else _unwrapped(np.power, a, b)


def matmul(a: Any, b: Any) -> Any:
    a, b = numbers(a), numbers(b)
    product = _unwrapped(np.matmul, a, b)
    return as_value(cancelled(product, abs(a) @ abs(b)) if product.dtype.kind == "f" else product)


def floor(value: Any) -> Any:
    value = settled(value)
    return math.floor(value) if type(value) in _SCALARS else whole(np.floor(value))


def ceil(value: Any) -> Any:
    return negative(floor(negative(value)))


def comparison(test: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    """Make a comparison that tests the difference of two numbers, so that 0.1 + 0.2 == 0.3."""

    def compare(a: Any, b: Any) -> Any:
        try:
            return test(subtract(a, b), 0)
        except TypeError:  # text, None, or a shape that holds None
            return test(*(tuple(side.tolist()) if isinstance(side, np.ndarray) else side for side in (a, b)))

    return compare


def _unwrapped(operation: Any, a: Any, b: Any) -> Any:
    """Apply an operation, in floats if the result is so large that NumPy's integers would wrap around."""
    result = operation(a, b)
    if result.dtype.kind == "i":
        rough = operation(a, b, dtype=float)
        if np.count_nonzero(abs(rough) > 2.0**62):
            return rough
    return result


def _bounded(exact: Any) -> Any:
    """Turn an exact number into a float once it outgrows their range, so that it overflows as they do."""
    if exact.numerator.bit_length() > _MAX_BITS or exact.denominator.bit_length() > _MAX_BITS:
        return float(exact)
    return exact
