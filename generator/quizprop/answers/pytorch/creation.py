"""PyTorch's functions that make or fill a tensor. The random ones are first given `draw(shape, spread)`."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from quizprop.answers.pytorch.shapes import whole_numbers
from quizprop.answers.pytorch.tensor import each, held
from quizprop.source import lazy
from quizprop.source.arrays import as_array, evenly_spaced, is_array
from quizprop.source.blanks.samples import Draw, bell_shaped
from quizprop.source.values import CannotFollow, is_number

_GAINS = {"sigmoid": 1, "tanh": 5 / 3, "relu": math.sqrt(2), "selu": 0.75, "linear": 1}
_GAINS |= {f"{kind}{rank}d": 1 for kind in ("conv", "conv_transpose") for rank in (1, 2, 3)}


def _shape(sizes: tuple[Any, ...], size: Any) -> tuple[int, ...]:
    return whole_numbers(*sizes) if size is None else whole_numbers(size)


def _full(size: Any, fill_value: Any) -> Any:
    if not is_number(fill_value):
        raise CannotFollow
    if not isinstance(size, tuple | list):
        raise ValueError
    return lazy.build(whole_numbers(size), lambda place: np.full(np.shape(sum(place)), as_array(fill_value)))


def _filled(input: Any, value: Any) -> Any:
    return _full(input.shape, input.dtype.type(value).item())


def _arange(start: Any = None, end: Any = None, step: Any = 1) -> Any:
    start, end = (0, start) if end is None else (start or 0, end)
    found = evenly_spaced(start, end, step)
    return each(np.multiply, found, 1.0) if isinstance(end, float) else found


def _eye(n: Any, m: Any = None) -> Any:
    return lazy.build(whole_numbers(n, n if m is None else m), lambda place: 1.0 * (place[0] == place[1]))


def _uniform(draw: Draw, shape: Any, low: Any = 0.0, high: Any = 1.0) -> Any:
    return draw(shape, lambda u: low + (high - low) * u)


def _normal(draw: Draw, mean: Any, std: Any = 1.0, size: Any = None) -> Any:
    if size is None and not (is_array(mean) or is_array(std)):
        raise ValueError
    shape = np.broadcast_shapes(np.shape(held(mean)), np.shape(held(std))) if size is None else size
    return each(lambda m, s, z: m + s * z, mean, std, draw(shape, bell_shaped))


def _randint(draw: Draw, *given: Any, low: Any = 0, high: Any = None, size: Any = None) -> Any:
    *bounds, shape = given if size is None else (*given, size)
    *rest, top = bounds if high is None else (*bounds, high)
    (bottom,) = rest or [low]
    if not isinstance(shape, tuple | list) or top <= bottom:
        raise ValueError
    return draw(shape, lambda u: bottom + (u * (top - bottom)).astype(int))


def gain(nonlinearity: Any, param: Any = None) -> float:
    if nonlinearity == "leaky_relu":
        return math.sqrt(2 / (1 + (0.01 if param is None else param) ** 2))
    return _GAINS[nonlinearity]


def _fans(tensor: Any) -> dict[str, int]:
    outputs, inputs, *window = tensor.shape
    return {"fan_in": inputs * math.prod(window), "fan_out": outputs * math.prod(window)}


def _with_deviation(draw: Draw, tensor: Any, deviation: float, is_uniform: bool) -> Any:
    limit = math.sqrt(3) * deviation
    return (
        _uniform(draw, tensor.shape, -limit, limit)
        if is_uniform
        else _normal(draw, 0, deviation, tensor.shape)
    )


def _xavier(is_uniform: bool) -> Callable[..., Any]:
    def fill(draw: Draw, tensor: Any, gain: Any = 1.0) -> Any:
        return _with_deviation(draw, tensor, gain * math.sqrt(2 / sum(_fans(tensor).values())), is_uniform)

    return fill


def _kaiming(is_uniform: bool) -> Callable[..., Any]:
    def fill(
        draw: Draw, tensor: Any, a: Any = 0, mode: Any = "fan_in", nonlinearity: Any = "leaky_relu"
    ) -> Any:
        deviation = gain(nonlinearity, a) / math.sqrt(_fans(tensor)[mode.lower()])
        return _with_deviation(draw, tensor, deviation, is_uniform)

    return fill


CREATION: dict[str, Callable[..., Any]] = {
    "zeros": lambda *sizes, size=None: _full(_shape(sizes, size), 0.0),
    "ones": lambda *sizes, size=None: _full(_shape(sizes, size), 1.0),
    "full": _full,
    "zeros_like": lambda input: _filled(input, 0),
    "ones_like": lambda input: _filled(input, 1),
    "full_like": lambda input, fill_value: _filled(input, fill_value),
    ".new_zeros": lambda input, *sizes: _full(whole_numbers(*sizes), input.dtype.type(0).item()),
    ".new_ones": lambda input, *sizes: _full(whole_numbers(*sizes), input.dtype.type(1).item()),
    "arange": _arange,
    "linspace": lambda start, end, steps: each(
        lambda n: start + n * (end - start) / max(1, steps - 1), _arange(steps)
    ),
    "eye": _eye,
    ".zero_": lambda input: _filled(input, 0),
    ".fill_": lambda input, value: _filled(input, value),
    ".copy_": lambda input, other: each(lambda old, new: new + np.zeros_like(old), input, other),
    "nn.init.zeros_": lambda tensor: _filled(tensor, 0),
    "nn.init.ones_": lambda tensor: _filled(tensor, 1),
    "nn.init.constant_": lambda tensor, val: _filled(tensor, val),
    "nn.init.eye_": lambda tensor: _eye(*tensor.shape[:2]) if tensor.ndim == 2 else _eye(None),
    "nn.init.calculate_gain": gain,
}

RANDOM: dict[str, Callable[..., Any]] = {
    "randn": lambda draw, *sizes, size=None: draw(_shape(sizes, size), bell_shaped),
    "rand": lambda draw, *sizes, size=None: _uniform(draw, _shape(sizes, size)),
    "empty": lambda draw, *sizes, size=None: draw(_shape(sizes, size), lambda u: np.tan(3 * u)),
    "randn_like": lambda draw, input: draw(input.shape, bell_shaped),
    "rand_like": lambda draw, input: _uniform(draw, input.shape),
    "empty_like": lambda draw, input: draw(input.shape, lambda u: np.tan(3 * u)),
    "normal": _normal,
    "randint": _randint,
    "randperm": lambda draw, n: np.argsort(held(draw(n, bell_shaped))),
    ".normal_": lambda draw, input, mean=0.0, std=1.0: _normal(draw, mean, std, input.shape),
    ".uniform_": lambda draw, input, low=0.0, /, to=1.0: _uniform(draw, input.shape, low, to),
    "nn.init.normal_": lambda draw, tensor, mean=0.0, std=1.0: _normal(draw, mean, std, tensor.shape),
    "nn.init.uniform_": lambda draw, tensor, a=0.0, b=1.0: _uniform(draw, tensor.shape, a, b),
    "nn.init.xavier_uniform_": _xavier(is_uniform=True),
    "nn.init.xavier_normal_": _xavier(is_uniform=False),
    "nn.init.kaiming_uniform_": _kaiming(is_uniform=True),
    "nn.init.kaiming_normal_": _kaiming(is_uniform=False),
    # A spread of its own, so that it equals only itself.
    "nn.init.orthogonal_": lambda draw, tensor, gain=1: draw(tensor.shape, lambda u: gain * np.cos(7 * u)),
}
