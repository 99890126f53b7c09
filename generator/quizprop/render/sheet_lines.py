"""The lines and QR codes of an answer sheet, as SVG paths in millimetres.

Typst sets one path far faster than a shape for each cell or module.
"""

import re
from collections.abc import Sequence

from quizprop.papers.sheet_layout import Box, bounds

LINE_WIDTH = 0.25  # thinner lines break up in a one-bit scan at 150 dpi


def page_svg(size: tuple[float, float], lines: str, filled: str = "", colour: str = "#000") -> str:
    """A picture as large as the page, of one path that is stroked and one that is filled."""
    return (
        f"<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {size[0]} {size[1]}'>"
        f"<path d='{filled}' fill='{colour}'/>"
        f"<path d='{lines}' fill='none' stroke='#000' stroke-width='{LINE_WIDTH}'/></svg>"
    )


def rectangle(box: Box) -> str:
    x, y, width, height = box
    return f"M{x:g} {y:g}h{width:g}v{height:g}h{-width:g}z"


def circle(box: Box) -> str:
    x, y, width, _ = box
    arc = f"a{width / 2:g} {width / 2:g} 0 0 0"
    return f"M{x:g} {y + width / 2:g}{arc} {width:g} 0{arc} {-width:g} 0z"


def comb(cells: Sequence[Box]) -> str:
    return rectangle(bounds(cells)) + "".join(f"M{x:g} {y:g}v{height:g}" for x, y, _, height in cells[1:])


def cross(box: Box) -> str:
    x, y, width, height = box
    return f"M{x:g} {y:g}l{width:g} {height:g}m0 {-height:g}l{-width:g} {height:g}"


def level_line(x: float, y: float, length: float) -> str:
    return f"M{x:g} {y:g}h{length:g}"


def qr_code(text: str, box: Box) -> str:
    """The dark modules of a QR symbol that fills the box."""
    import numpy as np
    import zxingcpp

    symbol = zxingcpp.create_barcode(text, zxingcpp.BarcodeFormat.QRCode, ec_level="M")
    pixels = np.asarray(zxingcpp.write_barcode_to_image(symbol, add_quiet_zones=False))
    left, top, step = box[0], box[1], box[2] / len(pixels)
    return "".join(
        rectangle((left + run.start() * step, top + row * step, len(run[0]) * step, step))
        for row, modules in enumerate(pixels)
        for run in re.finditer(b"\0+", modules.tobytes())
    )
