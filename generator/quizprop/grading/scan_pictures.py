"""The handwriting on scanned pages, as JPEGs for people to look at."""

import io

import msgspec
from PIL import Image

from quizprop.grading.entries import NOT_ENTERED, ScriptId
from quizprop.grading.scanned import Scans
from quizprop.papers.sheet_layout import Box, bounds
from quizprop.responses.scans.cropping import picture
from quizprop.responses.scans.kept import kept_image, picture_file
from quizprop.responses.scans.locating import Placement
from quizprop.responses.scans.page import Page

# Millimetres of paper shown around handwriting, and around a field that may not be where it should.
ROOM, WIDE_ROOM = 2.5, 12


def answer_picture(scans: Scans, script: ScriptId, part_id: str, *, with_foot: bool = True) -> bytes | None:
    """Cut out one answer, from each scan that shows it. A page that was not placed comes whole.

    `with_foot` adds the box at the foot of the page, if it has ink.
    """
    entries = [entry for entry in scans.entries_of(script) if part_id in entry.answers]
    seen = [entry for entry in entries if entry.signs.get(part_id) != NOT_ENTERED] or entries[-1:]
    # Two scans that read alike are one piece of handwriting.
    pages = [scans.pages[entry.scan] for entry in {one.answers[part_id]: one for one in seen}.values()]
    images = []
    for page in pages:
        if not page.is_placed or not (layout := scans.layouts.get(page.layout)):
            return page_picture(scans, page.digest)
        cells = [cell for field in layout.parts[part_id].fields for cell in field]
        overflow = [layout.more_room] if with_foot and page.has_overflow else []
        is_seen = all(field.is_seen for field in page.parts[part_id])
        images += _cut(scans, page, [bounds(cells), *overflow], ROOM if is_seen else WIDE_ROOM)
    return _stacked(images)


def header_picture(scans: Scans, script: ScriptId) -> bytes | None:
    """Cut out the name and id at the top of a script's first scanned page."""
    pages = scans.pages_of(script)
    for page in pages:
        if page.is_placed and (layout := scans.layouts.get(page.layout)):
            return _stacked(_cut(scans, page, [layout.header], ROOM))
    return page_picture(scans, pages[0].digest) if pages else None


def page_picture(scans: Scans, digest: str) -> bytes | None:
    """Return a whole page as it was scanned. A broken file has none."""
    path = picture_file(scans.folders.scans, digest)
    return path.read_bytes() if digest in scans.pages and path.exists() else None


def _cut(scans: Scans, page: Page, boxes: list[Box], room: float) -> list[Image.Image]:
    if not (image := kept_image(scans.folders.scans, page.digest)):
        return []
    placement = msgspec.json.decode(page.placement, type=Placement)
    roomy = ((x - room, y - room, width + 2 * room, height + 2 * room) for x, y, width, height in boxes)
    return [picture(image, placement, box) for box in roomy]


def _stacked(images: list[Image.Image]) -> bytes | None:
    if not images:
        return None
    whole = Image.new("L", (max(one.width for one in images), sum(one.height for one in images)), 255)
    top = 0
    for image in images:
        whole.paste(image, (0, top))
        top += image.height
    data = io.BytesIO()
    whole.save(data, "JPEG", quality=80)
    return data.getvalue()
