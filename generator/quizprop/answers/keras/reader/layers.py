"""Turns a layer's call into the engine's layer. An argument is passed on, known to change nothing, or refused."""

import inspect
from contextlib import suppress
from functools import cache
from typing import Any

from quizprop import engine
from quizprop.answers.keras.arguments import CALLS
from quizprop.answers.keras.names import snake_case
from quizprop.answers.keras.reader.functional import MERGES
from quizprop.engine.layers.stand_ins import StandIn, stand_in_class
from quizprop.errors import did_you_mean
from quizprop.source.scripts.refusals import MAX_SIZE, NotUnderstood
from quizprop.source.values import Call, DefinedFunction, LibraryName, is_symbolic, words

# These leave shapes alone and have no weights.
_SHAPE_PRESERVING = frozenset(
    words("ELU AlphaDropout GaussianDropout GaussianNoise SpatialDropout1D SpatialDropout2D Rescaling")
    + words("RandomFlip RandomRotation RandomZoom")
)
# These arguments change no shape and no count.
_NO_EFFECT = frozenset(
    words("""
    name dtype seed input_shape input_length noise_shape momentum epsilon dropout recurrent_dropout rate
    mask_zero weights unit_forget_bias go_backwards unroll use_cudnn recurrent_activation interpolation
    max_value negative_slope threshold alpha stddev offset mode factor height_factor width_factor
    fill_mode fill_value autocast synchronized
    """)
)


def engine_layer(call: Call, trainable: bool) -> engine.Layer:
    name = call.name
    if name in MERGES:
        return _merge(call)
    if name not in (understood := _understood_layers()) or not call.has_signature:
        hint = did_you_mean(name, understood) or f"The layers understood are {', '.join(sorted(understood))}."
        raise NotUnderstood(f"the layer {name} is not understood", hint=hint)
    defaults = CALLS.defaults(call.path)
    given = {key: value for key, value in call.arguments.items() if not _is_default(value, defaults, key)}
    if name != "Embedding":
        given.pop("input_dim", None)
    if name == "LeakyReLU" and "alpha" in given:
        given["negative_slope"] = given.pop("alpha")
    activation = _activation_name(given.pop("activation")) if "activation" in given else None
    kind: Any = stand_in_class(name) if name in _SHAPE_PRESERVING else getattr(engine, name)
    options: dict[str, Any] = {"activation": None} if name == "Activation" else {}
    shown = []
    for key, value in given.items():
        if key == "layer" and isinstance(value, Call) and value.path.startswith("keras.layers."):
            options[key] = engine_layer(value, trainable)
        elif key.endswith(("_initializer", "_regularizer", "_constraint")):
            options |= _weight_option(key, value) if key in _parameters(kind) else {}
        elif key in _NO_EFFECT or (name, key) in (("Softmax", "axis"), ("Rescaling", "scale")):
            if _is_plain(value) and key in _parameters(kind):
                options[key] = value
            elif _is_plain(value) and key not in ("input_shape", "input_length"):
                shown.append(f"{key}={value!r}")
            elif key == "rate" and name == "Dropout":
                raise NotUnderstood("the rate of Dropout is not known", value)
        elif not _is_plain(value):
            raise NotUnderstood(f"{key} of {name} is not known", value)
        elif key in _parameters(kind):
            options[key] = _within_limit(key, value)
        elif (name, key) != ("BatchNormalization", "axis") and (name, key) != ("LayerNormalization", "axis"):
            raise NotUnderstood(f"{key}={value!r} on {name} is not understood")
    options["trainable"] = "layer" in options or (trainable and options.get("trainable", True))
    try:
        layer: engine.Layer = kind(**options)
    except (TypeError, ValueError) as error:
        raise NotUnderstood(f"{name} would fail: {str(error).rstrip('.')}") from None
    if activation:
        layer.activation = activation  # type: ignore[attr-defined]  # any of Keras's, for showing
    if isinstance(layer, StandIn):
        layer.shown = tuple(shown)
    return layer


def _merge(call: Call) -> engine.Layer:
    name, axis = call.arguments.get("name"), call.arguments.get("axis", -1)
    layer = stand_in_class(call.name)(name=name if isinstance(name, str) else None)
    layer.shown = [] if type(axis) is not int or axis == -1 else [f"axis={axis}"]
    return layer


def _is_default(value: Any, defaults: dict[str, Any], key: str) -> bool:
    if key not in defaults or not (value is defaults[key] or _is_plain(value)):
        return False
    return value is defaults[key] or bool(value == defaults[key])


def _is_plain(value: Any, depth: int = 0) -> bool:
    if isinstance(value, tuple | list):
        return depth < 2 and len(value) < 10 and all(_is_plain(item, depth + 1) for item in value)
    return isinstance(value, bool | int | float | str | None)


def _within_limit(key: str, value: Any) -> Any:
    if isinstance(value, tuple | list):
        items = tuple(_within_limit(key, item) for item in value)
        return items[0] if len(items) == 1 and key != "target_shape" else items
    if isinstance(value, int) and value > MAX_SIZE:
        raise NotUnderstood(f"{key} is above the limit of {MAX_SIZE:,}")
    return value


def _activation_name(value: Any) -> str:
    """Name an activation. It matters here only if it has weights or changes the shape."""
    if isinstance(value, LibraryName) and value.path.startswith("keras.activations.") and value.name != "glu":
        return value.name
    if isinstance(value, Call) and value.name in ("ReLU", "LeakyReLU", "ELU", "Softmax"):
        return "leaky_relu" if value.name == "LeakyReLU" else value.name.lower()
    if isinstance(value, LibraryName | Call | DefinedFunction):
        name = value.node.name if isinstance(value, DefinedFunction) else value.name
        raise NotUnderstood(f"the activation {name} is not understood", value)
    raise NotUnderstood("the activation is not understood", value)


def _weight_option(key: str, value: Any) -> dict[str, Any]:
    """Pass on an initializer or a regularizer, if the engine has it. Neither changes a count."""
    if isinstance(value, Call) and not any(map(is_symbolic, value.arguments.values())):
        if key.endswith("_regularizer") and value.name in ("L1", "L2", "L1L2"):
            return {key: getattr(engine, value.name)(**value.arguments)} if value.has_signature else {}
        if key.endswith("_initializer") and all(one is None for one in value.arguments.values()):
            with suppress(ValueError):
                return {key: engine.Dense(1, kernel_initializer=snake_case(value.name)).kernel_initializer}
    return {}


@cache
def _understood_layers() -> frozenset[str]:
    classes = (name for name in engine.__all__ if issubclass(getattr(engine, name), engine.Layer))
    return (
        frozenset(name for name in classes if CALLS.defaults(f"keras.layers.{name}")) - {"MultiHeadAttention"}
        | _SHAPE_PRESERVING
    )


@cache
def _parameters(kind: type) -> frozenset[str]:
    constructors = (vars(parent)["__init__"] for parent in kind.__mro__[:-1] if "__init__" in vars(parent))
    return frozenset(name for one in constructors for name in inspect.signature(one).parameters)
