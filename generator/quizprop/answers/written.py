"""An answer in words, which a person marks."""

from typing import ClassVar, Self

from msgspec import field, structs

from quizprop.answers.answer import Answer
from quizprop.answers.mark import Mark


class Written(Answer):
    model: str
    rubric: list[str] = field(default_factory=list)

    max_length: ClassVar[int] = 50_000

    def _check(self) -> None:
        self.rubric = list(self.rubric)

    @property
    def text(self) -> str:
        return self.model

    def with_answer(self, text: str) -> Self:
        return structs.replace(self, model=text)

    def _judge(self, text: str) -> Mark:
        return Mark("review", 0.0, "A written answer is marked by a person.")
