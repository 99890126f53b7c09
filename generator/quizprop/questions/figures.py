"""Figures as plain data, so that a key can redraw them without the template."""

from msgspec import Struct


class Series(Struct, frozen=True):
    x: list[float]
    y: list[float]
    label: str = ""
    style: str = "line"  # or "points" or "bars"


class Panel(Struct, frozen=True, omit_defaults=True):
    """One pair of axes. Ranges that are left out fit the data."""

    series: list[Series]
    title: str = ""
    x_label: str = ""
    y_label: str = ""
    x_range: tuple[float, float] | None = None
    y_range: tuple[float, float] | None = None


class Plot(Struct, frozen=True, tag="plot", tag_field="kind"):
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
