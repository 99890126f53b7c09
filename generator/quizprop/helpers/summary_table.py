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
    blank_shapes = _choose_shapes(q, model.rows) if model.is_chain else []
    blank_counts = _choose_counts(q, model.rows)
    lines, blanks = [], []
    features = ""  # where the latest shape is blank, the formula for its number of features
    for index, (layer, row) in enumerate(zip(model.layers, model.rows, strict=True)):
        line = Line(layer_label(row), row.batch_output, row.params)
        input_features = features
        if index in blank_shapes:
            shape_part = f"shape_{index}"
            features = f"{shape_part}[{1 if row.gives_first else -1}]"
            blanks.append(_ask_shape(q, shape_part, layer, row))
            line = line._replace(shape=shape_part)
        elif features and row.output_shape == row.input_shape:
            line = line._replace(shape=None)  # it would give the blank above it away
        else:
            features = ""
        if index in blank_counts:
            count_part = f"count_{index}"
            blanks.append(_ask_count(q, count_part, layer, row, input_features))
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
    q.shape(name, row.batch_output, batch=row.framework.batch)
    if row.output_shape:
        q.mistake("no-batch-axis", row.output_shape)
    if row.gives_first:
        q.mistake("channels-last", (row.framework.batch, *row.output_channels_last))
    q.mistake("shape-unchanged", row.batch_input)
    return Blank(name, "shape", layer_label(row), explain_shape(layer, row))


def _ask_count(q: Draft, name: str, layer: Layer, row: Row, input_features: str) -> Blank:
    q.integer(name, _count_formula(layer, row, input_features))
    if not row.params:
        if row.output_shape:
            q.mistake("weightless-layer", row.output_channels_last[-1])
    elif row.kind == "LayerNormalization":
        q.mistake("no-normalization", 0)
        q.mistake("batch-for-layer-norm", row.params + 2 * row.features)
    elif row.kind == "BatchNormalization":
        q.mistake("no-normalization", 0)
        if row.buffers:
            q.mistake("statistics-as-parameters", row.params + 2 * row.features)
        else:
            q.mistake("no-moving-statistics", row.params - 2 * row.features)
    else:
        if bias_count(row):
            q.mistake("forgot-bias", row.params - bias_count(row))
        if "Conv" in row.kind and not _has_groups(layer):
            q.mistake("forgot-channels", _count_for_features(layer, row, 1))
        if isinstance(layer, Recurrent) and layer.blocks > 1:
            q.mistake("no-gates", row.params // layer.blocks)
        if isinstance(getattr(layer, "layer", layer), Recurrent) and row.framework.recurrent_biases > 1:
            q.mistake("one-recurrent-bias", row.params - bias_count(row) // 2)
        if row.kind == "Bidirectional":
            q.mistake("one-direction", row.params // 2)
    return Blank(name, "count", layer_label(row), explain_count(layer, row))


def _count_formula(layer: Layer, row: Row, input_features: str) -> int | str:
    """Give a layer's count, as a formula over its input's features if a part asks for that shape.

    Every count is linear in the input's features, so it can follow the student's own shape.
    """
    if not input_features or not row.params or row.kind == "Embedding" or _has_groups(layer):
        return row.params
    features = row.features
    per_feature = _count_for_features(layer, row, features + 1) - row.params
    return f"{per_feature} * {input_features} + {row.params - per_feature * features}"


def _count_for_features(layer: Layer, row: Row, features: int) -> int:
    """Count the parameters that the layer would have if its input had this many features."""
    return sum(map(math.prod, layer.parameter_shapes((*row.input_channels_last[:-1], features)).values()))


def _has_groups(layer: Layer) -> bool:
    """Tell whether a layer takes only some numbers of channels."""
    return getattr(layer, "groups", 1) > 1
