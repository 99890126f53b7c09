"""Sketching a diagram of fully connected layers."""

import math
from collections.abc import Iterator
from itertools import pairwise

from quizprop.questions.figures import Column, Diagram
from quizprop.render.errors import TypesettingError
from quizprop.render.sketch import COLOURS, Label, Sketch, text_width

UNITS_DRAWN = 5
MOST_LABELLED = 8  # units of a layer that are all drawn, if the diagram has names or weights
_NAME_SIZE = 10
Point = tuple[float, float]


def sketch_diagram(diagram: Diagram) -> Sketch:
    """Raises TypesettingError if the diagram cannot be drawn."""
    columns = diagram.columns
    if not columns or min(column.size for column in columns) < 1:
        raise TypesettingError("A diagram needs columns, each of one unit or more.", culprit="Diagram(")
    annotated = any(column.names or column.weights for column in columns)
    radius, row_gap = _labelled_spacing(columns) if annotated else (6, 17)
    column_gap = min(140 if annotated else 90, 460 // len(columns))
    rows = [
        column.size if annotated and column.size <= MOST_LABELLED else min(column.size, UNITS_DRAWN)
        for column in columns
    ]
    top, tall = radius + 4, (max(rows) - 1) * row_gap
    units = [
        [
            ((index + 0.5) * column_gap, top + tall / 2 + (row - (count - 1) / 2) * row_gap)
            for row in range(count)
        ]
        for index, count in enumerate(rows)
    ]
    shapes: list[str] = []
    labels: list[Label] = []
    for column, drawn in zip(columns, units, strict=True):
        if len(drawn) < column.size:
            x, y = drawn.pop(len(drawn) // 2)
            shapes += [f'<circle cx="{x}" cy="{y + dy}" r=".9"/>' for dy in (-4, 0, 4)]
        shapes += (
            f'<circle cx="{x}" cy="{y}" r="{radius}" fill="#e8f0f8" stroke="{COLOURS[0]}"/>' for x, y in drawn
        )
        for (x, y), name in zip(drawn, column.names, strict=False):
            labels.append(Label(x, y + 3, name, 2 * radius - 3, _NAME_SIZE))
        for index, line in enumerate(column.caption.splitlines()):
            labels.append(Label(drawn[0][0], 2 * top + tall + 8 + 11 * index, line, column_gap - 2))
    edges = ""
    for column, (sources, targets) in zip(columns[1:], pairwise(units), strict=True):
        edges += "".join(f"M{x1} {y1}L{x2} {y2}" for x1, y1 in sources for x2, y2 in targets)
        labels += _weights(column, sources, targets, radius)
    captions = max(len(column.caption.splitlines()) for column in columns)
    lines = f'<path d="{edges}" stroke="#8d99a6" stroke-width=".5"/>'
    height = 2 * top + tall + 11 * captions + 3
    return Sketch(column_gap * len(columns), height, [lines, *shapes], [one for one in labels if one.text])


def _labelled_spacing(columns: list[Column]) -> tuple[int, int]:
    """The radius of units and the distance between them, with room for their names and weights."""
    widest = max((text_width(name, _NAME_SIZE) for column in columns for name in column.names), default=0)
    radius = min(max(12, math.ceil(widest / 2 + 1.5)), 22)
    fan = max((min(column.size, MOST_LABELLED) for column in columns if column.weights), default=0)
    return radius, max(2 * radius + 8, 52 if fan else 0, 17 * fan)


def _weights(column: Column, sources: list[Point], targets: list[Point], radius: int) -> Iterator[Label]:
    """The labels on the edges that lead to a column."""
    # Just short of where edges from neighbouring units first cross.
    along = 0.55 if len(sources) == 1 else 0.3 if len(targets) < 3 else 0.7 / len(targets)
    for (x1, y1), weights in zip(sources, column.weights, strict=False):
        if len(weights) != len(targets):
            raise TypesettingError(
                f"A row of weights has {len(weights)} entries for {len(targets)} drawn units; write weights[from][to].",
                culprit="weights",
            )
        for (x2, y2), weight in zip(targets, weights, strict=True):
            room = 2 * (min(along, 1 - along) * (x2 - x1) - radius)
            yield Label(x1 + along * (x2 - x1), y1 + along * (y2 - y1) + 3, weight, room, style="backed")
