"""Figures and pictures as files for a screen."""

import base64
import hashlib
from functools import lru_cache
from typing import NamedTuple

from quizprop.questions.figures import Figure, Picture
from quizprop.render.svg import to_svg

DRAWING_PPI = 200  # of the PNG that stands for a teacher's SVG on a screen


class ImageFile(NamedTuple):
    """A figure as a file for a screen."""

    format: str  # "png", "jpeg" or "svg"
    data: bytes

    @property
    def name(self) -> str:
        """A name that says nothing about what it shows."""
        return f"{hashlib.sha256(self.data).hexdigest()[:16]}.{self.format}"

    @property
    def data_uri(self) -> str:
        """An address that holds a PNG or JPEG itself."""
        return f"data:image/{self.format};base64,{base64.b64encode(self.data).decode()}"


def image_file(figure: Figure) -> ImageFile:
    """A figure for a screen. A teacher's SVG becomes a PNG, since its source may hold hidden layers and names."""
    if not isinstance(figure, Picture):
        return ImageFile("svg", to_svg(figure).encode())
    return as_pixels(ImageFile(figure.format, figure.data), DRAWING_PPI)


@lru_cache(maxsize=64)
def as_pixels(file: ImageFile, ppi: float = 144) -> ImageFile:
    """The file as a PNG or JPEG."""
    if file.format != "svg":
        return file
    from quizprop.render.pdf import svg_to_png  # Typst is slow to import

    return ImageFile("png", svg_to_png(file.data.decode(), ppi))
