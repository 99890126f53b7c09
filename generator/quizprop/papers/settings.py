"""What all papers of a quiz or exam have in common. `look.py` reads it from the teacher's files."""

from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct

from quizprop.answers.numeric import SHORT_CREDIT
from quizprop.errors import QuizpropError, did_you_mean
from quizprop.questions.figures import Figure

PAPER_SIZES = ("a4", "letter")
LAYOUTS = ("roomy", "compact")


class Settings(Struct, frozen=True, kw_only=True):
    """What all papers of a quiz or exam have in common."""

    title: str
    instructions: str = ""
    duration: int = 0  # minutes
    paper: str = "a4"  # or "letter"
    answer_sheet: bool = False
    short_credit: float = SHORT_CREDIT  # for a number that is rightly rounded but one digit short
    framework: str = "keras"
    layout: str = "roomy"  # or "compact"
    logo: str = ""  # Markdown that shows the picture
    header: str = ""  # plain text, perhaps of several lines
    appendix: str = ""  # Markdown
    figures: dict[str, Figure] = {}  # the pictures in its Markdown, by name
    topics: dict[str, str] = {}  # the course's own names for them
    show_topics: bool = True
    sources: dict[str, str] = {}  # the exam file's own logo and header, and its keys that name files
    homework: bool = False
    deadline: datetime | None = None  # with its offset. It is not printed, so that it can be extended

    @property
    def takes_hand_ins(self) -> bool:
        """Whether a student may hand in again, so that the latest submission counts."""
        return self.homework or self.deadline is not None


def paper_size(name: str) -> str:
    """The paper size that a name stands for, however it was typed."""
    return _one_of(
        PAPER_SIZES, name.casefold().removeprefix("us").strip(" -"), f"{name!r} is not a paper size."
    )


def layout_name(name: str) -> str:
    """The layout that a name stands for, however it was typed."""
    return _one_of(LAYOUTS, name.casefold().strip(), f"{name!r} is not a layout.")


def _one_of(known: Sequence[str], name: str, problem: str) -> str:
    if name not in known:
        raise QuizpropError(problem, did_you_mean(name, known) or f"Use {' or '.join(known)}.")
    return name
