"""The calls of `torch.nn` that do the work of each of the engine's layers."""

from typing import Any, NamedTuple

from quizprop.engine.layers.base import Layer
from quizprop.engine.layers.core import Activation, Dense, Dropout, LeakyReLU, ReLU, Softmax
from quizprop.engine.layers.normalization import BatchNormalization, LayerNormalization
from quizprop.engine.layers.recurrent import Bidirectional, Recurrent, SimpleRNN
from quizprop.engine.layers.reshaping import Flatten, Reshape, UpSampling2D, ZeroPadding1D, ZeroPadding2D
from quizprop.engine.layers.stand_ins import StandIn
from quizprop.engine.layers.tokens import Embedding, MultiHeadAttention
from quizprop.engine.rows import Row
from quizprop.engine.values import Shape
from quizprop.frameworks import PYTORCH


class Module(NamedTuple):
    """One call of a class in `nn`."""

    name: str
    arguments: list[str]
    has_weights: bool = False


def modules(layer: Layer, row: Row) -> list[Module]:
    """List the modules of a layer, without the activation that follows its sums."""
    name = row.type_name
    if getattr(layer, "kernel_regularizer", None):
        raise ValueError("PyTorch's layers take no regularizer, so one cannot be printed.")
    match layer:
        case StandIn():
            return [Module(name, list(layer.shown))]
        case Dense():
            return [_weighted(name, row.features, layer.units, **_bias(layer.use_bias))]
        case Activation() | ReLU() | Softmax():
            return [activation_module(layer.activation or "linear", row)]
        case LeakyReLU():
            return [_module(name, layer.negative_slope)]
        case Dropout():
            return [_module(name, layer.rate)]
        case BatchNormalization() | LayerNormalization():
            return [_normalization(layer, row)]
        case Flatten():
            return [_module(name)]
        case Reshape():
            flatten = [_module("Flatten")] if len(row.input_shape) > 1 else []
            return [*flatten, _module(name, 1, tuple(length or -1 for length in row.output_shape))]
        case Embedding():
            return [_weighted(name, layer.input_dim, layer.output_dim)]
        case MultiHeadAttention():
            return [_weighted(name, row.features, layer.num_heads, **_bias(layer.use_bias), batch_first=True)]
        case Recurrent() | Bidirectional():
            return [_recurrent(layer, row)]
        case ZeroPadding1D() | ZeroPadding2D():  # PyTorch lists the last axis first
            return [_module(name, _sizes(tuple(side for axis in layer.margins[::-1] for side in axis)))]
        case UpSampling2D():
            return [_module(name, scale_factor=_sizes(layer.repeats))]
    if row.kind.startswith("Global"):
        return [_module(name, 1), *([] if vars(layer)["keepdims"] else [_module("Flatten")])]
    if "Pooling" in row.kind:
        return [_pooling(layer, name)]
    if "Conv" in row.kind:
        return _convolution(layer, row)
    raise ValueError(f"{row.kind} cannot be printed in PyTorch.")


def activation_after(layer: Layer, row: Row) -> Module | None:
    """Return the activation that a dense or convolution layer has built in, if any."""
    name = getattr(layer, "activation", None) if row.kind == "Dense" or "Conv" in row.kind else None
    return activation_module(name, row) if name and name != "linear" else None


def activation_module(name: str, row: Row) -> Module:
    """Return the module of the activation that the engine knows by this name."""
    if name not in PYTORCH.layer_names:
        raise ValueError(f"PyTorch has no module for the activation {name!r}.")
    if name == "softmax":
        return _module("Softmax", dim=1 if row.gives_first or len(row.output_shape) == 1 else -1)
    return _module(PYTORCH.layer_name(name), *([0.2] if name == "leaky_relu" else []))


