"""What the logs beside a key hold: answers as they were entered, and the teacher's decisions.

These classes are the log format. A new field needs a default, and none is ever renamed or removed.
A `part` is a class-wide id (see `papers.index.part_id`), which shuffling does not change.
"""

import secrets
from datetime import UTC, datetime
from decimal import Decimal
from typing import ClassVar, Literal, NamedTuple

from msgspec import Struct, field

from quizprop.errors import excerpt
from quizprop.locale import message, sentences
from quizprop.papers.deadline import in_zone_of

FORMAT = 1
BLANK_SIGN, NOT_ENTERED = "/", "?"

Subject = tuple[str, ...]
Ground = Literal["late", "paper", "unreadable"]  # why a submission is held


class ScriptId(NamedTuple):
    paper: str
    student: str  # empty while nobody is named

    def __str__(self) -> str:
        return f"{self.student} (paper {self.paper})" if self.student else f"paper {self.paper}"


class Entry(Struct, tag_field="type", tag=str.lower, kw_only=True):
    """One line of a log."""

    format: int = FORMAT
    id: str = field(default_factory=lambda: secrets.token_hex(6))
    time: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))
    # Earlier entries that its author knew of and overrules, where both speak of the same thing.
    # Two entries that differ, with neither replacing the other, are a conflict.
    replaces: list[str] = []
    via: str = ""  # the log that it was merged from, if it was made on another copy
    restores: str = ""  # the undone entry that it is a copy of

    @property
    def codes(self) -> list[str]:
        """The papers that it names, by which one exam's log is told from another's."""
        return [self.paper] if hasattr(self, "paper") else getattr(self, "papers", [])


class Answers(Entry, kw_only=True):
    """Some or all of one script's answers. An empty text is a blank; a part left out is not entered."""

    paper: str
    student: str = ""
    name: str = ""
    contact: str = ""  # an email address or a login
    source: str = ""  # the file; empty when entered at the desk
    copy: int = 0  # tells apart the copies of a sheet that several markers saved under one name
    row: int = 0
    repeat: int = 0  # how many earlier rows of the file were about the same script
    answers: dict[str, str]
    mangled: list[str] = []  # parts whose cell the spreadsheet had turned into a date or an error
    doubts: dict[str, str] = {}  # other parts whose text is not to be marked as it stands, and why
    # Why a text is empty: `/` seen to be blank, `#4` given points, `?` not entered.
    signs: dict[str, str] = {}
    variants: dict[int, str] = {}  # for a question taken from another paper: its slot and that paper
    scan: str = ""  # the digest of the page, if the machine read these answers
    scan_number: int = 0  # that page's number in its file
    caution: str = ""  # why nothing on that page may lose marks until a person has looked
    inferred: bool = False  # the student is the one whom the scanned pages point to, and no person has named
    sender: str = ""  # the platform, and its number for whoever handed this in
    sender_signs: list[str] = []  # their id and address by Moodle's grading worksheet
    handed_in: datetime | None = None  # by the clock of a form or a platform, which may not say its zone
    submitted: datetime | None = None  # the same by Moodle's grading worksheet, which has the teacher's zone
    upload: int = 0  # Canvas gives no times, but numbers files as they arrive
    late: bool = False  # and says which are past its own due date
    query: str = ""  # why it does not count unless the teacher accepts it

    @property
    def is_receipted(self) -> bool:
        """Whether a form or a platform says when it was handed in, or by whom."""
        return bool(self.sender or self.handed_in)

    @property
    def receipt(self) -> str:
        """What tells it from the student's other submissions, whichever download it is read from."""
        when = self.handed_in.replace(tzinfo=None).isoformat() if self.handed_in else str(self.upload or "")
        return " ".join(filter(None, [self.paper, self.sender, when]))

    @property
    def script(self) -> ScriptId:
        return ScriptId(self.paper, self.student)

    @property
    def place(self) -> str:
        place = f"{self.source}, row {self.row}" if self.row else self.source or "the desk"
        place += f", page {self.scan_number}" if self.scan_number > 1 else ""
        place += f" (copy {self.copy + 1})" if self.copy else ""
        return f"{place} in {self.via}" if self.via else place

    def is_later_than(self, other: "Answers") -> bool:
        """Whether it is known to have been handed in after the other."""
        if self.handed_in and other.handed_in:
            return in_zone_of(other.handed_in, self.handed_in) > in_zone_of(self.handed_in, other.handed_in)
        return self.upload > other.upload > 0

    def is_seen_blank(self, part: str) -> bool:
        """Whether a marker said that the part is blank, as against leaving its cell empty."""
        return self.signs.get(part) == BLANK_SIGN if self.source else self.answers.get(part) == ""


class Undo(Entry, kw_only=True):
    """As if these entries had never been made. An undo cannot itself be undone."""

    entries: list[str]
    reason: str = ""
    clears: bool = False  # a marker cleared the script, so reading the same rows again does not refill it
    by_machine: bool = False  # a scanned page was taken off a script, and may yet be filed under another


class Finding(Struct, frozen=True):
    """Whether a written answer meets one criterion of its rubric."""

    criterion: str  # empty where the part has only a model answer
    met: bool

    @property
    def sentence(self) -> str:
        if not self.criterion:
            if self.met:
                return message("Met: Says what the model answer says.")
            return message("Not met: Says what the model answer says.")
        criterion = self.criterion.removesuffix(".")
        if self.met:
            return message("Met: {criterion}.", criterion=criterion)
        return message("Not met: {criterion}.", criterion=criterion)


