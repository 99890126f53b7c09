"""One student's typed answers to one question, and the values that they are read as."""

from collections.abc import Mapping
from typing import Any

from quizprop.answers import Choice
from quizprop.answers.numeric import Numeric
from quizprop.answers.typed.style import Asked
from quizprop.questions.question import Part, Question


class TypedAnswers:
    """The answers by label. Each number is read once, however many later parts use it."""

    def __init__(self, question: Question, typed: Mapping[str, str]) -> None:
        self.question = question
        self._typed = typed
        self._wording = question.wording, question.whole_solution
        self._readings: dict[str, list[Any]] = {}

    def text(self, part: Part) -> str:
        return self._typed.get(part.label) or ""

    def asked(self, part: Part) -> Asked:
        return Asked(part.prompt, *self._wording)

    def chosen(self, part: Part) -> list[int]:
        """List the options that the answer selects. Empty unless the part is a choice."""
        return part.rule.chosen(self.text(part), self.asked(part)) if isinstance(part.rule, Choice) else []

    def readings(self, part: Part) -> list[Any]:
        """List the numeric values that the answer may mean, the likeliest first. Empty if there is none."""
        if part.label not in self._readings:
            self._readings[part.label] = self._read(part)
        return self._readings[part.label]

    def _read(self, part: Part) -> list[Any]:
        if isinstance(part.rule, Numeric):
            return part.rule.readings(self.text(part), self.asked(part))
        if part.number:  # set as multiple choice: the option counts as if its value had been typed
            return [part.number.with_value(part.option_values[index]).rounded for index in self.chosen(part)]
        return []
