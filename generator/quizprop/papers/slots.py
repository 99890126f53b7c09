"""One question of an exam: the keys of the exam file that shape it, and the recipe that they make."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import replace

from quizprop.engine import Network
from quizprop.errors import QuizpropError
from quizprop.papers.terms import Terms
from quizprop.questions.bank import Bank, Template
from quizprop.questions.drawing import Recipe, question_seed
from quizprop.questions.limits import NO_LIMITS, Limits
from quizprop.questions.own_model import model_for
from quizprop.questions.shaping import shaped


class Shaping(Struct, kw_only=True, forbid_unknown_fields=True):
    """The keys of a `[[questions]]` table that shape a question once its template is known."""

    points: Annotated[float, Meta(gt=0, le=10_000)] | None = None
    pin: dict[str, Any] = {}
    redraw: int = 0
    parts: str | Annotated[list[str], Meta(min_length=1, max_length=26)] | None = None
    model: str = ""
    input: str | int | list[int] = ""

    @property
    def shaping_key(self) -> str:
        """The key to blame if the question cannot be drawn: the only one that could be the cause, or none."""
        keys = [key for key in ("pin", "parts", "model") if getattr(self, key)]
        return keys[0] if len(keys) == 1 else ""

    def terms(self, exam_file: Path, bank: Bank, saved: Terms | None = None) -> Terms:
        """The terms that these keys stand for. If `saved` names the same model, that is not read again."""
        parts = self.parts.replace(",", " ").split() if isinstance(self.parts, str) else self.parts
        if self.input and not self.model:
            raise QuizpropError("'input' is the shape of a model's input, but there is no 'model'.")
        terms = Terms(self.points, self.pin, self.redraw, parts or [], self.model, input=self.input)
        if saved and (saved.model, saved.input) == (self.model, self.input):
            return replace(terms, network=saved.network)
        return replace(terms, network=self._network(exam_file, bank)) if self.model else terms

    def model_note(self, terms: Terms, exam_file: Path, bank: Bank) -> str:
        """A note if the file no longer has the network of these terms, or has another framework's; else empty."""
        if not (model := model_of(terms)):
            return ""
        with suppress(QuizpropError):
            if self._network(exam_file, bank) == terms.network:
                if model.framework is bank.framework:
                    return ""
                return (
                    f"{self.model} builds a {model.framework} model, but the other questions are in "
                    f'{bank.framework}. To change that, write framework = "{model.framework.id}".'
                )
        return (
            f"{self.model} has changed or gone since papers were made. "
            "Every paper, new or saved, has the model as it was then; --replace makes new ones."
        )

    def _network(self, exam_file: Path, bank: Bank) -> str:
        """Read the model's file, which is looked for beside the exam file and then in the course folder."""
        paths = [folder / self.model.replace("\\", "/") for folder in (exam_file.parent, bank.course.root)]
        return model_for(bank, next((path for path in paths if path.exists()), paths[0]), self.input).code()


class Slot(Struct, frozen=True):
    """One question of the exam, before any paper's numbers are drawn."""

    id: str
    template: Template | None  # none if that of a printed question can no longer be read
    is_own: bool  # the course wrote or changed the template
    seed: str
    sitting: int
    occurrence: int  # how many earlier questions have the same template
    section: str
    multiple_choice: bool
    is_homework: bool = False
    limits: Limits = NO_LIMITS
    terms: Terms = Terms()
    recipe: Recipe | None = None
    fault: tuple[str, str] = ("", "")  # why there is no recipe, and a hint

    def with_terms(self, terms: Terms) -> "Slot":
        """The slot with these terms, and their recipe or else its fault."""
        if self.template is None:
            return replace(self, terms=terms)
        seed = question_seed(self.seed, self.id, self.occurrence, terms.redraw)
        recipe = Recipe(
            self.template,
            seed,
            self.sitting,
            self.multiple_choice,
            exam=not self.is_homework,
            limits=self.limits,
        )
        try:
            recipe = shaped(replace(recipe, model=model_of(terms)), terms.pin, terms.parts)
            return replace(self, terms=terms, recipe=recipe)
        except QuizpropError as error:
            return replace(self, terms=terms, recipe=None, fault=(error.message, error.hint))


def model_of(terms: Terms) -> Network | None:
    """The teacher's model that these terms hold, if any."""
    if not terms.network:
        return None
    from quizprop.answers.keras.model_source import read_model_text

    return read_model_text(terms.network, terms.model)
