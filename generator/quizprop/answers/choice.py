"""Answers given by letter: one option, all that apply, or an order."""

from string import ascii_uppercase
from typing import Self

from msgspec import structs

from quizprop.answers import typed
from quizprop.answers.answer import Answer, Unreadable
from quizprop.answers.inputs import Ordering, Selection
from quizprop.answers.mark import RIGHT, WRONG, Mark, earning
from quizprop.answers.numeric import whole_number
from quizprop.answers.typed.style import UNASKED, Asked
from quizprop.locale import gettext, message, nmessage

LETTERS = ascii_uppercase
_NOTHING = {"none", "none of them", "none of these", "none of the above"}
_EVERYTHING = {"all", "all of them", "all of these", "all of the above"}


class Choice(Answer):
    """One of some options or, with `many`, all that apply."""

    options: list[str]  # Markdown, in the order printed
    right: list[int]
    many: bool = False

    def _check(self) -> None:
        self.options = _checked_options(self.options)
        self.right = sorted(set(map(whole_number, self.right)))
        if not self.right or self.right[0] < 0 or self.right[-1] >= len(self.options):
            raise ValueError(f"right must list options from 0 to {len(self.options) - 1}, not {self.right}.")
        if len(self.right) > 1 and not self.many:
            raise ValueError("Several options are right, so the choice needs many=True.")

    @property
    def input(self) -> Selection:
        return Selection(self.options, self.many)

    @property
    def text(self) -> str:
        return _letters(self.right)

    @property
    def cells(self) -> list[str]:
        return [LETTERS[index] for index in self.right]

    @property
    def instruction(self) -> str:
        return gettext("select all that apply") if self.many else ""

    def chosen(self, text: str, asked: Asked = UNASKED) -> list[int]:
        """The options that typed text selects. Empty if it is blank or unreadable."""
        try:
            return self._read(self._admit(text), asked)
        except Unreadable:
            return []

    def with_answer(self, text: str, asked: Asked = UNASKED) -> Self:
        return structs.replace(self, right=self._read(self._admit(text), asked))

    def _read(self, text: str, asked: Asked = UNASKED) -> list[int]:
        try:
            chosen = sorted(set(_named_options(text, self.options, asked)))
        except Unreadable:
            words = text.lower().rstrip(".")
            if not self.many or words not in _NOTHING | _EVERYTHING:
                raise
            return list(range(len(self.options))) if words in _EVERYTHING else []
        if len(chosen) > 1 and not self.many:
            raise Unreadable(message("The answer names several options, and this part asks for one."))
        return chosen

    def _judge(self, text: str, asked: Asked) -> Mark:
        chosen = self._read(text, asked)
        if chosen == self.right:
            return RIGHT
        if not self.many:
            return WRONG
        hits = len(set(chosen) & set(self.right))
        misses, wrong = len(chosen) - hits, len(self.options) - len(self.right)
        credit = hits / len(self.right) - (misses / wrong if misses else 0)
        reason = nmessage(
            "Ticked {hits} of the {count} right option and {misses} of the {wrong} wrong.",
            "Ticked {hits} of the {count} right options and {misses} of the {wrong} wrong.",
            len(self.right),
            hits=hits,
            misses=misses,
            wrong=wrong,
        )
        return earning(max(credit, 0.0), reason)

    def _echo(self, text: str) -> str:
        return _letters(self._read(text)) or gettext("none")


class Order(Answer):
    """Items to put in order, which is all or nothing."""

    items: list[str]  # Markdown, in the order printed
    right: list[int]  # their indexes, first to last

    def _check(self) -> None:
        self.items = _checked_options(self.items)
        self.right = [whole_number(index) for index in self.right]
        if sorted(self.right) != list(range(len(self.items))):
            raise ValueError(f"right must list each of the {len(self.items)} items once, not {self.right}.")

    @property
    def input(self) -> Ordering:
        return Ordering(self.items)

    @property
    def text(self) -> str:
        return _letters(self.right)

    @property
    def cells(self) -> list[str]:
        return [LETTERS[index] for index in self.right]

    @property
    def instruction(self) -> str:
        return gettext("the letters in order")

    def with_answer(self, text: str, asked: Asked = UNASKED) -> Self:
        return structs.replace(self, right=self._read(self._admit(text), asked))

    def _read(self, text: str, asked: Asked = UNASKED) -> list[int]:
        return _named_options(text, self.items, asked)

    def _judge(self, text: str, asked: Asked) -> Mark:
        order = self._read(text, asked)
        if sorted(order) != sorted(self.right):
            raise Unreadable(
                nmessage(
                    "The answer does not name the {count} item once.",
                    "The answer does not name each of the {count} items once.",
                    len(self.items),
                )
            )
        return RIGHT if order == self.right else Mark("wrong", 0.0, message("The order is not the key's."))

    def _echo(self, text: str) -> str:
        return _letters(self._read(text))


def _named_options(text: str, options: list[str], asked: Asked) -> list[int]:
    """The options that typed text names, in its order. Raises Unreadable."""
    if letters := _bare_letters(text, len(options)):
        return letters
    try:
        return typed.read_options(text, options, asked)
    except Unreadable:
        if asked is UNASKED:
            raise
        return typed.read_options(text, options)  # it may be clear without the question's words


def _checked_options(options: list[str]) -> list[str]:
    if isinstance(options, str) or not 2 <= len(options) <= len(LETTERS):
        raise ValueError(f"There must be 2 to {len(LETTERS)} options.")
    return list(map(str, options))


def _letters(indexes: list[int]) -> str:
    return ", ".join(LETTERS[index] for index in indexes)


def _bare_letters(text: str, count: int) -> list[int]:
    """Read text such as `A, C`, which means those letters whatever the options say. Empty for other text."""
    indexes = [LETTERS.find(piece, 0, count) if len(piece) == 1 else -1 for piece in text.split(", ")]
    return [] if -1 in indexes else indexes
