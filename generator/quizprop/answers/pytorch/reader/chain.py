"""Makes a chain of PyTorch's layers into the engine's Network, where the engine has them all."""

import math
from collections.abc import Iterator
from typing import Any

from quizprop import engine
from quizprop.answers.pytorch.reader.forward import Step
from quizprop.answers.pytorch.reader.layers import SIGNATURES, Arguments, family
from quizprop.answers.pytorch.reader.listing import plain, shown_arguments
from quizprop.answers.pytorch.reader.objects import Module, Shape
from quizprop.answers.pytorch.reader.shapes import SHAPE_PRESERVING
from quizprop.engine.layers.recurrent import Recurrent
from quizprop.engine.layers.stand_ins import stand_in
from quizprop.engine.rows import starts_channels_first
from quizprop.frameworks import PYTORCH
from quizprop.source.scripts.refusals import NotUnderstood
from quizprop.source.values import CannotFollow

_ACTIVATIONS = {
    "ReLU": "relu",
    "Sigmoid": "sigmoid",
    "Tanh": "tanh",
    "SELU": "selu",
    "SiLU": "silu",
    "GELU": "gelu",
}
_MOVES = ("permute", "transpose", "movedim")
_RESHAPES = ("Flatten", "Unflatten", "view", "reshape", "squeeze", "unsqueeze")


def engine_network(model: Module, steps: list[Step]) -> engine.Network | None:
    """Return the network that takes these steps, or None unless it has the model's very shapes and counts."""
    if not steps:
        return None
    try:
        layers, shapes = _stacked(steps)
        shape = steps[0].takes
        if steps[0].layer.kind in _MOVES:
            shape = steps[0].gives
        is_first = starts_channels_first(shape, layers, PYTORCH)
        network = engine.Network((*shape[1:], shape[0]) if is_first else shape, layers)
        network.code()
    except (CannotFollow, NotUnderstood, ValueError):
        return None
    held = [one for _, one in model.named_parameters()]
    counts = _count(held), _count([one for one in held if one.requires_grad])
    used = [one for step in steps for _, one in step.layer.named_parameters()]
    agrees = all(
        shapes.get(layer, row.output_shape) == row.output_shape
        for layer, row in zip(layers, network.rows, strict=True)
    )
    is_same = agrees and len(used) == len(set(used)) and counts == (network.total, network.trainable)
    return network if is_same and network.output_shape == steps[-1].gives else None


def engine_layers(module: Module, rank: int) -> list[engine.Layer]:
    """Return the engine's layers that do a module's work on an example with so many axes. Raises CannotFollow."""
    try:
        layers = list(_translated(module, rank))
    except NotUnderstood:
        raise CannotFollow from None
    for layer in layers:
        own = getattr(layer, "layer", layer)
        own.trainable = all(one.requires_grad for _, one in module.named_parameters())
    return layers


def _stacked(steps: list[Step]) -> tuple[list[engine.Layer], dict[engine.Layer, Shape]]:
    """Translate the steps, joining those that are one layer in the engine. Also return the shape after each."""
    layers: list[engine.Layer] = []
    shapes: dict[engine.Layer, Shape] = {}
    for module, takes, gives in steps:
        last = layers[-1] if layers else None
        cell = getattr(last, "layer", last)
        if module.kind in _MOVES:  # the engine moves the channels wherever a layer needs them
            if gives not in ((*takes[1:], takes[0]), (takes[-1], *takes[:-1])) or takes == gives:
                raise CannotFollow
            continue
        if module.kind == "Identity":
            continue
        if module.kind in ("last_state", "last_step"):
            if not isinstance(cell, Recurrent) or (module.kind == "last_step" and cell is not last):
                raise CannotFollow
            cell.return_sequences = False
        elif module.kind in _RESHAPES and gives:
            if last and shapes[last] != takes:
                raise CannotFollow  # the values were put in another order first
            if len(gives) > 1 and isinstance(last, engine.Flatten):
                layers.pop()
            is_first = len(gives) == 3 or (len(gives) == 2 and _next_is_convolution(steps, module))
            target = (*gives[1:], gives[0]) if is_first else gives
            layers.append(engine.Flatten() if len(gives) == 1 else engine.Reshape(target))
        elif module.kind in ("mean", "amax") and len(takes) > 1 and gives in (takes[:1], takes[-1:]):
            kind = f"Global{'Average' if module.kind == 'mean' else 'Max'}Pooling{len(takes) - 1}D"
            if (gives == takes[:1]) == (gives == takes[-1:]):
                raise CannotFollow  # the shapes do not tell which axis is left
            layers += [_engine_class(kind)(keepdims=True), engine.Flatten()]
        else:
            made = engine_layers(module, len(takes))
            takes_activation = isinstance(last, engine.Dense) or "Conv" in type(last).__name__
            if isinstance(made[0], engine.Activation) and takes_activation and not vars(last)["activation"]:
                vars(last)["activation"] = made[0].activation
                continue
            layers += made
        shapes[layers[-1]] = gives
    return layers, shapes


