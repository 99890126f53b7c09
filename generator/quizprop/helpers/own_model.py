"""Reading sizes off a teacher's model, and declaring parts about its layers."""

from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

from quizprop import Draft
from quizprop.engine import Network, Row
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


def require_short_sum(q: Draft, model: Network) -> None:
    """Refuse a model with more counts than anyone should be asked to add up."""
    q.require_model(
        len(weighted_layers(model)) <= LONGEST_SUM, f"with at most {LONGEST_SUM} layers that have parameters"
    )


def dense_widths(q: Draft, model: Network, fewest: int) -> list[int]:
    """Return the number of inputs of the first Dense layer, and then each Dense layer's units."""
    rows = [model.rows[index] for index in layers_of(model, "Dense")]
    q.require_model(len(rows) >= fewest, f"with at least {fewest} Dense layers")
    is_chain = all(first.output_shape == second.input_shape for first, second in pairwise(rows))
    q.require_model(
        is_chain and len(rows[0].input_shape) == 1, "whose Dense layers pass vectors on to each other"
    )
    return [shape[0] or 0 for shape in (rows[0].input_shape, *(row.output_shape for row in rows))]


def plain_dense_widths(q: Draft, model: Network, fewest: int, most: int) -> list[int]:
    """As `dense_widths`, for a model that has no other parameters."""
    rows = [row for _, row in weighted_layers(model)]
    count = fewest if fewest == most else f"{fewest} to {most}"
    q.require_model(
        fewest <= len(rows) <= most and all(row.kind == "Dense" and bias_count(row) for row in rows),
        f"whose parameters are all in {count} Dense layers with biases",
    )
    return dense_widths(q, model, fewest)


def first_dense(q: Draft, model: Network) -> Row:
    """Return the first Dense layer's row, and give the Markdown `model` and `about`, that layer's label."""
    found = layers_of(model, "Dense")
    q.require_model(found, "with a Dense layer")
    return _about(q, model, found[0])


def square_convolution(q: Draft, model: Network) -> tuple[int, int, int, int, int, bool]:
    """Return the last square Conv2D's input side, channels, filters, kernel, stride, and whether it pads.

    The Markdown gets `model` and `about`, that layer's label.
    """
    found = []
    for index in layers_of(model, "Conv2D"):
        options, (height, width, channels) = vars(model.layers[index]), model.rows[index].input_shape
        (kernel, *_), (stride, *_) = window, steps = options["window"], options["steps"]
        if (
            height
            and channels
            and (width, *window, *steps, max(options["gaps"])) == (height, kernel, kernel, stride, stride, 1)
        ):
            found.append(
                (index, (height, channels, options["filters"], kernel, stride, options["padding"] == "same"))
            )
    q.require_model(found, "with a Conv2D layer that has a square input, a square kernel and no dilation")
    index, sizes = found[-1]
    _about(q, model, index)
    return sizes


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
    q.shape(name, (None, *row.output_shape))
    q.mistake("no-batch-axis", row.output_shape or None)
    return Ask(name, layer_label(row), shape_working(model, index))


def ask_count(q: Draft, name: str, model: Network, index: int) -> Ask:
    """Declare a part for a layer's number of parameters, with the mistake `forgot-bias`."""
    layer, row = model.layers[index], model.rows[index]
    q.integer(name, row.params)
    q.mistake("forgot-bias", row.params - bias_count(row))
    return Ask(name, layer_label(row), explain_count(layer, row))


def ask_total(q: Draft, model: Network, counted: Mapping[str, int]) -> Ask:
    """Declare the part `total`. It follows through from `counted`: by part name, the layers that are asked."""
    require_short_sum(q, model)
    rest = model.total - sum(model.rows[index].params for index in counted.values())
    q.integer("total", " + ".join([*counted, str(rest)]))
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


def _about(q: Draft, model: Network, index: int) -> Row:
    q.given(model=model)
    q.show(about=layer_label(model.rows[index]))
    return model.rows[index]
