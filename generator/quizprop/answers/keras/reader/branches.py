"""The rows and the code of a Keras model whose layers branch and merge."""

import keyword
import re
from collections.abc import Sequence

from quizprop.answers.keras.reader.functional import MERGES
from quizprop.engine import Layer, Row, ShapeError
from quizprop.engine.listed import ListedNetwork
from quizprop.engine.printing import wrapped
from quizprop.engine.rows import keras_names, trace
from quizprop.engine.values import Shape
from quizprop.frameworks import KERAS

INPUT = -1  # in place of a layer's index


def branched_network(
    shape: Shape,
    layers: Sequence[Layer],
    sources: Sequence[list[int]],
    axes: Sequence[object],
) -> ListedNetwork:
    """Follow a shape through layers that each take the outputs of their `sources`. `axes` are those of any merges."""
    names = keras_names(layers)
    rows: list[Row] = []
    for index, (layer, own) in enumerate(zip(layers, sources, strict=True)):
        given = [shape if source == INPUT else rows[source].output_shape for source in own]
        try:
            (row,) = trace(_merged(type(layer).__name__, given, axes[index]), [layer], KERAS)
        except ValueError as error:
            raise ShapeError(str(error), index) from None
        rows.append(row._replace(name=names[index], input_shape=given[0]))
    return ListedNetwork(
        KERAS, layers, rows, _code(shape, layers, sources, names), shape, "its layers branch"
    )


def _merged(kind: str, shapes: list[Shape], axis: object) -> Shape:
    """Return the one shape that a layer makes of its inputs."""
    first, misfit = (
        shapes[0],
        ValueError(f"{kind} cannot take inputs of the shapes {', '.join(map(str, shapes))}."),
    )
    if (kind in MERGES) != (len(shapes) > 1) or any(len(one) != len(first) for one in shapes):
        raise misfit
    by_axis = [set(lengths) for lengths in zip(*shapes, strict=True)]
    if kind != "Concatenate":
        stretched = [lengths - {1} or {1} for lengths in by_axis]
        if any(len(lengths) > 1 for lengths in stretched) or (kind == "Subtract" and len(shapes) > 2):
            raise misfit
        return tuple(lengths.pop() for lengths in stretched)
    if type(axis) is not int or not 0 < abs(axis) <= len(first):
        raise misfit
    place = axis - 1 if axis > 0 else axis + len(first)
    if any(len(lengths) > 1 for other, lengths in enumerate(by_axis) if other != place):
        raise misfit
    joined = None if None in by_axis[place] else sum(one[place] for one in shapes)
    return (*first[:place], joined, *first[place + 1 :])


def _code(shape: Shape, layers: Sequence[Layer], sources: Sequence[list[int]], names: Sequence[str]) -> str:
    """Write a line for each layer. Its output is a variable with the layer's name."""
    variables = {INPUT: "inputs"}
    lines = [f"inputs = Input(shape={shape})"]
    for index, (layer, own) in enumerate(zip(layers, sources, strict=True)):
        name = re.sub(r"\W|^(?=\d)", "_", names[index].lower(), flags=re.ASCII)
        while name in (*variables.values(), "model") or keyword.iskeyword(name):
            name += "_"
        variables[index] = name
        taken = ", ".join(variables[source] for source in own)
        closing = f")([{taken}])" if len(own) > 1 else f")({taken})"
        lines.append(wrapped(f"{name} = {type(layer).__name__}(", layer.arguments(), closing))
    return "\n".join([*lines, f"model = Model(inputs, {name})"])