def _next_is_convolution(steps: list[Step], module: Module) -> bool:
    kinds = [step.layer.kind for step in steps]
    later = kinds[[step.layer for step in steps].index(module) + 1 :]
    return next((kind for kind in later if family(kind) not in SHAPE_PRESERVING), "").endswith("1d")


def _translated(module: Module, rank: int) -> Iterator[engine.Layer]:
    given, name = Arguments(module), family(module.kind)
    values = {key: plain(value) for key, value in module.arguments.items()}
    if (
        module.of
        or module.kind not in SIGNATURES
        or ... in (values.get(key) for key in ("p", "eps", "negative_slope"))
    ):
        raise CannotFollow
    match name:
        case "Linear":
            yield engine.Dense(given.size("out_features"), use_bias=given.flag("bias"))
        case "Conv" | "ConvTranspose" if values["padding_mode"] == "zeros":
            yield _convolution(given, values["padding"])
        case "MaxPool" | "AvgPool" if values.get("dilation", 1) == 1 and not given.flag("ceil_mode"):
            kind = _engine_class(f"{'Max' if name == 'MaxPool' else 'Average'}Pooling{given.rank}D")
            yield kind(values["kernel_size"], values["stride"], values["padding"] or "valid")
        case "AdaptiveAvgPool" | "AdaptiveMaxPool" if set(given.sizes("output_size", given.rank)) == {1}:
            yield _engine_class(f"Global{'Max' if 'Max' in name else 'Average'}Pooling{given.rank}D")(
                keepdims=True
            )
        case "BatchNorm" if given.flag("track_running_stats") and isinstance(values["momentum"], float):
            scale = given.flag("affine")
            yield engine.BatchNormalization(
                momentum=round(1 - values["momentum"], 12),
                epsilon=values["eps"],
                scale=scale,
                center=scale and given.flag("bias"),
            )
        case "LayerNorm" if len(given.sizes("normalized_shape")) == 1:
            scale = given.flag("elementwise_affine")
            yield engine.LayerNormalization(
                epsilon=values["eps"], scale=scale, center=scale and given.flag("bias")
            )
        case "Embedding":
            yield engine.Embedding(given.size("num_embeddings"), given.size("embedding_dim"))
        case "RNN" | "GRU" | "LSTM" if not values.get("proj_size"):
            yield from _recurrent(given, values)
        case "Upsample" if values["mode"] == "nearest" and rank == 3 and values["size"] is None:
            yield engine.UpSampling2D(given.sizes("scale_factor", 2))
        case "ZeroPad":
            sides = given.sizes("padding", 2 * given.rank, least=0)
            yield _engine_class(f"ZeroPadding{given.rank}D")(
                (sides[2:], sides[:2]) if given.rank == 2 else sides
            )
        case "Dropout" if module.kind == name:
            yield engine.Dropout(values["p"])
        case "LeakyReLU":
            yield engine.LeakyReLU(values["negative_slope"])
        case "Softmax" if rank == 1:
            yield engine.Activation("softmax")
        case _ if name in _ACTIVATIONS and not shown_arguments(module):
            yield engine.Activation(_ACTIVATIONS[name])
        case _ if name in SHAPE_PRESERVING:
            yield stand_in(module.kind, shown_arguments(module))
        case _:
            raise CannotFollow


def _convolution(given: Arguments, padding: Any) -> engine.Layer:
    rank, is_transposed = given.rank, "Transpose" in given.kind
    options: dict[str, Any] = {"groups": given.size("groups")}
    if is_transposed:
        if given.size("groups") > 1:
            raise CannotFollow
        options = {"output_padding": _as_written(given.sizes("output_padding", rank, least=0))}
    if not isinstance(padding, str):
        padding = _as_written(given.sizes("padding", rank, least=0))
    layer: engine.Layer = _engine_class(f"Conv{rank}D{'Transpose' if is_transposed else ''}")(
        given.size("out_channels"),
        _as_written(given.sizes("kernel_size", rank)),
        _as_written(given.sizes("stride", rank)),
        padding if is_transposed else padding or "valid",
        dilation_rate=_as_written(given.sizes("dilation", rank)),
        use_bias=given.flag("bias"),
        **options,
    )
    return layer


def _recurrent(given: Arguments, values: dict[str, Any]) -> Iterator[engine.Layer]:
    """Yield a layer for each level of a stack, with the dropout that lies between two."""
    kind = _engine_class("SimpleRNN" if given.kind == "RNN" else given.kind)
    for level in range(given.size("num_layers")):
        if level and values["dropout"]:
            if values["dropout"] is ...:
                raise CannotFollow
            yield engine.Dropout(values["dropout"])
        activation = values.get("nonlinearity", "tanh")
        cell = kind(given.size("hidden_size"), activation, use_bias=given.flag("bias"), return_sequences=True)
        yield engine.Bidirectional(cell) if given.flag("bidirectional") else cell


def _engine_class(name: str) -> Any:
    if name not in engine.__all__:
        raise CannotFollow
    return getattr(engine, name)


def _as_written(sizes: Shape) -> int | Shape:
    return sizes[0] if len(set(sizes)) == 1 else sizes


def _count(parameters: list[Any]) -> int:
    return sum(math.prod(one.shape) for one in parameters)
