"""The layers that have weights: their parameters' shapes, and what they do to sample arrays.

Only a Linear layer's weights, an embedding's and a normalization's can be written out in a formula, so only they are
exact. The others give the right shape, and entries that depend on the input as the real ones do.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from quizprop.answers.pytorch.arguments import rank_of
from quizprop.answers.pytorch.arithmetic import floats
from quizprop.answers.pytorch.functional import layer_norm, linear, standardized, unsuited, windows
from quizprop.answers.pytorch.objects import TorchObject
from quizprop.answers.pytorch.tensor import bounded, held, held_noise, scrambled
from quizprop.source import lazy
from quizprop.source.arrays import is_array
from quizprop.source.values import CannotFollow, is_symbolic

Shapes = dict[str, tuple[int, ...]]
_GATES = {"RNN": 1, "GRU": 3, "LSTM": 4}
_WITH_WEIGHTS = (
    "Linear",
    "Bilinear",
    "Conv",
    "Norm",
    "Embedding",
    "PReLU",
    "Attention",
    "Transformer",
    *_GATES,
)


def has_weights(name: str) -> bool:
    return any(word in name for word in _WITH_WEIGHTS)


def parameter_shapes(layer: TorchObject) -> Shapes | None:
    """Give the shape of each of a layer's own parameters, or None if they are not known."""
    name, given = layer.name, layer.arguments
    if not has_weights(name):
        return {} if layer.path else None
    if not is_settled(layer):
        return None
    if name in _GATES and not given.get("proj_size") and given["num_layers"] < 16:
        return _recurrent_shapes(_GATES[name] * given["hidden_size"], given)
    if name == "Linear":
        weight = given["out_features"], given["in_features"]
    elif name[:-2] == "Conv":
        weight = given["out_channels"], given["in_channels"] // given["groups"], *given["kernel_size"]
    elif name == "Embedding":
        return {"weight": (given["num_embeddings"], given["embedding_dim"])}
    elif name == "LayerNorm" or name.startswith("BatchNorm"):
        shape = given.get("normalized_shape") or (given["num_features"],)
        names = ("weight", "bias")[: 1 + bool(given["bias"])]
        return dict.fromkeys(names, shape) if given.get("affine", given.get("elementwise_affine")) else {}
    else:
        return None
    return {"weight": weight} | ({"bias": weight[:1]} if given["bias"] else {})


def is_settled(layer: TorchObject) -> bool:
    """Tell whether all of a layer's sizes are known."""
    given = (value for name, value in layer.arguments.items() if name not in ("device", "dtype"))
    return not any(
        is_symbolic(one) for value in given for one in (value if isinstance(value, tuple) else [value])
    )


def _recurrent_shapes(rows: int, given: dict[str, Any]) -> Shapes:
    shapes: Shapes = {}
    sides = ["", "_reverse"][: 1 + bool(given["bidirectional"])]
    for level in range(given["num_layers"]):
        inputs = given["hidden_size"] * len(sides) if level else given["input_size"]
        for side in sides:
            own: Shapes = {"weight_ih": (rows, inputs), "weight_hh": (rows, given["hidden_size"])}
            own |= {"bias_ih": (rows,), "bias_hh": (rows,)} if given["bias"] else {}
            shapes |= {f"{name}_l{level}{side}": shape for name, shape in own.items()}
    return shapes


def _linear(layer: TorchObject, weights: list[Any], input: Any) -> Any:
    weight, *bias = weights
    if not isinstance(weight, lazy.LazyArray):
        return linear(floats(input), weight, *bias)
    # Too many weights to hold: a product of two thin matrices stands for them.
    narrow = linear(floats(input), held_noise(layer.number, 2, weight.shape[1]) / math.sqrt(weight.shape[1]))
    return linear(narrow, held_noise((layer.number, 1), weight.shape[0], 2), *bias)


