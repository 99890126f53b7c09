"""What each of PyTorch's own layers holds: the shapes of its parameters and buffers, and the layers inside it."""

import re
from typing import Any

import numpy as np

from quizprop.answers.pytorch.reader.objects import Module, Shape
from quizprop.answers.pytorch.signatures import LAYERS
from quizprop.source.scripts.refusals import MAX_LAYERS, MAX_SIZE, NotUnderstood
from quizprop.source.signatures import Signatures
from quizprop.source.values import words

_DECLARED = {path.removeprefix("torch.nn."): parameters for path, parameters in LAYERS.items()}
SIGNATURES = Signatures(
    _DECLARED
    | {  # a lazy layer takes its first argument from its input
        f"Lazy{kind}": parameters.partition(", ")[2]
        for kind, parameters in _DECLARED.items()
        if kind.startswith(("Linear", "Conv", "BatchNorm"))
    }
    | dict.fromkeys(["ParameterList", "ParameterDict"], "modules=None")
    | {f"{kind}Pad{rank}d": "padding" for kind in ("Zero", "Reflection", "Replication") for rank in "123"}
    | {
        "EmbeddingBag": "num_embeddings, embedding_dim, max_norm=None, norm_type=2.0, scale_grad_by_freq=False, "
        "mode='mean', sparse=False, _weight=None, include_last_offset=False, padding_idx=None",
        "LocalResponseNorm": "size, alpha=0.0001, beta=0.75, k=1.0",
        "Hardtanh": "min_val=-1.0, max_val=1.0, inplace=False",
    }
)
# Layers without parameters whose arguments are not read.
WEIGHTLESS = re.compile(
    r"(?!AdaptiveLogSoftmax|Linear)\w*(Loss|Pool\dd|Unpool\dd|Pad\dd|[sS]huffle|shrink|Dropout)|Upsampling\w+"
    r"|Fold|Unfold|GLU|RReLU|Threshold|Softmin|Softmax2d|CosineSimilarity|PairwiseDistance"
)
_BLOCKS = {"RNN": 1, "GRU": 3, "LSTM": 4}


class Arguments:
    """A layer's arguments. Asking for one that is not known, or that PyTorch would refuse, raises NotUnderstood."""

    def __init__(self, layer: Module) -> None:
        self.kind, self.given = layer.kind, layer.arguments

    @property
    def rank(self) -> int:
        """The number of axes that a layer such as Conv2d slides along."""
        return int(self.kind[-2])

    def size(self, name: str, least: int = 1) -> int:
        return self._whole(name, self.given[name], least)

    def sizes(self, name: str, rank: int | None = None, least: int = 1) -> Shape:
        """Read one size for every axis, or one for each. Without a rank there may be any number of axes."""
        value = self.given[name]
        sizes = value if isinstance(value, tuple | list) else [value] * (rank or 1)
        if rank and len(sizes) != rank:
            raise NotUnderstood(f"{name} of {self.kind} needs {rank} numbers, not {len(sizes)}")
        return tuple(self._whole(name, one, least) for one in sizes)

    def flag(self, name: str) -> bool:
        if not isinstance(value := self.given[name], int | None):
            raise NotUnderstood(f"{name} of {self.kind} is not known", value)
        return bool(value)

    def share(self, name: str, among: str) -> int:
        """Divide one size by another."""
        each, left = divmod(self.size(name), self.size(among))
        if left:
            raise NotUnderstood(f"{self.kind} would fail: {name} is not a multiple of {among}")
        return each

    def _whole(self, name: str, value: Any, least: int) -> int:
        if not isinstance(value, int | float | str | np.number | None):
            raise NotUnderstood(f"{name} of {self.kind} is not known", value)
        if (
            isinstance(value, bool)
            or not isinstance(value, int | np.integer)
            or not least <= value <= MAX_SIZE
        ):
            raise NotUnderstood(
                f"{name} of {self.kind} must be a whole number from {least} to {MAX_SIZE:,}, not {value}"
            )
        return int(value)


def family(kind: str) -> str:
    """Name a layer's class without its number of axes: Conv for Conv2d."""
    return re.sub(r"\dd$", "", kind)


