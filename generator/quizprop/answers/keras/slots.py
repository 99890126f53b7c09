"""What Keras makes of each argument: `'adam'` and `Adam()` become one value, and `16.0` units fail."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np

from quizprop.answers.keras.binding import signature
from quizprop.answers.keras.names import STRINGS
from quizprop.answers.keras.signatures import SIGNATURES
from quizprop.answers.keras.values import Api, Call, Fails, Function, Term, is_number, is_symbolic, words

Slot = Callable[[Any], Any]
ACTIVATION_LAYERS = ("Activation", "ReLU", "LeakyReLU", "ELU", "PReLU", "Softmax", "Lambda")


class Refused(Exception):
    """The slot does not take this value."""


def make(path: str, *args: Any, **keywords: Any) -> Call:
    return library_call(path, list(args), keywords)


def library_call(path: str, args: list[Any], keywords: dict[str, Any], line: int = 0) -> Call:
    if path not in SIGNATURES:
        return Call(path, {"args": tuple(args), **keywords}, line)
    title = path.rpartition(".")[2]
    declared = signature(path)
    arguments = declared.bind(title, args, keywords)
    usual = defaults(path)
    for name, value in arguments.items():
        if name in usual and value is declared.defaults[name]:
            arguments[name] = usual[name]
        elif value is None and name in usual and name.endswith("_initializer"):
            arguments[name] = usual[name] if name == "kernel_initializer" else Term("unset", ())
        else:
            arguments[name] = fill(path, name, value)
    return Call(path, arguments, line)


@cache
def defaults(path: str) -> dict[str, Any]:
    if path not in SIGNATURES:
        return {}
    return {name: fill(path, name, value) for name, value in signature(path).defaults.items()}


def fill(path: str, name: str, value: Any) -> Any:
    """The value as the parameter `name` of `path` understands it."""
    slot = _slot(path, name)
    if slot is None or isinstance(value, Term | Function):
        return value
    try:
        return slot(value.item() if isinstance(value, np.generic) else value)
    except Refused:
        shown = value.name if isinstance(value, Api | Call) else value if _is_short(value) else "that"
        raise Fails(
            f"{name} cannot be {shown!r}" if isinstance(value, str) else f"{name} cannot be {shown}"
        ) from None


def _is_short(value: Any) -> bool:
    items = value if isinstance(value, tuple | list) else [value]
    return len(items) < 6 and all(item is None or isinstance(item, int | float | str) for item in items)


@cache
def _slot(path: str, name: str) -> Slot | None:
    if name in ("kernel_size", "strides", "pool_size", "dilation_rate", "size"):
        return partial(_window, 1 if "1D" in path else 2)
    if name == "padding" and "ZeroPadding" in path:
        return partial(_padding, 1 if "1D" in path else 2)
    if name == "padding" and "Conv" in path:  # pooling layers mind the letter case
        return lambda value: value.lower() if isinstance(value, str) else value
    if name == "learning_rate" or (name == "momentum" and path.endswith("SGD")):
        return _fraction
    if path in SIGNATURES and isinstance(signature(path).defaults.get(name), bool):
        return lambda value: bool(value) if isinstance(value, int | str | None) else value
    return _SLOTS.get(name) or _SLOTS.get("_" + name.rpartition("_")[2])


def _whole(value: Any) -> Any:
    if value is None or is_symbolic(value) or type(value) is int:
        return value
    raise Refused


def _number(value: Any) -> Any:
    if value is None or is_symbolic(value) or is_number(value):
        return value
    raise Refused


def _fraction(value: Any) -> Any:
    if isinstance(value, float) or is_symbolic(value):
        return value
    raise Refused


def _shape(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return tuple(_whole(size.item() if isinstance(size, np.generic) else size) for size in value)
    if value is None or is_symbolic(value):
        return value
    raise Refused


def _window(rank: int, value: Any) -> Any:
    sizes = (value,) * rank if type(value) is int else _shape(value)
    if isinstance(sizes, tuple) and len(sizes) != rank:
        raise Refused
    return sizes


def _padding(rank: int, value: Any) -> Any:
    """Cells added before and after, for each axis."""
    axes = value if rank == 2 and isinstance(value, tuple | list) else [value] * rank
    if len(axes) != rank:
        raise Refused
    return tuple(_window(2, axis) for axis in axes)


def _activation(value: Any) -> Any:
    if value is None:
        value = "linear"
    if isinstance(value, str) and value in STRINGS["keras.activations"]:
        return Api(f"keras.activations.{STRINGS['keras.activations'][value]}")
    if isinstance(value, Api) and not value.path.startswith("keras.layers"):
        return value
    if isinstance(value, Call) and value.name in ACTIVATION_LAYERS:
        return value
    raise Refused


def _instance(module: str, value: Any) -> Any:
    """An object of `module`, from its name, its class, its function or itself."""
    if value is None:
        return None
    if isinstance(value, str):
        known = STRINGS[module].get(value)
        return make(f"{module}.{known}") if known else Call(f"{module}.{value}", {})
    if isinstance(value, Api):
        owner, _, name = value.path.rpartition(".")
        if value.path in SIGNATURES:
            value = make(value.path)
        elif owner in ("keras.losses", "keras.metrics") and ("_" in name or name in ("huber", "hinge")):
            return _instance(module, name)  # the function that the class wraps
        else:
            return Call(f"{value.path}()", {})
    if not isinstance(value, Call):
        raise Refused
    return value


def _loss(value: Any) -> Any:
    if isinstance(value, tuple | list) and len(value) == 1:
        value = value[0]
    if isinstance(value, str) and value.lower() in ("crossentropy", "ce"):
        return Call("any crossentropy", {})
    return (
        value
        if isinstance(value, tuple | list | dict | Term | Function)
        else _instance("keras.losses", value)
    )


def _metric(value: Any) -> Any:
    if isinstance(value, Term | Function):
        return value
    if isinstance(value, str) and value.lower() in ("accuracy", "acc"):
        return Call("any accuracy", {"name": value})
    if value is None:
        raise Refused
    if isinstance(value, tuple | list):
        return Term("metrics", tuple(value))
    metric = _instance("keras.metrics", value)
    if metric.path.startswith("keras.losses") and f"keras.metrics.{metric.name}" in SIGNATURES:
        metric = make(f"keras.metrics.{metric.name}", name=metric.arguments["name"])
    # A string is also the metric's key in the history.
    return Call(metric.path, metric.arguments | {"name": value}) if isinstance(value, str) else metric


def _metrics(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return [_metric(item) for item in value]
    if value is None or isinstance(value, dict):
        return value or []
    raise Refused


def _callbacks(value: Any) -> Any:
    return list(value) if isinstance(value, tuple | list) else [] if value is None else [value]


def _dtype(value: Any) -> Any:
    return value.name if isinstance(value, Api) else value


_SLOTS: dict[str, Slot] = {
    **dict.fromkeys(
        words(
            "units filters epochs batch_size input_dim output_dim num_heads key_dim groups depth_multiplier "
            "num_classes maxlen"
        ),
        _whole,
    ),
    **dict.fromkeys(("rate", "validation_split", "momentum", "patience"), _number),
    **dict.fromkeys(("shape", "input_shape", "batch_shape", "target_shape"), _shape),
    "_activation": _activation,
    "_initializer": partial(_instance, "keras.initializers"),
    "_regularizer": partial(_instance, "keras.regularizers"),
    "_constraint": partial(_instance, "keras.constraints"),
    "optimizer": partial(_instance, "keras.optimizers"),
    "loss": _loss,
    "metrics": _metrics,
    "callbacks": _callbacks,
    "dtype": _dtype,
    "data_format": lambda value: (
        None if isinstance(value, str) and value.lower() == "channels_last" else value
    ),
}
