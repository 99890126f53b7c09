"""One question of an exam: the keys of the exam file that shape it, and the recipe that they make."""

from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import replace

from quizprop.course.course import Course
from quizprop.errors import QuizpropError
from quizprop.papers.terms import Terms
from quizprop.questions.bank import Template
from quizprop.questions.drawing import Recipe, question_seed
from quizprop.questions.pinning import pin


class Shaping(Struct, kw_only=True, forbid_unknown_fields=True):
    """The keys of a `[[questions]]` table that shape a question once its template is known."""

    points: Annotated[float, Meta(gt=0, le=10_000)] | None = None
    pin: dict[str, Any] = {}
    redraw: int = 0

    def terms(self, exam_file: Path, course: Course) -> Terms:
        """The terms that these keys stand for."""
        return Terms(self.points, self.pin, self.redraw)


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
    terms: Terms = Terms()
    recipe: Recipe | None = None
    fault: tuple[str, str] = ("", "")  # why there is no recipe, and a hint

    def with_terms(self, terms: Terms) -> "Slot":
        """The slot with these terms, and their recipe or else its fault."""
        if self.template is None:
            return replace(self, terms=terms)
        seed = question_seed(self.seed, self.id, self.occurrence, terms.redraw)
        recipe = Recipe(self.template, seed, self.sitting, self.multiple_choice, exam=True)
        try:
            return replace(self, terms=terms, recipe=pin(recipe, terms.pin))
        except QuizpropError as error:
            return replace(self, terms=terms, recipe=None, fault=(error.message, error.hint))
