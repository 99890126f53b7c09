"""What every kind of answer has in common."""

import re
from typing import ClassVar, Self

from msgspec import Struct

from quizprop.answers.escaping import literal
from quizprop.answers.inputs import Input, Line
from quizprop.answers.mark import BLANK, Mark, unreadable
from quizprop.answers.typed.style import UNASKED, Asked
from quizprop.locale import nmessage

_INVISIBLE = re.compile("[\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")


class Unreadable(ValueError):
    """Typed text that cannot be read with confidence. Its argument, a `message`, is the mark's reason."""


def visible(text: str) -> str:
    """The text without surrounding space or the zero-width characters that pasting brings along."""
    return (text if text.isascii() else _INVISIBLE.sub("", text)).strip()


class Answer(Struct, tag_field="kind", tag=str.lower, omit_defaults=True, gc=False):
    """A key and the rule that compares typed text with it. Its fields are part of the key format.

    A new kind must define `text`, `with_answer` and `_judge`. The defaults of the rest suit a line of text.
    `asked` is the wording of the question, which tells what the labels and nouns in an answer refer to.
    """

    max_length: ClassVar[int] = 2000
    needs_marker: ClassVar[bool] = False  # only a person can mark it

    def __post_init__(self) -> None:
        self._check()

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)

    # How it is asked

    @property
    def input(self) -> Input:
        """Where the student gives the answer: on paper, on an answer sheet, in a browser or on a platform."""
        return Line()

    @property
    def instruction(self) -> str:
        """A short phrase to print after the prompt, such as "3 decimals": plain text in the current language."""
        return ""

    # How its key is shown

    @property
    def text(self) -> str:
        """The key as a student could type it."""
        raise NotImplementedError

    @property
    def cells(self) -> list[str]:
        """The key as it is filled into the input: the text of each cell, or the letter of each option picked."""
        return [self.text]

    @property
    def is_example(self) -> bool:
        """Whether the key is only one of many different right answers."""
        return False

    @property
    def criteria(self) -> list[str]:
        """What a marker looks for, if the answer needs one, as Markdown."""
        return []

    def spellings(self) -> list[str]:
        """Common ways to type a right answer, the key's own first, for platforms that can only compare text."""
        return [self.text]

    def shown(self, text: str) -> str:
        """Set the text of the key, or of a declared mistake, as Markdown."""
        return literal(text).replace("-", "−")

    # How it is marked

    def mark(self, text: str, asked: Asked = UNASKED) -> Mark:
        """Mark typed text. No text makes this raise."""
        try:
            text = self._admit(text)
            return self._judge(text, asked) if text else BLANK
        except Unreadable as problem:
            return unreadable(problem.args[0])

    def means(self, text: str, other: str, asked: Asked = UNASKED) -> bool:
        """Whether typed text would be right if the key were `other`, such as a declared mistake."""
        try:
            return self.with_answer(other, asked).mark(text, asked).verdict == "right"
        except ValueError:
            return False

    def with_answer(self, text: str, asked: Asked = UNASKED) -> Self:
        """The same rule with `text` as its key. Raises ValueError if that is no answer of this kind."""
        raise NotImplementedError

    def echo(self, text: str) -> str:
        """Show how typed text was read, as Markdown. Empty if it could not be read."""
        try:
            text = self._admit(text)
            return self._echo(text) if text else ""
        except Unreadable:
            return ""

    def preview(self, text: str) -> str:
        """Like `echo`, for a student who is still answering: the result never depends on the key."""
        return self.echo(text)

    def _check(self) -> None:
        """Bring the fields to their saved form. Raises ValueError if they make no sense.

        It runs for every part of every paper whenever a key is loaded, so it must be cheap.
        """

    def _admit(self, text: str) -> str:
        """Strip typed text, and refuse it if it is too long."""
        text = visible(text)
        if len(text) > self.max_length:
            raise Unreadable(
                nmessage(
                    "The answer is longer than {count:,} character.",
                    "The answer is longer than {count:,} characters.",
                    self.max_length,
                )
            )
        return text

    def _judge(self, text: str, asked: Asked) -> Mark:
        """Mark text that is stripped, not blank and not too long. May raise Unreadable."""
        raise NotImplementedError

    def _echo(self, text: str) -> str:
        return ""
