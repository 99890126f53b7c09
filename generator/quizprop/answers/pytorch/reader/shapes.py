"""The shape that each layer, function and method gives. Here a shape includes its batch axis."""

import math
from typing import Any

from quizprop.answers.pytorch.reader.layers import SIGNATURES, Arguments, family
from quizprop.answers.pytorch.reader.objects import Module, Shape
from quizprop.source.signatures import Signatures
from quizprop.source.values import CannotFollow, words

ACTIVATIONS = words("""
    ReLU ReLU6 LeakyReLU ELU CELU SELU GELU SiLU Mish Sigmoid LogSigmoid Tanh Hardtanh Hardsigmoid Hardswish Softplus
    Softsign Softmax LogSoftmax
""")
SHAPE_PRESERVING = frozenset([*ACTIVATIONS, *words("Identity Dropout AlphaDropout LocalResponseNorm")])

_POOL = "kernel_size, stride=None, padding=0"
# A function or a method → the class that does the same, or else a name of its own, and its other parameters.
_FUNCTIONS = {
    **{
        kind.lower().replace("leaky", "leaky_").replace("logsoft", "log_soft"): (
            kind,
            SIGNATURES.declared[kind],
        )
        for kind in ACTIVATIONS
    },
    **{
        name.replace("#", rank): (
            kind.replace("#", rank),
            parameters or SIGNATURES.declared[kind.replace("#", rank)],
        )
        for name, (kind, parameters) in {
            "max_pool#d": ("MaxPool#d", f"{_POOL}, dilation=1, ceil_mode=False, return_indices=False"),
            "avg_pool#d": ("AvgPool#d", ""),
            "adaptive_avg_pool#d": ("AdaptiveAvgPool#d", ""),
            "adaptive_max_pool#d": ("AdaptiveMaxPool#d", ""),
            "dropout#d": ("Dropout#d", "p=0.5, training=True, inplace=False"),
        }.items()
        for rank in "123"
    },
    "dropout": ("Dropout", "p=0.5, training=True, inplace=False"),
    "interpolate": ("Upsample", SIGNATURES.declared["Upsample"]),
    "flatten": ("Flatten", "start_dim=0, end_dim=-1"),
    "unflatten": ("Unflatten", "dim, unflattened_size"),
    **{name: (name, "*shape") for name in ("view", "reshape", "permute")},
    **{name: (name, "dim0, dim1") for name in ("transpose", "movedim")},
    **{name: (name, "dim=None, keepdim=False") for name in ("mean", "sum", "amax", "squeeze", "unsqueeze")},
}
FUNCTIONS = Signatures({name: parameters for name, (_, parameters) in _FUNCTIONS.items()})


class Misfit(Exception):
    """A layer cannot take an input of this shape. The argument completes "it …"."""


def function_as_layer(name: str, args: list[Any], keywords: dict[str, Any], line: int) -> Module:
    """Describe a call of one of the `FUNCTIONS`, without its tensor, as a layer."""
    keywords = {"dim" if key == "axis" else key: value for key, value in keywords.items()}
    return Module(
        None, line, kind=_FUNCTIONS[name][0], arguments=FUNCTIONS[name].bind(name, args, keywords, ())
    )


def output_shape(layer: Module, shape: Shape) -> Shape:
    """Return what a layer makes of this shape. Raises Misfit, or CannotFollow or NotUnderstood if it is not known."""
    given, name = Arguments(layer), family(layer.kind)
    if layer.problem or layer.arguments.get("return_indices"):
        raise CannotFollow
    if name in SHAPE_PRESERVING or name in ("PReLU", "arithmetic"):
        return shape
    match name:
        case "Linear":
            _require(shape[-1:], (given.size("in_features"),), "features")
            return (*shape[:-1], given.size("out_features"))
        case "Conv" | "ConvTranspose":
            lengths = _lengths(shape, given.rank)
            _require(shape[1:2], (given.size("in_channels"),), "channels")
            slide = _slid if name == "Conv" else _spread
            return (shape[0], given.size("out_channels"), *slide(given, lengths))
        case "MaxPool" | "AvgPool":
            return (*shape[:2], *_slid(given, _lengths(shape, given.rank)))
        case "AdaptiveAvgPool" | "AdaptiveMaxPool":
            _lengths(shape, given.rank)
            return (*shape[:2], *given.sizes("output_size", given.rank))
        case "ZeroPad" | "ReflectionPad" | "ReplicationPad":
            sides = given.sizes("padding", 2 * given.rank, least=0)[::-1]  # the last axis is listed first
            lengths = _lengths(shape, given.rank)
            return (*shape[:2], *(n + sum(sides[2 * axis : 2 * axis + 2]) for axis, n in enumerate(lengths)))
        case "Upsample" if layer.arguments["size"] is not None:
            return (*shape[:2], *given.sizes("size", len(shape) - 2))
        case "Upsample":
            factors = given.sizes("scale_factor", len(shape) - 2)
            return (*shape[:2], *map(math.prod, zip(shape[2:], factors, strict=True)))
        case "BatchNorm" | "InstanceNorm" | "GroupNorm":
            if name != "GroupNorm" and (given.rank, len(shape)) != (1, 2):
                _lengths(shape, given.rank)
            _require(
                shape[1:2],
                (given.size("num_channels" if name == "GroupNorm" else "num_features"),),
                "channels",
            )
            return shape
        case "LayerNorm" | "RMSNorm":
            wanted = given.sizes("normalized_shape")
            _require(shape[-len(wanted) :], wanted, "features")
            return shape
        case "Embedding":
            return (*shape, given.size("embedding_dim"))
        case "RNN" | "GRU" | "LSTM" if given.flag("batch_first") and len(shape) == 3:
            _require(shape[-1:], (given.size("input_size"),), "features")
            width = given.size("proj_size" if layer.arguments.get("proj_size") else "hidden_size")
            return (*shape[:-1], width * (1 + given.flag("bidirectional")))
        case "last_state" | "last_step":
            return (shape[0], *shape[2:])
    return _rearranged(layer.kind, layer.arguments, shape)


