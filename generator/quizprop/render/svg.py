"""Figures as SVG. Sizes are in points, and lines differ in their dashes too, for black-and-white print."""

import math
from collections.abc import Iterator
from html import escape
from itertools import pairwise

from quizprop.questions.figures import Column, Diagram, Figure, Panel, Picture, Plot, Series

COLOURS = ["#1f5f9e", "#c8501e", "#2c7d4b", "#7b4ea3", "#8a6d1a", "#555555"]
DASHES = ["none", "5 2.5", "1.5 2", "7 2 1.5 2", "3 3", "9 3"]
PANEL_SIZES = {1: (300, 170), 2: (228, 150), 3: (156, 130)}
UNITS_DRAWN = 5


def to_svg(figure: Plot | Diagram) -> str:
    """Draw a plot or a diagram of a network."""
    width, height, shapes = _plot(figure) if isinstance(figure, Plot) else _diagram(figure)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}pt" height="{height}pt" '
        f'viewBox="0 0 {width} {height}" font-family="Libertinus Serif, Georgia, serif" font-size="9" '
        f'text-anchor="middle"><rect width="{width}" height="{height}" fill="#fff"/>{"".join(shapes)}</svg>'
    )


def figure_size(figure: Figure) -> tuple[float, float]:
    """A figure's width and height in points."""
    if isinstance(figure, Picture):
        return figure.width, figure.height
    return _diagram(figure)[:2] if isinstance(figure, Diagram) else _plot_size(figure)


def figure_height(figure: Figure) -> float:
    """A figure's height in points."""
    return figure_size(figure)[1]


def _plot_size(plot: Plot) -> tuple[int, int]:
    across = _panels_across(plot)
    width, height = PANEL_SIZES[across]
    return across * width, math.ceil(len(plot.panels) / across) * height


def _panels_across(plot: Plot) -> int:
    return 2 if len(plot.panels) == 4 else min(len(plot.panels), 3)


def _plot(plot: Plot) -> tuple[int, int, list[str]]:
    """The width, height and shapes of a plot."""
    across = _panels_across(plot)
    width, height = PANEL_SIZES[across]
    shapes = [
        f'<g transform="translate({index % across * width} {index // across * height})">'
        f"{''.join(_panel(panel, width, height))}</g>"
        for index, panel in enumerate(plot.panels)
    ]
    return *_plot_size(plot), shapes


def _panel(panel: Panel, width: int, height: int) -> Iterator[str]:
    """Draw one panel: its grid, series, labels and legend."""
    labelled = any(series.label for series in panel.series)
    top, bottom = 6 + 12 * bool(panel.title) + 12 * labelled, height - (28 if panel.x_label else 17)
    xs = [x + side * _bar_width(series) / 2 for series in panel.series for x in series.x for side in (-1, 1)]
    ys = [y for series in panel.series for y in [*series.y, *[0.0] * (series.style == "bars")]]
    scattered = any(series.style == "points" for series in panel.series)
    x_low, x_high = panel.x_range or _span(xs, margin=0.06 * scattered)
    y_low, y_high = panel.y_range or _span(
        ys, margin=0.06, floor=any(s.style == "bars" for s in panel.series)
    )
    y_values = _ticks(y_low, y_high, whole=False)
    left, right = 44 if panel.y_label else 30, width - 8
    label_x = max(left - 9 - 4 * max(map(len, map(_number, y_values))), 8)  # close to its own axis

    def at(x: float, y: float) -> tuple[float, float]:
        across, up = (x - x_low) / (x_high - x_low), (y - y_low) / (y_high - y_low)
        return round(left + across * (right - left), 1), round(bottom - up * (bottom - top), 1)

    x_ticks = [(at(x, y_low)[0], x) for x in _ticks(x_low, x_high, all(x == round(x) for x in xs))]
    y_ticks = [(at(x_low, y)[1], y) for y in y_values]
    rules = [f"M{x} {top}V{bottom}" for x, _ in x_ticks] + [f"M{left} {y}H{right}" for y, _ in y_ticks]
    yield f'<path d="{"".join(rules)}" stroke="#e2e2e2" stroke-width=".5"/>'
    yield from (_text(x, bottom + 10, _number(value), 'font-size="8"') for x, value in x_ticks)
    yield from (
        _text(left - 3, y + 2.5, _number(value), 'font-size="8" text-anchor="end"') for y, value in y_ticks
    )
    box = f'x="{left}" y="{top}" width="{right - left}" height="{bottom - top}"'
    yield f'<svg {box} viewBox="{left} {top} {right - left} {bottom - top}">'  # clips what leaves the range
    for index, series in enumerate(panel.series):
        half = (at(_bar_width(series), 0)[0] - at(0, 0)[0]) / 2
        yield _marks(
            series, index, [at(x, y) for x, y in zip(series.x, series.y, strict=True)], half, at(0, 0)[1]
        )
    yield f'</svg><rect {box} fill="none" stroke="#777" stroke-width=".6"/>'
    middle = (left + right) / 2
    yield _text(middle, 12, panel.title, 'font-weight="bold" font-size="10"')
    yield _text(middle, height - 6, panel.x_label)
    yield _text(-(top + bottom) / 2, label_x, panel.y_label, 'transform="rotate(-90)"')
    x = float(left)
    for index, series in enumerate(panel.series):
        if series.label:
            sample = [(x, top - 7.0), (x + 14, top - 7.0)] if series.style == "line" else [(x + 9, top - 9.0)]
            yield _marks(series, index, sample, 4, top - 4)
            yield _text(x + 17, top - 4.5, series.label, 'font-size="8" text-anchor="start"')
            x += 24 + 3.7 * len(series.label)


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


