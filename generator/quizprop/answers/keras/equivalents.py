"""Rewrites a Keras call in the one form that all its equivalents share."""

from typing import Any

from quizprop.answers.keras.arguments import ACTIVATION_LAYERS, ANY_ACCURACY, keras_call
from quizprop.answers.keras.facts import ModelFacts
from quizprop.answers.keras.names import snake_case
from quizprop.answers.keras.signatures import RARE_PARAMETERS
from quizprop.source.values import Call, LibraryName, Unevaluated, is_number

DEFAULT_BATCH_SIZE = 32
LINEAR = LibraryName("keras.activations.linear")
_AS_LAYERS: dict[str, tuple[str, dict[str, Any]]] = {
    "relu": ("ReLU", {}),
    "relu6": ("ReLU", {"max_value": 6}),
    "leaky_relu": ("ReLU", {"negative_slope": 0.2}),
    "elu": ("ELU", {}),
    "softmax": ("Softmax", {}),
}
_SCALING = {"He": (2.0, "fan_in"), "Glorot": (1.0, "fan_avg"), "Lecun": (1.0, "fan_in")}
_ACCURACY_FOR = {
    "BinaryCrossentropy": "BinaryAccuracy",
    "CategoricalCrossentropy": "CategoricalAccuracy",
    "SparseCategoricalCrossentropy": "SparseCategoricalAccuracy",
}


def canonical_call(call: Call, facts: ModelFacts) -> Call:
    """Rewrite a call so that it equals any other that does the same."""
    module, _, name = call.path.rpartition(".")
    given = dict(call.arguments)
    if not call.has_signature:
        return call
    if module == "keras.layers":
        return _canonical_layer(name, given)
    if module == "keras.initializers" and given:
        return _canonical_initializer(call)
    if call.path in ("keras.initializers.Zeros", "keras.initializers.Ones"):
        return keras_call("keras.initializers.Constant", float(name == "Ones"))
    if call.path in ("keras.regularizers.L1", "keras.regularizers.L2") and given:
        return keras_call("keras.regularizers.L1L2", **given)
    if call.path == "keras.models.save_model":
        return keras_call(".save", given.pop("model"), **given)
    if call.path == "keras.models.Sequential" and isinstance(given["layers"], list | tuple | None):
        given["layers"] = _fused_layers(given["layers"] or [])
    elif call.path == ".compile" and isinstance(given["metrics"], list):
        given["metrics"] = [_canonical_metric(metric, given["loss"], facts) for metric in given["metrics"]]
    elif module == "" and given.get("batch_size", 0) is None:
        given["batch_size"] = DEFAULT_BATCH_SIZE
    elif module == "keras.optimizers":
        given.pop("decay", None)  # ignored, with a warning
        if name == "AdamW":  # Adam's weight decay is decoupled too
            return Call("keras.optimizers.Adam", given)
    elif (
        module == "keras.callbacks"
        and isinstance(given.get("monitor"), str)
        and _is_text(given["mode"], "auto")
    ):
        given["mode"] = "max" if given["monitor"].endswith(("acc", "accuracy", "auc")) else "min"
    if call.path == ".fit" and isinstance(given["validation_data"], tuple | list):
        given["validation_split"] = 0.0  # ignored
    if isinstance(given.get("callbacks"), Unevaluated):
        given["callbacks"] = [given["callbacks"]]
    return Call(call.path, given)


def _activation_layer(activation: Any) -> Any:
    """Turn an activation function into the layer that computes it, where there is one."""
    if isinstance(activation, LibraryName) and activation.path.startswith("keras.activations."):
        layer, arguments = _AS_LAYERS.get(activation.name, ("", {}))
        return keras_call(f"keras.layers.{layer}", **arguments) if layer else activation
    if (
        isinstance(activation, Call)
        and activation.name == "Activation"
        and "activation" in activation.arguments
        and RARE_PARAMETERS.isdisjoint(activation.arguments)  # unwrapping would hide them
    ):
        return _activation_layer(activation.arguments["activation"])
    return activation


def _is_text(value: Any, text: str) -> bool:
    return isinstance(value, str) and value == text