def _normalization(layer: BatchNormalization | LayerNormalization, row: Row) -> Module:
    usual, options = PYTORCH.defaults["normalization"], dict[str, Any]()
    if layer.epsilon != usual["epsilon"]:
        options["eps"] = layer.epsilon
    if isinstance(layer, BatchNormalization) and layer.momentum != usual["momentum"]:
        options["momentum"] = round(1 - layer.momentum, 12)
    if layer.center and not layer.scale:
        raise ValueError("PyTorch's normalization cannot shift without scaling.")
    if not layer.scale:
        options["affine" if isinstance(layer, BatchNormalization) else "elementwise_affine"] = False
    elif not layer.center:
        options["bias"] = False
    return _weighted(row.type_name, row.features, **options)


def _recurrent(layer: Recurrent | Bidirectional, row: Row) -> Module:
    cell = layer.layer if isinstance(layer, Bidirectional) else layer
    options: dict[str, Any] = {}
    if isinstance(cell, SimpleRNN) and cell.activation == "relu":
        options["nonlinearity"] = "relu"
    elif cell.activation != "tanh":
        raise ValueError(f"PyTorch's {row.type_name} cannot have the activation {cell.activation!r}.")
    options |= {**_bias(cell.use_bias), "batch_first": True}
    if isinstance(layer, Bidirectional):
        if layer.merge_mode != "concat":
            raise ValueError("PyTorch always joins the two directions end to end.")
        options["bidirectional"] = True
    return _weighted(row.type_name, row.features, cell.units, **options)


def _pooling(layer: Any, name: str) -> Module:
    options = {} if layer.steps == layer.window else {"stride": _sizes(layer.steps)}
    options |= {"ceil_mode": True} if layer.pads == "same" else _padding(layer.pads)
    return _module(name, _sizes(layer.window), **options)


def _convolution(layer: Any, row: Row) -> list[Module]:
    name, channels, bias = row.type_name, row.features, _bias(layer.use_bias)
    window = {"kernel_size": _sizes(layer.window), **_unless(1, stride=layer.steps), **_padding(layer.pads)}
    window |= _unless(0, output_padding=getattr(layer, "extras", (0,))) | _unless(1, dilation=layer.gaps)
    before = [_module("ZeroPad1d", (layer.reach[0] - 1, 0))] if layer.pads == "causal" else []
    if not hasattr(layer, "depth_multiplier"):
        groups = _unless(1, groups=(getattr(layer, "groups", 1),))
        return [*before, _weighted(name, channels, layer.filters, **window, **groups, **bias)]
    filtered = channels * layer.depth_multiplier
    if not hasattr(layer, "filters"):
        return [_weighted(name, channels, filtered, **window, groups=channels, **bias)]
    return [
        _weighted(name, channels, filtered, **window, groups=channels, bias=False),
        _weighted(name, filtered, layer.filters, kernel_size=1, **bias),
    ]


def _padding(pads: str | Shape) -> dict[str, Any]:
    if isinstance(pads, str):
        return {"padding": pads} if pads == "same" else {}
    return _unless(0, padding=pads)


def _bias(use_bias: bool) -> dict[str, Any]:
    return {} if use_bias else {"bias": False}


def _unless(default: int, **sizes: Shape) -> dict[str, Any]:
    """Keep the arguments whose sizes by axis are not all the default."""
    return {name: _sizes(each) for name, each in sizes.items() if set(each) != {default}}


def _sizes(by_axis: Shape) -> Any:
    return by_axis[0] if len(set(by_axis)) == 1 else by_axis


def _module(name: str, /, *values: Any, **options: Any) -> Module:
    return Module(
        name, [*map(_source, values), *(f"{key}={_source(value)}" for key, value in options.items())]
    )


def _weighted(name: str, /, *values: Any, **options: Any) -> Module:
    return _module(name, *values, **options)._replace(has_weights=True)


def _source(value: Any) -> str:
    return repr(value) if isinstance(value, str) else str(value)  # NumPy's numbers have a longer repr
