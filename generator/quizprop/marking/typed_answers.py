"""One student's typed answers to one question, and the values that they are read as."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from quizprop.answers import Choice, Mark
from quizprop.answers.answer import Unreadable
from quizprop.answers.mark import BLANK, unreadable
from quizprop.answers.numeric import Numeric
from quizprop.answers.typed.style import Asked
from quizprop.questions.question import Part, Question


class TypedAnswers:
    """The answers by label. Each number is read once, however many later parts use it."""

    def __init__(self, question: Question, typed: Mapping[str, str]) -> None:
        self.question = question
        self._typed = typed
        self._wording = question.wording
        self._readings: dict[str, list[Any]] = {}
        self._unreadable: dict[str, Mark] = {}

    def text(self, part: Part) -> str:
        return self._typed.get(part.label) or ""

    def asked(self, part: Part) -> Asked:
        return Asked(part.prompt, self._wording, lambda: self._solution)

    def mark(self, part: Part, short_credit: float) -> Mark:
        """Mark the answer against the key alone."""
        if not isinstance(part.rule, Numeric):
            return part.rule.mark(self.text(part), self.asked(part))
        if readings := self.readings(part):
            return part.rule.mark_readings(readings, short_credit)
        return self._unreadable.get(part.label, BLANK)

    def chosen(self, part: Part) -> list[int]:
        """List the options that the answer selects. Empty unless the part is a choice."""
        return part.rule.chosen(self.text(part), self.asked(part)) if isinstance(part.rule, Choice) else []

    def readings(self, part: Part) -> list[Any]:
        """List the numeric values that the answer may mean, the likeliest first. Empty if there is none."""
        if part.label not in self._readings:
            self._readings[part.label] = self._read(part)
        return self._readings[part.label]

    @cached_property
    def _solution(self) -> str:
        return self.question.whole_solution

    def _read(self, part: Part) -> list[Any]:
        if isinstance(part.rule, Numeric):
            try:
                return part.rule.read(self.text(part), self.asked(part))
            except Unreadable as problem:
                self._unreadable[part.label] = unreadable(problem.args[0])
        elif part.number:  # set as multiple choice: the option counts as if its value had been typed
            return [part.number.with_value(part.option_values[index]).rounded for index in self.chosen(part)]
        return []
