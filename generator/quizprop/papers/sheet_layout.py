"""`sheet.json`: where everything stands on an answer sheet, in millimetres from the top left of the page."""

from collections.abc import Sequence
from typing import Literal

import msgspec
from msgspec import Struct

from quizprop.course.folders import Folders
from quizprop.course.formats import read_stored
from quizprop.course.output import Output

FORMAT = 1
SHEET_FILE, LAYOUTS_FOLDER = "sheet.json", "sheet-layouts"

Box = tuple[float, float, float, float]  # x, y, width, height
FieldType = Literal["comb", "bubbles", "box"]


class PartLayout(Struct):
    """Where one part is answered.

    An array has a comb for each entry, row after row. An order has a row of bubbles for each place. A plain
    box is one field of one box, and any part that is too large for a page gets one.
    """

    page: int  # from 1
    fields: list[list[Box]]  # each has a box for each cell or bubble
    type: FieldType


class SheetLayout(Struct, kw_only=True):
    """The geometry that all sheets of a sitting share. Large print has another."""

    format: int = FORMAT
    pages: int  # the sheet is this many pages at the end of a paper's PDF
    parts: dict[str, PartLayout]  # by part id, as numbered in the exam file
    id: str  # a hash of all the rest, which the QR codes carry
    size: tuple[float, float]
    corners: list[Box]  # the QR symbols without their quiet zones, clockwise from the top left
    student: list[Box]  # the comb for the student id, on page 1 of an unnamed paper
    header: Box  # the name and id, on every page, for a person to read
    more_room: Box  # on every page, for answers whose own cells are crossed out
    printed: list[list[Box]]  # for each page, the regions outside which its paper is bare


def bounds(boxes: Sequence[Box]) -> Box:
    """The smallest box around these."""
    left, top = min(box[0] for box in boxes), min(box[1] for box in boxes)
    right, bottom = max(x + width for x, _, width, _ in boxes), max(y + height for _, y, _, height in boxes)
    return left, top, right - left, bottom - top


def write_layout(output: Output, layout: SheetLayout, *, large: bool = False) -> None:
    """Stage a layout. It is also kept under its id for good, since sheets printed with it may come back."""
    keys, content = output.folders.keys, msgspec.json.encode(layout) + b"\n"
    if not large:
        output.write(keys / SHEET_FILE, content)
    output.write(keys / LAYOUTS_FOLDER / f"{layout.id}.json", content)


def read_layouts(folders: Folders) -> dict[str, SheetLayout]:
    """Read every layout that was ever printed for a sitting, by id. Without an answer sheet there are none."""
    paths = [*folders.keys.glob(SHEET_FILE), *sorted(folders.keys.glob(f"{LAYOUTS_FOLDER}/*.json"))]
    # An edited copy that was moved aside has a longer name, and is no layout that we printed.
    remedy = "Run `quizprop exam` again, or restore it from a backup."
    layouts = (read_stored(path, SheetLayout, FORMAT, remedy) for path in paths if path.stem.isalnum())
    return {layout.id: layout for layout in layouts}
