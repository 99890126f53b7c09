"""The many names of one thing: module paths, exported aliases, and the strings Keras accepts."""

import re

from quizprop.answers.keras.signatures import SIGNATURES
from quizprop.source.values import words


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


def _members(module: str) -> list[str]:
    return [path.rpartition(".")[2] for path in SIGNATURES if path.rpartition(".")[0] == module]


def _classes(module: str) -> dict[str, str]:
    return {spelling: name for name in _members(module) for spelling in (name, snake_case(name))}


def _both_cases(short: dict[str, str]) -> dict[str, str]:
    return short | {name.upper(): full for name, full in short.items()}


_ACTIVATIONS = """
    celu elu exponential gelu glu hard_shrink hard_sigmoid hard_silu hard_tanh leaky_relu linear log_sigmoid
    log_softmax mish relu relu6 selu sigmoid silu soft_shrink softmax softplus softsign sparse_plus
    sparse_sigmoid sparsemax squareplus tanh tanh_shrink threshold
"""
_SHORT_ERRORS = {
    "mse": "MeanSquaredError",
    "mae": "MeanAbsoluteError",
    "mape": "MeanAbsolutePercentageError",
    "msle": "MeanSquaredLogarithmicError",
}
_SHORT_LOSSES = _both_cases(_SHORT_ERRORS | {"bce": "BinaryCrossentropy", "kld": "KLDivergence"})

# For each module, the strings that stand for its members. Letter case matters, differently in each.
STRINGS = {
    "keras.activations": {name: name for name in _ACTIVATIONS.split()}
    | {"swish": "silu", "hard_swish": "hard_silu"},
    "keras.initializers": _classes("keras.initializers")
    | {"zero": "Zeros", "one": "Ones", "normal": "RandomNormal", "uniform": "RandomUniform"}
    | {"OrthogonalInitializer": "Orthogonal", "IdentityInitializer": "Identity"},
    "keras.regularizers": _classes("keras.regularizers"),
    "keras.constraints": _classes("keras.constraints"),
    "keras.optimizers": _classes("keras.optimizers")
    | {name.lower(): name for name in _members("keras.optimizers")},
    "keras.losses": _classes("keras.losses") | _SHORT_LOSSES,
    "keras.metrics": _classes("keras.metrics") | _both_cases(_SHORT_ERRORS),
}


def _layer_aliases() -> dict[str, str]:
    short = {"MaxPooling": "MaxPool", "AveragePooling": "AvgPool", "Conv": "Convolution"}
    return {
        f"keras.layers.{name.replace(long, other)}": f"keras.layers.{name}"
        for name in _members("keras.layers")
        for long, other in short.items()
        if long in name and name != "DepthwiseConv2D"
    }


ALIASES = {
    "tensorflow.keras": "keras",
    "tensorflow.python.keras": "keras",
    "keras.Input": "keras.layers.Input",
    "keras.Sequential": "keras.models.Sequential",
    "keras.Model": "keras.models.Model",
    "keras.saving.load_model": "keras.models.load_model",
    "keras.saving.save_model": "keras.models.save_model",
    "keras.preprocessing.sequence.pad_sequences": "keras.utils.pad_sequences",
    "keras.regularizers.l1": "keras.regularizers.L1",
    "keras.regularizers.l2": "keras.regularizers.L2",
    "keras.regularizers.l1_l2": "keras.regularizers.L1L2",
    "keras.activations.swish": "keras.activations.silu",
    "keras.activations.hard_swish": "keras.activations.hard_silu",
    "keras.ops.nn": "keras.ops",
    "tensorflow.math": "tensorflow.nn",
    "tensorflow.sigmoid": "keras.activations.sigmoid",
    "tensorflow.tanh": "keras.activations.tanh",
    "acc": "accuracy",
    # Through TensorFlow, a few old names remain.
    **{
        f"{package}.{module}.{short}": f"keras.{module}.{snake_case(name)}"
        for package in ("tensorflow", "tensorflow.keras", "tensorflow.python.keras")
        for module in ("losses", "metrics")
        for short, name in _SHORT_LOSSES.items()
    },
    **_layer_aliases(),
    **{
        f"tensorflow.{module}": f"keras.{module}"
        for module in ("optimizers", "losses", "metrics", "initializers")
    },
    **{
        f"{module}.{name}": f"keras.activations.{STRINGS['keras.activations'][name]}"
        for module in ("keras.ops", "tensorflow.nn")
        for name in words("relu relu6 leaky_relu elu selu gelu silu swish sigmoid tanh softmax softplus")
    },
    **{
        f"{module}.{spelling}": f"{module}.{name}"
        for module in ("keras.initializers", "keras.constraints")
        for spelling, name in STRINGS[module].items()
        if spelling not in (name, "zero", "one", "normal", "uniform")
    },
}

# What a listing without imports is taken to have imported.
USUAL_IMPORTS = {
    **{
        name: f"keras.{module}.{name}"
        for module in words(
            "metrics losses callbacks optimizers.schedules optimizers constraints regularizers "
            "initializers utils models layers"
        )
        for name in _members(f"keras.{module}")
    },
    **{path.rpartition(".")[2]: full for path, full in _layer_aliases().items()},
    **{name: ALIASES[f"keras.regularizers.{name}"] for name in ("l1", "l2", "l1_l2")},
    **{
        module: f"keras.{module}"
        for module in words(
            "activations callbacks constraints datasets initializers layers losses metrics models "
            "optimizers regularizers utils"
        )
    },
    **{path.split(".")[2]: path.removesuffix(".load_data") for path in SIGNATURES if "datasets" in path},
    "keras": "keras",
    "tf": "tensorflow",
}
