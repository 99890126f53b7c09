"""The teacher's exam file, and the recipes that it stands for."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import replace

from quizprop.answers.numeric import SHORT_CREDIT
from quizprop.course.settings_file import parse_toml, place, read_text
from quizprop.errors import QuizpropError
from quizprop.papers.key import Settings, Terms, paper_size
from quizprop.questions.bank import Bank, Template, template_id
from quizprop.questions.drawing import Recipe, question_seed
from quizprop.questions.pinning import pin
from quizprop.questions.question import Question
from quizprop.questions.stream import Stream

MAX_QUESTIONS = 200
Level = Annotated[int, Meta(ge=1, le=3)]


class Entry(Struct, forbid_unknown_fields=True):
    """One `[[questions]]` table."""

    template: str = ""
    topic: str = ""
    level: Level | list[Level] | None = None
    count: Annotated[int, Meta(ge=1, le=MAX_QUESTIONS)] = 1
    points: Annotated[float, Meta(gt=0, le=10_000)] | None = None
    section: str | None = None
    multiple_choice: bool | None = None
    pin: dict[str, Any] = {}
    redraw: int = 0

    def can_ask(self, template: Template) -> bool:
        """Whether some seed could make it a question of this entry, once it has been taught."""
        return self.allows(template.id, template.front.level)

    def allows(self, id: str, level: int) -> bool:
        if self.template:
            return template_id(self.template) == id
        levels = [self.level] if isinstance(self.level, int) else self.level or [1, 2, 3]
        in_topic = not self.topic or template_id(self.topic) in (id, id.partition("/")[0])
        return in_topic and level in levels


class Contents(Struct, forbid_unknown_fields=True):
    """What an exam file may say."""

    questions: Annotated[list[Entry], Meta(min_length=1)]
    title: Annotated[str, Meta(max_length=300)] = ""
    instructions: Annotated[str, Meta(max_length=10_000)] = ""
    duration: Annotated[int, Meta(ge=0, le=100_000)] = 0
    paper: str = "a4"
    shuffle: bool = False
    multiple_choice: bool = False
    answer_sheet: bool = False
    short_credit: Annotated[float, Meta(ge=0, le=1)] = SHORT_CREDIT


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


class ExamFile:
    """An exam file that has been read and checked."""

    def __init__(self, path: Path, bank: Bank) -> None:
        self._path, self._bank, self._text = path, bank, read_text(path)
        contents = self._contents = parse_toml(self._text, Contents, path)
        if sum(entry.count for entry in contents.questions) > MAX_QUESTIONS:
            raise QuizpropError(f"{path} asks for more than the limit of {MAX_QUESTIONS} questions.")
        try:
            size = paper_size(contents.paper)
        except QuizpropError as error:
            raise QuizpropError(
                f"{place(path, self._text, key='paper')}: {error.message}", error.hint
            ) from None
        self.shuffle = contents.shuffle
        self.settings = Settings(
            title=contents.title or path.stem,
            instructions=contents.instructions.strip(),
            duration=contents.duration,
            paper=size,
            answer_sheet=contents.answer_sheet,
            short_credit=contents.short_credit,
        )

    def slots(self, seed: str, sitting: int, printed: Sequence[Question] = ()) -> list[Slot]:
        """Pick a template for each question. Those of a `printed` paper are kept, however the bank has changed."""
        slots: list[Slot] = []
        times = Counter[str]()
        named = {template_id(entry.template) for entry in self._contents.questions}
        section = ""
        for index, entry in enumerate(self._contents.questions):
            section = section if entry.section is None else entry.section
            as_choice = (
                self._contents.multiple_choice if entry.multiple_choice is None else entry.multiple_choice
            )
            terms = Terms(entry.points, entry.pin, entry.redraw)
            key = "template" if entry.template else "topic"
            try:
                for id in list(self._ids(entry, seed, named | set(times), printed[len(slots) :])):
                    key = "pin"
                    slot = Slot(id, None, False, seed, sitting, times[id], section, as_choice)
                    slot = self._with_template(slot).with_terms(terms)
                    was_printed = len(slots) < len(printed) and printed[len(slots)].template == id
                    if slot.recipe is None and not was_printed:
                        raise QuizpropError(*slot.fault)
                    slots.append(slot)
                    times[id] += 1
            except QuizpropError as error:
                where = place(self._path, self._text, "questions", index, key)
                raise QuizpropError(f"{where}: {error.message}", error.hint) from None
        return slots

    def _with_template(self, slot: Slot) -> Slot:
        try:
            return replace(slot, template=self._bank.template(slot.id), is_own=self._bank.is_own(slot.id))
        except QuizpropError as error:
            return replace(slot, fault=(error.message, error.hint))

    def _ids(self, entry: Entry, seed: str, used: set[str], printed: Sequence[Question]) -> Iterator[str]:
        if entry.template and (entry.topic or entry.level):
            raise QuizpropError("a question names a template, or a topic and level, but not both.")
        if not (entry.template or entry.topic or entry.level):
            raise QuizpropError("a question needs a template, a topic or a level.")
        picks: list[str] = []
        for turn in range(entry.count):
            if turn < len(printed) and self._still_asks(entry, printed[turn]):
                yield printed[turn].template
            else:
                picks = picks or self._picks(entry, seed, used)
                yield picks[turn % len(picks)]

    def _still_asks(self, entry: Entry, printed: Question) -> bool:
        """Whether the entry can ask this question, by the level that its template had then or has now."""
        with suppress(QuizpropError):
            if entry.can_ask(self._bank.template(printed.template)):
                return True
        return entry.allows(printed.template, printed.level)

    def _picks(self, entry: Entry, seed: str, used: set[str]) -> list[str]:
        """The templates that the entry can ask, in the order in which it takes them."""
        if entry.template:
            return [self._bank.template(entry.template).id]
        topic = self._bank.named(entry.topic) if entry.topic else self._bank.ids
        fitting = [id for id in topic if entry.can_ask(self._bank.template(id))]
        if not fitting:
            raise QuizpropError(
                f"{entry.topic} has no template of that level.", "`quizprop list` shows the levels."
            )
        return sorted(
            self._bank.taught_among(fitting),
            key=lambda id: (id in used, Stream(seed, id, entry.redraw).integer(0, 2**32)),
        )
