"""A model as rows of counts: as it is written, for a summary, or flat, for a question."""

import math
from contextlib import suppress

from quizprop.answers.pytorch.reader.chain import engine_layers
from quizprop.answers.pytorch.reader.forward import Step
from quizprop.answers.pytorch.reader.layers import family
from quizprop.answers.pytorch.reader.listing import flat_parts, listing_code, parts_of, plain
from quizprop.answers.pytorch.reader.objects import Module, Parameter, Shape
from quizprop.engine import Layer, Row
from quizprop.engine.layers.stand_ins import StandIn
from quizprop.engine.listed import ListedNetwork
from quizprop.engine.rows import trace
from quizprop.frameworks import PYTORCH
from quizprop.source.values import CannotFollow

# The argument that gives the number of features which a layer takes.
_FEATURES = ("in_features", "in_channels", "num_features", "input_size", "normalized_shape")


def summary_table(model: Module, steps: list[Step], shape: Shape, no_chain: str) -> ListedNetwork:
    """List the layers in the order of the steps, with their shapes, and then those that no step uses."""
    names = {part: name for name, part in parts_of(model)}
    counted: set[Parameter] = set()
    rows = []
    for layer, takes, gives in steps:
        if layer in names or takes != gives:  # a function gets a row only if it changes the shape
            row = _row(names.get(layer, "forward"), layer, counted)
            rows.append(row._replace(input_shape=takes, output_shape=gives, has_shapes=True))
    used = {step.layer for step in steps}
    unused = [_row(name, part, counted) for part, name in names.items() if part not in used]
    rows += [row for row in unused if row.params or not steps]
    table = ListedNetwork(PYTORCH, [StandIn() for _ in rows], rows, listing_code(model), shape, no_chain)
    buffers = [size for _, one in model.named_modules() for size in one.buffers.values()]
    table.buffers = 0 if None in buffers else sum(math.prod(size or ()) for size in buffers)
    return table


def question_table(model: Module, no_chain: str) -> ListedNetwork:
    """List the layers that have parameters, without shapes, as `listing_code` names them."""
    counted: set[Parameter] = set()
    pairs = [_explained(part, _row(name, part, counted)) for name, part in flat_parts(model).items()]
    layers, rows = zip(*[(layer, row) for layer, row in pairs if row.params] or pairs, strict=True)
    return ListedNetwork(PYTORCH, layers, rows, listing_code(model), no_chain=no_chain)


def _row(name: str, part: Module | Parameter, counted: set[Parameter]) -> Row:
    """Count those of a part's parameters that are not yet `counted`, and add them to those."""
    held = part.named_parameters() if isinstance(part, Module) else [(name, part)]
    own = {key: one for key, one in held if one not in counted}
    counted.update(own.values())
    shapes = {key: one.shape or () for key, one in own.items()}
    params = sum(map(math.prod, shapes.values()))
    trainable = sum(math.prod(shapes[key]) for key, one in own.items() if one.requires_grad)
    type_name = (
        part.kind if isinstance(part, Module) and part.is_layer else getattr(part, "type_name", "Parameter")
    )
    return Row(
        name=name,
        kind=StandIn.__name__,
        input_shape=(),
        output_shape=(),
        weight_shapes=shapes,
        trainable=trainable,
        non_trainable=params - trainable,
        params=params,
        type_name=type_name.replace("_", " ") if name == "forward" else type_name,
        framework=PYTORCH,
        has_shapes=False,
    )


def _explained(part: Module | Parameter, row: Row) -> tuple[Layer, Row]:
    """Give a row the engine's own layer and its weights, where there is one, so that a solution can give its rule."""
    with suppress(CannotFollow, ValueError):
        if isinstance(part, Module):
            (layer,) = engine_layers(part, rank=1)
            features = next(
                iter(plain(part.arguments[name]) for name in _FEATURES if name in part.arguments), None
            )
            lengths = (
                int(part.kind[-2]) if "Conv" in part.kind else family(part.kind) in ("RNN", "GRU", "LSTM")
            )
            (found,) = trace(
                (*[None] * lengths, features if type(features) is int else None), [layer], PYTORCH
            )
            if found.params == row.params:
                kept = ("name", "type_name", "trainable", "non_trainable", "has_shapes")
                return layer, found._replace(**{field: getattr(row, field) for field in kept})
    return StandIn(), row
