"""Repeatable stand-ins for data: declared arrays, random draws, and guesses at the rest."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from quizprop.source import lazy
from quizprop.source.arrays import is_array, sizes
from quizprop.source.values import Budget, Unevaluated, contents

Spread = Callable[[Any], Any]  # turns numbers between 0 and 1 into those of a distribution
Draw = Callable[[Any, Spread], Any]  # makes a random array from a shape, or None for one number


@dataclass(frozen=True)
class Samples:
    """One set of sample values. Odd seeds give numbers between 0 and 1, so that logarithms exist."""

    seed: int
    scale: float = 1.0
    guess: tuple[int, ...] = ()  # the shape taken for undeclared data; empty leaves it symbolic
    likely_shapes: dict[str, tuple[int, ...]] = field(default_factory=dict)  # better guesses, by name
    bounds: frozenset[str] = frozenset()  # undeclared names that are used in a slice or a range

    def array(self, label: Any, shape: tuple[int, ...]) -> Any:
        """Make the array of this label, which is the same every time."""
        spread = (lambda u: 0.02 + 0.96 * u) if self.seed % 2 else (lambda u: bell_shaped(u) * self.scale)
        return lazy.noise(shape, stable_hash(self.seed, label), spread)

    def guessed_bound(self, name: str) -> int | None:
        """Guess a whole number for an undeclared name, if it is used as a bound."""
        if not self.guess or name not in self.bounds:
            return None
        return 2 + 3 * sorted(self.bounds).index(name) + self.seed % 2

    def guessed_array(self, data: Unevaluated, budget: Budget) -> Any:
        """Guess an array for undeclared data."""
        shape = self.likely_shapes.get(data.parts[0], self.guess) if data.operation == "name" else self.guess
        if self.bounds and shape == self.guess and shape[0] != shape[1]:
            shape = (max(40, shape[0]), *shape[1:])  # room for slices
        return self.array(fingerprint(data, budget), shape)

    def drawing(self, turn: int) -> Draw:
        """Return the source of a listing's nth random draw, whose numbers depend on nothing else."""

        def draw(shape: Any, spread: Spread) -> Any:
            return lazy.noise(sizes(() if shape is None else shape), stable_hash(self.seed, turn), spread)

        return draw


def bell_shaped(uniform: Any) -> Any:
    """Spread numbers between 0 and 1 into roughly a standard normal distribution."""
    return np.log(uniform / (1 - uniform)) * 0.55


def stable_hash(*things: Any) -> int:
    """Hash plain values to a number that is the same in every run."""
    return zlib.crc32(repr(things).encode(errors="replace"))


def fingerprint(value: Any, budget: Budget) -> int:
    """Hash the strings, numbers and arrays in a value, so that equal values get the same samples."""
    found: list[Any] = []
    for item in contents(value, budget):
        if is_array(item) and item.size and item.shape:
            budget.spend(40 * getattr(item, "work", 1))
            found.append(np.round(lazy.probe(lazy.as_lazy(item)).astype(float), 4).tolist())
        elif isinstance(item, str | int | float):
            found.append(item)
    return stable_hash(found)