class Decision(Entry, kw_only=True):
    """Something that a teacher or a marker has settled."""

    reason: str = ""  # with points or an override, a comment for the student
    note: str = ""  # for markers alone
    findings: list[Finding] = []  # where the points come from ticking a rubric
    # The sheet or review list that it was typed into, or the exam that a make-up has it from.
    source: str = ""
    read_from: str = ""  # the id of the sheet's `Answers`, of the list's row, or of the exam's decision

    @property
    def remark(self) -> str:
        """The findings and the reason, as markers read them."""
        return sentences(*(finding.sentence for finding in self.findings), self.reason)

    @property
    def place(self) -> str:
        return " in ".join(filter(None, [self.source, self.via])) or "here"

    @property
    def subjects(self) -> list[Subject]:
        """What it settles."""
        raise NotImplementedError

    @property
    def value(self) -> Decimal:
        """Two decisions on one subject agree if this is equal."""
        return Decimal(1)


class Points(Decision, kw_only=True):
    """Points for everyone who gave this very answer on one of these papers."""

    part: str
    papers: list[str]
    answer: str
    points: Decimal

    @property
    def subjects(self) -> list[Subject]:
        return [("points", self.part, paper, self.answer) for paper in self.papers]

    @property
    def value(self) -> Decimal:
        return self.points

    def __str__(self) -> str:
        return f"{self.part}: {self.points.normalize():f} for the answer {excerpt(self.answer)}"


class Override(Decision, kw_only=True):
    """Points for one script, for as long as its answer stays what it was."""

    paper: str
    student: str = ""
    part: str
    answer: str  # empty if it was blank or not entered
    points: Decimal

    @property
    def script(self) -> ScriptId:
        return ScriptId(self.paper, self.student)

    @property
    def subjects(self) -> list[Subject]:
        return [("override", self.part, self.paper, self.student)]

    @property
    def value(self) -> Decimal:
        return self.points

    def __str__(self) -> str:
        return f"{self.part}: {self.points.normalize():f} for {self.script}"


class Accept(Decision, kw_only=True):
    """A second key for these papers."""

    part: str
    papers: list[str]
    answer: str
    options: list[str] = []  # for an answer given by letter, the texts that the letters stood for

    @property
    def subjects(self) -> list[Subject]:
        return [("accept", self.part, paper) for paper in self.papers]

    def __str__(self) -> str:
        papers = f"paper {self.papers[0]}" if len(self.papers) == 1 else f"{len(self.papers)} papers"
        return f"{self.part}: accept {excerpt(self.answer)} on {papers}"


class Credit(Decision, kw_only=True):
    """A share of the points, from 0 to 1, for a named mistake."""

    mistake: str
    parts: list[str]
    share: Decimal
    papers: list[str] = []  # any one, to tie it to its exam: it holds for all

    @property
    def subjects(self) -> list[Subject]:
        return [("credit", part, self.mistake) for part in self.parts]

    @property
    def value(self) -> Decimal:
        return self.share

    def __str__(self) -> str:
        return f"{', '.join(self.parts)}: {self.share:.0%} for the mistake {self.mistake}"


class Drop(Decision, kw_only=True):
    """A part, or a whole question, leaves everyone's total and maximum."""

    part: str  # or the question's number
    parts: list[str] = []  # those of a whole question
    papers: list[str] = []  # any one, to tie it to its exam: it holds for all

    @property
    def dropped(self) -> list[str]:
        return self.parts or [self.part]

    @property
    def subjects(self) -> list[Subject]:
        return [("drop", part) for part in self.dropped]

    def __str__(self) -> str:
        what = f"question {self.part} ({', '.join(self.parts)})" if self.parts else self.part
        return f"{what}: dropped"


class Absence(Decision, kw_only=True):
    """The student did not sit the exam. It changes no mark: a script that turns up is graded all the same."""

    SUBJECT: ClassVar[Subject] = ("absent", "")  # shared by all, since none replaces another; it has no part

    paper: str  # the one that was printed for the student; any one if there was none
    student: str
    excused: bool = False  # the gradebook leaves this sitting out for them, even if they have a script

    @property
    def script(self) -> ScriptId:
        return ScriptId(self.paper, self.student)

    @property
    def subjects(self) -> list[Subject]:
        return [self.SUBJECT]

    def __str__(self) -> str:
        return f"{self.student}: {'excused' if self.excused else 'absent'}"


class Admission(Decision, kw_only=True):
    """Submissions that were held are accepted, or refused. One that comes after them is held again."""

    paper: str
    student: str
    ground: Ground
    receipts: list[str]
    accepted: bool

    @property
    def subjects(self) -> list[Subject]:
        return [("admission", "", self.student, self.ground, receipt) for receipt in self.receipts]

    @property
    def value(self) -> Decimal:
        return Decimal(self.accepted)

    def __str__(self) -> str:
        what = f"file for paper {self.paper}" if self.ground == "paper" else f"{self.ground} submission"
        return f"{self.student or self.paper}: {what} {'accepted' if self.accepted else 'refused'}"


AnyEntry = Answers | Admission | Undo | Points | Override | Accept | Credit | Drop | Absence
