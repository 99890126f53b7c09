"""What a piece of source stands for, where that is not a plain Python value or a sample array."""

import ast
from collections.abc import Iterator, MutableMapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from quizprop.source.blanks.comparison import ValueComparer

# What an operation on arrays raises when its operands do not suit it.
ARRAY_ERRORS = (ArithmeticError, LookupError, TypeError, ValueError)
_WITHOUT_CONTENTS = frozenset({int, float, str, bool, type(None), np.ndarray})


class WouldRaise(Exception):
    """The code would certainly raise an error. The argument says which, in a sentence that a student may read."""


class CannotFollow(Exception):
    """The result of an operation cannot be worked out."""


class UnknownName(Exception):
    """The code uses a name that the listing lacks, and that an import which is not shown might supply."""


class OverBudget(Exception):
    """Following the code would take more work than is allowed."""


class Likeness(IntEnum):
    """Whether two pieces of code mean the same. The likeness of several pairs is the least of theirs."""

    DIFFERENT = 0
    UNSURE = 1
    SAME = 2


DIFFERENT, UNSURE, SAME = Likeness


@dataclass(frozen=True, slots=True)
class LibraryName:
    """A library's module, class or function, under its one canonical path."""

    path: str
    written: str = field(default="", compare=False, repr=False)  # the path by which the code reached it

    @property
    def name(self) -> str:
        return self.path.rpartition(".")[2]


@dataclass(frozen=True, slots=True)
class Call:
    """The result of calling into a library. A method has the path `.name` and the argument `self`."""

    path: str
    arguments: dict[str, Any]
    line: int = field(default=0, compare=False)

    @property
    def name(self) -> str:
        return self.path.rpartition(".")[2]

    @property
    def has_signature(self) -> bool:
        """Whether all arguments are named, with defaults filled in. If not, the positional ones are under `args`."""
        return "args" not in self.arguments


@dataclass(frozen=True, slots=True)
class Unevaluated:
    """A value known only by how it was made: the operation `name` on `("x",)`, or `add` on `(x, 1)`."""

    operation: str
    parts: tuple[Any, ...]


@dataclass(frozen=True, slots=True)
class DefinedFunction:
    """A function that the source itself defines."""

    node: ast.FunctionDef
    defaults: dict[str, Any]
    enclosing_scope: MutableMapping[str, Any] | None = field(default=None, repr=False)


class Modelled:
    """A value that says for itself what it holds and what it equals, such as an object or a library's own array."""

    @property
    def parts(self) -> tuple[Any, ...]:
        return ()

    def compare(self, typed: Any, comparer: "ValueComparer") -> Likeness:
        """Compare this value of the key's with a typed one of any type."""
        raise NotImplementedError

    def compare_to_plain(self, key: Any, comparer: "ValueComparer") -> Likeness:
        """Compare this typed value with one of the key's that is not modelled."""
        return self.compare(key, comparer)


class Budget:
    """Bounds work by counting it, so that a verdict never depends on the machine. A unit is about 1 µs."""

    def __init__(self, units: float) -> None:
        self.units = units

    def spend(self, units: float) -> None:
        self.units -= units
        if self.units < 0:
            raise OverBudget


def words(text: str) -> list[str]:
    """Split a text at its spaces, so that a long table of names can be written as one."""
    return text.split()


def variable(name: str) -> Unevaluated:
    """Stand for a variable whose value is not known."""
    return Unevaluated("name", (name,))


def part_of(whole: Any, place: int) -> Unevaluated:
    """Stand for one of the several values that something unpacks to."""
    return Unevaluated("part", (whole, place))


def is_symbolic(value: Any) -> bool:
    return isinstance(value, (Unevaluated, Call, LibraryName, DefinedFunction))


def is_number(value: Any) -> bool:
    return isinstance(value, (int, float))


def contents(value: Any, budget: Budget) -> Iterator[Any]:
    """Yield the value and everything inside it."""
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
        elif isinstance(item, (Unevaluated, Modelled)):
            waiting.extend(item.parts)
        elif isinstance(item, slice):
            waiting.extend((item.start, item.stop, item.step))
