"""Figures as plain data, so that a key can redraw them without the template."""

from msgspec import Struct
from msgspec.structs import force_setattr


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


class Diagram(Struct, frozen=True, tag="diagram", tag_field="kind"):
    """Fully connected layers, left to right."""

    columns: list[Column]
    alt: str


Figure = Plot | Diagram
