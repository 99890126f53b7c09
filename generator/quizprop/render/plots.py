"""Sketching a plot. Lines differ in their dashes too, for black-and-white print."""

import math
from collections.abc import Iterator
from itertools import pairwise

from quizprop.questions.figures import Panel, Plot, Series
from quizprop.render.errors import TypesettingError
from quizprop.render.sketch import COLOURS, Label, Sketch, text_width

DASHES = ["none", "5 2.5", "1.5 2", "7 2 1.5 2", "3 3", "9 3"]
PANEL_SIZES = {1: (300, 170), 2: (228, 150), 3: (156, 130)}
_LEGEND_MARK, _LEGEND_GAP = 17, 6


def sketch_plot(plot: Plot) -> Sketch:
    """Raises TypesettingError if the plot cannot be drawn."""
    whole = Sketch(*plot_size(plot), [], [])
    across = _panels_across(plot)
    width, height = PANEL_SIZES[across]
    for index, panel in enumerate(plot.panels):
        _require_drawable(panel)
        x, y = index % across * width, index // across * height
        whole.shapes.append(f'<g transform="translate({x} {y})">')
        for piece in _panel(panel, width, height):
            if isinstance(piece, str):
                whole.shapes.append(piece)
            elif piece.text:
                whole.labels.append(Label(piece.x + x, piece.y + y, *piece[2:]))
        whole.shapes.append("</g>")
    return whole


def plot_size(plot: Plot) -> tuple[int, int]:
    across = _panels_across(plot)
    width, height = PANEL_SIZES[across]
    return across * width, math.ceil(len(plot.panels) / across) * height


def _panels_across(plot: Plot) -> int:
    if not plot.panels:
        raise TypesettingError("A plot needs a panel.", culprit="Plot(")
    return 2 if len(plot.panels) == 4 else min(len(plot.panels), 3)


def _require_drawable(panel: Panel) -> None:
    if not all(len(series.x) == len(series.y) for series in panel.series):
        raise TypesettingError("A series needs as many values of x as of y.", culprit="Series(")
    if not any(series.x for series in panel.series) and not (panel.x_range and panel.y_range):
        raise TypesettingError("A panel without points needs both its ranges.", culprit="Panel(")
    if not all(0 < ends[1] - ends[0] < math.inf for ends in (panel.x_range, panel.y_range) if ends):
        raise TypesettingError("A range must go from a lower number to a higher one.", culprit="_range")


def _panel(panel: Panel, width: int, height: int) -> Iterator[str | Label]:
    """Draw one panel: its grid, series, labels and legend."""
    left, right = 44 if panel.y_label else 30, width - 8
    legend = list(_legend_places(panel, left, width))
    legend_rows = legend[-1][2] + 1 if legend else 0
    top, bottom = 6 + 12 * bool(panel.title) + 12 * legend_rows, height - (28 if panel.x_label else 17)
    xs = [x for series in panel.series for x in _across(series)]
    ys = [y for series in panel.series for y in [*series.y, *[0.0] * (series.style == "bars")]]
    scattered = any(series.style == "points" for series in panel.series)
    x_low, x_high = panel.x_range or _span(xs, margin=0.06 * scattered)
    y_low, y_high = panel.y_range or _span(
        ys, margin=0.06, floor=any(s.style == "bars" for s in panel.series)
    )
    y_values = _ticks(y_low, y_high, whole=False)
    label_x = max(left - 9 - 4 * max(map(len, map(_number, y_values))), 8)  # close to its own axis

    x_scale, y_scale = (right - left) / (x_high - x_low), (bottom - top) / (y_high - y_low)

    def at(x: float, y: float) -> tuple[float, float]:
        return round(10 * (left + (x - x_low) * x_scale)) / 10, round(
            10 * (bottom - (y - y_low) * y_scale)
        ) / 10

    x_ticks = [(at(x, y_low)[0], x) for x in _ticks(x_low, x_high, all(x == round(x) for x in xs))]
    y_ticks = [(at(x_low, y)[1], y) for y in y_values]
    rules = [f"M{x} {top}V{bottom}" for x, _ in x_ticks] + [f"M{left} {y}H{right}" for y, _ in y_ticks]
    yield f'<path d="{"".join(rules)}" stroke="#e2e2e2" stroke-width=".5"/>'
    between = (right - left) / max(len(x_ticks) - 1, 1)
    for x, value in x_ticks:
        yield Label(x, bottom + 10, _number(value), min(between, 2 * (width - x)), 8)
    for y, value in y_ticks:
        yield Label(left - 3, y + 2.5, _number(value), left - (13 if panel.y_label else 3), 8, "end")
    box = f'x="{left}" y="{top}" width="{right - left}" height="{bottom - top}"'
    yield f'<svg {box} viewBox="{left} {top} {right - left} {bottom - top}">'  # clips what leaves the range
    for index, series in enumerate(panel.series):
        half = (at(_bar_width(series), 0)[0] - at(0, 0)[0]) / 2
        yield _marks(
            series, index, [at(x, y) for x, y in zip(series.x, series.y, strict=True)], half, at(0, 0)[1]
        )
    yield f'</svg><rect {box} fill="none" stroke="#777" stroke-width=".6"/>'
    middle = (left + right) / 2
    yield Label(middle, 12, panel.title, 2 * (width - middle), 10, style="bold")
    yield Label(middle, height - 6, panel.x_label, 2 * (width - middle))
    yield Label(label_x, (top + bottom) / 2, panel.y_label, bottom - top + 12, style="turned")
    for index, x, row, room in legend:
        series, y = panel.series[index], top - 12.0 * (legend_rows - 1 - row)
        sample = [(x, y - 7), (x + 14, y - 7)] if series.style == "line" else [(x + 9, y - 9)]
        yield _marks(series, index, sample, 4, y - 4)
        yield Label(x + _LEGEND_MARK, y - 4.5, series.label, room, 8, "start")


