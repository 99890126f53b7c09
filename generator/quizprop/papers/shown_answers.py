"""Finding, in what one question prints, an answer of another."""

import builtins
import keyword
import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from quizprop.answers import Choice, Integer, Number, Order
from quizprop.answers.inputs import is_code
from quizprop.questions.limits import gist
from quizprop.questions.question import BLANK, Part, Question

SHORTEST_PHRASE = 4  # words; a shorter option turns up in any text
SHORTEST_CODE = 10  # characters
_CODE = re.compile(r"^ *```.*?\n(.*?)^ *```|`([^`\n]+)`", re.S | re.M)
_WORD = re.compile(r"[^\W\d]\w{2,}")
_NUMBER = re.compile(r"\d+(?:(?:,|\{,\})\d{3})*(?:\.\d+)?")
_POWERS_OF_TWO = {str(2**power) for power in range(21)}
_PLAIN_PYTHON = {name.casefold() for name in [*keyword.kwlist, *dir(builtins)]}


class Print:
    """What a question shows a student, and what it asks that another question could show."""

    def __init__(self, question: Question) -> None:
        self.question = question
        # The options of a choice do not say which is right, but the items to put in order are all true.
        items = [item for part in question.parts if isinstance(part.rule, Order) for item in part.options]
        self._text = "\n".join([*question.wording, *items])

    def shows(self, asker: "Print") -> str:
        """Quote a piece of code or a sentence here that is one of the other question's answers; or nothing."""
        for answer, words in asker._code_answers if self._code else ():
            if _squeezed(answer) in self._code and len(_squeezed(answer)) >= SHORTEST_CODE:
                return answer
            if words and (alike := [line for line, own in self._code_lines.items() if words <= own]):
                return BLANK.sub("___", alike[0].strip())
        return next((text for text, short in asker._sentences if short in self._gist), "")

    def shows_number(self, asker: "Print") -> str:
        """Quote a number here that is one of the other question's answers; or nothing."""
        return min(asker._number_answers & self._numbers, default="")

    def shares_number(self, other: "Print") -> str:
        """Quote a number that is an answer of both questions; or nothing."""
        return min(other._number_answers & self._number_answers, default="")

    @cached_property
    def _gist(self) -> str:
        asked = [text for text, _ in self._sentences] if self.question.is_pool else []
        return gist("\n".join([self._text, *asked]))

    @cached_property
    def _numbers(self) -> set[str]:
        return long_numbers(self._text)

    @cached_property
    def _lines(self) -> list[str]:
        return [
            line for found in _CODE.finditer(self._text) for line in (found[1] or found[2] or "").split("\n")
        ]

    @cached_property
    def _code(self) -> str:
        return "\n".join(map(_squeezed, self._lines))

    @cached_property
    def _code_lines(self) -> dict[str, set[str]]:
        return {line: _words(line) for line in self._lines}

    @cached_property
    def _code_answers(self) -> list[tuple[str, set[str]]]:
        """Each blank's key, with the words in it that a student has to recall."""
        keys = [part.answer for part in self.question.parts if is_code(part.rule.input)]
        known = _words(self._text) | _PLAIN_PYTHON if keys else set()
        return [(key, _words(key) - known) for key in keys if _squeezed(key) not in self._code]

    @cached_property
    def _sentences(self) -> list[tuple[str, str]]:
        """The right options and a pool's statements, each with its gist."""
        texts = [text for part in self.question.parts for text in _judged(part, self.question.is_pool)]
        return [(text, gist(text)) for text in texts if len(text.split()) >= SHORTEST_PHRASE]

    @cached_property
    def _number_answers(self) -> set[str]:
        rules = [part.number or part.rule for part in self.question.parts]
        keys = long_numbers(" ".join(rule.text for rule in rules if isinstance(rule, Integer | Number)))
        return keys - self._numbers if keys else keys


def shown_answer(givers: Sequence[Print], askers: Sequence[Print]) -> str:
    """An answer of one question that another prints, given both as they are on the same few papers."""
    papers = list(zip(givers, askers, strict=True))
    if shown := next(filter(None, (giver.shows(asker) for giver, asker in papers)), ""):
        return shown
    return _on_every_paper(giver.shows_number(asker) for giver, asker in papers)


def shared_answer(firsts: Sequence[Print], seconds: Sequence[Print]) -> str:
    """A number that two questions both ask for, given both as they are on the same few papers."""
    return _on_every_paper(first.shares_number(second) for first, second in zip(firsts, seconds, strict=True))


def _on_every_paper(found: Iterable[str]) -> str:
    """The first paper's number, if there are so many, or it is so long, that it is no chance."""
    numbers = list(found)
    return numbers[0] if all(numbers) and (len(numbers) > 1 or _digits(numbers[0]) > 3) else ""


def _judged(part: Part, is_pool: bool) -> list[str]:
    if is_pool:
        return part.options or [part.prompt]
    return [part.options[index] for index in part.rule.right] if isinstance(part.rule, Choice) else []


def _squeezed(code: str) -> str:
    return "".join(code.split()).replace('"', "'")


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold()))


def long_numbers(text: str) -> set[str]:
    """The numbers of three significant digits or more. Shorter ones and powers of two turn up by chance."""
    found = (re.sub(r"[{,}]", "", number) for number in _NUMBER.findall(text))
    return {number for number in found if _digits(number) >= 3} - _POWERS_OF_TWO


def _digits(number: str) -> int:
    return len(number.replace(".", "").strip("0"))
