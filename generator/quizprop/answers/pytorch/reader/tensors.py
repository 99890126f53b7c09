"""Follows the shapes of a script's tensors, and which of its parameters are frozen."""

import math
from contextlib import suppress
from typing import Any

import numpy as np

from quizprop.answers.pytorch.reader.objects import Module, Parameter, Shape, Tensor, plain_unknown
from quizprop.answers.pytorch.reader.shapes import (
    FUNCTIONS,
    Misfit,
    function_as_layer,
    output_shape,
    sizes_in,
)
from quizprop.source.libraries import Libraries
from quizprop.source.scripts.classes import ClassInterpreter
from quizprop.source.scripts.doubts import unknown
from quizprop.source.scripts.refusals import NotUnderstood
from quizprop.source.values import Budget, CannotFollow, LibraryName, words

_BY_SIZES = frozenset(words("zeros ones empty rand randn Tensor FloatTensor"))
_GIVE_THEMSELVES = frozenset(words("to cpu cuda float double half contiguous type type_as"))
_KEEP_SHAPE = frozenset(
    words(
        "clone detach log exp sqrt abs tril triu long bool zeros_like ones_like empty_like rand_like randn_like"
    )
)
RESHAPE_IN_PLACE = frozenset(words("resize_ resize_as_ squeeze_ unsqueeze_ transpose_ t_ set_ as_strided_"))


