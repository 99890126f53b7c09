"""The keys of an exam file and of `course.toml` that say how papers look, and the settings that they make."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from quizprop.answers.numeric import SHORT_CREDIT
from quizprop.course.course import Course, CourseSettings, Header
from quizprop.course.settings_file import place, read_text
from quizprop.errors import QuizpropError, did_you_mean, excerpt
from quizprop.locale import gettext
from quizprop.papers.deadline import read_deadline
from quizprop.papers.settings import Settings, layout_name, paper_size
from quizprop.questions.bank import Bank, template_id
from quizprop.questions.pictures import Pictures
from quizprop.questions.pictures.paths import find_file

MAX_CHARACTERS = 50_000  # of a Markdown file
_LOGO_SIZE = "width=45mm height=16mm"
_MARKDOWN_FILE = re.compile(r".+\.(md|markdown|txt)", re.I)
_OTHER_FILE = re.compile(r".+\.(pdf|docx?|odt|rtf|tex|typ|html?|png|jpe?g|svg)", re.I)
_SHARED = ("logo", "header", "topics")  # course.toml gives these, unless the exam file does


class Look(Struct, kw_only=True, forbid_unknown_fields=True):
    """The keys of an exam file that hold for the whole paper."""

    title: Annotated[str, Meta(max_length=300)] = ""
    instructions: Annotated[str, Meta(max_length=10_000)] = ""
    appendix: Annotated[str, Meta(max_length=10_000)] = ""
    logo: str | None = None  # none takes the course's, and "" leaves it out
    header: Header | None = None
    show_topics: bool = True
    layout: str = "roomy"
    duration: Annotated[int, Meta(ge=0, le=100_000)] = 0
    paper: str = "a4"
    answer_sheet: bool = False
    short_credit: Annotated[float, Meta(ge=0, le=1)] = SHORT_CREDIT
    homework: bool = False
    deadline: Any = None  # a TOML date, a date and time, or either as text

    def settings(
        self, path: Path, text: str, course: Course, printed: Settings | None = None
    ) -> tuple[Settings, list[str]]:
        """The settings that these keys stand for, with notes. `path` and `text` are their exam file's.

        Papers that are `printed` keep what they have of `course.toml`, and of a file that can no longer be read.
        """
        reader = _Reader(self, path, text, course, printed)
        with reader.using_key("paper"):
            size = paper_size(self.paper)
        with reader.using_key("layout"):
            layout = layout_name(self.layout)
        with reader.using_key("deadline"):
            deadline = None if self.deadline is None else read_deadline(self.deadline)
        contents = reader.contents()
        figures = (printed.figures if printed else {}) | reader.pictures.figures
        shown = " ".join(contents[name] for name in ("logo", "instructions", "appendix"))
        settings = Settings(
            title=self.title or path.stem,
            duration=self.duration,
            paper=size,
            answer_sheet=self.answer_sheet,
            short_credit=self.short_credit,
            layout=layout,
            show_topics=self.show_topics,
            figures={name: figures[name] for name in sorted(figures) if name in shown},
            sources=reader.sources,
            homework=self.homework,
            deadline=deadline,
            **contents,
        )
        return settings, reader.notes


def topic_names(course: Course) -> dict[str, str]:
    """The names that `course.toml` gives to topics, by their ids."""
    names = {template_id(topic): " ".join(name.split()) for topic, name in course.settings.topics.items()}
    known = {id.partition("/")[0] for id in Bank(course).all_ids} if names else set()
    for typed in course.settings.topics:
        with course.using_setting(typed):
            if typed.casefold() in CourseSettings.__struct_fields__:
                raise QuizpropError(f"{typed!r} cannot stand here.", "Move it above [topics].")
            if template_id(typed) not in known:
                hint = did_you_mean(typed, known) or "`quizprop list` shows them all."
                raise QuizpropError(f"There is no topic {typed!r}.", hint)
    return names


class _Reader:
    """Reads the settings whose content may lie outside the exam file."""

    def __init__(self, look: Look, path: Path, text: str, course: Course, printed: Settings | None) -> None:
        self._look, self._path, self._text, self._course, self._printed = look, path, text, course, printed
        self.pictures = Pictures(course.root)
        self.notes: list[str] = []
        own = {"logo": look.logo, "header": look.header}
        self.sources = {name: typed for name, typed in own.items() if typed is not None}
        for name, typed in ("instructions", look.instructions.strip()), ("appendix", look.appendix.strip()):
            if self._names_markdown(name, typed) or "![" in typed:
                self.sources[name] = typed

    @contextmanager
    def using_key(self, key: str) -> Iterator[None]:
        """Put the key's file and line before any error that the block raises."""
        try:
            yield
        except QuizpropError as error:
            where = place(self._path, self._text, key=key)
            raise QuizpropError(f"{where}: {error.message}", error.hint) from None

    def contents(self) -> dict[str, Any]:
        """Each of these settings by name."""
        readers: dict[str, Callable[[], Any]] = {
            "logo": self._logo,
            "header": self._header,
            "topics": lambda: topic_names(self._course),
            "instructions": lambda: self._markdown("instructions"),
            "appendix": lambda: self._markdown("appendix"),
        }
        return {name: self._current(name, read) for name, read in readers.items()}

    def _current(self, name: str, read: Callable[[], Any]) -> Any:
        """What the files give today, or what is printed where that has to stay."""
        if not self._printed or self._printed.sources.get(name) != self.sources.get(name):
            return read()
        printed = getattr(self._printed, name)
        try:
            today = read()
        except QuizpropError as error:
            if name not in self.sources and name not in _SHARED:
                raise
            self.notes.append(f"{error.message} The papers keep the {name} that they were made with.")
            return printed
        if name in self.sources or name not in _SHARED or today == printed:
            return today
        self.notes.append(
            f"'{name}' in course.toml has changed since papers were made. They stay as they are; "
            "--replace makes new ones."
        )
        return printed

    def _logo(self) -> str:
        own = self._look.logo
        typed, file = (
            (self._course.settings.logo, self._course.settings_file) if own is None else (own, self._path)
        )
        return self.pictures.link(typed, file, gettext("Logo"), _LOGO_SIZE) if typed else ""

    def _header(self) -> str:
        typed = self._course.settings.header if self._look.header is None else self._look.header
        return "\n".join(line.strip() for line in typed.strip().splitlines())

    def _markdown(self, name: str) -> str:
        """The Markdown that a key holds, or that of the file that it names."""
        typed = getattr(self._look, name).strip()
        with self.using_key(name):
            if _OTHER_FILE.fullmatch(typed) and self._names_file(name, typed):
                raise QuizpropError(
                    f"{excerpt(typed)} is not a Markdown file.",
                    "Give a .md file, or the text itself. Either can show a picture: ![](picture.png).",
                )
            file = self._find(typed) if self._names_markdown(name, typed) else None
        if file is None:
            return self.pictures.place(typed, self._path)
        if len(markdown := read_text(file)) > MAX_CHARACTERS:
            raise QuizpropError(f"{file} is longer than the limit of {MAX_CHARACTERS:,} characters.")
        return self.pictures.place(markdown.rstrip(), file)  # its lines keep their numbers

    def _names_markdown(self, name: str, typed: str) -> bool:
        return bool(_MARKDOWN_FILE.fullmatch(typed)) and self._names_file(name, typed)

    def _names_file(self, name: str, typed: str) -> bool:
        """Whether text that ends in a file's name is a path. Instructions may instead be a sentence."""
        if (
            name == "appendix"
            or " " not in typed
            or (self._printed and self._printed.sources.get(name) == typed)
        ):
            return True
        with suppress(QuizpropError):
            return bool(self._find(typed))
        return False

    def _find(self, typed: str) -> Path:
        try:
            return find_file(typed, self._path.parent, self._course.root)
        except QuizpropError as error:
            raise QuizpropError(f"the file {excerpt(typed)} {error.message}.", error.hint) from None
