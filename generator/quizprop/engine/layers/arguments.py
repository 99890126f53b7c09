"""Checks on a layer's arguments: what Keras would refuse must never get a shape or a count."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from quizprop.engine.activations import ACTIVATIONS
from quizprop.engine.initializers import INITIALIZERS, Distribution, Initializer
from quizprop.frameworks import Framework

# One size for every axis, or one for each.
Sizes: TypeAlias = int | Sequence[int]


def count(name: str, value: Any, least: int = 1) -> int:
    """Check that the argument `name` is a whole number, and return it as an int."""
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or value < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    return int(value)


def per_axis(name: str, value: Any, rank: int, least: int = 1) -> tuple[int, ...]:
    """Check an argument that is one size or a size for each axis, and return a size for each."""
    sizes = value if isinstance(value, tuple | list) else (value,) * rank
    if len(sizes) != rank:
        raise ValueError(f"{name} must be one number or a tuple of {rank}, not {value!r}.")
    return tuple(count(name, size, least) for size in sizes)


def one_of(name: str, value: Any, options: Sequence[str]) -> str:
    """Check that the argument `name` is one of the options, and return it."""
    if value not in options:
        raise ValueError(f"{name} must be one of {', '.join(options)}, not {value!r}.")
    return str(value)


def known_activation(value: str | None) -> str | None:
    """Check that the engine has this activation, and return it."""
    return None if value is None else one_of("activation", value, ACTIVATIONS)


def known_initializer(value: Initializer) -> Initializer:
    """Check that the engine has this initializer, and return it."""
    return value if isinstance(value, Distribution) else one_of("initializer", value, INITIALIZERS)


def known_padding(value: str | Sizes, framework: Framework, *more: str) -> str | Sizes:
    """Check that a padding is 'valid', 'same', one of `more` or else sizes, if the framework takes those."""
    if framework.pads_evenly and not isinstance(value, str):
        return value
    return one_of("padding", str(value).lower(), ("valid", "same", *more))


def even_margins(reach: Sequence[int]) -> tuple[int, ...]:
    """Return the padding on each side with which windows of these sizes give what 'same' does."""
    if not all(size % 2 for size in reach):
        raise ValueError("'same' cannot pad a window of even size evenly: give the padding as a number.")
    return tuple(size // 2 for size in reach)
