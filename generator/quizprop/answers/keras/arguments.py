"""What Keras makes of each argument: `'adam'` and `Adam()` become one value, and `16.0` units fail."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from quizprop.answers.keras.names import STRINGS
from quizprop.answers.keras.signatures import RARE_PARAMETERS, SIGNATURES
from quizprop.locale import message
from quizprop.source.signatures import Signatures
from quizprop.source.values import (
    Call,
    DefinedFunction,
    LibraryName,
    Unevaluated,
    WouldRaise,
    is_number,
    is_symbolic,
    words,
)

Reader = Callable[[Any], Any]  # gives a value as one parameter understands it
ACTIVATION_LAYERS = ("Activation", "ReLU", "LeakyReLU", "ELU", "PReLU", "Softmax", "Lambda")
# What the strings 'crossentropy' and 'accuracy' stand for, until the shapes settle which one.
ANY_CROSSENTROPY = "keras.any crossentropy"
ANY_ACCURACY = "keras.any accuracy"


class InvalidArgument(Exception):
    """The parameter does not take this value."""


def read_argument(path: str, name: str, value: Any) -> Any:
    """Return the value as the parameter `name` of `path` understands it."""
    if value is None and name.endswith("_initializer") and name in CALLS.defaults(path):
        return CALLS.defaults(path)[name] if name == "kernel_initializer" else Unevaluated("unset", ())
    reader = _reader_for(path, name)
    if reader is None or isinstance(value, Unevaluated | DefinedFunction):
        return value
    try:
        return reader(value.item() if isinstance(value, np.generic) else value)
    except InvalidArgument:
        if isinstance(value, LibraryName | Call):
            shown = value.name
        elif _is_short(value):
            shown = repr(value) if isinstance(value, str) else str(value)
        else:
            raise WouldRaise(message("{name} cannot be that.", name=name)) from None
        raise WouldRaise(message("{name} cannot be {value}.", name=name, value=shown)) from None


CALLS = Signatures(SIGNATURES, read_argument)


def keras_call(path: str, *args: Any, **keywords: Any) -> Call:
    """Describe a call as if the source had made it."""
    return CALLS.bind(path, list(args), keywords, rare=RARE_PARAMETERS)


def _is_short(value: Any) -> bool:
    items = value if isinstance(value, tuple | list) else [value]
    return len(items) < 6 and all(item is None or isinstance(item, int | float | str) for item in items)


def _reader_for(path: str, name: str) -> Reader | None:
    if name in ("kernel_size", "strides", "pool_size", "dilation_rate", "size"):
        return partial(_window, 1 if "1D" in path else 2)
    if name == "padding" and "ZeroPadding" in path:
        return partial(_padding, 1 if "1D" in path else 2)
    if name == "padding" and "Conv" in path:  # pooling layers mind the letter case
        return lambda value: value.lower() if isinstance(value, str) else value
    if name == "learning_rate" or (name == "momentum" and path.endswith("SGD")):
        return _float
    if path in SIGNATURES and isinstance(CALLS[path].defaults.get(name), bool):
        return lambda value: bool(value) if isinstance(value, int | str | None) else value
    return _READERS.get(name) or _READERS.get("_" + name.rpartition("_")[2])


def _whole_number(value: Any) -> Any:
    if value is None or is_symbolic(value) or type(value) is int:
        return value
    raise InvalidArgument


def _number(value: Any) -> Any:
    if value is None or is_symbolic(value) or is_number(value):
        return value
    raise InvalidArgument


def _float(value: Any) -> Any:
    if isinstance(value, float) or is_symbolic(value):
        return value
    raise InvalidArgument


def _shape(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return tuple(_whole_number(size.item() if isinstance(size, np.generic) else size) for size in value)
    if value is None or is_symbolic(value):
        return value
    raise InvalidArgument


def _window(rank: int, value: Any) -> Any:
    sizes = (value,) * rank if type(value) is int else _shape(value)
    if isinstance(sizes, tuple) and len(sizes) != rank:
        raise InvalidArgument
    return sizes


def _padding(rank: int, value: Any) -> Any:
    """Read a padding as the cells added before and after, for each axis."""
    axes = value if rank == 2 and isinstance(value, tuple | list) else [value] * rank
    if len(axes) != rank:
        raise InvalidArgument
    return tuple(_window(2, axis) for axis in axes)


def _activation(value: Any) -> Any:
    if value is None:
        value = "linear"
    if isinstance(value, str) and value in STRINGS["keras.activations"]:
        return LibraryName(f"keras.activations.{STRINGS['keras.activations'][value]}")
    if isinstance(value, LibraryName) and not value.path.startswith("keras.layers"):
        return value
    if isinstance(value, Call) and value.name in ACTIVATION_LAYERS:
        return value
    raise InvalidArgument


def _instance(module: str, value: Any) -> Any:
    """Read an object of `module`, from its name, its class, its function or itself."""
    if value is None:
        return None
    if isinstance(value, str):
        known = STRINGS[module].get(value)
        return keras_call(f"{module}.{known}") if known else Call(f"{module}.{value}", {})
    if isinstance(value, LibraryName):
        owner, _, name = value.path.rpartition(".")
        if value.path in SIGNATURES:
            value = keras_call(value.path)
        elif owner in ("keras.losses", "keras.metrics") and ("_" in name or name in ("huber", "hinge")):
            return _instance(module, name)  # the function that the class wraps
        else:
            return Call(f"{value.path}()", {})
    if not isinstance(value, Call):
        raise InvalidArgument
    return value


def _loss(value: Any) -> Any:
    if isinstance(value, tuple | list) and len(value) == 1:
        value = value[0]
    if isinstance(value, str) and value.lower() in ("crossentropy", "ce"):
        return Call(ANY_CROSSENTROPY, {})
    return (
        value
        if isinstance(value, tuple | list | dict | Unevaluated | DefinedFunction)
        else _instance("keras.losses", value)
    )


def _metric(value: Any) -> Any:
    if isinstance(value, Unevaluated | DefinedFunction):
        return value
    if isinstance(value, str) and value.lower() in ("accuracy", "acc"):
        return Call(ANY_ACCURACY, {"name": value})
    if value is None:
        raise InvalidArgument
    if isinstance(value, tuple | list):
        return Unevaluated("metrics", tuple(value))
    metric = _instance("keras.metrics", value)
    if metric.path.startswith("keras.losses") and f"keras.metrics.{metric.name}" in SIGNATURES:
        metric = keras_call(f"keras.metrics.{metric.name}", name=metric.arguments["name"])
    # A string is also the metric's key in the history.
    return Call(metric.path, metric.arguments | {"name": value}) if isinstance(value, str) else metric


def _metrics(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return [_metric(item) for item in value]
    if value is None or isinstance(value, dict):
        return value or []
    raise InvalidArgument


def _callbacks(value: Any) -> Any:
    return list(value) if isinstance(value, tuple | list) else [] if value is None else [value]


def _dtype(value: Any) -> Any:
    return value.name if isinstance(value, LibraryName) else value


# By the parameter's name, or by its last word after an underscore.
_READERS: dict[str, Reader] = {
    **dict.fromkeys(
        words(
            "units filters epochs batch_size input_dim output_dim num_heads key_dim groups depth_multiplier "
            "num_classes maxlen"
        ),
        _whole_number,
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
