"""Finds and reads the QR codes in a sheet's corners."""

from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np
import zxingcpp
from PIL import Image, ImageFilter

from quizprop.papers.sheet_codes import CornerCode
from quizprop.responses.scans.paper import ink_of, paper_tone

# How many patches that might be a code get a closer look, and how many pixels across each is enlarged to.
CLOSER_LOOKS, CLOSE_UP = 8, 300


class FoundCode(NamedTuple):
    """A corner code in an image."""

    code: CornerCode
    # The symbol's own top left, top right, bottom right and bottom left, in pixels.
    outline: list[tuple[float, float]]

    @property
    def centre(self) -> np.ndarray:
        return np.asarray(np.mean(self.outline, axis=0))


def find_codes(image: Image.Image) -> list[FoundCode]:
    """Read every corner code in an image, whichever sheet or exam it is from."""
    found = list(_read(image))
    if len(found) == 4 and len({sheet_of(each.code) for each in found}) == 1:
        return found
    reach = max(image.size) / 24

    def is_new(point: np.ndarray, distance: float) -> bool:
        return all(np.hypot(*(each.centre - point)) > distance for each in found)

    patches = list(_dense_patches(image))
    for patch in patches:
        if is_new(patch, 0.8 * reach):
            found += [new for new in _read_closely(image, patch, reach) if is_new(new.centre, reach / 4)]
    # Scribbles, or a patterned desk, can be denser than a code.
    if len(found) < 3 and len(patches) == CLOSER_LOOKS:
        smoothed = image.filter(ImageFilter.GaussianBlur(max(image.size) / 2000))
        found += [new for new in _read(smoothed) if is_new(new.centre, reach / 4)]
    return found


def sheet_of(code: CornerCode) -> CornerCode:
    """Return what the four codes of one page have in common."""
    return code._replace(corner=0)


def main_codes(codes: Sequence[FoundCode]) -> list[FoundCode]:
    """Pick out the codes of the page that an image is of, from those of any neighbour that shows at its edge.

    There are none if two pages show about equally, as either might be the one that was meant.
    """
    sheets: dict[CornerCode, list[FoundCode]] = {}
    for each in codes:
        sheets.setdefault(sheet_of(each.code), []).append(each)
    main, second, *_ = sorted([*sheets.values(), [], []], key=len, reverse=True)
    twice = len({each.code.corner for each in main}) < len(main)  # two copies of one paper
    return [] if twice or (second and len(main) < 3) or len(second) >= 3 else main


def has_corner_marks(image: Image.Image) -> bool:
    """Say whether three dark patches lie as a sheet's codes do, whether or not they can be read."""
    for corner, across, down in permutations(np.array(list(_dense_patches(image))), 3):
        width, height = across - corner, down - corner
        short, long = np.hypot(*width), np.hypot(*height)
        is_square = abs(width @ height) < 0.25 * short * long
        if long > 0.5 * max(image.size) and 0.62 < short / long < 0.84 and is_square:
            return True
    return False


def _read(image: Image.Image, *, evenly_lit: bool = False) -> Iterator[FoundCode]:
    for symbol in zxingcpp.read_barcodes(
        image,
        zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCode),
        try_downscale=False,
        try_invert=False,
        binarizer=zxingcpp.Binarizer.FixedThreshold if evenly_lit else zxingcpp.Binarizer.LocalAverage,
    ):
        if code := CornerCode.parse(symbol.text):
            at = symbol.position
            corners = (at.top_left, at.top_right, at.bottom_right, at.bottom_left)
            yield FoundCode(code, [(point.x, point.y) for point in corners])


def _dense_patches(image: Image.Image) -> Iterator[np.ndarray]:
    """Yield the middles of the patches that are most thickly inked, as a code is."""
    block = max(round(max(image.size) / 330), 1)
    small = image.reduce(block)
    # In blocks of two, or a code that is blurred to an even grey would pass for shade.
    tone = np.asarray(paper_tone(small, 2).resize(small.size, Image.Resampling.BILINEAR))
    # On a black lid or desk, mere noise would be as dark as ink.
    share = (tone - np.asarray(small, np.float32)) / np.maximum(tone, np.float32(tone.max() / 2 + 1))
    ink = Image.fromarray((share.clip(0, 0.5) * 510).astype(np.uint8))
    density = np.array(ink.filter(ImageFilter.BoxBlur(4)).filter(ImageFilter.BoxBlur(2)))
    for _ in range(CLOSER_LOOKS):
        row, column = divmod(int(density.argmax()), density.shape[1])
        if density[row, column] < 80:
            return
        yield np.array([column + 0.5, row + 0.5]) * block
        density[max(row - 10, 0) : row + 11, max(column - 10, 0) : column + 11] = 0


def _read_closely(image: Image.Image, middle: np.ndarray, reach: float) -> list[FoundCode]:
    """Enlarge the patch round a point, and try it cleaned in several ways."""
    left, top, side = round(middle[0] - reach), round(middle[1] - reach), max(round(2 * reach), 1)
    patch = image.crop((left, top, left + side, top + side))
    ink = ink_of(patch, max(side // 20, 1))
    even = Image.fromarray((255 * (1 - ink / max(np.percentile(ink, 98), 0.1))).clip(0, 255).astype(np.uint8))
    large = even.resize((CLOSE_UP, CLOSE_UP), Image.Resampling.BICUBIC)
    for cleaned in _cleaned(large):
        if found := list(_read(cleaned, evenly_lit=True)):
            scale = side / CLOSE_UP
            return [
                FoundCode(code, [(left + u * scale, top + v * scale) for u, v in outline])
                for code, outline in found
            ]
    return []


def _cleaned(patch: Image.Image) -> Iterator[Image.Image]:
    """Yield a patch sharpened (for a blurred photo) and smoothed (for dithering), each lighter and darker too."""
    for cleaning in (ImageFilter.UnsharpMask(4, 150, 0), ImageFilter.GaussianBlur(1.5)):
        cleaned = patch.filter(cleaning)
        for level in (128, 90, 170):
            yield cleaned.point([0] * level + [255] * (256 - level))
