"""Whether an empty field shows that the student gave no answer."""

from PIL import Image, ImageDraw

from quizprop.papers.sheet_layout import SheetLayout
from quizprop.papers.sheet_plan import CLEARANCE
from quizprop.responses.scans.cropping import picture
from quizprop.responses.scans.locating import Placement
from quizprop.responses.scans.page import Field, Page
from quizprop.responses.scans.paper import is_blank

_PIXELS_PER_MM = 4


def with_blanks_checked(
    page: Page, image: Image.Image, placement: Placement, layout: SheetLayout
) -> dict[str, list[Field]]:
    """Return a page's fields. A blank counts as unseen if its answer may be lost or stand elsewhere."""
    blanks = [id for id, fields in page.parts.items() if all(field == Field("") for field in fields)]
    if not blanks:
        return page.parts
    if page.is_one_bit and not page.is_untouched:
        doubt = "one-bit"
    elif _has_writing_outside(image, placement, layout, page.page):
        doubt = "elsewhere"
    else:
        return page.parts
    return page.parts | {id: [Field("", doubt, is_seen=False)] * len(page.parts[id]) for id in blanks}


def _has_writing_outside(image: Image.Image, placement: Placement, layout: SheetLayout, number: int) -> bool:
    upright = picture(image, placement, (0, 0, *layout.size), _PIXELS_PER_MM)
    printed = Image.new("1", upright.size)
    for x, y, width, height in layout.printed[number - 1]:
        edges = x - CLEARANCE, y - CLEARANCE, x + width + CLEARANCE, y + height + CLEARANCE
        ImageDraw.Draw(printed).rectangle([edge * _PIXELS_PER_MM for edge in edges], fill=1)
    return not is_blank(upright, ignored=printed)