class TensorInterpreter(ClassInterpreter):
    """Knows tensors and parameters. Of a tensor's values it knows nothing."""

    def __init__(self, libraries: Libraries, budget: Budget) -> None:
        super().__init__(libraries, budget)
        self.parameters: list[Parameter] = []

    def apply(self, layer: Module, x: Tensor) -> Any:
        """Pass a tensor through one of PyTorch's layers or functions."""
        with suppress(CannotFollow, NotUnderstood, Misfit):
            if x.shape is not None:
                return Tensor(output_shape(layer, x.shape))
        return Tensor(None)

    def not_followed(self, what: str, *given: Any) -> Any:
        """Stand for the result of an operation on tensors that is not followed."""
        return plain_unknown(f"what {what} gives", self.line)

    def new_parameter(self, shape: Shape | None, line: int, data: Any = None) -> Parameter:
        self.budget.spend(5)
        self.parameters.append(self.made(Parameter(shape, line, data=data)))
        return self.parameters[-1]

    def freeze(self, parameters: list[Parameter], requires_grad: Any, is_sure: bool = True) -> None:
        """Set `requires_grad` on these parameters or, unless `is_sure`, on any of them."""
        wanted = self.truth(requires_grad)
        self.budget.spend(len(parameters) / 4)
        for one in parameters:
            if wanted is not None and is_sure and self.is_certain(one):
                one.requires_grad = wanted
            elif wanted != one.requires_grad:
                self.doubts.add(one, "what is frozen here cannot be told", self.line)

    def call_tensor_function(self, function: LibraryName, args: list[Any], keywords: dict[str, Any]) -> Any:
        """Call a function of `torch`, `F` or `init`."""
        name = function.name
        if function.path == "torch.nn.Parameter":
            given = dict(zip(("data", "requires_grad"), args, strict=False)) | keywords
            data = given.get("data", Tensor((0,)))
            made = self.new_parameter(data.shape if isinstance(data, Tensor) else None, self.line, data)
            self.freeze([made], given.get("requires_grad", True))
            return made
        if args and isinstance(args[0], Tensor):
            if function.path.startswith("torch.nn.init.") and name.endswith("_"):
                return args[0]
            if name in FUNCTIONS or name in _KEEP_SHAPE:
                return self._call_tensor_method(args[0], name, args[1:], keywords)
        with suppress(CannotFollow):
            if function.path == f"torch.{name}":
                return Tensor(self._new_shape(name, args, keywords))
        return self.not_followed(name, args, keywords)

    def call_method(self, owner: Any, name: str, args: list[Any], keywords: dict[str, Any], line: int) -> Any:
        if name == "requires_grad_" and not isinstance(owner, Module):
            self.set_attribute(owner, "requires_grad", [*args, *keywords.values(), True][0])
            return owner
        if isinstance(owner, Tensor):
            return self._call_tensor_method(owner, name, args, keywords)
        return super().call_method(owner, name, args, keywords, line)

    def attribute(self, owner: Any, name: str) -> Any:
        if not isinstance(owner, Tensor):
            return super().attribute(owner, name)
        if name == "requires_grad" and isinstance(owner, Parameter):
            return owner.requires_grad
        if name == "data":
            return Tensor(owner.shape)
        if name == "T":
            return self._call_tensor_method(owner, "t", [], {})
        if name in ("shape", "ndim") and owner.shape is not None:
            return owner.shape if name == "shape" else len(owner.shape)
        return plain_unknown(f"the {name} of this tensor", self.line)

    def set_attribute(self, owner: Any, name: str, value: Any) -> None:
        if name == "requires_grad" and not isinstance(owner, Module):
            if isinstance(owner, Parameter):
                self.freeze([owner], value)
            elif not isinstance(owner, Tensor):
                self.freeze(self.parameters, value, is_sure=False)
        elif not isinstance(owner, Tensor):
            super().set_attribute(owner, name, value)
        elif name == "data" and not (isinstance(value, Tensor) and value.shape == owner.shape):
            self._lose_shape(owner)

    def item(self, whole: Any, key: Any) -> Any:
        if not isinstance(whole, Tensor):
            return super().item(whole, key)
        everything = slice(None)
        is_last_step = isinstance(key, tuple) and all(isinstance(one, int | slice) for one in key)
        if (
            is_last_step
            and len(whole.shape or ()) == 3
            and key in ((everything, -1), (everything, -1, everything))
        ):
            return self.apply(Module(None, self.line, kind="last_step"), whole)
        other = self.not_followed("this indexing", whole)
        if isinstance(key, slice) and whole.shape:  # some of the examples, such as a training set
            with suppress(TypeError, ValueError):
                return Tensor((len(range(whole.shape[0])[key]), *whole.shape[1:]))
        return other

    def set_item(self, whole: Any, key: Any, value: Any) -> None:
        if not isinstance(whole, Tensor):
            super().set_item(whole, key, value)

    def binary(self, name: str, left: Any, right: Any) -> Any:
        tensors = [one for one in (left, right) if isinstance(one, Tensor)]
        if not tensors:
            return super().binary(name, left, right)
        if name != "matmul" and any(isinstance(one, int | float | np.number) for one in (left, right)):
            return self.apply(Module(None, self.line, kind="arithmetic"), tensors[0])
        return self.not_followed("this arithmetic", left, right)

    def update_in_place(self, old: Any, operator: str, change: Any) -> bool:
        return isinstance(old, Parameter) or super().update_in_place(old, operator, change)

    def _call_tensor_method(self, x: Tensor, name: str, args: list[Any], keywords: dict[str, Any]) -> Any:
        if name in FUNCTIONS:
            return self.apply(function_as_layer(name, args, keywords, self.line), x)
        if name == "t" and len(x.shape or ()) == 2:
            return self._call_tensor_method(x, "transpose", [0, 1], {})
        if name in _KEEP_SHAPE:
            return self.apply(Module(None, self.line, kind="arithmetic"), x)
        if name in RESHAPE_IN_PLACE:
            self._lose_shape(x)
        elif name == "detach_":
            self.set_attribute(x, "requires_grad", False)
        elif name in _GIVE_THEMSELVES and isinstance(x, Parameter):
            # Only if nothing has to move is the result still a parameter, and so counted.
            return unknown(f"whether {name} leaves it a parameter depends on the machine", self.line, x)
        elif name in _GIVE_THEMSELVES or name.endswith("_"):
            return x
        elif x.shape is not None and name == "size":
            axes = [*args, *keywords.values()]
            return self.item(x.shape, axes[0]) if axes else x.shape
        elif x.shape is not None and name in ("numel", "nelement", "dim"):
            return len(x.shape) if name == "dim" else math.prod(x.shape)
        return self.not_followed(name, x, args)

    def _lose_shape(self, x: Tensor) -> None:
        self.doubts.add(x, "this could change the shape of a parameter", self.line)
        x.shape = None

    def _new_shape(self, name: str, args: list[Any], keywords: dict[str, Any]) -> Shape:
        """Return the shape of the tensor that a function of `torch` makes, or raise CannotFollow."""
        sizes = [keywords["size"]] if "size" in keywords else args
        match name, args:
            case ("tensor" | "as_tensor" | "from_numpy", [data]) | (
                "Tensor" | "FloatTensor",
                [list() as data],
            ):
                shape = _shape_of(data)
            case ("full", [size, *_]) | ("normal", [_, _, size]):
                shape = sizes_in([size])
            case "eye", [_] | [_, _]:
                shape = sizes_in([args[0], args[-1]])
            case "Tensor" | "FloatTensor", [] | [tuple()]:  # values, unless it is a torch.Size
                raise CannotFollow
            case _ if name in _BY_SIZES or (name == "normal" and "size" in keywords):
                shape = sizes_in(sizes)
            case _:
                raise CannotFollow
        if min(shape, default=0) < 0:
            raise CannotFollow
        return shape


def _shape_of(data: Any, depth: int = 0) -> Shape:
    """Return the shape of a number, an array or nested lists."""
    if isinstance(data, int | float):
        return ()
    if not isinstance(data, tuple | list) or depth > 2:
        if (shape := getattr(data, "shape", None)) is None:
            raise CannotFollow
        return tuple(shape)
    if len(inner := {_shape_of(one, depth + 1) for one in {id(one): one for one in data}.values()}) != 1:
        raise CannotFollow
    return (len(data), *inner.pop())
