"""An answer in words, which a person marks."""

from typing import ClassVar, Self

from msgspec import field, structs

from quizprop.answers.answer import Answer
from quizprop.answers.inputs import Prose
from quizprop.answers.mark import Mark
from quizprop.answers.typed.style import UNASKED, Asked
from quizprop.locale import message


class Written(Answer):
    """A few sentences, with a model answer and the criteria of a full one. Both are Markdown."""

    model: str
    rubric: list[str] = field(default_factory=list)

    max_length: ClassVar[int] = 50_000
    needs_marker: ClassVar[bool] = True

    def _check(self) -> None:
        self.rubric = list(self.rubric)

    @property
    def input(self) -> Prose:
        return Prose(lines=min(2 + len(self.rubric), 5))

    @property
    def text(self) -> str:
        return self.model

    @property
    def criteria(self) -> list[str]:
        return self.rubric

    def shown(self, text: str) -> str:
        return text

    def with_answer(self, text: str, asked: Asked = UNASKED) -> Self:
        return structs.replace(self, model=text)

    def _judge(self, text: str, asked: Asked) -> Mark:
        return Mark("review", 0.0, message("A written answer is marked by a person."))