def _rearranged(kind: str, given: dict[str, Any], shape: Shape) -> Shape:
    """Follow the operations that only move, join or drop axes."""
    order = list(range(len(shape)))
    match kind:
        case "Flatten":
            start, end = _axis(given["start_dim"], len(shape)), _axis(given["end_dim"], len(shape)) + 1
            return (*shape[:start], math.prod(shape[start:end]), *shape[end:])
        case "Unflatten":
            axis = _axis(given["dim"], len(shape))
            return (
                *shape[:axis],
                *_filled(sizes_in([given["unflattened_size"]]), shape[axis]),
                *shape[axis + 1 :],
            )
        case "view" | "reshape":
            return _filled(sizes_in(given["shape"]), math.prod(shape))
        case "unsqueeze":
            axis = _axis(given["dim"], len(shape) + 1)
            return (*shape[:axis], 1, *shape[axis:])
        case "mean" | "sum" | "amax" | "squeeze" if isinstance(given["keepdim"], bool):
            axes = (
                order
                if given["dim"] is None
                else [_axis(one, len(shape)) for one in sizes_in([given["dim"]])]
            )
            if given["keepdim"]:
                return tuple(1 if axis in axes else n for axis, n in enumerate(shape))
            return tuple(
                n for axis, n in enumerate(shape) if axis not in axes or (kind == "squeeze" and n > 1)
            )
        case "permute":
            order = [_axis(one, len(shape)) for one in sizes_in(given["shape"])]
            if sorted(order) != list(range(len(shape))):
                raise Misfit(f"takes {len(order)} axes")
        case "transpose":
            first, second = _axis(given["dim0"], len(shape)), _axis(given["dim1"], len(shape))
            order[first], order[second] = second, first
        case "movedim":
            order.insert(_axis(given["dim1"], len(shape)), order.pop(_axis(given["dim0"], len(shape))))
        case _:
            raise CannotFollow
    return tuple(shape[axis] for axis in order)


def sizes_in(args: Any) -> Shape:
    """Read whole numbers that are given one by one, or as one sequence."""
    sizes = args[0] if len(args) == 1 and isinstance(args[0], tuple | list) else args
    if len(sizes) > 8 or not all(hasattr(type(n), "__index__") and not getattr(n, "ndim", 0) for n in sizes):
        raise CannotFollow
    return tuple(map(int, sizes))


def _axis(axis: Any, rank: int) -> int:
    if type(axis) is not int:
        raise CannotFollow
    if not -rank <= axis < rank:
        raise Misfit(f"needs an axis {axis}")
    return axis % rank


def _filled(sizes: Shape, values: int) -> Shape:
    """Work out the -1 among these sizes, if there is one."""
    rest = values // max(abs(math.prod(sizes)), 1)
    filled = tuple(rest if n == -1 else n for n in sizes)
    if math.prod(filled) != values or min(filled, default=1) < 1:
        raise Misfit("needs another number of values")
    return filled


def _require(found: Shape, wanted: Shape, what: str) -> None:
    if found != wanted:
        raise Misfit(f"takes {' × '.join(map(str, wanted))} {what}")


def _lengths(shape: Shape, rank: int) -> Shape:
    if len(shape) != rank + 2:
        raise Misfit(f"takes (N, channels, {('length', 'height, width', 'depth, height, width')[rank - 1]})")
    return shape[2:]


def _windows(given: Arguments) -> list[tuple[int, ...]]:
    """List for each axis how far the window reaches, its stride, and the padding on each side."""
    rank, kernel = given.rank, given.sizes("kernel_size", given.rank)
    gaps = given.sizes("dilation", rank) if "dilation" in given.given else (1,) * rank
    strides = kernel if given.given["stride"] is None else given.sizes("stride", rank)
    pads = (0,) * rank if given.given["padding"] == "valid" else given.sizes("padding", rank, least=0)
    return [(gap * (k - 1) + 1, *rest) for k, gap, *rest in zip(kernel, gaps, strides, pads, strict=True)]


def _slid(given: Arguments, lengths: Shape) -> Shape:
    if given.given["padding"] == "same":
        if max(given.sizes("stride", given.rank)) > 1:
            raise Misfit("cannot have both a stride and padding='same'")
        return lengths
    rounds_up = "ceil_mode" in given.given and given.flag("ceil_mode")
    found = []
    for length, (reach, stride, pad) in zip(lengths, _windows(given), strict=True):
        steps = (length + 2 * pad - reach + (stride - 1 if rounds_up else 0)) // stride
        if steps < 0:
            raise Misfit(f"needs room for a window of {reach}")
        starts_in_padding = rounds_up and steps * stride >= length + pad
        found.append(steps if starts_in_padding else steps + 1)
    return tuple(found)


def _spread(given: Arguments, lengths: Shape) -> Shape:
    axes = zip(lengths, _windows(given), given.sizes("output_padding", given.rank, least=0), strict=True)
    found = tuple((n - 1) * stride - 2 * pad + reach + extra for n, (reach, stride, pad), extra in axes)
    if min(found) < 1:
        raise Misfit("crops the whole output")
    return found
