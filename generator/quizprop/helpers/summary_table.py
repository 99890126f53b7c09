"""Choosing the cells of any model's `summary()` to leave blank, and declaring them as parts."""

import math
from typing import NamedTuple

from quizprop import Draft
from quizprop.engine import Layer, Network, Row
from quizprop.helpers.working import bias_count, explain_count, explain_shape, layer_label

SHAPES, COUNTS = 2, 3
LONGEST_SUM = 12  # nobody is asked to add up more layers than this


class Blank(NamedTuple):
    name: str
    asks: str  # "shape" or "count"
    layer: str
    working: str


class Line(NamedTuple):
    """A row of the printed table. A cell is its value, a part's name, or None if it is withheld."""

    layer: str
    shape: tuple[int | None, ...] | str | None
    params: int | str


def blank_table(q: Draft, model: Network) -> tuple[list[Line], list[Blank]]:
    shapes, counts = _shape_rows(q, model.rows), _count_rows(q, model.rows)
    lines, blanks = [], []
    source = ""  # the part that holds the shape coming into this layer, if that is blank
    for index, (layer, row) in enumerate(zip(model.layers, model.rows, strict=True)):
        line, incoming = Line(layer_label(row), (None, *row.output_shape), row.params), source
        if index in shapes:
            source = f"shape_{index}"
            slips = {"no-batch-axis": row.output_shape or None, "unchanged": (None, *row.input_shape)}
            q.shape(source, line.shape, mistakes=slips)
            blanks.append(Blank(source, "shape", line.layer, explain_shape(layer, row)))
            line = line._replace(shape=source)
        elif source and row.output_shape == row.input_shape:
            line = line._replace(shape=None)  # it would give the blank above it away
        else:
            source = ""
        if index in counts:
            name = f"count_{index}"
            q.integer(name, _count_formula(layer, row, incoming), mistakes=_count_slips(layer, row))
            blanks.append(Blank(name, "count", line.layer, explain_count(layer, row)))
            line = line._replace(params=name)
        lines.append(line)
    return lines, blanks


def _varied(q: Draft, rows: list[Row], indexes: list[int]) -> list[int]:
    """Shuffled, with one layer of each kind before any second one."""
    order = q.form.shuffled(indexes)
    kinds = [rows[index].kind for index in order]
    return [order[place] for place in sorted(range(len(order)), key=lambda at: kinds[:at].count(kinds[at]))]


def _shape_rows(q: Draft, rows: list[Row]) -> list[int]:
    """Layers that change the shape, and never two in succession, so that each one's input is printed."""
    changing = [index for index, row in enumerate(rows) if row.output_shape != row.input_shape]
    picked: list[int] = []
    for index in _varied(q, rows, changing):
        if all(abs(changing.index(index) - changing.index(other)) > 1 for other in picked):
            picked.append(index)
    return picked[:SHAPES] or [0]


def _count_rows(q: Draft, rows: list[Row]) -> list[int]:
    weighted = [index for index, row in enumerate(rows) if row.params]
    weightless = [index for index, row in enumerate(rows) if not row.params]
    # The count of a layer that has a twin could be copied from the twin's row.
    weights = [row.weight_shapes for row in rows]
    unique = [index for index in weighted if weights.count(weights[index]) == 1]
    return _varied(q, rows, unique or weighted)[:COUNTS] + q.form.shuffled(weightless)[:1]


def _count_formula(layer: Layer, row: Row, incoming: str) -> int | str:
    """Every count is linear in the input's last axis, so it can follow the student's own shape."""
    if not incoming or not row.params or row.kind == "Embedding":
        return row.params
    features = row.input_shape[-1]
    each = _params_with(layer, row, features + 1) - row.params
    return f"{each} * {incoming}[-1] + {row.params - each * features}"


def _params_with(layer: Layer, row: Row, features: int) -> int:
    return sum(map(math.prod, layer.weight_shapes((*row.input_shape[:-1], features)).values()))


def _count_slips(layer: Layer, row: Row) -> dict[str, int | None]:
    if not row.params:
        return {"weightless": row.output_shape[-1] if row.output_shape else None}
    if row.kind == "LayerNormalization":
        return {"nothing-learned": 0, "moving-statistics": row.params + 2 * row.input_shape[-1]}
    if row.kind == "BatchNormalization":
        return {"nothing-learned": 0, "no-statistics": row.params - 2 * row.input_shape[-1]}
    return {
        "forgot-bias": row.params - bias_count(row) if bias_count(row) else None,
        "one-channel": _params_with(layer, row, 1) if "Conv" in row.kind else None,
        "one-block": row.params // vars(type(layer))["blocks"] if row.kind in ("LSTM", "GRU") else None,
        "one-direction": row.params // 2 if row.kind == "Bidirectional" else None,
    }
