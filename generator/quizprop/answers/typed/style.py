"""What the readers of typed text know of the part that it answers."""

from collections.abc import Callable
from typing import NamedTuple


class Asked(NamedTuple):
    """The printed words of a part and of its question, as Markdown."""

    prompt: str = ""
    question: tuple[str, ...] = ()  # its text, and the prompt of every part
    write_solution: Callable[[], str] = str  # few answers need it, so it is put together on demand

    @property
    def solution(self) -> str:
        return self.write_solution()

    @property
    def whole(self) -> str:
        """Join the question and its solution into one text."""
        return " ".join([*self.question, self.solution])


UNASKED = Asked()  # for a rule that is used on its own


class Style(NamedTuple):
    """What a part accepts, and the wording that it was asked in."""

    exact: bool = False  # a count: nothing is rounded, and a comma before three digits always groups
    unit: str = ""
    plain: bool = False
    allow: tuple[str, ...] = ()
    square: bool = False  # the side of a square
    names: tuple[str, ...] = ()  # of an array's entries, or of a formula's variables
    asked: Asked = UNASKED