def _diagram(diagram: Diagram) -> tuple[int, int, list[str]]:
    """The width, height and shapes of a diagram."""
    columns = diagram.columns
    annotated = any(column.names or column.weights for column in columns)
    radius, row_gap = (12, 52 if any(c.weights for c in columns) else 32) if annotated else (6, 17)
    column_gap = min(140 if annotated else 90, 460 // len(columns))
    rows = [
        column.size if annotated and column.size <= 8 else min(column.size, UNITS_DRAWN) for column in columns
    ]
    top, tall = radius + 4, (max(rows) - 1) * row_gap
    units = [
        [
            ((index + 0.5) * column_gap, top + tall / 2 + (row - (count - 1) / 2) * row_gap)
            for row in range(count)
        ]
        for index, count in enumerate(rows)
    ]
    labels = []
    for column, drawn in zip(columns, units, strict=True):
        if len(drawn) < column.size:
            x, y = drawn.pop(len(drawn) // 2)
            labels += [f'<circle cx="{x}" cy="{y + dy}" r=".9"/>' for dy in (-4, 0, 4)]
        labels += _column(column, drawn, radius, caption_top=2 * top + tall + 8)
    edges = ""
    for column, (sources, targets) in zip(columns[1:], pairwise(units), strict=True):
        edges += "".join(f"M{x1} {y1}L{x2} {y2}" for x1, y1 in sources for x2, y2 in targets)
        for (x1, y1), weights in zip(sources, column.weights, strict=False):
            # Just short of where edges from neighbouring units first cross.
            along = 0.55 if len(sources) == 1 else 0.3 if len(targets) < 3 else 0.7 / len(targets)
            for (x2, y2), weight in zip(targets, weights, strict=True):
                x, y, half = x1 + along * (x2 - x1), y1 + along * (y2 - y1), 2.4 * len(weight) + 3
                labels.append(
                    f'<rect x="{x - half}" y="{y - 5}" width="{2 * half}" height="10" fill="#fff"/>'
                )
                labels.append(_text(x, y + 3, weight))
    captions = max(len(column.caption.splitlines()) for column in columns)
    lines = f'<path d="{edges}" stroke="#8d99a6" stroke-width=".5"/>'
    return column_gap * len(columns), 2 * top + tall + 11 * captions + 3, [lines, *labels]


def _column(column: Column, units: list[tuple[float, float]], radius: int, caption_top: int) -> Iterator[str]:
    """Draw a layer's units, their names and its caption."""
    yield from (
        f'<circle cx="{x}" cy="{y}" r="{radius}" fill="#e8f0f8" stroke="{COLOURS[0]}"/>' for x, y in units
    )
    yield from (
        _text(x, y + 3, name, 'font-size="10"') for (x, y), name in zip(units, column.names, strict=False)
    )
    for index, line in enumerate(column.caption.splitlines()):
        yield _text(units[0][0], caption_top + 11 * index, line)


def _text(x: float, y: float, text: str, attributes: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {attributes}>{escape(text)}</text>' if text else ""
