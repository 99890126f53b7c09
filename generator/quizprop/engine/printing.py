"""A network as Keras code, as a `summary()` table and as a diagram."""

from collections.abc import Sequence

from quizprop.engine.data import size_text
from quizprop.engine.layers.base import Layer
from quizprop.engine.layers.core import Dense
from quizprop.engine.layers.tokens import MultiHeadAttention
from quizprop.engine.rows import Row
from quizprop.engine.values import Shape
from quizprop.frameworks import Framework

WIDEST_LINE = 84


def keras_code(shape: Shape, layers: Sequence[Layer], style: str, input_style: str) -> str:
    """Write the source that builds these layers as `model`."""
    if style not in ("list", "add") or input_style not in ("Input", "input_shape"):
        raise ValueError("style is 'list' or 'add', and input_style is 'Input' or 'input_shape'.")
    if any(isinstance(layer, MultiHeadAttention) for layer in layers):
        raise ValueError("MultiHeadAttention takes two inputs, so Keras cannot run it in a Sequential model.")
    calls = [(type(layer).__name__, layer.arguments()) for layer in layers]
    if input_style == "input_shape" and calls:
        calls[0][1].append(f"input_shape={shape}")
    else:
        calls.insert(0, ("Input", [f"shape={shape}"]))
    if style == "add":
        lines = [wrapped(f"model.add({name}(", arguments, "))") for name, arguments in calls]
        return "\n".join(["model = Sequential()", *lines])
    lines = [wrapped(f"    {name}(", arguments, "),") for name, arguments in calls]
    return "\n".join(["model = Sequential([", *lines, "])"])


def wrapped(opening: str, arguments: list[str], closing: str) -> str:
    """Write one call. Arguments that do not fit go on further lines, under the first."""
    indent = " " * min(len(opening), WIDEST_LINE - len(closing) - max(map(len, arguments), default=0))
    lines = [opening]
    for position, argument in enumerate(arguments):
        gap = " " if position else ""
        if len(lines[-1] + gap + argument + closing) > WIDEST_LINE:
            lines.append(indent + argument + ",")
        else:
            lines[-1] += gap + argument + ","
    return "\n".join(lines).removesuffix(",") + closing


def open_batch(shape: Shape, framework: Framework) -> str:
    """Write a shape for a batch of any size. PyTorch has no None in its shapes, and its manual uses letters."""
    if framework.batch is None:
        return str((None, *shape))
    return f"({', '.join(['N', *('L' if length is None else str(length) for length in shape)])})"


def summary(rows: Sequence[Row], framework: Framework, buffers: int) -> str:
    """Lay the rows out as Keras's `summary()` does, in Keras's own words."""
    shapes = [open_batch(row.output_shape, framework) if row.has_shapes else "" for row in rows]
    table = [("Layer (type)", "Output Shape" if any(shapes) or not rows else "", "Param #")]
    table += [
        (f"{row.name} ({row.type_name})", shape, f"{row.params:,}")
        for row, shape in zip(rows, shapes, strict=True)
    ]
    first, second, third = (max(map(len, column)) for column in zip(*table, strict=True))
    heading, *body = (
        f"{layer:<{first}}   {shape:<{second}}   {params:>{third}}" for layer, shape, params in table
    )
    rule = "=" * len(heading)
    totals = {
        "Total": sum(row.params for row in rows),
        "Trainable": sum(row.trainable for row in rows),
        "Non-trainable" if framework.counts_statistics else "Frozen": sum(row.non_trainable for row in rows),
    }
    footer = [f"{label} params: {total:,} ({size_text(total)})" for label, total in totals.items()]
    if buffers:
        footer.append(f"Buffers, which are not parameters: {buffers:,}")
    return "\n".join([heading, rule, *body, rule, *footer])


def diagram(layers: Sequence[Layer], rows: Sequence[Row]) -> list[tuple[int, str]]:
    """List (units, role) for a diagram: the input of the first Dense layer, then each Dense layer.

    A role is "input" or Keras's name for an activation. It is an id, which the caller puts into words.
    """
    columns: list[tuple[int, str]] = []
    for layer, row in zip(layers, rows, strict=True):
        if isinstance(layer, Dense):
            columns = columns or [(row.input_shape[-1], "input")]
            columns.append((layer.units, layer.activation or "linear"))
        elif len(columns) > 1 and columns[-1][1] == "linear":
            # An activation that is a layer of its own belongs to the Dense layer before it.
            columns[-1] = (columns[-1][0], getattr(layer, "activation", None) or "linear")
    return columns
