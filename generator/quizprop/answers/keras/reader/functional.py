"""Follows Keras's functional style: layers that are called on tensors, and the Model that is made of them."""

import ast
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from quizprop.answers.keras.reader.sequential import SequentialInterpreter, is_input, is_layer, is_model
from quizprop.engine.values import Shape
from quizprop.errors import QuizpropError
from quizprop.source.arrays import is_array
from quizprop.source.libraries import Libraries
from quizprop.source.scripts.doubts import is_unknown, unknown
from quizprop.source.scripts.refusals import MAX_LAYERS
from quizprop.source.values import Budget, Call, DefinedFunction, LibraryName, OverBudget, Unevaluated, words

FUNCTIONAL = "keras.models.Model"
MERGES = words("Add Subtract Multiply Average Maximum Minimum Concatenate")
# An operator between two tensors. Keras lists it in a summary, but not among a model's `layers`.
_OPERATORS = {"add": "keras.ops.Add", "sub": "keras.ops.Subtract", "mul": "keras.ops.Multiply"}


@dataclass(eq=False, repr=False)
class Applied:
    """The tensor that a layer or a model gives for these inputs. An Input is its own tensor."""

    layer: Call
    inputs: list[Any]
    line: int


class FunctionalInterpreter(SequentialInterpreter):
    """Also keeps functional models. Their `layers` are in Keras's order, and `nodes` are the tensors of those."""

    _has_applied = False  # whether a layer or a model has been called on a tensor

    def __init__(self, libraries: Libraries, budget: Budget, output_shape: Callable[[Call], Shape]) -> None:
        super().__init__(libraries, budget)
        self.output_shape = output_shape  # of a model; it may raise QuizpropError
        self.layers: list[Call] = []  # in the order in which they were made, which gives them their names

    def outermost_models(self) -> list[Call]:
        """Also leave out a functional model that is a piece of another, such as an autoencoder's encoder."""
        models = super().outermost_models()
        held = [
            {id(one) for one in self.doubts.reachable_from(model) if is_layer(one) and not is_input(one)}
            for model in models
        ]
        return [
            model
            for model, own in zip(models, held, strict=True)
            if model.path != FUNCTIONAL
            or "problem" in model.arguments
            or not any(own < other for other in held)
        ]

    def builds_model(self, function: DefinedFunction) -> bool:
        nodes = ast.walk(function.node)
        return any(getattr(one, "id", getattr(one, "attr", "")) in ("Sequential", "Model") for one in nodes)

    def look_up(self, name: str) -> Any:
        if name not in self.scope and (name == "Model" or name.title() in MERGES):
            return LibraryName(FUNCTIONAL if name == "Model" else f"keras.layers.{name}")
        return super().look_up(name)

    def call_library(
        self, function: LibraryName, args: list[Any], keywords: dict[str, Any], line: int
    ) -> Any:
        function = self.current_name(function)
        if function.path == FUNCTIONAL:
            return self._make_model(dict(zip(("inputs", "outputs"), args, strict=False)) | keywords, line)
        if function.path.startswith("keras.layers.") and function.name.title() in MERGES:
            kind, is_called = function.name.title(), function.name.islower()
            inputs = (args[0] if args else keywords.get("inputs")) if is_called else None
            given = dict(zip(["axis"], args[is_called:], strict=False)) | keywords
            given.pop("inputs", None)
            layer = self.result(Call(f"keras.layers.{kind}", given, line))
            return self.call_object(layer, [inputs], {}, line) if is_called else layer
        return super().call_library(function, args, keywords, line)

    def call_object(self, made: Call, args: list[Any], keywords: dict[str, Any], line: int) -> Any:
        given = args[0] if args else keywords.get("inputs")
        inputs = list(given) if isinstance(given, tuple | list) else [given]
        if not self.is_model_or_layer(made):
            return super().call_object(made, args, keywords, line)
        if len(args) > 1 or keywords.keys() - {"inputs", "training"}:
            inputs = [unknown(f"the layer {made.name} is not understood with these arguments", line)]
        self._has_applied |= is_layer(made) or not is_array(given)
        return Applied(made, inputs, line)

    def binary(self, name: str, left: Any, right: Any) -> Any:
        if not (_is_tensor(left) or _is_tensor(right)):
            return super().binary(name, left, right)
        if name in _OPERATORS and _is_tensor(left) and _is_tensor(right):
            return Applied(self.result(Call(_OPERATORS[name], {}, self.line)), [left, right], self.line)
        return unknown("this arithmetic on a tensor is not understood", self.line)

    def compute(self, operation: str, function: Any, /, *args: Any, **keywords: Any) -> Any:
        if any(isinstance(one, Applied) for one in args):
            return unknown("this operation on a tensor is not understood", self.line)
        return super().compute(operation, function, *args, **keywords)

    def attribute(self, owner: Any, name: str) -> Any:
        if name == "shape" and _is_tensor(owner):
            return self._shape_of(owner)
        if is_model(owner) and owner.path == FUNCTIONAL and not self.doubts.about(owner):
            if name == "layers":
                return list(owner.arguments["layers"])
            if name in ("input", "output") and "nodes" in owner.arguments:
                return owner.arguments["nodes"][0 if name == "input" else -1]
        return super().attribute(owner, name)

    def result(self, call: Call) -> Any:
        if is_layer(call) or call.path in _OPERATORS.values():
            self.layers.append(call)
            return call if call.name in MERGES else super().result(call)
        return super().result(call)

    def _shape_of(self, tensor: Any) -> Any:
        """Work out a tensor's shape, as the output of a model that ends with it."""
        nodes, strangers = self._nodes_before(tensor)
        if not strangers and sum(map(is_input, nodes)) == 1:
            nodes.sort(key=lambda one: not is_input(one))
            with suppress(QuizpropError):
                model = Call(FUNCTIONAL, {"layers": [], "trainable": True, "nodes": nodes}, self.line)
                return (None, *self.output_shape(model))
        return unknown("the shape of this tensor is not known", self.line)

    def _make_model(self, given: dict[str, Any], line: int) -> Any:
        start, end = (_only(given.get(name)) for name in ("inputs", "outputs"))
        ends = end if isinstance(end, tuple | list) else [end]
        is_view = all(isinstance(one, Unevaluated) and one.operation == "attribute" for one in ends)
        if (not is_input(start) and not self._has_applied) or (is_view and self.models):
            return Unevaluated("model", ())  # a view of another model's tensors, such as a feature extractor
        model = Call(FUNCTIONAL, {"layers": [], "trainable": True, "name": given.get("name")}, line)
        self.models.append(model)
        nodes, strangers = self._nodes_before(end)
        if isinstance(start, tuple | list | dict) or isinstance(end, tuple | list | dict):
            model.arguments["problem"] = (
                line,
                "a model with several inputs or outputs is not understood",
                None,
            )
        elif strangers:
            tensor, user = strangers[0]
            where = tensor.parts[1] if is_unknown(tensor) else getattr(tensor, "line", user or line)
            named = f"what {tensor.name} gives" if isinstance(tensor, Call) else "a tensor of the model"
            model.arguments["problem"] = (where, f"{named} is not understood", tensor)
        elif [id(one) for one in nodes if is_input(one)] != [id(start)] or given.keys() - {
            "inputs",
            "outputs",
            "name",
        }:
            model.arguments["problem"] = (
                line,
                "the inputs or the arguments of this Model are not understood",
                None,
            )
        else:
            nodes.sort(key=lambda one: not is_input(one))
            layers = (one.layer if isinstance(one, Applied) else one for one in nodes)
            model.arguments.update(nodes=nodes, layers=list(filter(self.is_model_or_layer, layers)))
        return model

    def _nodes_before(self, end: Any) -> tuple[list[Any], list[tuple[Any, int]]]:
        """List the tensors that lead to this one, in Keras's order: the furthest first, and then as they are met.

        Also list what leads to it and is no tensor, with the line that uses it.
        """
        met: dict[int, Any] = {}
        strangers, uses = [], Counter[int]()
        waiting = [(end, 0)]
        while waiting:
            node, line = waiting.pop()
            uses[id(node)] += 1
            if not _is_tensor(node):
                strangers.append((node, line))
            elif id(node) not in met:
                met[id(node)] = node
                waiting += [(one, node.line) for one in getattr(node, "inputs", [])[::-1]]
        if len(met) > 2 * MAX_LAYERS:
            raise OverBudget
        self.budget.spend(5 * len(met))
        distances, ready = Counter[int](), [end]
        for node in ready:  # a tensor's distance from the end is known once all its uses are
            for one in node.inputs if isinstance(node, Applied) else ():
                distances[id(one)] = max(distances[id(one)], distances[id(node)] + 1)
                uses[id(one)] -= 1
                ready += [] if uses[id(one)] else [one]
        return sorted(met.values(), key=lambda one: -distances[id(one)]), strangers


def _is_tensor(value: Any) -> bool:
    return isinstance(value, Applied) or (is_input(value) and value.name == "Input")


def _only(value: Any) -> Any:
    return value[0] if isinstance(value, tuple | list) and len(value) == 1 else value
