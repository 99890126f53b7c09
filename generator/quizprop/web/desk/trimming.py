"""Cuts the empty end off a comb's picture, so that its characters are larger on a contact sheet."""

import io

import numpy as np
from PIL import Image

from quizprop.grading.scan_pictures import ROOM
from quizprop.papers.sheet_layout import PartLayout
from quizprop.responses.scans.crop import PIXELS_PER_MM

FEWEST_CELLS = 7  # so that most crops of a part come out alike
INSET = 1.2  # millimetres from a cell's lines
FAINTEST = 24  # grey levels below the paper. In doubt a cell is kept


def trimmed(jpeg: bytes, layout: PartLayout) -> bytes:
    """Keep one comb up to the cell after its last ink. Any other picture stays whole."""
    if layout.type != "comb" or len(layout.fields) != 1:
        return jpeg
    image, cells = Image.open(io.BytesIO(jpeg)), layout.fields[0]
    left, _, width, height = cells[0]
    if abs(image.height - _pixels(height + 2 * ROOM)) > 1:  # several scans, or the box at the page's foot too
        return jpeg
    band = np.asarray(image)[_pixels(ROOM + INSET) : _pixels(ROOM + height - INSET)]
    starts = [ROOM + x - left for x, *_ in cells]
    insides = (band[:, _pixels(start + INSET) : _pixels(start + width - INSET)] for start in starts)
    paper = np.median(band)
    inked = [number for number, one in enumerate(insides, 1) if one.size and one.min() < paper - FAINTEST]
    kept = max(max(inked, default=0) + 1, FEWEST_CELLS)
    if kept >= len(cells):
        return jpeg
    data = io.BytesIO()
    image.crop((0, 0, _pixels(starts[kept]), image.height)).save(data, "JPEG", quality=85)
    return data.getvalue()


def _pixels(millimetres: float) -> int:
    return round(millimetres * PIXELS_PER_MM)