def _canonical_layer(name: str, given: dict[str, Any]) -> Call:
    if name != "Embedding" and (width := given.pop("input_dim", None)) is not None:
        given["input_shape"] = (width,)
    given.pop("input_length", None)  # ignored, with a warning
    for parameter in given.keys() & {"activation", "recurrent_activation"}:
        given[parameter] = _activation_layer(given[parameter])
    if name in ("Input", "InputLayer"):
        older = given.pop("input_shape", None)
        name, given["shape"] = "Input", older if older is not None else given["shape"]
        if isinstance(whole := given["batch_shape"], tuple) and whole:
            given |= {"batch_shape": None, "batch_size": whole[0], "shape": whole[1:]}
    elif name == "Activation" and isinstance(inner := given["activation"], Call) and inner.has_signature:
        del given["activation"]
        return _canonical_layer(inner.name, inner.arguments | given)
    elif name == "LeakyReLU":
        older = given.pop("alpha")
        name, given = "ReLU", {"max_value": None, "threshold": 0.0} | given
        given["negative_slope"] = given["negative_slope"] if older is None else older
    elif name == "Reshape" and [
        size if is_number(size) else 0 for size in _listed(given["target_shape"])
    ] == [-1]:
        del given["target_shape"]
        name, given["data_format"] = "Flatten", None
    elif given.get("strides", 0) is None:
        given["strides"] = given.get("pool_size")
    if _is_text(given.get("dtype"), "float32"):
        given["dtype"] = None
    return Call(f"keras.layers.{name}", given)


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, tuple | list) else []


def _fused_layers(layers: Any) -> list[Any]:
    """Turn input shapes into Input layers, and move activation layers into the linear layer before them."""
    fused: list[Any] = []
    for layer in layers:
        if not isinstance(layer, Call) or not layer.has_signature or "keras.layers" not in layer.path:
            fused.append(layer)
            continue
        given = dict(layer.arguments)
        width = given.get("input_dim") if layer.name != "Embedding" else None
        shape = given.get("input_shape") if width is None else (width,)
        if shape is not None and layer.name != "InputLayer":
            fused += [] if fused else [keras_call("keras.layers.Input", shape)]  # ignored on a later layer
            given |= {"input_shape": None} | ({} if width is None else {"input_dim": None})
        last = fused[-1] if fused else None
        own = last.arguments.get("activation") if isinstance(last, Call) else None
        if (
            layer.name in ACTIVATION_LAYERS
            and isinstance(last, Call)
            and isinstance(own, LibraryName)
            and own == LINEAR
        ):
            fused[-1] = Call(last.path, last.arguments | {"activation": Call(layer.path, given)})
        else:
            fused.append(Call(layer.path, given))
    return fused


def _canonical_initializer(call: Call) -> Call:
    for family, (scale, mode) in _SCALING.items():
        if call.name in (f"{family}Normal", f"{family}Uniform"):
            spread = "uniform" if call.name.endswith("Uniform") else "truncated_normal"
            return keras_call("keras.initializers.VarianceScaling", scale, mode, spread, **call.arguments)
    if _is_text(call.arguments.get("distribution"), "normal"):
        return Call(call.path, call.arguments | {"distribution": "truncated_normal"})
    return call


def _canonical_metric(metric: Any, loss: Any, facts: ModelFacts) -> Any:
    if not isinstance(metric, Call):
        return metric
    key = metric.arguments.get("name")
    key = key if isinstance(key, str) else snake_case(metric.name)
    if metric.path == ANY_ACCURACY and isinstance(loss, Call) and loss.name in _ACCURACY_FOR:
        # Keras chooses by shape, so several sigmoid outputs get the categorical one.
        several = loss.name == "BinaryCrossentropy" and (facts.output_units or 1) > 1
        metric = keras_call(f"keras.metrics.{'CategoricalAccuracy' if several else _ACCURACY_FOR[loss.name]}")
    # A metric's name matters only to a line that reads it from the history.
    return Call(metric.path, metric.arguments | {"name": None, "key": key in facts.history_keys and key})
