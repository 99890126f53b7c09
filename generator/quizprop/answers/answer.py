"""What every kind of answer has in common."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import ClassVar, Self

from msgspec import Struct

from quizprop.answers.mark import BLANK, Mark, unreadable

_INVISIBLE = re.compile("[\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
_checked_before = ContextVar("checked_before", default=False)


class Unreadable(ValueError):
    """Typed text that cannot be read with confidence. The message is the mark's reason."""


def visible(text: str) -> str:
    """The text without surrounding space or the zero-width characters that pasting brings along."""
    return (text if text.isascii() else _INVISIBLE.sub("", text)).strip()


@contextmanager
def loading(checked_before: bool) -> Iterator[None]:
    """Answers are checked when they are drawn. Those of a key that nobody has changed need no second check."""
    token = _checked_before.set(checked_before)
    try:
        yield
    finally:
        _checked_before.reset(token)


class Answer(Struct, tag_field="kind", tag=str.lower, omit_defaults=True, gc=False):
    """A key and the rule that compares typed text with it. Its fields are part of the key format."""

    max_length: ClassVar[int] = 2000

    def __post_init__(self) -> None:
        if not _checked_before.get():
            self._check()

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def text(self) -> str:
        """The key as a student could type it."""
        raise NotImplementedError

    @property
    def instruction(self) -> str:
        """A short phrase for the paper, such as "3 decimals"."""
        return ""

    def mark(self, text: str) -> Mark:
        """Mark typed text. No text makes this raise."""
        try:
            text = self._admit(text)
            return self._judge(text) if text else BLANK
        except Unreadable as problem:
            return unreadable(str(problem))

    def echo(self, text: str) -> str:
        """How typed text was read, as Markdown; empty if it could not be."""
        try:
            text = self._admit(text)
            return self._echo(text) if text else ""
        except Unreadable:
            return ""

    def with_answer(self, text: str) -> Self:
        """The same rule with `text` as its key. Raises ValueError if that is no answer of this kind."""
        raise NotImplementedError

    def means(self, text: str, other: str) -> bool:
        """Whether typed text would be right if the key were `other`, such as a declared mistake."""
        try:
            return self.with_answer(other).mark(text).verdict == "right"
        except ValueError:
            return False

    def _check(self) -> None:
        """Bring the fields to their saved form. Raises ValueError if they make no sense."""

    def _admit(self, text: str) -> str:
        text = visible(text)
        if len(text) > self.max_length:
            raise Unreadable(f"The answer is longer than {self.max_length:,} characters.")
        return text

    def _judge(self, text: str) -> Mark:
        """Mark text that is stripped, not blank and not too long. May raise Unreadable."""
        raise NotImplementedError

    def _echo(self, text: str) -> str:
        return ""
