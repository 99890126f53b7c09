"""Makes a Sequential model, as a script left it, into the engine's Network."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from quizprop.answers.keras.reader.layers import MAX_SIZE, NotUnderstood, engine_layer
from quizprop.answers.keras.reader.sequential import is_input, is_layer, is_model
from quizprop.engine import Network, ShapeError
from quizprop.errors import QuizpropError
from quizprop.source.scripts.cells import SourceFile
from quizprop.source.scripts.doubts import Doubts, is_unknown
from quizprop.source.values import Budget, Call, LibraryName, Unevaluated, contents

MAX_LAYERS = 1000
MAX_NESTING = 10
OWN_FILE = "Copy the model that you want into a file of its own."
WRITE_IT_OUT = "Write the value out as a number, or copy the model into a file of its own."


class NetworkBuilder:
    """Builds the networks of one file. Whatever is in doubt raises a QuizpropError that names its line."""

    def __init__(self, source: SourceFile, doubts: Doubts, budget: Budget) -> None:
        self.source, self.doubts, self.budget = source, doubts, budget

    def build(self, model: Call) -> Network:
        calls: list[Call] = []
        for call in self._flattened(model, 0):
            if len(calls) == MAX_LAYERS:
                raise self.source.error(call.line, f"the model has more than {MAX_LAYERS:,} layers.")
            if any(call is earlier for earlier in calls):
                raise self.source.error(
                    call.line, "this layer is used twice; shared weights are not understood."
                )
            calls.append(call)
        real = [call for call in calls if not is_input(call)]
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
        try:
            network = Network(self._input_shape(model, calls[0]), layers)
        except ShapeError as error:
            raise self.source.error(real[error.index].line, str(error)) from None
        for call, row in zip(real, network.rows, strict=True):
            if max(size or 0 for size in (0, *row.output_shape)) > MAX_SIZE**2:
                raise self.source.error(call.line, "this layer's output is too large.")
            axis = call.arguments.get("axis", -1)
            if call.name.endswith("Normalization") and axis not in (-1, len(row.input_shape), [-1], (-1,)):
                raise self.source.error(call.line, f"{call.name} is understood only on the last axis.")
        return network

    def _flattened(self, model: Call, depth: int) -> Iterator[Call]:
        """Yield a model's layers, and those of the models inside it."""
        if depth > MAX_NESTING:
            raise self.source.error(model.line, f"models are nested more than {MAX_NESTING} deep.")
        self._refuse_if_doubted(model)
        for place, layer in enumerate(model.arguments["layers"]):
            self.budget.spend(5)
            if is_model(layer):
                inner = list(self._flattened(layer, depth + 1))
                if layer.arguments["trainable"] is not True and any(
                    one.arguments.get("trainable") for one in inner
                ):
                    raise self.source.error(
                        layer.line, "a frozen model with unfrozen layers is not understood."
                    )
                yield from inner
            elif is_layer(layer):
                self._refuse_if_doubted(layer)
                yield layer
            else:
                made = layer.parts[1] if is_unknown(layer) else getattr(layer, "line", model.line)
                line = model.arguments.get("lines", {}).get(place, made)
                named = f"{layer.name} is not" if isinstance(layer, LibraryName | Call) else "this is not"
                raise self._error_about(line, f"{named} a layer that is understood", layer, OWN_FILE)

    def _refuse_if_doubted(self, thing: Call) -> None:
        if doubt := self.doubts.about(thing):
            why, line = doubt.parts[:2]
            raise self.source.error(line, f"the model cannot be counted: {why}.", OWN_FILE)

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
        """Make an error that also says where the unknown value came from."""
        for part in contents(value, Budget(1e5)):
            if is_unknown(part):
                why, origin = part.parts[:2]
                where = f" ({self.source.place(origin)})" if origin != line else ""
                return self.source.error(line, f"{message}: {why}{where}.", hint or WRITE_IT_OUT)
            if isinstance(part, Unevaluated) and part.operation == "name":
                message += f": {part.parts[0]} is given no value in this file"
                break
        return self.source.error(line, f"{message}.", hint or ("" if value is None else WRITE_IT_OUT))
