"""Expressions in a script: calls that build and change a model, and the plain Python around them."""

import ast
import re
from collections.abc import Callable
from typing import Any

import numpy as np

from quizprop.answers.keras import numeric, samples
from quizprop.answers.keras.expressions import Evaluator
from quizprop.answers.keras.lazy import Lazy
from quizprop.answers.keras.names import resolve
from quizprop.answers.keras.reader.objects import (
    CHANGING_METHODS,
    SEQUENTIAL,
    Objects,
    is_input,
    is_layer,
    is_model,
    unknown,
)
from quizprop.answers.keras.values import Api, Budget, Call, Fails, Function, Term

# Their functions look at a model or a list without changing it.
LIBRARIES = frozenset(
    {
        "builtins",
        "keras",
        "tensorflow",
        "numpy",
        "math",
        "matplotlib",
        "seaborn",
        "pandas",
        "sklearn",
        "scikeras",
    }
    | {
        "IPython",
        "pickle",
        "joblib",
        "json",
        "visualkeras",
        "shap",
        "mlflow",
        "wandb",
        "tensorflowjs",
        "tqdm",
    }
)
_OLD_PATH = re.compile(r"^(?:tf_keras|keras(?:\.api|\.src)?)\.(layers|models)\.(?:\w+\.)*(?=\w+$)")
_ON_LISTS: dict[str, Callable[..., Any]] = {
    f"builtins.{one.__name__}": one for one in (len, list, tuple, enumerate, zip, reversed)
}
CONDITIONAL = "this may or may not run, or may run any number of times"


