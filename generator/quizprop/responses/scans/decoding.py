"""Decodes a JPEG, PNG or TIFF picture into grey, no larger than it is needed."""

from typing import Any, Literal

import numpy as np
from PIL import Image, ImageChops, ImageOps, JpegImagePlugin, PngImagePlugin, TiffImagePlugin

# The longer side that a page is worked on at, if it has as many pixels: about 150 dpi for a scan, and more
# for a photo, of which the page is only a part.
SCAN_SIDE, PHOTO_SIDE = 1600, 2400
# Height over width, with some room for a scanner's edge: Letter, A4 and Legal.
PAPER_SHAPES = ((1.27, 1.315), (1.38, 1.45), (1.62, 1.67))
# A3 at 600 dpi has 70 million pixels. A JPEG can be decoded at a fraction of its size, so it may have more.
MAX_PIXELS, MAX_JPEG_PIXELS = 80_000_000, 170_000_000
MAX_SIDE = 20_000  # in pixels, and in points for a PDF's page
ONE_BIT = "one bit"  # in the `info` of a loaded page that was scanned in black and white

RESCAN = "Scan or copy it again."
SMALLER = "Scan at 200 or 300 dpi, or save a smaller copy."

Kind = Literal["PDF", "JPEG", "PNG", "TIFF"]


class Refused(Exception):
    """What is wrong with a file, to follow its name, and what to do."""


def opened(file: Any, kind: Kind) -> Image.Image:
    """Read an image's header, and refuse it if it is too large."""
    image: Image.Image
    if kind == "JPEG":
        image = JpegImagePlugin.JpegImageFile(file)
        # A progressive JPEG is held whole while it is decoded.
        check_size(image.size, MAX_PIXELS if image.info.get("progressive") else MAX_JPEG_PIXELS)
    else:
        image = PngImagePlugin.PngImageFile(file) if kind == "PNG" else TiffImagePlugin.TiffImageFile(file)
        check_size(image.size, MAX_PIXELS)
    return image


def check_size(size: tuple[int, int], most: int) -> None:
    if size[0] * size[1] > most or max(size) > MAX_SIDE:
        raise Refused(f"is too large, at {size[0]:,} by {size[1]:,} pixels", SMALLER)


def working_side(size: tuple[float, float]) -> int:
    shape = max(size) / max(min(size), 1)
    return SCAN_SIDE if any(low <= shape <= high for low, high in PAPER_SHAPES) else PHOTO_SIDE


def decoded(image: Image.Image) -> Image.Image:
    """Decode an opened image, no larger than it is needed, grey and the way up that its camera meant."""
    side = working_side(image.size)
    factor = max(max(image.size) // side, 1)
    image.draft(None, (max(image.width // factor, 1), max(image.height // factor, 1)))
    across, down = image.info.get("dpi", (1, 1))
    image.load()
    ImageOps.exif_transpose(image, in_place=True)
    grey = in_grey(_on_white(image), max(max(image.size) // side, 1))
    if image.mode in ("1", "L", "P") and image.getcolors(2):
        grey.info[ONE_BIT] = True
    if image.format == "TIFF" and down > 0 and 1.5 < across / down < 2.5:  # a fax's pixels are twice as tall
        return grey.resize((grey.width, round(grey.height * across / down)), Image.Resampling.BILINEAR)
    return grey


def _on_white(image: Image.Image) -> Image.Image:
    """Return an image as 8-bit grey or RGB, with white paper behind whatever is transparent."""
    if image.mode.startswith(("I", "F")):  # Pillow would clip these, not scale them
        values = np.asarray(image)
        top = next((top for top in (1, 255, 4095, 65535) if values.max() <= top), values.max())
        scaled = Image.fromarray((values * np.float32(255 / top)).clip(0, 255).astype(np.uint8))
        white_is_zero = isinstance(image, TiffImagePlugin.TiffImageFile) and image.tag_v2.get(262) == 0
        return ImageChops.invert(scaled) if white_is_zero and image.mode != "F" else scaled
    if image.has_transparency_data:
        layer, paper = image.convert("RGBA"), Image.new("RGB", image.size, "white")
        paper.paste(layer, mask=layer)
        return paper
    return image if image.mode in ("L", "RGB") else image.convert("L" if image.mode == "1" else "RGB")


def in_grey(image: Image.Image, reduction: int = 1) -> Image.Image:
    """Make an image grey. Brightness alone would all but lose yellow, orange and pale blue ink."""
    if reduction > 1:
        image = image.reduce(reduction)
    if image.mode == "L":
        return image
    red, green, blue = image.split()[:3]
    darkest = ImageChops.darker(ImageChops.darker(red, green), blue)
    return Image.blend(darkest, image.convert("L"), 0.5)
