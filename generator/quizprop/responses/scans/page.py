"""What one scanned page turned out to be. These classes are the format of `scans/pages.jsonl`.

A new field needs a default, and none is ever renamed or removed.
"""

from datetime import UTC, datetime
from typing import Literal

from msgspec import Raw, Struct, field

FORMAT = 1

# A file is "broken" if it gives no picture. A page is "unreadable" if it may be a sheet and cannot be placed.
Kind = Literal["sheet", "blank", "not a sheet", "another exam", "unreadable", "broken"]


class Field(Struct, frozen=True, array_like=True):
    """What was read in one comb, row of bubbles or box."""

    text: str  # a comb's characters, or the letters of the marked bubbles; a box has none
    doubt: str = ""  # an id from the readers, or "written" for a box with ink
    is_seen: bool = True  # false if it is cut off or covered, or is a blank that may not be one


class Page(Struct, kw_only=True):
    """One line of the log. A later line with the same digest takes its place."""

    format: int = FORMAT
    time: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))
    digest: str  # of its pixels
    source: str  # the file in which it first came
    number: int = 1  # within that file
    kind: Kind
    cause: str = ""  # why it could not be read, as a sentence
    file_size: int | None = None  # of a broken file, which tells it from a later one of the same name

    # What its corner codes say, or else a person.
    exam: str = ""
    paper: str = ""
    page: int = 0  # of the sheet, from 1
    layout: str = ""

    placement: Raw = Raw(b"null")  # a `Placement`, which is decoded only when someone looks
    parts: dict[str, list[Field]] = {}  # by part id; empty unless it was placed
    student_id: Field = Field("")  # the comb on the first page of an unnamed paper
    is_one_bit: bool = False  # it was scanned in black and white
    is_grainy: bool = False  # its specks were cleared before it was read
    has_overflow: bool = False  # the box for answers that did not fit is not surely empty

    # What a person has said of it.
    is_assigned: bool = False
    student: str = ""
    is_dismissed: bool = False

    @property
    def place(self) -> str:
        is_one_picture = self.number == 1 and not self.source.lower().endswith((".pdf", ".tif", ".tiff"))
        return self.source if is_one_picture else f"{self.source}, page {self.number}"

    @property
    def is_decided(self) -> bool:
        return self.is_assigned or self.is_dismissed

    @property
    def is_placed(self) -> bool:
        return bool(self.parts)

    @property
    def is_empty(self) -> bool:
        """Whether it is a sheet on which no answer shows, though it may have specks or hidden fields."""
        return self.is_placed and not any(
            one.text.strip("-.,") or one.doubt == "written" for one in self.fields
        )

    @property
    def is_untouched(self) -> bool:
        """Whether it is a sheet that surely has nothing written on it."""
        fields = [*self.fields, self.student_id]
        return self.is_placed and not self.has_overflow and not any(one.text or one.doubt for one in fields)

    @property
    def fields(self) -> list[Field]:
        return [one for fields in self.parts.values() for one in fields]

    @property
    def texts(self) -> dict[str, list[str]]:
        """The best guess at each field, by which two scans of a page are compared."""
        return {part: [one.text for one in fields] for part, fields in self.parts.items()}
