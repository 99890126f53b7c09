"""The functions of `np.random` and of its generators. `draw` gives them repeatable numbers."""

from collections.abc import Callable
from typing import Any

import numpy as np

from quizprop.source.arrays import as_array
from quizprop.source.blanks.samples import Draw, bell_shaped
from quizprop.source.lazy import LazyArray
from quizprop.source.values import CannotFollow


def _randn(draw: Draw, *shape: Any) -> Any:
    return draw(shape, bell_shaped)


def _rand(draw: Draw, *shape: Any) -> Any:
    return draw(shape, lambda u: u)


def _standard_normal(draw: Draw, size: Any = None) -> Any:
    return draw(size, bell_shaped)


def _random(draw: Draw, size: Any = None) -> Any:
    return draw(size, lambda u: u)


def _normal(draw: Draw, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
    return draw(size, lambda u: loc + scale * bell_shaped(u))


def _uniform(draw: Draw, low: Any = 0.0, high: Any = 1.0, size: Any = None) -> Any:
    return draw(size, lambda u: low + (high - low) * u)


def _integers(draw: Draw, low: Any, high: Any = None, size: Any = None) -> Any:
    low, high = (0, low) if high is None else (low, high)
    return draw(size, lambda u: (low + u * (high - low)).astype(int))


def _permutation(draw: Draw, x: Any) -> Any:
    items = as_array(range(x) if isinstance(x, int) else x)
    if isinstance(items, LazyArray):
        raise CannotFollow
    return items[np.argsort(draw(len(items), bell_shaped))]


RANDOM_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "numpy.random.randn": _randn,
    "numpy.random.standard_normal": _standard_normal,
    "numpy.random.normal": _normal,
    "numpy.random.rand": _rand,
    "numpy.random.random": _random,
    "numpy.random.uniform": _uniform,
    "numpy.random.randint": _integers,
    "numpy.random.integers": _integers,
    "numpy.random.permutation": _permutation,
}
