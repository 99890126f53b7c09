"""Reading sizes off a teacher's model, and declaring parts about its layers."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any, NamedTuple

from quizprop import Draft
from quizprop.engine import Network, Row
from quizprop.engine.values import Shape
from quizprop.engine.windows import by_axis
from quizprop.frameworks import KERAS
from quizprop.helpers.models import weighted_layers
from quizprop.helpers.shape_working import explain_shape
from quizprop.helpers.summary_table import LONGEST_SUM
from quizprop.helpers.working import bias_count, count_sum, explain_count, layer_label
from quizprop.locale import gettext
from quizprop.questions.printing import print_value

RECURRENT_KINDS = ("SimpleRNN", "GRU", "LSTM", "Bidirectional")


class Ask(NamedTuple):
    """A part about one layer, for the Markdown to word."""

    name: str
    layer: str
    working: str


def layers_of(model: Network, *kinds: str) -> list[int]:
    """List the indexes of the layers of these classes."""
    return [index for index, row in enumerate(model.rows) if row.kind in kinds]


def recurrent_layers(q: Draft, model: Network) -> list[int]:
    """List the indexes of the recurrent layers, and refuse a model that has none."""
    found = layers_of(model, *RECURRENT_KINDS)
    kinds = "a SimpleRNN, GRU or LSTM" if q.framework is KERAS else "an RNN, GRU or LSTM"
    q.require_model(found, f"with {kinds} layer")
    return found


def require_short_sum(q: Draft, model: Network) -> None:
    """Refuse a model with more counts than anyone should be asked to add up."""
    q.require_model(
        len(weighted_layers(model)) <= LONGEST_SUM, f"with at most {LONGEST_SUM} layers that have parameters"
    )


def dense_widths(q: Draft, model: Network, fewest: int) -> list[int]:
    """Return the number of inputs of the first Dense layer, and then each Dense layer's units."""
    rows = [model.rows[index] for index in layers_of(model, "Dense")]
    dense = q.framework.layer_name("Dense")
    q.require_model(len(rows) >= fewest, f"with at least {fewest} {dense} layers")
    is_chain = all(first.output_shape == second.input_shape for first, second in pairwise(rows))
    q.require_model(
        is_chain and len(rows[0].input_shape) == 1, f"whose {dense} layers pass vectors on to each other"
    )
    return [shape[0] or 0 for shape in (rows[0].input_shape, *(row.output_shape for row in rows))]


def plain_dense_widths(q: Draft, model: Network, fewest: int, most: int) -> list[int]:
    """As `dense_widths`, for a model that has no other parameters."""
    rows = [row for _, row in weighted_layers(model)]
    count = fewest if fewest == most else f"{fewest} to {most}"
    q.require_model(
        fewest <= len(rows) <= most and all(row.kind == "Dense" and bias_count(row) for row in rows),
        f"whose parameters are all in {count} {q.framework.layer_name('Dense')} layers with biases",
    )
    return dense_widths(q, model, fewest)


def first_dense(q: Draft, model: Network) -> Row:
    """Return the first Dense layer's row, and give the Markdown `model` and `about`, that layer's label."""
    found = layers_of(model, "Dense")
    q.require_model(found, f"with a {q.framework.layer_name('Dense')} layer")
    return _about(q, model, found[0])


def square_convolution(q: Draft, model: Network) -> tuple[int, int, int, int, int, bool]:
    """Return the last square Conv2D's input side, channels, filters, kernel, stride, and whether it pads 'same'.

    The Markdown gets `model` and `about`, that layer's label.
    """
    index = _last_square_convolution(q, model)
    layer: Any = model.layers[index]
    side, _, channels = _about(q, model, index).input_channels_last
    return side, channels, layer.filters, layer.window[0], layer.steps[0], layer.pads == "same"


def square_padding(q: Draft, model: Network) -> int:
    """Return the zeros that `square_convolution`'s layer adds to each side; 0 unless its padding is a number."""
    pads = vars(model.layers[_last_square_convolution(q, model)])["pads"]
    return 0 if isinstance(pads, str) else int(pads[0])


def shape_working(model: Network, index: int, first: int = 0) -> str:
    """Explain a layer's output shape, after the shapes that lead to it from layer `first`."""
    pairs = list(zip(model.layers, model.rows, strict=True))
    steps = [(layer, row) for layer, row in pairs[first:index] if row.output_shape != row.input_shape]
    if not steps:
        return explain_shape(*pairs[index])
    lines = [
        f"\n  - {layer_label(row)}: {explain_shape(layer, row)}" for layer, row in [*steps, pairs[index]]
    ]
    return gettext("Follow the shape through each layer that changes it.") + "".join(lines)


def ask_shape(q: Draft, name: str, model: Network, index: int) -> Ask:
    """Declare a part for a layer's output shape, with the mistake `no-batch-axis`."""
    row = model.rows[index]
    q.shape(name, row.batch_output, batch=row.framework.batch)
    q.mistake("no-batch-axis", row.output_shape or None)
    return Ask(name, layer_label(row), shape_working(model, index))


def with_channels_last(row: Row) -> Shape | None:
    """Return the output shape of the mistake `channels-last`, or None if the channels do come last."""
    return (row.framework.batch, *row.output_channels_last) if row.gives_first else None


def ask_count(q: Draft, name: str, model: Network, index: int) -> Ask:
    """Declare a part for a layer's number of parameters, with the mistake `forgot-bias`."""
    layer, row = model.layers[index], model.rows[index]
    q.integer(name, row.params)
    q.mistake("forgot-bias", row.params - bias_count(row))
    return Ask(name, layer_label(row), explain_count(layer, row))


def buffered_statistics(model: Network) -> int:
    """Count the running means and variances that are not among the parameters."""
    return sum(2 * row.features for row in model.rows if row.buffers)


def ask_total(q: Draft, model: Network, counted: Mapping[str, int]) -> Ask:
    """Declare the part `total`. It follows through from `counted`: by part name, the layers that are asked."""
    require_short_sum(q, model)
    rest = model.total - sum(model.rows[index].params for index in counted.values())
    q.integer("total", " + ".join([*counted, str(rest)]))
    if statistics := buffered_statistics(model):
        q.mistake("statistics-as-parameters", model.total + statistics)
    total = print_value(model.total, "text")
    lines = [
        f"\n  - {layer_label(row)}: ${count_sum(layer, row)} = {print_value(row.params, 'math')}$"
        for layer, row in weighted_layers(model)
    ]
    return Ask(
        "total",
        "",
        gettext("The layers that have parameters add up to {total}.", total=total) + "".join(lines),
    )


def _last_square_convolution(q: Draft, model: Network) -> int:
    found = [
        index for index in layers_of(model, "Conv2D") if _is_square(model.layers[index], model.rows[index])
    ]
    q.require_model(
        found,
        f"with a {q.framework.layer_name('Conv2D')} layer that has a square input, a square kernel and no dilation",
    )
    return found[-1]


def _is_square(layer: Any, row: Row) -> bool:
    """Say whether a convolution has an input of known size and no dilation, and treats height and width alike."""
    pairs = [row.input_channels_last[:2], layer.window, layer.steps, by_axis(layer.pads, 2)]
    return (
        None not in row.input_shape and max(layer.gaps) == 1 and all(down == across for down, across in pairs)
    )


def _about(q: Draft, model: Network, index: int) -> Row:
    q.given(model=model)
    q.show(about=layer_label(model.rows[index]))
    return model.rows[index]
