"""Cuts a located page's fields out upright: for the readers, and for people to look at."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from PIL import Image

from quizprop.papers.sheet_layout import Box, bounds
from quizprop.responses.scans.crop import MARGIN_MM, PIXELS_PER_MM, Crop
from quizprop.responses.scans.lines import pieces
from quizprop.responses.scans.locating import MESH_STEP, Placement
from quizprop.responses.scans.paper import darkness, paper_tone

# In a crop's pixels: how far a field may be moved onto its lines, and how far from a line the paper is clear.
SNAP, CLEAR = 5, 3
ACROSS = np.arange(-SNAP - CLEAR - 1, SNAP + CLEAR + 2)
# The moves that are tried for a field's two ends, the smallest first.
MOVES = (
    np.array(sorted(np.ndindex(2 * SNAP + 1, 2 * SNAP + 1), key=lambda ends: math.dist(ends, (SNAP, SNAP))))
    - SNAP
)
# Lines must be this dark, and each piece must have this share of the darkness of the rest.
FAINTEST, SHARE = 0.06, 0.25


class Unseen(NamedTuple):
    """A field that cannot be seen whole. It may hold an answer, so it is for a person to read.

    - "cut-off": it runs off the image.
    - "covered": some of its lines are missing, as under a thumb, a fold, a tear or glare.
    - "unsnapped": its lines are not where they should be, or not there at all.
    """

    doubt: Literal["cut-off", "covered", "unsnapped"]


def crop_fields(
    image: Image.Image, placement: Placement, fields: Sequence[Sequence[Box]]
) -> list[Crop | Unseen]:
    """Cut out each field, snapped to its printed lines, or say why not. Give all of a page's fields at once."""
    page = _Page(image, placement)
    crops = [_crop(page, field) for field in fields]
    # Where most fields do not fit, as on a page that jammed, one that does may lie on its neighbour's lines.
    misfits = sum(isinstance(crop, Unseen) and crop.doubt != "cut-off" for crop in crops)
    if misfits > sum(isinstance(crop, Crop) for crop in crops):
        return [crop if isinstance(crop, Unseen) else Unseen("unsnapped") for crop in crops]
    return crops


def picture(
    image: Image.Image, placement: Placement, box: Box, pixels_per_mm: float = PIXELS_PER_MM
) -> Image.Image:
    """Return a region of the sheet upright, as it was scanned. What lies beyond the image is grey."""
    size = (max(round(box[2] * pixels_per_mm), 1), max(round(box[3] * pixels_per_mm), 1))
    quads = _quads(_nodes(placement, box), size)
    return image.transform(size, Image.Transform.MESH, quads, Image.Resampling.BILINEAR, fillcolor=160)


class _Page:
    """A located image, with the tone of its paper."""

    def __init__(self, image: Image.Image, placement: Placement) -> None:
        self.image = image
        self.placement = placement
        steps = np.linalg.norm(np.diff(placement.mesh, axis=0), axis=-1)
        self._block = max(round(float(np.median(steps)) / MESH_STEP), 1)
        self._tone = paper_tone(image, self._block)

    def shows(self, box: Box) -> bool:
        nodes = _nodes(self.placement, box)
        return bool(((nodes >= 0) & (nodes <= self.image.size)).all())

    def ink(self, box: Box) -> np.ndarray:
        """Return a region upright, from 0 for the paper there to 1 for the print."""
        nodes, size = (
            _nodes(self.placement, box),
            (round(box[2] * PIXELS_PER_MM), round(box[3] * PIXELS_PER_MM)),
        )
        coarse = (math.ceil(box[2]), math.ceil(box[3]))
        upright = _warped(self.image, nodes, size)
        tone = _warped(self._tone, nodes / self._block, coarse).resize(size, Image.Resampling.BILINEAR)
        ink = darkness(upright, tone)
        ink /= self.placement.black
        return ink


def _nodes(placement: Placement, box: Box) -> np.ndarray:
    """Return the pixels under a grid over a box, fine enough to follow a curl."""
    x, y, width, height = box
    columns, rows = (max(math.ceil(side / MESH_STEP), 1) for side in (width, height))
    points = np.empty((rows + 1, columns + 1, 2))
    points[..., 0] = x + np.arange(columns + 1) * (width / columns)
    points[..., 1] = y + np.arange(rows + 1)[:, None] * (height / rows)
    return placement.pixels(points)