def _convolution(layer: TorchObject, weights: list[Any], input: Any) -> Any:
    given, rank = layer.arguments, rank_of(layer.path)
    if input.ndim not in (rank + 1, rank + 2) or floats(input).shape[-rank - 1] != given["in_channels"]:
        raise unsuited(input)
    if given["padding"] == "same":
        raise CannotFollow
    kernel, axis = given["kernel_size"], -rank - 1
    mix = held_noise(layer.number, given["in_channels"]) / math.sqrt(given["in_channels"] * math.prod(kernel))
    plane = np.expand_dims(np.tensordot(held(input), mix, (axis, 0)), axis)
    patches = windows(plane, rank, kernel, given["stride"], given["padding"], given["dilation"], 0)
    found = np.tensordot(patches, held_noise((layer.number, 1), *kernel), rank)
    scale, shift = held_noise((layer.number, 2), 2, given["out_channels"], *[1] * rank)
    bounded(found.size, given["out_channels"])
    return np.ascontiguousarray(found * 2 * scale + shift)


def _embedding(layer: TorchObject, weights: list[Any], input: Any) -> Any:
    if input.dtype.kind != "i" or (held(input) < 0).any():
        raise unsuited(input)
    return lazy.index(weights[0], input)


def _batch_norm(layer: TorchObject, weights: list[Any], input: Any) -> Any:
    rank, features = rank_of(layer.path), layer.arguments["num_features"]
    if input.ndim not in ((2, 3) if rank == 1 else (rank + 2,)) or input.shape[1] != features:
        raise unsuited(input)
    scale, shift = (
        np.reshape(one, (-1, *[1] * (input.ndim - 2))) for one in [*weights, *(1, 0)[len(weights) :]]
    )
    return standardized(input, (0, *range(2, input.ndim)), layer.arguments["eps"]) * scale + shift


def _layer_norm(layer: TorchObject, weights: list[Any], input: Any) -> Any:
    weight, bias = [*weights, None, None][:2]
    return layer_norm(input, layer.arguments["normalized_shape"], weight, bias, layer.arguments["eps"])


def _recurrent(layer: TorchObject, weights: list[Any], input: Any, hx: Any = None) -> Any:
    """Give the outputs and the last state, which repeats the last output of each direction."""
    given, sides = layer.arguments, 1 + bool(layer.arguments["bidirectional"])
    if input.ndim == 2:
        raise CannotFollow
    if input.ndim != 3 or floats(input).shape[-1] != given["input_size"]:
        raise unsuited(input)
    size, time = given["hidden_size"], int(bool(given["batch_first"]))
    shape = (sides * given["num_layers"], input.shape[1 - time], size)
    start = [] if hx is None else list(hx) if isinstance(hx, tuple | list) else [hx]
    if start and [np.shape(one) for one in start] != [shape] * (2 if layer.name == "LSTM" else 1):
        raise ValueError
    outputs, state, cell = (
        _in_full(scrambled((layer.number, part), [input, *start], one))
        for part, one in enumerate([(*input.shape[:2], sides * size), shape, shape])
    )
    state[-sides] = outputs.take(-1, time)[:, :size]
    if sides == 2:
        state[-1] = outputs.take(0, time)[:, size:]
    return outputs, ((state, cell) if layer.name == "LSTM" else state)


def _attention(layer: TorchObject, weights: list[Any], query: Any, key: Any, value: Any, **masks: Any) -> Any:
    given = layer.arguments
    if query.ndim != 3 or not all(map(is_array, masks.values())):
        raise CannotFollow
    widths = [given["embed_dim"], given["kdim"], given["vdim"]]
    if [one.shape[-1] for one in (query, key, value)] != widths or key.shape[:-1] != value.shape[:-1]:
        raise unsuited(query)
    inputs, time = (
        [query, key, value, *(masks[name] for name in sorted(masks))],
        int(bool(given["batch_first"])),
    )
    label = (layer.number, sorted(masks))
    shares = (query.shape[1 - time], query.shape[time], key.shape[time])
    return scrambled(label, inputs, query.shape), scrambled((label, 1), inputs, shares)


def _in_full(array: Any) -> Any:
    bounded(8 * array.size)
    return np.array(lazy.as_lazy(array).at(tuple(np.indices(array.shape))))


# Each takes the layer, its parameters in order, and the arguments of its `forward`.
FORWARD: dict[str, Callable[..., Any]] = {
    "Linear": _linear,
    "Embedding": _embedding,
    "LayerNorm": _layer_norm,
    "MultiheadAttention": _attention,
    **dict.fromkeys(_GATES, _recurrent),
    **{f"Conv{rank}d": _convolution for rank in (1, 2, 3)},
    **{f"BatchNorm{rank}d": _batch_norm for rank in (1, 2, 3)},
}
