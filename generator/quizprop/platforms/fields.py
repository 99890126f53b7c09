"""The inputs that both platforms have, and a part as it is asked with them."""

from collections.abc import Sequence

from msgspec import Struct

from quizprop.answers.inputs import Grid, Line
from quizprop.questions.question import Mistake, Part


class NumberBox(Struct, frozen=True):
    """A box that the platform compares with the key as a number."""

    value: float  # exact; a count is an int
    place: int | None  # the power of ten of the last digit asked for; None if only the value will do
    digits: int | None = None
    decimals: int | None = None
    mistakes: Sequence[Mistake] = ()
    allow: tuple[str, ...] = ()  # engine functions that may be typed, when the response comes back to us


class TextBox(Struct, frozen=True):
    """A box that the platform compares with a list of texts."""

    right: Sequence[str]  # every spelling that earns the marks, the key's own first
    mistakes: Sequence[tuple[Sequence[str], Mistake]] = ()
    is_code: bool = False  # so letter case matters


class Pick(Struct, frozen=True):
    """Options to choose from."""

    options: Sequence[str]  # Markdown
    right: Sequence[int]
    mistakes: dict[int, Mistake] = {}
    many: bool = False
    answers: Sequence[str] = ()  # where the options are not the part's own: the typed answer each stands for


Field = NumberBox | TextBox | Pick


class Form(Struct, frozen=True):
    """A part and the fields that ask it. With no fields it is an essay, which a person marks."""

    part: Part
    fields: Sequence[Field] = ()  # an array's row after row
    instruction: str = ""  # for the student, as Markdown
    change: str = ""  # for the teacher: how this differs from the paper
    listed: Sequence[str] = ()  # options that are lettered above the field
    columns: int = 1
    joined: bool = False  # one box stands for the several fields that the part usually has

    @property
    def unit(self) -> str:
        input = self.part.rule.input
        return input.unit if isinstance(input, Line | Grid) else ""
