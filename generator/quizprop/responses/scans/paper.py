"""Tells ink from paper, under any light, and a blank page from one with writing."""

from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageFilter

# A dark patch up to this many blocks across is ink, and a wider one is shade. A block is about a millimetre.
WIDEST_INK = 9
# For `is_blank`, in millimetres: the strip that is left out, and how much further a dark edge or a tear may reach.
EDGE, BORDER, CORNER = 5, 15, 55
# How far in holes are punched, their size, and the largest speck of dust.
HOLE_MARGIN, HOLE_SIZES, DUST = 25, range(4, 11), 4
# Writing is darker than this. What shows through from the other side is not.
WRITING = 0.17


def paper_tone(image: Image.Image, block: int) -> Image.Image:
    """Return how bright the paper would be without ink, with one pixel for each `block` of the image's."""
    tone = np.asarray(image.reduce(block))
    # Spreading the light and then the dark wipes out ink, and leaves a shadow's edge where it was.
    for pick in (np.maximum, np.minimum):
        for _axis in range(2):
            padded = np.pad(tone, ((WIDEST_INK // 2,) * 2, (0, 0)), "edge")
            tone = pick.reduce([padded[start : start + len(tone)] for start in range(WIDEST_INK)]).T
    return Image.fromarray(np.ascontiguousarray(tone))


def darkness(image: Image.Image, tone: Image.Image) -> np.ndarray:
    """Return how much of the paper's brightness each pixel lacks, from about 0 to 1."""
    ink: np.ndarray = 1 - np.asarray(image) / np.maximum(np.asarray(tone, np.float32), 1)
    return ink


def ink_of(image: Image.Image, block: int) -> np.ndarray:
    """Return the darkness of a whole image that has about `block` pixels to the millimetre."""
    box = (0, 0, image.width / block, image.height / block)
    return darkness(image, paper_tone(image, block).resize(image.size, Image.Resampling.BILINEAR, box))


def is_blank(image: Image.Image, ignored: Image.Image | None = None) -> bool:
    """Say whether a page has nothing but show-through, dust, streaks, punched holes and dark edges.

    `ignored` is a mask over the whole page, at any scale.
    """
    width, height = (max(round(side * 297 / max(image.size)), 1) for side in image.size)
    page = image.resize((4 * width, 4 * height), Image.Resampling.BILINEAR)
    tone = np.median(np.asarray(page.reduce(8)))
    if min(width, height) < 4 * EDGE or tone < 70:
        return False  # too small or too dark to tell
    ink = ink_of(page, 4)
    ink -= np.median(ink[::8], axis=0)  # dirt on the glass draws a streak along the whole page
    ink -= np.median(ink[:, ::8], axis=1, keepdims=True)
    grain = float(np.std(np.minimum(ink[::5, ::5], 0)))
    if grain > 0.03:  # dithered
        ink = ink_of(page.filter(ImageFilter.GaussianBlur(1.2)), 4)
    inked = np.asarray(Image.fromarray(ink > WRITING).convert("L").reduce(4)) > 40
    # Where the lid shows, its noise is joined into one patch.
    inked |= np.asarray(page.reduce(4)) < tone / 3
    if ignored:
        inked &= ~np.asarray(ignored.resize((width, height)))
    inked = inked[EDGE:-EDGE, EDGE:-EDGE]
    if inked[BORDER:-BORDER, BORDER:-BORDER].sum() > 0.03 * inked.size:
        return False
    return not any(_is_writing(patch, inked.shape) for patch in _patches(inked))


def _patches(inked: np.ndarray) -> Iterator[np.ndarray]:
    """Yield the rows and columns of each patch of touching pixels."""
    left = {(row, column) for row, column in np.argwhere(inked).tolist()}
    while left:
        patch = [left.pop()]
        for row, column in patch:
            near = left & {(row + down, column + across) for down in (-1, 0, 1) for across in (-1, 0, 1)}
            left -= near
            patch += near
        yield np.array(patch)


def _is_writing(patch: np.ndarray, shape: tuple[int, ...]) -> bool:
    if np.ptp(patch, axis=0).max() < DUST and len(patch) <= 2 * DUST:
        return False
    from_edge = np.minimum(patch, np.subtract(shape, 1) - patch)
    inwards = from_edge.min(axis=1)
    # The paper's own edge, where it lay askew, a hole close to it, or a corner that is torn or folded.
    if inwards.min() == 0 and ((inwards < BORDER) | (from_edge.sum(axis=1) < CORNER)).all():
        return False
    return not (inwards.max() < HOLE_MARGIN - EDGE and _is_round(patch))


def _is_round(patch: np.ndarray) -> bool:
    """Say whether a patch is a disc of a punched hole's size."""
    extent = np.ptp(patch, axis=0) + 1
    return (
        all(side in HOLE_SIZES for side in extent)
        and np.ptp(extent) <= 1
        and len(patch) > 0.6 * extent.prod()
    )
