"""What a reader of responses hands on, before anyone is identified."""

from dataclasses import dataclass, field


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

    @property
    def is_empty(self) -> bool:
        """Whether it has no answer. An attempt that was handed in online is never empty."""
        return not self.variants and not any(self.answers.values())
