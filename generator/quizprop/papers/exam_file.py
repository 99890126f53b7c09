"""The teacher's exam file, and the recipes that it stands for."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from quizprop.errors import QuizpropError
from quizprop.papers.key import Settings, paper_size
from quizprop.questions.bank import Bank, Template, template_id
from quizprop.questions.drawing import Recipe, question_seed
from quizprop.questions.pinning import pin
from quizprop.questions.settings_file import parse_toml, place, read_text
from quizprop.questions.stream import Stream

MAX_QUESTIONS = 200
Level = Annotated[int, Meta(ge=1, le=3)]


class Entry(Struct, forbid_unknown_fields=True):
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
        if self.template:
            return template_id(self.template) == template.id
        levels = [self.level] if isinstance(self.level, int) else self.level or [1, 2, 3]
        in_topic = not self.topic or template_id(self.topic) in (template.id, template.topic)
        return in_topic and template.front.level in levels


class Contents(Struct, forbid_unknown_fields=True):
    questions: Annotated[list[Entry], Meta(min_length=1)]
    title: Annotated[str, Meta(max_length=300)] = ""
    instructions: Annotated[str, Meta(max_length=10_000)] = ""
    duration: Annotated[int, Meta(ge=0, le=100_000)] = 0
    paper: str = "a4"
    shuffle: bool = False
    multiple_choice: bool = False
    answer_sheet: bool = False
    short_credit: Annotated[float, Meta(ge=0, le=1)] = 0.5


class Slot(Struct, frozen=True):
    """One question of the exam, before any paper's numbers are drawn."""

    recipe: Recipe
    points: float | None
    section: str


class ExamFile:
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

    def slots(self, seed: str, sitting: int, printed: Sequence[str] = ()) -> list[Slot]:
        """`printed` are the templates of papers that exist: a bank that has grown must not change the picks."""
        slots: list[Slot] = []
        times = Counter[str]()
        named = {template_id(entry.template) for entry in self._contents.questions}
        section = ""
        for index, entry in enumerate(self._contents.questions):
            section = section if entry.section is None else entry.section
            as_choice = (
                self._contents.multiple_choice if entry.multiple_choice is None else entry.multiple_choice
            )
            key = "template" if entry.template else "topic"
            try:
                for id in list(self._ids(entry, seed, named | set(times), printed[len(slots) :])):
                    own_seed = question_seed(seed, id, times[id], entry.redraw)
                    recipe = Recipe(self._bank.template(id), own_seed, sitting, as_choice, exam=True)
                    times[id] += 1
                    key = "pin"
                    slots.append(Slot(pin(recipe, entry.pin), entry.points, section))
            except QuizpropError as error:
                where = place(self._path, self._text, "questions", index, key)
                raise QuizpropError(f"{where}: {error.message}", error.hint) from None
        return slots

    def _ids(self, entry: Entry, seed: str, used: set[str], printed: Sequence[str]) -> Iterator[str]:
        if entry.template:
            if entry.topic or entry.level:
                raise QuizpropError("a question names a template, or a topic and level, but not both.")
            yield from [self._bank.template(entry.template).id] * entry.count
            return
        if not entry.topic and not entry.level:
            raise QuizpropError("a question needs a template, a topic or a level.")
        topic = self._bank.named(entry.topic) if entry.topic else self._bank.ids
        fitting = [id for id in topic if entry.can_ask(self._bank.template(id))]
        if not fitting:
            raise QuizpropError(
                f"{entry.topic} has no template of that level.", "`quizprop list` shows the levels."
            )
        ranked = sorted(
            self._bank.taught_among(fitting),
            key=lambda id: (id in used, Stream(seed, id, entry.redraw).integer(0, 2**32)),
        )
        for turn in range(entry.count):
            kept = turn < len(printed) and printed[turn] in fitting
            yield printed[turn] if kept else ranked[turn % len(ranked)]
