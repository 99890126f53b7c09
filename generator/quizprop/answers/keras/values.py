"""What a piece of source stands for, where that is not a plain Python value or a NumPy array."""

import ast
from collections.abc import Iterator, MutableMapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

_WITHOUT_CONTENTS = frozenset({int, float, str, bool, type(None), np.ndarray})


class Fails(Exception):
    """The code would certainly raise if it were run."""


class Unclear(Exception):
    """An operation whose result cannot be worked out."""


class UnknownName(Exception):
    """The code uses a name that the listing lacks, and that an import which is not shown might supply."""


class TooMuch(Exception):
    """Following the code would take more work than is allowed."""


@dataclass(frozen=True, slots=True)
class Api:
    """A library's module, class or function, under its one canonical path."""

    path: str
    through_tensorflow: bool = field(default=False, compare=False)  # tf.keras keeps a few old names

    @property
    def name(self) -> str:
        return self.path.rpartition(".")[2]


@dataclass(frozen=True, slots=True)
class Call:
    """The result of calling into a library. A method has the path `.name` and the argument `self`."""

    path: str
    arguments: dict[str, Any]  # by name and with defaults filled in, if the signature is known
    line: int = field(default=0, compare=False)

    @property
    def name(self) -> str:
        return self.path.rpartition(".")[2]


@dataclass(frozen=True, slots=True)
class Term:
    """A value known only by how it was made: Term("name", ("x",)), Term("add", (x, 1))."""

    operation: str
    parts: tuple[Any, ...]


@dataclass(frozen=True, slots=True)
class Function:
    """A function that the source itself defines."""

    node: ast.FunctionDef
    defaults: dict[str, Any]
    enclosing: MutableMapping[str, Any] | None = field(
        default=None, repr=False
    )  # the scope it was defined in


class Budget:
    """Bounds work by counting it, so that a verdict never depends on the machine. A unit is about 1 µs."""

    def __init__(self, units: float) -> None:
        self.units = units

    def spend(self, units: float) -> None:
        self.units -= units
        if self.units < 0:
            raise TooMuch


def words(text: str) -> list[str]:
    """Keeps long tables of names readable."""
    return text.split()


def variable(name: str) -> Term:
    return Term("name", (name,))


def is_symbolic(value: Any) -> bool:
    return isinstance(value, (Term, Call, Api, Function))


def is_number(value: Any) -> bool:
    return isinstance(value, (int, float))


def contents(value: Any, budget: Budget) -> Iterator[Any]:
    """The value and everything inside it."""
    waiting = [value]
    while waiting:
        budget.spend(0.5)
        yield (item := waiting.pop())
        if type(item) in _WITHOUT_CONTENTS:
            continue
        if isinstance(item, (tuple, list)):
            waiting.extend(item)
        elif isinstance(item, dict):
            waiting.extend(item.values())
        elif isinstance(item, Call):
            waiting.extend(item.arguments.values())
        elif isinstance(item, Term):
            waiting.extend(item.parts)
        elif isinstance(item, slice):
            waiting.extend((item.start, item.stop, item.step))
