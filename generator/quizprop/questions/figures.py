"""Figures as plain data, so that a key can redraw them without the template. A label is text with `$maths$`."""

import math
import re
from typing import Any, Self

from msgspec import Struct
from msgspec.structs import astuple, force_setattr

FIGURE_SCHEME = "figure:"
ALT = r"(?:\\.|[^\[\]\\]|\[[^\[\]]*\])*"  # an image's description, which may hold brackets in pairs
FIGURE_LINK = re.compile(rf"!\[(?P<alt>{ALT})\]\({FIGURE_SCHEME}(?P<name>[^)]+)\)")


class Series(Struct, frozen=True):
    """One curve, or one set of points or bars."""

    x: list[float]
    y: list[float]
    label: str = ""
    style: str = "line"  # or "points" or "bars"

    def __post_init__(self) -> None:
        # A key gives floats back, and a question must equal its saved self.
        force_setattr(self, "x", list(map(float, self.x)))
        force_setattr(self, "y", list(map(float, self.y)))
        if not math.isfinite(sum(self.x) + sum(self.y)):  # a key could not hold it
            raise ValueError("a series has a value that is not a finite number")


class Panel(Struct, frozen=True, omit_defaults=True):
    """One pair of axes. Ranges that are left out fit the data."""

    series: list[Series]
    title: str = ""
    x_label: str = ""
    y_label: str = ""
    x_range: tuple[float, float] | None = None
    y_range: tuple[float, float] | None = None

    def __post_init__(self) -> None:
        for name in "x_range", "y_range":
            if ends := getattr(self, name):
                force_setattr(self, name, tuple(map(float, ends)))


class Plot(Struct, frozen=True, tag="plot", tag_field="kind"):
    """Panels side by side, with a description for those who cannot see them."""

    panels: list[Panel]
    alt: str


class Column(Struct, frozen=True, omit_defaults=True):
    """One layer of a diagram. A wide layer is drawn as a few units and an ellipsis."""

    size: int
    caption: str = ""  # may have several lines
    names: list[str] = []  # written inside the units
    weights: list[list[str]] = []  # written on the incoming edges: [from][to]

    def __post_init__(self) -> None:
        # A template may give numbers, or a NumPy array, and a key holds text.
        force_setattr(self, "size", int(self.size))
        force_setattr(self, "names", list(map(_as_text, self.names)))
        force_setattr(self, "weights", [list(map(_as_text, row)) for row in self.weights])


class Diagram(Struct, frozen=True, tag="diagram", tag_field="kind"):
    """Fully connected layers, left to right."""

    columns: list[Column]
    alt: str


class Picture(Struct, frozen=True, dict=True, tag="picture", tag_field="kind"):
    """A teacher's picture file, cleaned for students.

    Its bytes are no field, so they cost nothing when questions are compared, and a key can store them once.
    """

    id: str  # a hash of the file and its printed size
    format: str  # "png", "jpeg" or "svg"
    width: float  # as printed, in points
    height: float
    alt: str

    @property
    def data(self) -> bytes:
        data: bytes = vars(self)["data"]
        return data

    def holding(self, data: bytes) -> Self:
        """Give the picture its bytes, and return it."""
        vars(self)["data"] = data
        return self

    def link(self, name: str) -> str:
        """The Markdown that shows it, as the figure of this name."""
        alt = re.sub(r"[\\\[\]`$|]", r"\\\g<0>", self.alt)
        return f"![{alt}]({FIGURE_SCHEME}{name})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Picture, astuple(self), vars(self)  # so that the bytes reach other processes


Figure = Plot | Diagram | Picture


def without_figures(markdown: str) -> str:
    """The Markdown with each figure's description in its place, for where there is no room to show it."""
    return FIGURE_LINK.sub(r"[\g<alt>]", markdown)


def _as_text(label: Any) -> str:
    return label if isinstance(label, str) else f"{label:.10g}".replace("-", "−")
