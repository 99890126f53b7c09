"""A blank in Keras or NumPy code, marked by what the filled-in code means."""

from functools import cache
from typing import TYPE_CHECKING, ClassVar, Self

from msgspec.structs import replace

from quizprop.answers.answer import Answer, visible
from quizprop.answers.escaping import code_span
from quizprop.answers.inputs import Line
from quizprop.answers.mark import RIGHT, Mark
from quizprop.answers.typed.style import UNASKED, Asked

if TYPE_CHECKING:
    from quizprop.answers.keras.sharing import SharedMarker

# A shape, a number, or a small example written as source: (4, 3), 0.1, "[0, 2, 1, 2]".
Example = tuple[int, ...] | int | float | str


class Code(Answer):
    """`context` is a line or a listing with `___` at the blank, and `value` fills it."""

    context: str
    value: str
    arrays: dict[str, Example] = {}  # noqa: RUF012 - msgspec copies empty defaults
    also: list[str] = []  # noqa: RUF012

    max_length: ClassVar[int] = 1000

    @property
    def input(self) -> Line:
        return Line("code", 30)

    @property
    def text(self) -> str:
        return self.value

    def shown(self, text: str) -> str:
        return code_span(text)

    def with_answer(self, text: str, asked: Asked = UNASKED) -> Self:
        if not text.strip():
            raise ValueError("A code answer cannot be empty.")
        return replace(self, value=text.strip(), also=[])

    def spellings(self) -> list[str]:
        """Common ways to type a right answer, for platforms that can only compare strings."""
        from quizprop.answers.keras.spellings import spellings

        return spellings(
            self.context, [self.value, *self.also], lambda text: self.mark(text).verdict == "right"
        )

    def could_mean(self, text: str) -> bool:
        """A quick look at a declared mistake. False where no draw could be what makes it right."""
        from quizprop.answers.keras.coincidence import could_coincide

        return any(could_coincide(key, text, self.context, self.arrays) for key in (self.value, *self.also))

    def means(self, text: str, other: str, asked: Asked = UNASKED) -> bool:
        return self._marker.means(visible(text), other) if len(text) <= self.max_length else False

    def _judge(self, text: str, asked: Asked) -> Mark:
        if text == self.value.strip() or text in self.also:
            return RIGHT
        return self._marker.mark(text)

    def _echo(self, text: str) -> str:
        from quizprop.answers.keras.typed import straighten

        code = " ".join(straighten(text).replace("`", "'").split())
        return f"`{code}`" if code else ""

    @property
    def _marker(self) -> "SharedMarker":
        arrays = [(name, tuple(one) if isinstance(one, list) else one) for name, one in self.arrays.items()]
        return _marker_class()(self.context, (self.value, *self.also), tuple(arrays))


@cache
def _marker_class() -> type["SharedMarker"]:
    # Imported here because this module is loaded at start-up.
    from quizprop.answers.keras.sharing import SharedMarker

    return SharedMarker
