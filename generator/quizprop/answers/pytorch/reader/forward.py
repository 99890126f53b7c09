"""Follows a tensor through `forward`, to find a model's shapes where it is a plain chain."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from quizprop.answers.pytorch.reader.layers import SIGNATURES, buffer_shapes, parameter_shapes
from quizprop.answers.pytorch.reader.objects import Module, Shape, Tensor, plain_unknown
from quizprop.answers.pytorch.reader.script import TorchInterpreter
from quizprop.answers.pytorch.reader.shapes import Misfit, output_shape
from quizprop.source.scripts.objects import DefinedClass
from quizprop.source.scripts.refusals import NotUnderstood
from quizprop.source.values import CannotFollow, LibraryName, contents

BATCH = 10_007  # a prime, so that no other axis can pass for the batch axis
_BRANCHES = "forward is not a plain chain here"


class Step(NamedTuple):
    """One layer or function of a chain. The shapes leave out the batch axis."""

    layer: Module
    takes: Shape
    gives: Shape


class NoChain(Exception):
    """`forward` cannot be followed as a chain. The arguments are a line and the reason."""


class WrongInput(Exception):
    """The input does not fit. The arguments are the layer, the shape that reaches it, and what it needs."""


@dataclass(eq=False, repr=False)
class States(Tensor):
    """The last states of a recurrent layer that gave `output`. `picked` counts from the end, if only one is meant."""

    output: Tensor
    directions: int
    picked: int | None = None


class ForwardInterpreter(TorchInterpreter):
    """Runs `forward` only to find shapes: for `trace`, or where a module tries its layers while it is being made."""

    _steps: list[Step] | None = None  # while tracing
    _flow: tuple[Tensor, ...] = ()  # the input, and what each step gave
    _making = 0  # how many of the script's classes are being called

    def trace(self, model: Module, shape: Shape) -> list[Step]:
        """List the steps that an input of this shape takes. Raises NoChain or WrongInput."""
        steps = self._steps = []
        self._flow, self.line = (Tensor((BATCH, *shape)),), model.line
        try:
            if self.call(model, [self._flow[0]], {}, model.line) is not self._flow[-1] or not steps:
                raise NoChain(
                    self._forward_line(model), "forward does not take one tensor through a plain chain"
                )
        finally:
            self._steps, self._flow = None, ()
        return steps

    def run_forward(self, module: Module, args: list[Any], keywords: dict[str, Any], line: int) -> Any:
        x = args[0] if args else None
        if not isinstance(x, Tensor) or not (self._making or self._flow):
            return self.not_followed("this module", args, keywords)
        if module.kind == "Sequential":
            for one in module.members().values():
                x = self.call(one, [x], {}, line)
            return x
        is_recurrent = module.kind in ("RNN", "GRU", "LSTM")
        if (len(args) > 1 or keywords) and not is_recurrent:
            return self.not_followed(module.type_name, args, keywords)
        if module.kind.startswith("Lazy") and x.shape and self.is_certain(module):
            _size_lazy_layer(module, x.shape)
        output = self.apply(module, x)
        if not is_recurrent:
            return output
        states = States(None, output, 2 if module.arguments.get("bidirectional") else 1)
        states.picked = -1 if (states.directions, module.arguments.get("num_layers")) == (1, 1) else None
        return output, (states, plain_unknown("the cell state", line)) if module.kind == "LSTM" else states

    def apply(self, layer: Module, x: Tensor) -> Any:
        if (
            isinstance(x, States)
            and x.picked
            and layer.kind == "squeeze"
            and layer.arguments["dim"] in (0, None)
        ):
            return self.item(x, -1)
        if self._steps is None or x not in self._flow:
            return super().apply(layer, x)
        if x is not self._flow[-1] or self.is_conditional or x.shape is None:
            raise NoChain(self.line, _BRANCHES)
        try:
            shape = output_shape(layer, x.shape)
        except (CannotFollow, NotUnderstood):
            raise NoChain(
                layer.line, f"the shape that this {layer.type_name} gives is not worked out"
            ) from None
        except Misfit as misfit:
            raise WrongInput(layer, x.shape[1:], str(misfit)) from None
        if shape[:1] != (BATCH,):
            if (
                layer.kind in ("view", "reshape")
                and len(shape) > 1
                and shape[0] > BATCH
                and len(x.shape) != 3
            ):
                raise WrongInput(layer, x.shape[1:], "needs another number of values")
            raise NoChain(self.line, "the batch axis does not stay first here")
        self._steps.append(Step(layer, x.shape[1:], shape[1:]))
        self._flow += (Tensor(shape),)
        return self._flow[-1]

    def not_followed(self, what: str, *given: Any) -> Any:
        if self._flow and any(
            isinstance(one, Tensor) and one in self._flow for one in contents(given, self.budget)
        ):
            raise NoChain(self.line, _BRANCHES)
        return super().not_followed(what, *given)

    def call(self, function: Any, args: list[Any], keywords: dict[str, Any], line: int) -> Any:
        if isinstance(function, Module) and self.has_attribute(function, "forward"):
            is_sized = args and isinstance(args[0], Tensor) and args[0].shape is not None
            if (self._flow or (self._making and is_sized)) and not self.has_attribute(function, "__call__"):
                return self.call_method(function, "forward", args, keywords, line)
        is_making = isinstance(function, DefinedClass)
        self._making += is_making
        try:
            return super().call(function, args, keywords, line)
        finally:
            self._making -= is_making

    def call_method(self, owner: Any, name: str, args: list[Any], keywords: dict[str, Any], line: int) -> Any:
        if isinstance(owner, Module) and name == "forward" and not (self._making or self._flow):
            return self.not_followed("this module")
        return super().call_method(owner, name, args, keywords, line)

    def item(self, whole: Any, key: Any) -> Any:
        if not isinstance(whole, States):
            return super().item(whole, key)
        place, *rest = key if isinstance(key, tuple) and key else [key]
        layer = self._steps[-1].layer if self._steps else None
        if (
            layer
            and type(place) is int
            and all(isinstance(one, slice) and one == slice(None) for one in rest)
        ):
            from_end = place if place < 0 else place - whole.directions * layer.arguments.get("num_layers", 0)
            if whole.directions == 2:
                return States(None, whole.output, 2, from_end)
            if from_end == -1:
                return self.apply(Module(None, self.line, kind="last_state"), whole.output)
        return self.not_followed("this indexing", whole.output)

    def call_tensor_function(self, function: LibraryName, args: list[Any], keywords: dict[str, Any]) -> Any:
        match function.name, [*args, *keywords.values()]:
            case "cat", [[States(picked=-2) as onward, States(picked=-1) as back], 1 | -1]:
                if onward.output is back.output:
                    return self.apply(Module(None, self.line, kind="last_state"), back.output)
        return super().call_tensor_function(function, args, keywords)

    def _forward_line(self, model: Module) -> int:
        found = (one.attributes["forward"] for one in model.lineage() if "forward" in one.attributes)
        return next((one.node.lineno for one in found if hasattr(one, "node")), model.line)


def _size_lazy_layer(layer: Module, shape: Shape) -> None:
    """Turn a lazy layer into the ordinary one that fits this input."""
    kind = layer.kind.removeprefix("Lazy")
    features = shape[-1] if kind == "Linear" or len(shape) < 2 else shape[1]
    sized = Module(
        None, layer.line, kind=kind, arguments={SIGNATURES[kind].positional[0]: features} | layer.arguments
    )
    with suppress(NotUnderstood):
        shapes, layer.buffers = parameter_shapes(sized), buffer_shapes(sized)
        layer.kind, layer.arguments = kind, sized.arguments
        for name, one in layer.own_parameters():
            one.shape = one.shape or shapes.get(name)
