"""The teacher's exam file, and the recipes that it stands for."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, NamedTuple

from msgspec import Meta
from msgspec.structs import replace

from quizprop.course.settings_file import parse_toml, place, read_text
from quizprop.errors import QuizpropError, some
from quizprop.papers.giveaways import Giveaways
from quizprop.papers.look import Look
from quizprop.papers.past import Past
from quizprop.papers.picks import Picker, Wanted
from quizprop.papers.settings import Settings
from quizprop.papers.slots import Shaping, Slot, model_of
from quizprop.papers.terms import Terms
from quizprop.questions.bank import Bank, Template, template_id
from quizprop.questions.limits import NO_LIMITS, Limits
from quizprop.questions.own_model import suits
from quizprop.questions.pool import is_for_exams_only
from quizprop.questions.question import Question

MAX_QUESTIONS = 200
MAX_AVOIDED = 100
Level = Annotated[int, Meta(ge=1, le=3)]


class Entry(Shaping, kw_only=True):
    """One `[[questions]]` table."""

    template: str = ""
    topic: str = ""
    level: Level | list[Level] | None = None
    count: Annotated[int, Meta(ge=1, le=MAX_QUESTIONS)] = 1
    section: str | None = None
    multiple_choice: bool | None = None

    @property
    def naming_key(self) -> str:
        """The key that says which template is meant."""
        return "template" if self.template else "topic"

    @property
    def is_pick(self) -> bool:
        return not self.template and "/" not in template_id(self.topic)

    def require_naming(self) -> None:
        """Raise unless it says in exactly one way what to ask."""
        if self.template and (self.topic or self.level):
            raise QuizpropError("a question names a template, or a topic and level, but not both.")
        if not (self.template or self.topic or self.level):
            raise QuizpropError("a question needs a template, a topic or a level.")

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
    framework: str = ""  # none takes the course's
    shuffle: bool = False
    multiple_choice: bool = False
    avoid: str | Annotated[list[str], Meta(max_length=MAX_AVOIDED)] | None = None


class _Asked(NamedTuple):
    """One question, before its template is picked."""

    entry_index: int
    entry: Entry
    terms: Terms
    wanted: Wanted


class ExamFile:
    """An exam file that has been read and checked. Homework picks only among what `practised` keeps."""

    def __init__(self, path: Path, bank: Bank, practised: Callable[[list[str]], list[str]] = list) -> None:
        self._practised = practised
        self.path, self.bank, self._text = path, bank, read_text(path)
        contents = self._contents = parse_toml(self._text, Contents, path)
        if sum(entry.count for entry in contents.questions) > MAX_QUESTIONS:
            raise QuizpropError(f"{path} asks for more than the limit of {MAX_QUESTIONS} questions.")
        if contents.framework:
            with self.blaming("framework"):
                self.bank = Bank(bank.course, contents.framework)
        self.shuffle, self.is_homework = contents.shuffle, contents.homework
        self.avoid = [contents.avoid] if isinstance(contents.avoid, str) else contents.avoid

    def settings(self, printed: Settings | None = None) -> tuple[Settings, list[str]]:
        """What all papers have in common, and notes on what those that are `printed` keep."""
        settings, notes = self._contents.settings(self.path, self._text, self.bank.course, printed)
        return replace(settings, framework=self.bank.framework.id), notes

    def keep_framework(self, printed: Settings) -> list[str]:
        """Go on in the framework of papers that are printed, if only the course's has changed. Returns a note."""
        if self._contents.framework or self.bank.framework.id == printed.framework:
            return []
        self.bank = Bank(self.bank.course, printed.framework)
        return [
            "'framework' in course.toml has changed since papers were made. "
            f"They stay in {self.bank.framework}; --replace makes new ones."
        ]

    def slots(
        self,
        seed: str,
        sitting: int,
        past: Past | None,
        printed: Sequence[Question] = (),
        saved: Sequence[Terms] = (),
    ) -> list[Slot]:
        """Pick a template for each question. Those of a `printed` paper are kept, however the bank has changed.

        `saved` are that paper's terms. An exam that was made without a `past` has pools without limits.
        """
        asked = list(self._asked(printed, saved))
        models = {id: one.terms for one in asked if one.terms.network for id in one.wanted.choices}
        giveaways = Giveaways(self.bank, seed, exam=not self.is_homework, on_model=models)
        picker = Picker(seed, past or Past(), giveaways)
        ids = tuple(picker.pick([one.wanted for one in asked]))
        limits = Limits(past.taught, frozenset(past.statements), ids) if past else NO_LIMITS
        slots: list[Slot] = []
        section = ""
        for number, (id, (index, entry, terms, _)) in enumerate(zip(ids, asked, strict=True)):
            section = section if entry.section is None else entry.section
            as_choice = (
                self._contents.multiple_choice if entry.multiple_choice is None else entry.multiple_choice
            )
            slot = Slot(
                id=id,
                template=None,
                is_own=False,
                seed=seed,
                sitting=sitting,
                occurrence=ids[:number].count(id),
                section=section,
                multiple_choice=as_choice,
                is_homework=self.is_homework,
                limits=replace(limits, place=number),
            )
            slot = self._with_template(slot).with_terms(terms)
            was_printed = number < len(printed) and printed[number].template == id
            if slot.recipe is None and not was_printed:
                with self.blaming(entry.shaping_key or entry.naming_key, index):
                    raise QuizpropError(*slot.fault)
            slots.append(slot)
        return slots

    def pick_notes(self, slots: Sequence[Slot], past: Past) -> Iterator[str]:
        """A line for each entry whose picks have run out of templates that are new to the class."""
        ids = [slot.id for slot in slots]
        named = {template_id(entry.template) for entry in self._contents.questions}
        again: dict[int, list[str]] = {}
        for number, ((index, entry), id) in enumerate(zip(self._questions(), ids, strict=True)):
            if entry.is_pick and (id in named or id in ids[:number] or past.times_set.get(id, (0, 0))[0]):
                again.setdefault(index, []).append(id)
        for index, repeated in again.items():
            yield (
                f"{place(self.path, self._text, 'questions', index)}: no template is left that fits and has "
                f"not been set, here or in an earlier exam. Set again: {some(list(dict.fromkeys(repeated)))}."
            )

    def model_notes(self, slots: Sequence[Slot]) -> list[str]:
        """A line for each model whose file no longer has the network that these slots ask about."""
        pairs = zip(self._questions(), slots, strict=True)
        by_model = {(entry.model, str(entry.input)): (entry, slot.terms) for (_, entry), slot in pairs}
        notes = (entry.model_note(terms, self.path, self.bank) for entry, terms in by_model.values())
        return list(dict.fromkeys(filter(None, notes)))

    @contextmanager
    def blaming(self, key: str, index: int | None = None) -> Iterator[None]:
        """Put the line of a key, at the top or in one entry, before any error that the block raises."""
        try:
            yield
        except QuizpropError as error:
            where = place(self.path, self._text, "" if index is None else "questions", index or 0, key)
            raise QuizpropError(f"{where}: {error.message}", error.hint) from None

    def _questions(self) -> list[tuple[int, Entry]]:
        """For each question, its entry and that entry's place in the file."""
        return [(index, one) for index, one in enumerate(self._contents.questions) for _ in range(one.count)]

    def _asked(self, printed: Sequence[Question], saved: Sequence[Terms]) -> Iterator[_Asked]:
        first = 0
        for index, entry in enumerate(self._contents.questions):
            with self.blaming("model", index):
                terms = entry.terms(self.path, self.bank, saved[first] if first < len(saved) else None)
            with self.blaming(entry.naming_key, index):
                entry.require_naming()
                kept = {
                    turn: [question.template]
                    for turn, question in enumerate(printed[first : first + entry.count])
                    if self._still_asks(entry, question)
                }
                choices = self._choices(entry, terms) if len(kept) < entry.count else []
            for turn in range(entry.count):
                yield _Asked(index, entry, terms, Wanted(kept.get(turn, choices), entry.redraw))
            first += entry.count

    def _with_template(self, slot: Slot) -> Slot:
        try:
            return replace(slot, template=self.bank.template(slot.id), is_own=self.bank.is_own(slot.id))
        except QuizpropError as error:
            return replace(slot, fault=(error.message, error.hint))

    def _still_asks(self, entry: Entry, printed: Question) -> bool:
        """Whether the entry can ask this question, by the level that its template had then or has now."""
        with suppress(QuizpropError):
            if entry.can_ask(self.bank.template(printed.template)):
                return True
        return entry.allows(printed.template, printed.level)

    def _choices(self, entry: Entry, terms: Terms) -> list[str]:
        """The templates that the entry can ask."""
        if entry.template:
            template = self.bank.template(entry.template)
            if self.is_homework and is_for_exams_only(template.prose):
                raise QuizpropError(
                    f"{template.id} has only an exam side, and homework draws on the practice side.",
                    "Give it '## True' and '## False', or '## Written'.",
                )
            return [template.id]
        topic = self.bank.named(entry.topic) if entry.topic else self.bank.ids
        fitting = [id for id in topic if entry.can_ask(self.bank.template(id))]
        if not fitting:
            raise QuizpropError(
                f"{entry.topic} has no template of that level.", "`quizprop list` shows the levels."
            )
        if model := model_of(terms):
            templates = map(self.bank.template, fitting)
            fitting = [one.id for one in templates if one.front.own_model and suits(one, model)]
            if not fitting:
                raise QuizpropError(
                    f"{entry.topic or 'that level'} has no question that suits {entry.model}."
                )
        taught = self.bank.taught_among(fitting)
        return self._practised(taught) if self.is_homework else taught
