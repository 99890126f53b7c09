"""Follows what a script does to Sequential models and their layers."""

import re
from typing import Any

from quizprop.source.lazy import LazyArray
from quizprop.source.scripts.doubts import CONDITIONAL, unknown
from quizprop.source.scripts.interpreter import ScriptInterpreter
from quizprop.source.scripts.scopes import PLAIN
from quizprop.source.values import Call, LibraryName, Unevaluated, words

_OLD_PATH = re.compile(r"^(?:tf_keras|keras(?:\.api|\.src)?)\.(layers|models)\.(?:\w+\.)*(?=\w+$)")
_HARMLESS_ATTRIBUTES = words("_name name stop_training history lr learning_rate")


def is_model(value: Any) -> bool:
    return isinstance(value, Call) and value.path in ("keras.models.Sequential", "keras.models.Model")


def is_layer(value: Any) -> bool:
    return isinstance(value, Call) and value.path.startswith("keras.layers.")


def is_input(value: Any) -> bool:
    return is_layer(value) and value.name in ("Input", "InputLayer")


class SequentialInterpreter(ScriptInterpreter):
    """Keeps each model as the call that made it, whose `layers` change as the script goes on.

    Three more arguments record what was done to it: the `lines` that added layers, the shapes that it was `built`
    with, and the shape of the data that it was first `fed`.
    """

    harmless_packages = ScriptInterpreter.harmless_packages.union(
        words("keras tf_keras tensorflow numpy matplotlib seaborn pandas sklearn scikeras IPython joblib"),
        words("visualkeras shap mlflow wandb tensorflowjs tqdm"),
    )
    changing_methods = ScriptInterpreter.changing_methods | {"build"}
    layer_attributes = frozenset({"layers"})
    counted_attributes = frozenset({"trainable"})

    def outermost_models(self) -> list[Call]:
        """List the models that are not a layer of another."""
        inner = {id(layer) for model in self.models for layer in model.arguments["layers"] if is_model(layer)}
        return [model for model in self.models if id(model) not in inner]

    def is_model(self, value: Any) -> bool:
        return is_model(value)

    def is_layer(self, value: Any) -> bool:
        return is_layer(value)

    def layers_in(self, holder: Call) -> list[Any]:
        return [holder.arguments.get("layers"), holder.arguments.get("layer")]

    def current_name(self, function: LibraryName) -> LibraryName:
        """Return the name that Keras 3 has for a layer or a model from one of its older modules."""
        return self.libraries.resolve(_OLD_PATH.sub(r"keras.\1.", function.path))

    def attribute(self, owner: Any, name: str) -> Any:
        if is_model(owner) and name == "layers" and not self.doubts.about(owner):
            return [layer for layer in owner.arguments["layers"] if not is_input(layer)]
        if self.is_model_or_layer(owner) and name == "name" and isinstance(owner.arguments.get(name), str):
            return owner.arguments[name]
        return super().attribute(owner, name)

    def set_attribute(self, owner: Any, name: str, value: Any) -> None:
        if name == "trainable":
            self._set_trainable(owner, value)
            return
        if name not in _HARMLESS_ATTRIBUTES:
            self.doubts.add(owner, f"setting {name} is not understood", self.line)
        if is_model(value):
            self.doubts.add(value, "it is kept in an attribute, where it cannot be followed", self.line)

    def call_library(
        self, function: LibraryName, args: list[Any], keywords: dict[str, Any], line: int
    ) -> Any:
        function = self.current_name(function)
        if function.name == "image_data_format":
            return "channels_last"
        if function.name == "set_image_data_format" and [*args, *keywords.values()] != ["channels_last"]:
            self.refusal = (line, "only channels-last images are understood.")
        return super().call_library(function, args, keywords, line)

    def call_method(self, owner: Any, name: str, args: list[Any], keywords: dict[str, Any], line: int) -> Any:
        if is_model(owner):
            return self._call_model_method(owner, name, args, keywords, line)
        if name in ("resize", "enable_lora", "quantize", "add_weight"):
            return self.call_changing_method(owner, name, line)
        return super().call_method(owner, name, args, keywords, line)

    def result(self, call: Call) -> Any:
        if call.path.startswith("sklearn."):
            return call  # its parts then stay unknown, and an error can name this line as the cause
        if is_model(call):
            layers = call.arguments["layers"]
            if not isinstance(layers, tuple | list):
                layers = [layers] if layers else []
            call.arguments["layers"] = list(layers)
            self.models.append(call)
        elif isinstance(inner := call.arguments.get("layer"), Call):
            call.arguments["layer"] = Call(inner.path, dict(inner.arguments), inner.line)  # Keras copies it
            call.arguments["trainable"] = True  # as an argument, it does not reach the wrapped layer
        return super().result(call)

    def _set_trainable(self, owner: Any, value: Any) -> None:
        """Freeze or unfreeze a layer or a model. As in Keras, this reaches the layers that are inside at the time."""
        if not self.is_model_or_layer(owner):
            self.doubts.add(self.models, "what is frozen here cannot be told", self.line)
        elif not isinstance(value, PLAIN) or (self.is_conditional and self.models_before_condition):
            self.doubts.add(owner, "whether this freezes it cannot be told", self.line)
        else:
            for thing in self.doubts.reachable_from(owner):
                if isinstance(thing, Call):
                    thing.arguments["trainable"] = bool(value)

    def _call_model_method(
        self, model: Call, name: str, args: list[Any], keywords: dict[str, Any], line: int
    ) -> Any:
        layers, given = model.arguments["layers"], [*args, *keywords.values()]
        is_certain = not self.is_conditional or any(
            model is one for one in self.models[self.models_before_condition :]
        )
        if name in ("add", "pop") and model.name != "Sequential":
            self.doubts.add(model, f"a functional model has no {name}", line)
        elif name in ("add", "pop", "build") and not is_certain:
            self.doubts.add(model, CONDITIONAL, line)
        elif name == "add" and len(given) == 1:
            layers.append(
                given[0] if isinstance(given[0], Call | Unevaluated) else unknown("this is not a layer", line)
            )
            model.arguments.setdefault("lines", {})[len(layers) - 1] = line
        elif name == "pop" and layers and not given:
            return layers.pop()
        elif name == "build" and len(given) < 2:
            model.arguments.setdefault("built", []).append((given[0] if given else None, line))
        elif name in ("fit", "predict", "evaluate") and isinstance(
            x := keywords.get("x", args and args[0]), LazyArray
        ):
            model.arguments.setdefault("fed", x.shape[1:])
        elif name == "get_layer" and len(given) == 1:
            own = [
                one
                for one in layers
                if isinstance(one, Call) and (model.name == "Model" or not is_input(one))
            ]
            if "index" in keywords:
                return self.item(own, given[0])
            named = [
                one for one in own if isinstance(given[0], str) and one.arguments.get("name") == given[0]
            ]
            return named[0] if named else unknown("which layer this is cannot be told", line, model)
        elif name in self.changing_methods | {"quantize", "add_weight", "build_from_config", "__setattr__"}:
            self.doubts.add(model, f"this use of {name} is not understood", line)
        return Unevaluated("result", (name,))
