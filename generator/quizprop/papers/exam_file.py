"""The teacher's exam file, and the recipes that it stands for."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from quizprop.course.settings_file import parse_toml, place, read_text
from quizprop.errors import QuizpropError
from quizprop.papers.look import Look
from quizprop.papers.settings import Settings
from quizprop.papers.slots import Shaping, Slot
from quizprop.questions.bank import Bank, Template, template_id
from quizprop.questions.question import Question
from quizprop.questions.stream import Stream

MAX_QUESTIONS = 200
Level = Annotated[int, Meta(ge=1, le=3)]


class Entry(Shaping, kw_only=True):
    """One `[[questions]]` table."""

    template: str = ""
    topic: str = ""
    level: Level | list[Level] | None = None
    count: Annotated[int, Meta(ge=1, le=MAX_QUESTIONS)] = 1
    section: str | None = None
    multiple_choice: bool | None = None

    def can_ask(self, template: Template) -> bool:
        """Whether some seed could make it a question of this entry, once it has been taught."""
        return self.allows(template.id, template.front.level)

    def allows(self, id: str, level: int) -> bool:
        if self.template:
            return template_id(self.template) == id
        levels = [self.level] if isinstance(self.level, int) else self.level or [1, 2, 3]
        in_topic = not self.topic or template_id(self.topic) in (id, id.partition("/")[0])
        return in_topic and level in levels


class Contents(Look, kw_only=True):
    """What an exam file may say."""

    questions: Annotated[list[Entry], Meta(min_length=1)]
    shuffle: bool = False
    multiple_choice: bool = False


class ExamFile:
    """An exam file that has been read and checked."""

    def __init__(self, path: Path, bank: Bank) -> None:
        self._path, self._bank, self._text = path, bank, read_text(path)
        contents = self._contents = parse_toml(self._text, Contents, path)
        if sum(entry.count for entry in contents.questions) > MAX_QUESTIONS:
            raise QuizpropError(f"{path} asks for more than the limit of {MAX_QUESTIONS} questions.")
        self.shuffle = contents.shuffle

    def settings(self, printed: Settings | None = None) -> tuple[Settings, list[str]]:
        """What all papers have in common, and notes on what those that are `printed` keep."""
        return self._contents.settings(self._path, self._text, self._bank.course, printed)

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
            key = "template" if entry.template else "topic"
            try:
                terms = entry.terms(self._path, self._bank.course)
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
