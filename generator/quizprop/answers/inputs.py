"""The inputs in which answers are given. Papers, answer sheets, web pages and exports are all drawn from these.

A student sees the input before answering, so nothing in it may depend on the key, other than what the question
itself tells: the options, and the size of an array.
"""

from math import prod
from typing import ClassVar, Literal

from msgspec import Struct

# What an answer is written with. Each set also has the minus sign.
Characters = Literal[
    "digits",  # a whole number
    "decimal",  # digits, a decimal point and an exponent
    "tuple",  # digits, commas, brackets and `None`
    "maths",  # digits, letters, operators and brackets
    "code",  # anything; letter case and spaces matter
    "text",  # anything
]


class Line(Struct, frozen=True):
    """One line of text."""

    type: ClassVar[str] = "line"  # for layouts, which cannot test a class

    characters: Characters = "text"
    length: int = 30  # how many handwritten characters to leave room for; a longer answer is still read
    names: tuple[str, ...] = ()  # of the values that the line lists, in order, as Markdown
    unit: str = ""


class Grid(Struct, frozen=True):
    """A cell for each entry of an array."""

    type: ClassVar[str] = "grid"

    shape: tuple[int, ...]
    characters: Characters = "decimal"
    names: tuple[str, ...] = ()  # of the cells, row after row, as Markdown
    unit: str = ""

    @property
    def rows(self) -> int:
        """The number of rows. With three axes or more, the matrices stand one below the other."""
        return prod(self.shape[:-1])

    @property
    def columns(self) -> int:
        return self.shape[-1]


class Selection(Struct, frozen=True):
    """Options lettered A, B, C, …, of which the student picks one, or any number."""

    type: ClassVar[str] = "selection"

    options: list[str]  # Markdown
    many: bool = False


class Ordering(Struct, frozen=True):
    """Options lettered A, B, C, …, and a row of cells in which the student puts those letters in order."""

    type: ClassVar[str] = "ordering"

    options: list[str]  # Markdown


class Prose(Struct, frozen=True):
    """A box for a few sentences."""

    type: ClassVar[str] = "prose"

    lines: int


Input = Line | Grid | Selection | Ordering | Prose


def is_code(input: Input) -> bool:
    """Whether the input takes code, in which letter case and spaces matter."""
    return isinstance(input, Line) and input.characters == "code"


def names_in(input: Input) -> tuple[str, ...]:
    """The names of the input's values, if they have any."""
    return input.names if isinstance(input, Line | Grid) else ()


def options_in(input: Input) -> list[str]:
    """The input's lettered options, if it has any."""
    return input.options if isinstance(input, Selection | Ordering) else []