def parameter_shapes(layer: Module) -> dict[str, Shape | None]:
    """Return the shape of each of a new layer's own parameters, or None for one that it is made without."""
    given = Arguments(layer)

    def with_bias(weight: Shape, outputs: int) -> dict[str, Shape | None]:
        return {"weight": weight, "bias": (outputs,) if given.flag("bias") else None}

    def scale_and_shift(shape: Shape, switch: str) -> dict[str, Shape | None]:
        has_shift = given.flag(switch) and "bias" in given.given and given.flag("bias")
        return {"weight": shape if given.flag(switch) else None, "bias": shape if has_shift else None}

    match family(layer.kind):
        case "Linear" | "Bilinear":
            inputs = [given.size(name) for name in SIGNATURES[layer.kind].positional if name.startswith("in")]
            return with_bias((given.size("out_features"), *inputs), given.size("out_features"))
        case "Conv" | "ConvTranspose" as name:
            inputs_each, outputs_each = (
                given.share(side, "groups") for side in ("in_channels", "out_channels")
            )
            outputs = given.size("out_channels")
            channels = (outputs, inputs_each) if name == "Conv" else (given.size("in_channels"), outputs_each)
            return with_bias((*channels, *given.sizes("kernel_size", given.rank)), outputs)
        case "BatchNorm" | "InstanceNorm":
            return scale_and_shift((given.size("num_features"),), "affine")
        case "GroupNorm":
            given.share("num_channels", "num_groups")
            return scale_and_shift((given.size("num_channels"),), "affine")
        case "LayerNorm" | "RMSNorm":
            return scale_and_shift(given.sizes("normalized_shape"), "elementwise_affine")
        case "Embedding" | "EmbeddingBag":
            return {"weight": (given.size("num_embeddings"), given.size("embedding_dim"))}
        case "PReLU":
            return {"weight": (given.size("num_parameters"),)}
        case "RNN" | "GRU" | "LSTM":
            return _stacked_cells(given)
        case "RNNCell" | "GRUCell" | "LSTMCell":
            return _cell(given, given.size("input_size"), given.size("hidden_size"), "")
        case "MultiheadAttention":
            return _attention(given)
    return {}


def buffer_shapes(layer: Module) -> dict[str, Shape | None]:
    """Return the shape of each of a new layer's buffers, or None where that is not known."""
    given = Arguments(layer)
    if "track_running_stats" in layer.arguments and given.flag("track_running_stats"):
        features = (given.size("num_features"),)
        return {"running_mean": features, "running_var": features, "num_batches_tracked": ()}
    return {"weight": None} if layer.kind.endswith("Loss") else {}


def inner_layers(layer: Module) -> dict[str, tuple[str, dict[str, Any]]]:
    """Return the layers that a new layer makes for itself: by name, the class and the arguments."""
    given = layer.arguments
    if layer.kind == "MultiheadAttention":
        return {"out_proj": _linear(given["embed_dim"], given["embed_dim"], given["bias"])}
    if layer.kind not in ("TransformerEncoderLayer", "TransformerDecoderLayer"):
        return {}
    width, hidden, bias = given["d_model"], given["dim_feedforward"], given["bias"]
    attentions = words("self_attn multihead_attn" if "Decoder" in layer.kind else "self_attn")
    numbers = range(1, len(attentions) + 2)
    attention = ("MultiheadAttention", {"embed_dim": width, "num_heads": given["nhead"], "bias": bias})
    dropout = ("Dropout", {"p": given["dropout"]})
    return {
        **dict.fromkeys(attentions, attention),
        "linear1": _linear(width, hidden, bias),
        "dropout": dropout,
        "linear2": _linear(hidden, width, bias),
        **{f"norm{n}": ("LayerNorm", {"normalized_shape": width, "bias": bias}) for n in numbers},
        **{f"dropout{n}": dropout for n in numbers},
    }


def _linear(inputs: Any, outputs: Any, bias: Any) -> tuple[str, dict[str, Any]]:
    return "Linear", {"in_features": inputs, "out_features": outputs, "bias": bias}


def _stacked_cells(given: Arguments) -> dict[str, Shape | None]:
    hidden, depth = given.size("hidden_size"), given.size("num_layers")
    if depth > MAX_LAYERS:
        raise NotUnderstood(f"{given.kind} has more than {MAX_LAYERS:,} layers")
    projected = given.size("proj_size", least=0) if given.kind == "LSTM" else 0
    directions = ["", "_reverse"] if given.flag("bidirectional") else [""]
    shapes: dict[str, Shape | None] = {}
    for level in range(depth):
        inputs = (projected or hidden) * len(directions) if level else given.size("input_size")
        for direction in directions:
            shapes |= _cell(given, inputs, projected or hidden, f"_l{level}{direction}")
            if projected:
                shapes[f"weight_hr_l{level}{direction}"] = (projected, hidden)
    return shapes


def _cell(given: Arguments, inputs: int, state: int, ending: str) -> dict[str, Shape | None]:
    width = _BLOCKS[given.kind.removesuffix("Cell")] * given.size("hidden_size")
    biases = [f"bias_ih{ending}", f"bias_hh{ending}"] if given.flag("bias") else []
    weights = {f"weight_ih{ending}": (width, inputs), f"weight_hh{ending}": (width, state)}
    return {**weights, **dict.fromkeys(biases, (width,))}


def _attention(given: Arguments) -> dict[str, Shape | None]:
    width = given.size("embed_dim")
    given.share("embed_dim", "num_heads")
    keys, values = (width if given.given[name] is None else given.size(name) for name in ("kdim", "vdim"))
    shapes: dict[str, Shape | None] = {"in_proj_weight": (3 * width, width)}
    if not keys == values == width:
        shapes = {
            f"{role}_proj_weight": (width, n) for role, n in zip("qkv", (width, keys, values), strict=True)
        }
    shapes["in_proj_bias"] = (3 * width,) if given.flag("bias") else None
    return shapes | dict.fromkeys(["bias_k", "bias_v"], (1, 1, width) if given.flag("add_bias_kv") else None)