def _legend_places(panel: Panel, left: int, right: int) -> Iterator[tuple[int, float, int, float]]:
    """For each series that has a label: its index, where its entry starts, its row, and the label's room."""
    x, row = float(left), 0
    for index, series in enumerate(panel.series):
        if series.label:
            width = text_width(series.label, 8)
            if x > left and x + _LEGEND_MARK + width > right:
                x, row = left, row + 1
            yield index, x, row, min(width + _LEGEND_GAP / 2, right - x - _LEGEND_MARK)
            x = round(x + _LEGEND_MARK + width + _LEGEND_GAP, 1)


def _marks(
    series: Series, index: int, points: list[tuple[float, float]], half_bar: float, floor: float
) -> str:
    """Draw a series as bars, points or a line. `floor` is where bars stand."""
    colour = COLOURS[index % len(COLOURS)]
    if series.style == "bars":
        bars = "".join(
            f"M{x - 0.9 * half_bar:.1f} {floor}V{y}h{1.8 * half_bar:.1f}V{floor}z" for x, y in points
        )
        return f'<path d="{bars}" fill="{colour}" fill-opacity=".8"/>'
    if series.style == "points":
        fill = "#fff" if index % 2 else colour
        return "".join(
            f'<circle cx="{x}" cy="{y}" r="2.4" fill="{fill}" stroke="{colour}"/>' for x, y in points
        )
    path = " ".join(f"{x},{y}" for x, y in points)
    dashes = DASHES[index % len(DASHES)]
    return f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="1.3" stroke-dasharray="{dashes}"/>'


def _across(series: Series) -> list[float]:
    """The values of x that a series reaches: for bars, both their edges."""
    half = _bar_width(series) / 2
    return [edge for x in series.x for edge in (x - half, x + half)] if half else series.x


def _bar_width(series: Series) -> float:
    return min((abs(b - a) for a, b in pairwise(series.x)), default=1) if series.style == "bars" else 0


def _span(values: list[float], margin: float, floor: bool = False) -> tuple[float, float]:
    """The range of an axis that holds these values. With `floor`, one that starts at 0 has no margin there."""
    low, high = min(values), max(values)
    room = (high - low) * margin if high > low else abs(high) / 2 or 1
    return 0 if floor and low == 0 else low - room, high + room


def _ticks(low: float, high: float, whole: bool) -> list[float]:
    """Round values for an axis, about six of them."""
    power = 10.0 ** math.floor(math.log10((high - low) / 6))
    step = max(next(power * n for n in (1, 2, 5, 10) if (high - low) / (power * n) <= 6.001), float(whole))
    return [count * step for count in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]


def _number(value: float) -> str:
    return f"{value:.6g}".replace("-", "−")
