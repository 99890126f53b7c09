"""Makes a model, as a script left it, into the engine's Network."""

from typing import Any

import numpy as np

from quizprop.answers.keras.reader.branches import INPUT, branched_network
from quizprop.answers.keras.reader.functional import MERGES, Applied, FunctionalInterpreter
from quizprop.answers.keras.reader.layers import engine_layer
from quizprop.answers.keras.reader.sequential import is_input, is_layer, is_model
from quizprop.engine import Layer, Network, ShapeError
from quizprop.engine.rows import keras_names
from quizprop.errors import QuizpropError
from quizprop.source.scripts.cells import SourceFile
from quizprop.source.scripts.doubts import is_unknown
from quizprop.source.scripts.refusals import (
    MAX_LAYERS,
    MAX_SIZE,
    OWN_FILE,
    NotUnderstood,
    error_about,
    refuse_if_doubted,
)
from quizprop.source.values import Call, LibraryName

MAX_NESTING = 10


class NetworkBuilder:
    """Builds the networks of one file. Whatever is in doubt raises a QuizpropError that names its line."""

    def __init__(
        self, source: SourceFile, interpreter: FunctionalInterpreter, shape: tuple[int, ...]
    ) -> None:
        self.source, self.interpreter, self.shape = source, interpreter, shape
        # Of the model that is being built: its Inputs, its other layers, and the places of those that each takes.
        self._inputs: list[Call] = []
        self._calls: list[Call] = []
        self._sources: list[list[int]] = []

    def build(self, model: Call) -> Network:
        self._inputs, self._calls, self._sources = [], [], []
        self._add_model(model, INPUT, 0)
        real = self._calls
        if late := [call for call in model.arguments["layers"][1:] if is_input(call)]:
            raise self.source.error(late[0].line, "an Input can only be the first layer.")
        if not real:
            raise self.source.error(model.line, "the model has no layers.")
        if not isinstance(trainable := model.arguments["trainable"], bool):
            raise self._error_about(model.line, "whether the model is trainable is not known", trainable)
        layers = []
        for call in real:
            try:
                layers.append(engine_layer(call, trainable))
            except NotUnderstood as problem:
                raise self._error_about(call.line, problem.message, problem.value, problem.hint) from None
        if "nodes" in model.arguments:
            self._name_as_made(layers)
        try:
            network = self._network(self._input_shape(model, [*self._inputs, *real][0]), layers)
        except ShapeError as error:
            raise self.source.error(real[error.index].line, str(error)) from None
        for call, row in zip(real, network.rows, strict=True):
            if max(size or 0 for size in (0, *row.output_shape)) > MAX_SIZE**2:
                raise self.source.error(call.line, "this layer's output is too large.")
            axis = call.arguments.get("axis", -1)
            if call.name.endswith("Normalization") and axis not in (-1, len(row.input_shape), [-1], (-1,)):
                raise self.source.error(call.line, f"{call.name} is understood only on the last axis.")
        return network

    def output_shape(self, model: Call) -> tuple[int | None, ...]:
        """Return the shape that a functional model gives. It may be no more than an Input."""
        start, *rest = model.arguments["nodes"]
        self.interpreter.budget.spend(30 * len(rest))
        return self.build(model).output_shape if rest else self._input_shape(model, start)

    def _network(self, shape: tuple[int | None, ...], layers: list[Layer]) -> Network:
        is_chain = all(own == [index - 1] for index, own in enumerate(self._sources))
        if is_chain and not any(call.name in MERGES for call in self._calls):
            return Network(shape, layers)
        return branched_network(
            shape, layers, self._sources, [one.arguments.get("axis", -1) for one in self._calls]
        )

    def _name_as_made(self, layers: list[Layer]) -> None:
        """Give the layers their names outright, if they were made in another order than they are listed in."""
        made = {id(call): place for place, call in enumerate(self.interpreter.layers)}
        places = {layer: made[id(call)] for layer, call in zip(layers, self._calls, strict=True)}
        in_order = sorted(layers, key=places.__getitem__)
        names = dict(zip(in_order, keras_names(in_order), strict=True))
        if [names[layer] for layer in layers] != keras_names(layers):
            for layer in layers:
                layer.name = names[layer]

    def _add_model(self, model: Call, source: int, depth: int) -> int:
        """List a model's layers, and those of the models inside it. Return the place of the one that ends it."""
        if depth > MAX_NESTING:
            raise self.source.error(model.line, f"models are nested more than {MAX_NESTING} deep.")
        if "problem" in model.arguments:
            line, problem, value = model.arguments["problem"]
            raise self._error_about(line, problem, value, OWN_FILE)
        refuse_if_doubted(self.source, self.interpreter.doubts, model)
        if "nodes" in model.arguments:
            places: dict[int, int] = {}
            for node in model.arguments["nodes"]:
                is_applied = isinstance(node, Applied)
                sources = [places[id(one)] for one in node.inputs] if is_applied else [source]
                places[id(node)] = self._add(node.layer if is_applied else node, sources, depth)
            return places[id(node)]
        for place, layer in enumerate(model.arguments["layers"]):
            if not (is_model(layer) or is_layer(layer)):
                made = layer.parts[1] if is_unknown(layer) else getattr(layer, "line", model.line)
                line = model.arguments.get("lines", {}).get(place, made)
                named = f"{layer.name} is not" if isinstance(layer, LibraryName | Call) else "this is not"
                raise self._error_about(line, f"{named} a layer that is understood", layer, OWN_FILE)
            source = self._add(layer, [source], depth)
        return source

    def _add(self, layer: Call, sources: list[int], depth: int) -> int:
        """List a layer or an inner model that takes these outputs, and return the place of its own."""
        self.interpreter.budget.spend(5)
        if not sources or (is_model(layer) and len(sources) > 1):
            raise self.source.error(layer.line, "this is called on the wrong number of tensors.")
        if is_model(layer):
            start, end = len(self._calls), self._add_model(layer, sources[0], depth + 1)
            is_thawed = any(one.arguments.get("trainable") for one in self._calls[start:])
            if layer.arguments["trainable"] is not True and is_thawed:
                raise self.source.error(layer.line, "a frozen model with unfrozen layers is not understood.")
            return end
        refuse_if_doubted(self.source, self.interpreter.doubts, layer)
        if is_input(layer):
            self._inputs += [] if self._calls else [layer]
            return sources[0]
        if len(self._calls) == MAX_LAYERS:
            raise self.source.error(layer.line, f"the model has more than {MAX_LAYERS:,} layers.")
        if any(layer is earlier for earlier in self._calls):
            raise self.source.error(
                layer.line, "this layer is used twice; shared weights are not understood."
            )
        self._calls.append(layer)
        self._sources.append(sources)
        return len(self._calls) - 1

    def _input_shape(self, model: Call, first: Call) -> tuple[int | None, ...]:
        given = first.arguments
        # Each source of a shape, with its line and whether it includes the batch axis.
        sources = [
            (given.get(key), first.line, key == "batch_shape")
            for key in ("shape", "input_shape", "batch_shape")
        ]
        if first.name != "Embedding" and given.get("input_dim") is not None:
            sources.append(((given["input_dim"],), first.line, False))
        sources += [(shape, line, True) for shape, line in model.arguments.get("built", [])]
        sources.append((self.shape or None, first.line, False))
        shapes = {self._checked_shape(*source): source[1] for source in sources if source[0] is not None}
        if len(shapes) > 1:
            raise self.source.error(max(shapes.values()), "the model is given two different input shapes.")
        if shapes:
            return next(iter(shapes))
        if "fed" in model.arguments:
            return self._checked_shape(model.arguments["fed"], model.line, False)
        if first.name == "Embedding":
            length = given["input_length"]
            return self._checked_shape((length if isinstance(length, int) else None,), first.line, False)
        hint = "Begin the model with Input(shape=...)."
        raise self.source.error(first.line, "the shape of the model's input is not given.", hint)

    def _checked_shape(self, shape: Any, line: int, has_batch: bool) -> tuple[int | None, ...]:
        if not isinstance(shape, tuple | list):
            raise self._error_about(line, "the input shape is not known", shape)
        sizes = tuple(int(n) if isinstance(n, np.integer) else n for n in shape[has_batch:])
        if not all(n is None or type(n) is int for n in sizes):
            raise self._error_about(line, "the input shape is not known", sizes)
        if not 0 < len(sizes) < 9 or not all(n is None or 0 < n <= MAX_SIZE for n in sizes):
            raise self.source.error(line, f"an input has 1 to 8 axes, each from 1 to {MAX_SIZE:,} long.")
        return sizes

    def _error_about(self, line: int, message: str, value: Any, hint: str = "") -> QuizpropError:
        return error_about(self.source, line, message, value, hint)
