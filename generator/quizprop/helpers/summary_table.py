"""Any model's `summary()` table, with some cells left blank and declared as parts."""

import math
from typing import NamedTuple

from quizprop import Draft
from quizprop.engine import Layer, Network, Row
from quizprop.engine.layers.recurrent import Recurrent
from quizprop.helpers.shape_working import explain_shape
from quizprop.helpers.working import bias_count, explain_count, layer_label

BLANK_SHAPES, BLANK_COUNTS = 2, 3  # at most; one count of a layer without weights is added
LONGEST_SUM = 12  # nobody is asked to add up more layers than this


class Blank(NamedTuple):
    """A cell that is asked for."""

    name: str  # of its part
    asks: str  # "shape" or "count"
    layer: str
    working: str


class Line(NamedTuple):
    """A row of the printed table. A cell is its value, a part's name, or None if it is withheld."""

    layer: str
    shape: tuple[int | None, ...] | str | None
    params: int | str


def blank_table(q: Draft, model: Network) -> tuple[list[Line], list[Blank]]:
    """Choose the blank cells and declare a part for each. Return the table's lines and its blanks."""
    blank_shapes, blank_counts = _choose_shapes(q, model.rows), _choose_counts(q, model.rows)
    lines, blanks = [], []
    shape_part = ""  # the part that asks for the latest shape, if that is blank
    for index, (layer, row) in enumerate(zip(model.layers, model.rows, strict=True)):
        line = Line(layer_label(row), (None, *row.output_shape), row.params)
        input_part = shape_part
        if index in blank_shapes:
            shape_part = f"shape_{index}"
            blanks.append(_ask_shape(q, shape_part, layer, row))
            line = line._replace(shape=shape_part)
        elif shape_part and row.output_shape == row.input_shape:
            line = line._replace(shape=None)  # it would give the blank above it away
        else:
            shape_part = ""
        if index in blank_counts:
            count_part = f"count_{index}"
            blanks.append(_ask_count(q, count_part, layer, row, input_part))
            line = line._replace(params=count_part)
        lines.append(line)
    return lines, blanks


def _choose_shapes(q: Draft, rows: list[Row]) -> list[int]:
    """Choose layers that change the shape, never two in succession, so that each one's input is printed."""
    changing = [index for index, row in enumerate(rows) if row.output_shape != row.input_shape]
    picked: list[int] = []
    for index in _shuffled_by_kind(q, rows, changing):
        if all(abs(changing.index(index) - changing.index(other)) > 1 for other in picked):
            picked.append(index)
    return picked[:BLANK_SHAPES] or [0]


def _choose_counts(q: Draft, rows: list[Row]) -> list[int]:
    """Choose some layers that have weights, and one that has none."""
    weighted = [index for index, row in enumerate(rows) if row.params]
    weightless = [index for index, row in enumerate(rows) if not row.params]
    # The count of a layer that has a twin could be copied from the twin's row.
    weights = [row.weight_shapes for row in rows]
    unique = [index for index in weighted if weights.count(weights[index]) == 1]
    return _shuffled_by_kind(q, rows, unique or weighted)[:BLANK_COUNTS] + q.form.shuffled(weightless)[:1]


def _shuffled_by_kind(q: Draft, rows: list[Row], indexes: list[int]) -> list[int]:
    """Shuffle the indexes, with one layer of each kind before any second one."""
    order = q.form.shuffled(indexes)
    kinds = [rows[index].kind for index in order]
    return [order[place] for place in sorted(range(len(order)), key=lambda at: kinds[:at].count(kinds[at]))]


def _ask_shape(q: Draft, name: str, layer: Layer, row: Row) -> Blank:
    q.shape(name, (None, *row.output_shape))
    if row.output_shape:
        q.mistake("no-batch-axis", row.output_shape)
    q.mistake("shape-unchanged", (None, *row.input_shape))
    return Blank(name, "shape", layer_label(row), explain_shape(layer, row))


def _ask_count(q: Draft, name: str, layer: Layer, row: Row, input_part: str) -> Blank:
    q.integer(name, _count_formula(layer, row, input_part))
    if not row.params:
        if row.output_shape:
            q.mistake("weightless-layer", row.output_shape[-1])
    elif row.kind == "LayerNormalization":
        q.mistake("no-normalization", 0)
        q.mistake("batch-for-layer-norm", row.params + 2 * row.input_shape[-1])
    elif row.kind == "BatchNormalization":
        q.mistake("no-normalization", 0)
        q.mistake("no-moving-statistics", row.params - 2 * row.input_shape[-1])
    else:
        if bias_count(row):
            q.mistake("forgot-bias", row.params - bias_count(row))
        if "Conv" in row.kind:
            q.mistake("forgot-channels", _count_for_features(layer, row, 1))
        if isinstance(layer, Recurrent) and layer.blocks > 1:
            q.mistake("no-gates", row.params // layer.blocks)
        if row.kind == "Bidirectional":
            q.mistake("one-direction", row.params // 2)
    return Blank(name, "count", layer_label(row), explain_count(layer, row))


def _count_formula(layer: Layer, row: Row, input_part: str) -> int | str:
    """Give a layer's count, as a formula over its input's shape if a part asks for that.

    Every count is linear in the input's last axis, so it can follow the student's own shape.
    """
    if not input_part or not row.params or row.kind == "Embedding":
        return row.params
    features = row.input_shape[-1]
    per_feature = _count_for_features(layer, row, features + 1) - row.params
    return f"{per_feature} * {input_part}[-1] + {row.params - per_feature * features}"


def _count_for_features(layer: Layer, row: Row, features: int) -> int:
    """Count the parameters that the layer would have if its input's last axis had this length."""
    return sum(map(math.prod, layer.weight_shapes((*row.input_shape[:-1], features)).values()))
