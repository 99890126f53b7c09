"""What a reader of responses hands on, before anyone is identified."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple


class Sender(NamedTuple):
    """Who a platform says handed a file in."""

    platform: Literal["Moodle", "Canvas"]
    number: str  # Moodle's for the participant in this assignment, or Canvas's for the user
    name: str
    id: str = ""  # these two come from Moodle's grading worksheet
    contact: str = ""

    @property
    def account(self) -> str:
        return f"{self.platform} {self.number}"

    @property
    def signs(self) -> list[str]:
        """The id and the address, if either is known."""
        return [self.id, self.contact] if self.id or self.contact else []

    def __str__(self) -> str:
        return f"{self.name} ({self.account})".strip()


@dataclass
class Submission:
    """One script as a file has it. With no answer at all, it says that the student has no script there.

    `papers.index.read_label` turns a heading such as `Q3 (a)` into a label. An empty answer is a blank.
    """

    place: str  # for messages: the file and row
    row: int = 0
    paper: str = ""
    student: str = ""
    name: str = ""
    contact: str = ""  # an email address or a login
    answers: dict[str, str] = field(default_factory=dict)  # by label as printed; with `variants`, by part id
    mangled: set[str] = field(default_factory=set)  # answers that the spreadsheet made a date or an error of
    doubts: dict[str, str] = field(default_factory=dict)  # other answers for a person to mark, and why
    sheet: str = ""  # the table's name. With one, `grading/empty_cells.py` reads its empty cells and signs
    by_marker: bool = False  # as against typed by the student
    variants: dict[int, str] = field(default_factory=dict)  # a question's slot, and the paper it came from
    # The rest is a form's or a platform's word, and never the student's. See `grading.entries.Answers`.
    sender: Sender | None = None
    handed_in: datetime | None = None
    submitted: datetime | None = None
    upload: int = 0
    late: bool = False
    query: str = ""

    @property
    def is_empty(self) -> bool:
        """Whether it has no answer. An attempt that was handed in online is never empty."""
        return not self.variants and not any(self.answers.values())