class Reading(Evaluator):
    def __init__(self, budget: Budget) -> None:
        super().__init__(budget)
        self.objects = Objects(budget)
        self.line = 0
        self.uncertain = False  # inside code that may not run exactly once
        self.settled = 0  # how many models were made before that code began
        self.applied = False  # whether a layer has been called on a tensor
        self.refusal: tuple[int, str] | None = None  # something that no reading of the file survives

    def value(self, node: ast.expr) -> Any:
        try:
            found = super().value(node)
        except Fails as failure:  # matters only if the model turns out to depend on it
            return unknown(str(failure), node.lineno)
        if isinstance(found, tuple | list) and any(
            isinstance(n, Term) and n.operation == "spread" for n in found
        ):
            return unknown("the number of items here is not known", node.lineno, found)
        return found if isinstance(found, Call) else self.objects.doubt(found) or found

    def compute(self, title: str, function: Callable[..., Any], /, *args: Any, **keywords: Any) -> Any:
        found = super().compute(title, function, *args, **keywords)
        # A data set's shape is real, but its entries are stand-ins.
        if (
            any(isinstance(one, Lazy) for one in args)
            and numeric.is_array(found)
            and not isinstance(found, Lazy)
        ):
            return unknown("this depends on the data", self.line)
        return found

    def binary(self, name: str, left: Any, right: Any) -> Any:
        if isinstance(left, Api) or isinstance(right, Api):  # a constant from a module that is not read
            return Term(name, (left, right))
        return super().binary(name, left, right)

    def item(self, whole: Any, key: Any) -> Any:
        bounds = (key.start, key.stop, key.step) if isinstance(key, slice) else [key]
        if (
            isinstance(whole, tuple | list)
            and all(isinstance(n, int | None) for n in bounds)
            and bounds[-1] != 0
        ):
            return whole[key] if isinstance(key, slice) else super().item(whole, key)
        return super().item(whole, key)

    def attribute(self, owner: Any, name: str) -> Any:
        if is_model(owner) and name == "layers" and not self.objects.doubt(owner):
            return [layer for layer in owner.arguments["layers"] if not is_input(layer)]
        if (
            (is_model(owner) or is_layer(owner))
            and name == "name"
            and isinstance(owner.arguments.get(name), str)
        ):
            return owner.arguments[name]
        return super().attribute(owner, name)

    def call(self, function: Any, args: list[Any], keywords: dict[str, Any], line: int) -> Any:
        if isinstance(function, Function):
            return super().call(function, args, keywords, line)
        if is_model(function) or is_layer(function):
            self.applied |= is_layer(function) or not (args and numeric.is_array(args[0]))
            return Term("output", ())
        if not isinstance(function, Api) or function.path.split(".")[0] not in LIBRARIES | {"tf_keras"}:
            return self.unfollowed(function, args, keywords, line)
        function = resolve(_OLD_PATH.sub(r"keras.\1.", function.path))
        if function.name == "image_data_format":
            return "channels_last"
        if function.name == "set_image_data_format" and [*args, *keywords.values()] != ["channels_last"]:
            self.refusal = (line, "only channels-last images are understood.")
        if function.path == "keras.models.Model" and self.applied:
            self.refusal = (line, "this model uses the functional API; only Sequential models can be read.")
        if function.name in ("shuffle", "setattr", "map", "filter"):
            return self.unfollowed(function, args, keywords, line)
        if (
            function.path in _ON_LISTS
            and args
            and all(isinstance(one, tuple | list) for one in args)
            and not keywords
        ):
            return self._on_lists(function, args)
        found = super().call(function, args, keywords, line)
        if isinstance(found, Call) and found.path == SEQUENTIAL:
            layers = found.arguments["layers"]
            found.arguments["layers"] = (
                list(layers) if isinstance(layers, tuple | list) else [layers] * bool(layers)
            )
            self.objects.models.append(found)
        elif isinstance(found, Call) and isinstance(inner := found.arguments.get("layer"), Call):
            found.arguments["layer"] = Call(inner.path, dict(inner.arguments), inner.line)  # Keras copies it
            found.arguments["trainable"] = True  # as an argument, it does not reach the wrapped layer
        return samples.parts_of(found) if isinstance(found, Call) and found.name == "load_data" else found

    def unfollowed(self, function: Any, args: list[Any], keywords: dict[str, Any], line: int) -> Any:
        self.objects.spoil(
            [function, args, keywords], "this call is not understood, and could change it", line
        )
        named = isinstance(function, Term) and function.operation == "name"
        title = function.parts[0] if named else function.name if isinstance(function, Api) else "this call"
        return unknown(f"what {title} gives is not known", line, args, keywords)

    def method(self, owner: Any, name: str, args: list[Any], keywords: dict[str, Any], line: int) -> Any:
        if is_model(owner):
            return self._model_method(owner, name, args, keywords, line)
        if isinstance(owner, dict) and name in ("items", "keys", "values") and not args:
            return list(getattr(owner, name)())
        if isinstance(owner, dict) and name == "get" and args and isinstance(args[0], str):
            return owner.get(args[0], args[1] if len(args) > 1 else None)
        more = args if name == "append" else args[0] if name == "extend" and args else None
        if (
            isinstance(owner, list)
            and isinstance(more, tuple | list)
            and len(args) == 1
            and not self.uncertain
        ):
            self.extend(owner, more)
            return None
        if name in CHANGING_METHODS | {"resize", "enable_lora", "quantize", "add_weight", "__setattr__"}:
            self.objects.spoil(
                owner, CONDITIONAL if self.uncertain else f"{name} is not understood here", line
            )
            return unknown(f"the result of {name} is not known", line, owner)
        if isinstance(owner, Term) and not hasattr(np.ndarray, name):
            # An unknown object may do anything to a model, but lists are handed about too often to distrust.
            handed = [one for one in (*args, *keywords.values()) if is_model(one) or is_layer(one)]
            self.unfollowed(None, handed, {}, line)
            return unknown(f"the result of {name} is not known", line, *owner.parts[2:])
        return super().method(owner, name, args, keywords, line)

    def extend(self, items: list[Any], more: Any) -> None:
        self.budget.spend(len(more))
        items.extend(more)

    def _on_lists(self, function: Api, lists: list[Any]) -> Any:
        if len(lists) > 1 and function.name != "zip":
            raise Fails(f"{function.name} is given too many arguments")
        self.budget.spend(sum(map(len, lists)))
        found = _ON_LISTS[function.path](*lists)
        return found if isinstance(found, int | tuple) else list(found)

    def _model_method(
        self, model: Call, name: str, args: list[Any], keywords: dict[str, Any], line: int
    ) -> Any:
        layers, given = model.arguments["layers"], [*args, *keywords.values()]
        is_certain = not self.uncertain or any(model is one for one in self.objects.models[self.settled :])
        if name in ("add", "pop", "build") and not is_certain:
            self.objects.spoil(model, CONDITIONAL, line)
        elif name == "add" and len(given) == 1:
            layers.append(
                given[0] if isinstance(given[0], Call | Term) else unknown("this is not a layer", line)
            )
            model.arguments.setdefault("lines", {})[len(layers) - 1] = line
        elif name == "pop" and layers and not given:
            return layers.pop()
        elif name == "build" and len(given) < 2:
            model.arguments.setdefault("built", []).append((given[0] if given else None, line))
        elif name in ("fit", "predict", "evaluate") and isinstance(
            x := keywords.get("x", args and args[0]), Lazy
        ):
            model.arguments.setdefault("fed", x.shape[1:])
        elif name == "get_layer" and len(given) == 1:
            own = [layer for layer in layers if isinstance(layer, Call) and not is_input(layer)]
            if "index" in keywords:
                return self.item(own, given[0])
            named = [
                one for one in own if isinstance(given[0], str) and one.arguments.get("name") == given[0]
            ]
            return named[0] if named else unknown("which layer this is cannot be told", line, model)
        elif name in CHANGING_METHODS | {"quantize", "add_weight", "build_from_config", "__setattr__"}:
            self.objects.spoil(model, f"this use of {name} is not understood", line)
        return Term("result", (name,))