def _quads(nodes: np.ndarray, size: tuple[int, int]) -> list[tuple[tuple[int, int, int, int], list[float]]]:
    """Pair each tile of an upright image with the corners that it comes from, as Pillow wants them."""
    rows, columns = len(nodes) - 1, len(nodes[0]) - 1
    xs = [round(column * size[0] / columns) for column in range(columns + 1)]
    ys = [round(row * size[1] / rows) for row in range(rows + 1)]
    at = nodes.tolist()
    return [
        ((xs[c], ys[r], xs[c + 1], ys[r + 1]), [*at[r][c], *at[r + 1][c], *at[r + 1][c + 1], *at[r][c + 1]])
        for r, c in np.ndindex(rows, columns)
    ]


def _warped(image: Image.Image, nodes: np.ndarray, size: tuple[int, int]) -> Image.Image:
    return image.transform(
        size, Image.Transform.MESH, _quads(nodes, size), Image.Resampling.BILINEAR, fillcolor=255
    )


def _crop(page: _Page, cells: Sequence[Box]) -> Crop | Unseen:
    x, y, width, height = box = bounds(cells)
    if not page.shows(box):
        return Unseen("cut-off")
    margin = round(MARGIN_MM * PIXELS_PER_MM)
    room = margin + SNAP
    columns, rows = round(width * PIXELS_PER_MM), round(height * PIXELS_PER_MM)
    origin = np.array([x, y]) - room / PIXELS_PER_MM
    extent = (np.array([columns, rows]) + 2 * room) / PIXELS_PER_MM
    ink = page.ink((origin[0], origin[1], extent[0], extent[1]))

    level, upright = ((points - origin) * PIXELS_PER_MM for points in pieces(cells))
    down = _snap(ink, level[..., 1], level[..., 0], (level[:, 0, 0] - room) / columns)
    across = _snap(ink.T, upright[..., 0], upright[..., 1], (upright[:, 0, 0] - room) / columns)
    if min(down.sharpness, across.sharpness) < FAINTEST:
        return Unseen("unsnapped")
    if any(lines.darkness.min() < SHARE * lines.sharpness for lines in (down, across)):
        return Unseen("covered")

    left, top = (SNAP + round(lines.move(0.5)) for lines in (across, down))
    placed = []
    for cell in cells:
        u, v, w, h = (
            (value - start) * PIXELS_PER_MM for value, start in zip(cell, (x, y, 0, 0), strict=True)
        )
        middle = (u + w / 2) / columns
        placed.append((room + u + across.move(middle) - left, room + v + down.move(middle) - top, w, h))
    return Crop(ink[top : top + rows + 2 * margin, left : left + columns + 2 * margin].clip(0, 1), placed)


class _Lines(NamedTuple):
    """A field's level lines, or its upright ones, as found."""

    first: float  # how far they lie from where they should, at the field's left end
    last: float
    sharpness: float  # how much darker than the paper on both sides they mostly are
    darkness: np.ndarray  # of each piece

    def move(self, share: float) -> float:
        """Return how far the lines lie from where they should, this far along the field."""
        return self.first + (self.last - self.first) * share


def _snap(ink: np.ndarray, rows: np.ndarray, columns: np.ndarray, shares: np.ndarray) -> _Lines:
    """Find pieces of line that should run through these points, each `shares` of the way along its field."""
    samples = ink[rows.astype(int)[..., None] + ACROSS, columns.astype(int)[..., None]]
    profiles = samples.sum(axis=1) / samples.shape[1]
    cores = profiles[:, CLEAR:-CLEAR]
    ridges = cores - (profiles[:, : -2 * CLEAR] + profiles[:, 2 * CLEAR :]) / 2
    each = np.arange(len(rows))
    tried = np.rint(MOVES[:, :1] + (MOVES[:, 1:] - MOVES[:, :1]) * shares).astype(int) + SNAP + 1
    # The root keeps a few heavy strokes from outweighing many thin lines.
    best = np.sqrt(ridges.clip(0))[each, tried].sum(axis=1).argmax()
    near = (each[:, None], tried[best][:, None] + (-1, 0, 1))
    paper = np.sort(profiles, axis=None)[profiles.size // 4]
    sharpness = np.sort(ridges[near].max(axis=1))[len(rows) // 2]
    first, last = MOVES[best].tolist()
    return _Lines(first, last, float(sharpness), cores[near].max(axis=1) - paper)
