"""Reads the arguments of PyTorch's classes as it does, so that their spellings become equal."""

import re
from typing import Any

from quizprop.locale import message
from quizprop.source.values import WouldRaise, is_number, is_symbolic, words

_PER_AXIS = words("kernel_size stride padding dilation output_padding output_size")
_COUNTS = words(
    "in_features out_features in_channels out_channels num_features num_embeddings embedding_dim input_size "
    "hidden_size num_layers embed_dim num_heads d_model nhead num_groups num_channels groups dim_feedforward"
)
_SWITCHES = words("bias affine elementwise_affine batch_first bidirectional shuffle nesterov inplace")
_SHARES = words("p dropout label_smoothing")
_NUMBERS = words("lr momentum weight_decay eps gamma factor step_size patience T_max max_norm clip_value")
_WITHOUT_PADDING = {"padding_mode": "zeros", "count_include_pad": True}  # settings that then change nothing
_CHOICES = {
    "reduction": ("mean", "sum", "none", "batchmean"),
    "padding_mode": ("zeros", "reflect", "replicate", "circular"),
    "approximate": ("none", "tanh"),
    "nonlinearity": ("tanh", "relu"),
}


def per_axis(value: Any, rank: int) -> tuple[int, ...]:
    """Read a size that is given once or for each axis."""
    items = tuple(value) if isinstance(value, tuple | list) else (value,)
    if len(items) not in (1, rank) or any(type(one) is not int or one < 0 for one in items):
        raise ValueError
    return items * (rank // len(items))


def rank_of(path: str) -> int:
    """Return the 2 of `Conv2d`, or 0 for a layer without such an ending."""
    return int(path[-2]) if re.search(r"[123]d$", path) else 0


def read_argument(path: str, name: str, value: Any) -> Any:
    try:
        return _read(path, name, value)
    except ValueError:
        function = path.rpartition(".")[2]
        raise WouldRaise(
            message("{function} cannot take this {name}.", function=function, name=name)
        ) from None


def _read(path: str, name: str, value: Any) -> Any:
    items = value if isinstance(value, tuple | list) else [value]
    if name in _PER_AXIS and (rank := rank_of(path)):
        if value == "valid" and "Conv" in path and "Transpose" not in path:
            return (0,) * rank
        if value is None or (name == "padding" and value == "same" and path[:-2].endswith("Conv")):
            return value
        if any(one is None or is_symbolic(one) for one in items):
            return tuple(items) * (rank if len(items) == 1 else 1)
        if (
            len(items) < rank
            and items is value
            and ("Adaptive" in path or (name == "kernel_size" and "Conv" in path))
        ):
            raise ValueError  # elsewhere, a tuple of one size stands for every axis
        return per_axis(value, rank)
    if name == "normalized_shape":
        if any(isinstance(one, float) for one in items):
            raise ValueError
        return tuple(items)
    if (
        name in ("scale_factor", "size")
        and len(items) > 1
        and all(is_number(one) and one == items[0] for one in items)
    ):
        return items[0]
    if name == "shuffle" and value is None:
        return False
    if not isinstance(value, int | float | str | tuple | list):
        return value
    is_count = name in _COUNTS or name == "batch_size"
    if (
        (is_count and (type(value) is not int or value < 0))
        or (name in _SHARES and not (isinstance(value, int | float) and 0 <= value <= 1))
        or (name in _NUMBERS and not is_number(value))
        or (name in _CHOICES and value not in _CHOICES[name])
        or (not isinstance(value, bool) and _needs_truth_value(path, name))
    ):
        raise ValueError
    return bool(value) if name in _SWITCHES else value


def _needs_truth_value(path: str, name: str) -> bool:
    """Tell whether only True and False will do. Most switches take any value, as `if` does."""
    return name == "drop_last" or (name in ("bias", "batch_first") and path.endswith(("RNN", "GRU", "LSTM")))


def settled(path: str, given: dict[str, Any]) -> dict[str, Any]:
    """Work out the arguments that depend on others, and refuse those that do not go together."""
    arguments = dict(given)
    if "Pool" in path and arguments.get("stride", 0) is None:
        arguments["stride"] = arguments["kernel_size"]
    if arguments.get("padding") == "same":
        arguments["padding"] = _same_padding(path, arguments)
    if isinstance(padding := arguments.get("padding"), tuple) and not any(padding):
        arguments |= {name: value for name, value in _WITHOUT_PADDING.items() if name in arguments}
    row, rows = arguments.get("padding_idx"), arguments.get("num_embeddings")
    if isinstance(row, int) and isinstance(rows, int) and row < 0:
        arguments["padding_idx"] = row + rows
    for name in ("kdim", "vdim"):
        if arguments.get(name, 0) is None:
            arguments[name] = arguments["embed_dim"]
    pairs = [
        ("embed_dim", "num_heads"),
        ("d_model", "nhead"),
        ("in_channels", "groups"),
        ("out_channels", "groups"),
    ]
    for whole, parts in pairs:
        size, count = arguments.get(whole), arguments.get(parts)
        if isinstance(size, int) and isinstance(count, int) and (not count or size % count):
            raise WouldRaise(message("{whole} must be a multiple of {parts}.", whole=whole, parts=parts))
    return arguments


def _same_padding(path: str, arguments: dict[str, Any]) -> Any:
    """Turn 'same' into numbers, where it adds as much on both sides."""
    if any(isinstance(step, int) and step > 1 for step in arguments["stride"]):
        raise WouldRaise(message("padding='same' cannot be used with a stride."))
    sizes = list(zip(arguments["kernel_size"], arguments["dilation"], strict=True))
    if not all(isinstance(one, int) for pair in sizes for one in pair):
        return "same"
    totals = [(size - 1) * step for size, step in sizes]
    return "same" if any(total % 2 for total in totals) else tuple(total // 2 for total in totals)
