"""Reads one scanned page. It is given the sheet's geometry, and never a key."""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from string import ascii_uppercase
from typing import NamedTuple

import msgspec
import numpy as np
from msgspec.structs import replace
from PIL import Image

from quizprop.errors import QuizpropError
from quizprop.papers.sheet_layout import Box, FieldType, SheetLayout
from quizprop.responses.scans.blanks import with_blanks_checked
from quizprop.responses.scans.bubbles import read_bubbles
from quizprop.responses.scans.characters import smoothed
from quizprop.responses.scans.codes import FoundCode, find_codes, has_corner_marks, main_codes
from quizprop.responses.scans.combs import read_combs
from quizprop.responses.scans.crop import PIXELS_PER_MM, Crop
from quizprop.responses.scans.cropping import Unseen, crop_fields
from quizprop.responses.scans.decoding import ONE_BIT
from quizprop.responses.scans.files import PageSource, digest, load
from quizprop.responses.scans.grain import is_grainy, without_grain
from quizprop.responses.scans.kept import keep
from quizprop.responses.scans.locating import Placement, locate
from quizprop.responses.scans.page import Field, Page
from quizprop.responses.scans.paper import is_blank
from quizprop.responses.scans.streaks import without_streaks

# Ink is darker than this. A box holds writing if it has more pixels of it than dust would give: in any stretch
# of this width, or in all.
INK, STRETCH, DUST, MOST_DUST = 0.12, 30, 24, 100
# In millimetres: how far in from a box's lines its paper is clear, and the share of the overflow box
# that its printed advice takes.
INSET, ADVICE_SHARE = 0.9, 0.3


class Sitting(NamedTuple):
    """All that reading knows of an exam."""

    exam: str  # as in the corner codes
    layouts: Mapping[str, SheetLayout]
    is_named: Mapping[str, bool]  # by paper code
    folder: Path  # for the pictures
    known: frozenset[str] = frozenset()  # the digests of pages that are on record, and are not read again


def read_page(sitting: Sitting, job: tuple[PageSource, str]) -> Page:
    """Load a page, keep its picture, and read it. `job` is where it is, and its file's name in the logs."""
    source, name = job
    try:
        image = load(source)
    except QuizpropError as error:
        return broken_page(source, name, f"{error.message} {error.hint}".strip())
    page = Page(
        digest=digest(image),
        source=name,
        number=source.page,
        kind="unreadable",
        is_one_bit=ONE_BIT in image.info,
    )
    keep(image, sitting.folder, page.digest)
    if page.digest in sitting.known:
        return page
    try:
        return read_image(page, image, find_codes(image), sitting)
    except Exception as error:  # however odd a picture is, it must not cost the other pages
        return replace(page, cause=f"Reading it failed ({type(error).__name__}: {error}).")


def read_image(page: Page, image: Image.Image, codes: Sequence[FoundCode], sitting: Sitting) -> Page:
    """Return the page with what its picture shows, given the corner codes in it."""
    if not codes:
        if is_blank(image):
            return replace(page, kind="blank")
        if has_corner_marks(image):
            return replace(
                page, kind="unreadable", cause="It looks like a sheet, but no corner code can be read."
            )
        return replace(page, kind="not a sheet")
    if not (own := main_codes(codes)):
        return replace(
            page, kind="unreadable", cause="It shows the corners of more than one sheet. Scan each by itself."
        )
    code = own[0].code
    page = replace(page, exam=code.exam, paper=code.paper, page=code.page, layout=code.layout)
    if code.exam != sitting.exam:
        return replace(page, kind="another exam")
    if code.paper not in sitting.is_named:
        return replace(page, kind="unreadable", cause=f"The key has no paper {code.paper}.")
    if not (layout := sitting.layouts.get(code.layout)):
        return replace(page, kind="unreadable", cause=f"sheet-layouts/{code.layout}.json is missing.")
    if not (placement := locate(image, codes, layout)):
        return replace(page, kind="unreadable", cause="Too little of it shows clearly to find its boxes.")
    image = without_streaks(image)
    has_id = code.page == 1 and not sitting.is_named[code.paper]
    page = _read_sheet(page, image, placement, layout, has_id)
    return replace(page, parts=with_blanks_checked(page, image, placement, layout))


def broken_page(source: PageSource, name: str, cause: str) -> Page:
    page = Page(
        digest=broken_digest(name, source.page), source=name, number=source.page, kind="broken", cause=cause
    )
    with suppress(OSError):
        page.file_size = source.path.stat().st_size
    return page


def broken_digest(source: str, number: int) -> str:
    """Name a page that has no pixels, by where it should have been."""
    return hashlib.sha256(f"{source}\n{number}".encode()).hexdigest()[:20]


def _read_sheet(
    page: Page, image: Image.Image, placement: Placement, layout: SheetLayout, has_id: bool
) -> Page:
    parts = {id: part for id, part in layout.parts.items() if part.page == page.page}
    fields: list[tuple[FieldType, list[Box]]] = [(p.type, one) for p in parts.values() for one in p.fields]
    if has_id:
        fields.append(("comb", layout.student))
    crops = crop_fields(image, placement, [*(cells for _, cells in fields), [layout.more_room]])
    if not any(isinstance(crop, Crop) for crop in crops):
        return replace(page, kind="unreadable", cause="Its boxes are not where they should be.")
    if grainy := is_grainy([crop for crop in crops if isinstance(crop, Crop)]):
        crops = [without_grain(crop) if isinstance(crop, Crop) else crop for crop in crops]
    *answered, foot = crops
    read = iter(_read_fields([type for type, _ in fields], answered))
    return replace(
        page,
        kind="sheet",
        cause="",
        placement=msgspec.Raw(msgspec.json.encode(placement)),
        parts={id: [next(read) for _ in part.fields] for id, part in parts.items()},
        student_id=next(read, Field("")),
        is_grainy=grainy,
        has_overflow=isinstance(foot, Unseen) or _has_ink(foot, ADVICE_SHARE),
    )


def _read_fields(types: Sequence[FieldType], crops: Sequence[Crop | Unseen]) -> list[Field]:
    """Read each crop as its type says. All combs are read at once, and so are all bubbles."""
    seen = [(type, crop) for type, crop in zip(types, crops, strict=True) if isinstance(crop, Crop)]
    combs = read_combs([crop for type, crop in seen if type == "comb"])
    rows = read_bubbles([crop for type, crop in seen if type == "bubbles"])
    read = {
        "comb": (Field(comb.text, comb.doubt) for comb in combs),
        "bubbles": (Field("".join(ascii_uppercase[at] for at in row.marked), row.doubt) for row in rows),
        "box": (Field("", "written" if _has_ink(crop) else "") for type, crop in seen if type == "box"),
    }
    return [
        Field("", crop.doubt, is_seen=False) if isinstance(crop, Unseen) else next(read[type])
        for type, crop in zip(types, crops, strict=True)
    ]


def _has_ink(crop: Crop, printed_share: float = 0) -> bool:
    """Say whether a plain box holds more than dust, below the share of its height that has print in it."""
    x, y, width, height = crop.cells[0]
    inset = INSET * PIXELS_PER_MM
    top, bottom = round(y + inset + printed_share * height), round(y + height - inset)
    inside = smoothed(crop.ink[top:bottom, round(x + inset) : round(x + width - inset)])
    inked = inside > INK + min(np.median(inside[::3, ::3]), INK)
    counts = np.convolve(inked.sum(axis=0), np.ones(STRETCH), "valid")
    return bool(counts.max() > DUST or counts.sum() > MOST_DUST * STRETCH)
