"""What all papers of a quiz or exam have in common, and the keys of an exam file that set it."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from quizprop.answers.numeric import SHORT_CREDIT
from quizprop.course.course import Course
from quizprop.course.settings_file import place
from quizprop.errors import QuizpropError, did_you_mean
from quizprop.questions.figures import Figure

PAPER_SIZES = ("a4", "letter")


class Settings(Struct, frozen=True, kw_only=True):
    """What all papers of a quiz or exam have in common."""

    title: str
    instructions: str = ""
    duration: int = 0  # minutes
    paper: str = "a4"  # or "letter"
    answer_sheet: bool = False
    short_credit: float = SHORT_CREDIT  # for a number that is rightly rounded but one digit short
    layout: str = "roomy"  # or "compact"
    logo: str = ""  # Markdown that shows the picture
    header: str = ""  # plain text, perhaps of several lines
    appendix: str = ""  # Markdown
    figures: dict[str, Figure] = {}  # the pictures in its Markdown, by name
    topics: dict[str, str] = {}  # the course's own names for them
    show_topics: bool = True


class Look(Struct, kw_only=True, forbid_unknown_fields=True):
    """The keys of an exam file that hold for the whole paper."""

    title: Annotated[str, Meta(max_length=300)] = ""
    instructions: Annotated[str, Meta(max_length=10_000)] = ""
    duration: Annotated[int, Meta(ge=0, le=100_000)] = 0
    paper: str = "a4"
    answer_sheet: bool = False
    short_credit: Annotated[float, Meta(ge=0, le=1)] = SHORT_CREDIT

    def settings(self, path: Path, text: str, course: Course) -> Settings:
        """The settings that these keys stand for, given the exam file that they are from and its text."""
        try:
            size = paper_size(self.paper)
        except QuizpropError as error:
            raise QuizpropError(f"{place(path, text, key='paper')}: {error.message}", error.hint) from None
        return Settings(
            title=self.title or path.stem,
            instructions=self.instructions.strip(),
            duration=self.duration,
            paper=size,
            answer_sheet=self.answer_sheet,
            short_credit=self.short_credit,
        )


def paper_size(name: str) -> str:
    size = name.casefold().removeprefix("us").strip(" -")
    if size not in PAPER_SIZES:
        raise QuizpropError(
            f"{name!r} is not a paper size.", did_you_mean(size, PAPER_SIZES) or "Use a4 or letter."
        )
    return size
