"""Follows what code does with tensors: operators, indices, attributes, methods and `torch.` functions."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from quizprop.answers.pytorch.applying import FunctionApplier, dtype_named, flat
from quizprop.answers.pytorch.arithmetic import Picked
from quizprop.answers.pytorch.functions import FUNCTIONS, OPERATORS, method_path
from quizprop.answers.pytorch.members import members, require_member
from quizprop.answers.pytorch.shapes import index
from quizprop.answers.pytorch.tensor import WHERE_DATA_IS, Tensor, cast, dtype_for, fingerprint, held
from quizprop.locale import message
from quizprop.source.arrays import as_array, is_array
from quizprop.source.blanks.programs.objects import Method
from quizprop.source.values import (
    CannotFollow,
    LibraryName,
    Unevaluated,
    WouldRaise,
    is_number,
    is_symbolic,
    words,
)

_CASTS = {"float": "float32", "double": "float64", "half": "float16", "long": "int64", "int": "int32"}
_CASTS |= {"short": "int16", "byte": "uint8", "bool": "bool", "bfloat16": "bfloat16"}
_TYPES = {f"torch.{name.title()}Tensor": dtype for name, dtype in _CASTS.items()} | {
    "torch.Tensor": "float32"
}
_COMPUTED = frozenset(words("T mT shape ndim"))
_FIELDS = _COMPUTED | frozenset(words("data grad requires_grad dtype device grad_fn is_cuda is_leaf H real"))


class TensorInterpreter(FunctionApplier):
    def binary(self, name: str, left: Any, right: Any) -> Any:
        operands = self.operand(left), self.operand(right)
        if not any(isinstance(one, Tensor) for one in operands):
            return super().binary(name, left, right)
        return self.apply(f"torch.{OPERATORS[name]}", list(operands), {}, is_operator=True)

    def update_in_place(self, old: Any, operator: str, change: Any) -> Any:
        new = self.binary(operator, old := self.operand(old), change)
        if isinstance(old, Tensor) and isinstance(new, Tensor) and operator != "matmul":
            return self.overwrite(old, new)
        is_tensor = isinstance(old, Tensor | Unevaluated)
        return Unevaluated("in place", (old, new)) if is_tensor else new

    def as_number(self, value: Any) -> int | float | None:
        return super().as_number(value.data if isinstance(value, Tensor) else value)

    def items_of(self, value: Any) -> list[Any] | None:
        if isinstance(value, Tensor) and value.shape and value.shape[0] <= 16:
            return [self.item(value, row) for row in range(value.shape[0])]
        return super().items_of(value)

    def item(self, whole: Any, key: Any) -> Any:
        if isinstance(tensor := self.operand(whole), Tensor) and not isinstance(key, str):
            return self.apply(".__getitem__", [tensor, self._as_index(key)], {})
        return super().item(whole, key)

    def set_item(self, whole: Any, key: Any, value: Any) -> bool:
        if not isinstance(whole, Tensor):
            return super().set_item(whole, key, value)
        operands = self.resolved([whole, self._as_index(key), value])
        if any(map(is_symbolic, flat(operands))):
            raise CannotFollow
        self.overwrite(whole, self.calculate("set", _with_item, *operands))
        return True

    def attribute(self, owner: Any, name: str) -> Any:
        if isinstance(owner, LibraryName):
            require_member(owner.path, name)
        elif isinstance(owner, Picked) and name in Picked._fields:
            return getattr(owner, name)
        elif isinstance(tensor := self.operand(owner), Tensor):
            return self._field(tensor, name)
        elif isinstance(owner, Unevaluated) and name in _FIELDS | {"values", "indices"}:
            return Unevaluated(f".{name}", (owner,))
        return self.recognised(super().attribute(owner, name))

    def set_attribute(self, owner: Any, name: str, value: Any) -> None:
        if not isinstance(tensor := self.operand(owner), Tensor):
            super().set_attribute(owner, name, value)
        elif name == "requires_grad":
            self._track(tensor, value)
        elif name == "data":
            self.overwrite(tensor, self.operand(value), is_recorded=False)
        elif name == "grad" and tensor.label:
            self.memory[tensor.label, name] = value
            super().set_attribute(tensor.label, name, value)
        else:
            super().set_attribute(tensor.label, name, value)

    def call(self, function: Any, args: list[Any], keywords: dict[str, Any], line: int) -> Any:
        if isinstance(function, Tensor):
            raise WouldRaise(message("{name} cannot be called.", name="Tensor"))
        return super().call(function, args, keywords, line)

    def call_library(
        self, function: LibraryName, args: list[Any], keywords: dict[str, Any], line: int
    ) -> Any:
        path = function.path
        owner, _, name = path.rpartition(".")
        require_member(owner, name)
        if path in FUNCTIONS:
            return self.apply(path, args, keywords)
        with suppress(CannotFollow):
            if owner == "torch.nn.init" and f"{path}_" in FUNCTIONS:  # the older names
                return self.apply(f"{path}_", args, keywords)
            if path in _TYPES or path in ("torch.tensor", "torch.as_tensor", "torch.from_numpy"):
                return self._from_data(path, self.resolved(args), keywords)
            if (
                tensors := [one for one in flat(self.resolved(args)) if isinstance(one, Tensor)]
            ) and not keywords:
                return self._with_tensors(function, self.resolved(args), tensors, line)
        return self.call_other(function, args, keywords, line)

    def call_other(self, function: LibraryName, args: list[Any], keywords: dict[str, Any], line: int) -> Any:
        """Work out a call that is not about tensors."""
        return super().call_library(function, args, keywords, line)

    def call_method(self, owner: Any, name: str, args: list[Any], keywords: dict[str, Any], line: int) -> Any:
        tensor = self.operand(owner)
        if isinstance(owner, tuple) and name == "numel":
            return self.compute("math.prod", self.libraries.functions["math.prod"], owner)
        if (
            isinstance(tensor, Unevaluated)
            and (path := method_path(name))
            and name in members()["torch.Tensor"]
        ):
            return self.apply(path, [tensor, *args], keywords)
        if not isinstance(tensor, Tensor):
            return super().call_method(owner, name, args, keywords, line)
        require_member("torch.Tensor", name)
        if name in _FIELDS:
            return self.call(self._field(tensor, name), args, keywords, line)
        with suppress(CannotFollow):
            return self._method(tensor, name, self.resolved(args), keywords)
        return Unevaluated(f".{name}", (tensor, *args, keywords))

    def _method(self, tensor: Tensor, name: str, args: list[Any], keywords: dict[str, Any]) -> Any:
        if name == "tolist":
            self.assumptions.add(name)  # a list compares equal to an array
        if path := method_path(name) or method_path(name.removesuffix("_")):
            found = self.apply(path, [tensor, *args], keywords)
            if not name.endswith("_") or name.endswith("__"):
                return found
            if name in ("squeeze_", "unsqueeze_", "t_", "transpose_"):
                raise CannotFollow
            return self.overwrite(tensor, found)
        if name in ("to", "type", "type_as", "cuda", "cpu") or name in _CASTS:
            return self._moved(tensor, name, args, keywords)
        if name == "requires_grad_" and keywords.keys() <= {"requires_grad"}:
            return self._track(tensor, next(iter([*args, *keywords.values()]), True))
        if name == "backward":
            return self._backward(tensor, args, keywords)
        if name in ("detach", "numpy") and not args and not keywords:
            return self._detached(tensor) if name == "detach" else self._as_array(tensor)
        raise CannotFollow

    def _field(self, tensor: Tensor, name: str) -> Any:
        require_member("torch.Tensor", name)
        if name in _COMPUTED:
            return self.apply(f".{name}", [tensor], {})
        if name == "grad" and tensor.label:
            self.assumptions.add("a gradient")  # which is a sample, and no formula would equal
            gradient = Tensor(self.samples.array((tensor.label, name), tensor.shape), origins=tensor.origins)
            return self.memory.setdefault((tensor.label, name), gradient)
        if name == "requires_grad" and tensor.origins:
            self.precautions.add(name)
            self.assumptions.add("what is frozen")
        known = {
            "dtype": LibraryName(f"torch.{tensor.dtype}"),
            "device": tensor.device,
            "data": self._detached(tensor),
        }
        known |= {} if tensor.tracked is None else {"requires_grad": tensor.tracked}
        if name == "device" and tensor.device == "cpu" and tensor.origins:
            return WHERE_DATA_IS
        if name in known:
            return known[name]
        return Unevaluated(f".{name}", (tensor,)) if name in _FIELDS else Method(tensor, name)

    def _detached(self, tensor: Tensor) -> Tensor:
        cuts = tensor.cuts if tensor.tracked is False else tensor.cuts | {fingerprint(tensor.data)}
        return replace(
            tensor, tracked=False, is_parameter=False, label=None, base=tensor.base or tensor, cuts=cuts
        )

    def _as_array(self, tensor: Tensor) -> Any:
        if tensor.tracked and self.records_gradients:
            raise WouldRaise(message("numpy() needs a tensor that is detached."))
        self.assumptions |= {"no gradient"} if tensor.tracked is None and self.records_gradients else set()
        self.assumptions |= {"no GPU"} if tensor.device != "cpu" else set()
        return tensor.data

    def _track(self, tensor: Tensor, is_tracked: Any) -> Tensor:
        if not isinstance(is_tracked, bool):
            raise CannotFollow
        if tensor.tracked and not (is_tracked or tensor.label):
            raise WouldRaise(message("only a tensor that is not the result of an operation can be frozen."))
        if tensor.tracked is is_tracked and not tensor.origins:
            return tensor
        new = self.as_leaf(tensor) if is_tracked and not tensor.label else replace(tensor, tracked=is_tracked)
        self.change(tensor, new)
        return new

    def _backward(self, tensor: Tensor, args: list[Any], keywords: dict[str, Any]) -> None:
        if args or keywords.keys() - {"retain_graph"}:
            raise CannotFollow
        if tensor.source.size != 1:
            raise WouldRaise(message("backward needs a tensor with one entry."))
        if tensor.tracked is False:
            raise WouldRaise(message("this tensor has no gradient."))
        self.assumptions |= {"a kept graph"} if keywords.get("retain_graph") else set()
        self.act("backward", loss=tensor)

    def _moved(self, tensor: Tensor, name: str, args: list[Any], keywords: dict[str, Any]) -> Tensor:
        """Give a tensor another dtype or device."""
        if keywords.keys() - {"dtype", "device", "non_blocking"} or (name == "type" and not args):
            raise CannotFollow
        if name in _CASTS:
            if args or keywords:
                raise CannotFollow
            return self.converted(tensor, _CASTS[name])
        dtype, device = keywords.get("dtype"), name if name in ("cpu", "cuda") else keywords.get("device")
        for one in args:
            if isinstance(one, Tensor):
                dtype, device = LibraryName(f"torch.{one.dtype}"), one.device
            elif isinstance(one, LibraryName):
                dtype = (
                    LibraryName(f"torch.{_TYPES[one.path]}") if name == "type" and one.path in _TYPES else one
                )
            elif name == "to" and (
                isinstance(one, Unevaluated) or str(one).startswith(("cpu", "cuda", "mps"))
            ):
                device = one
            else:
                raise CannotFollow
        self.precautions |= {"cpu"} if name == "cpu" and tensor.origins else set()
        tensor = tensor if dtype is None else self.converted(tensor, dtype_named(dtype))
        return tensor if device in (None, tensor.device) else replace(tensor, device=device)

    def _from_data(self, path: str, args: list[Any], keywords: dict[str, Any]) -> Any:
        """Make a tensor of numbers or of one of NumPy's arrays."""
        if len(args) != 1 or keywords.keys() - {"dtype", "device", "requires_grad"}:
            raise CannotFollow
        data = args[0]
        if is_symbolic(data) or isinstance(data, Tensor | str) or (path in _TYPES and is_number(data)):
            raise CannotFollow
        takes_options = path in ("torch.tensor", "torch.as_tensor")
        if (keywords.keys() - {"device"} and not takes_options) or (
            path == "torch.from_numpy" and not is_array(data)
        ):
            raise WouldRaise(message("{function} cannot take these arguments.", function=path))
        array = as_array(data) if not is_number(data) else np.asarray(as_array(data))
        dtype = array.dtype.name if is_array(data) else dtype_for(array, [])
        self.depends_on_samples = True
        made = Tensor(cast(array, dtype), dtype)
        return self.with_options(self.converted(made, _TYPES.get(path, dtype)), keywords)

    def _with_tensors(self, function: LibraryName, args: list[Any], tensors: list[Tensor], line: int) -> Any:
        """Work out one of Python's own functions, or the function form of a method, that is given tensors."""
        name, first = function.path.removeprefix("builtins."), args[0]
        if name in ("len", "abs") and isinstance(first, Tensor) and len(args) == 1:
            return self.apply(".__len__" if name == "len" else "torch.abs", args, {})
        if name == "sum" and len(args) == 1 and (items := self.items_of(first)):
            total = items[0]
            for one in items[1:]:
                total = self.binary("add", self.binary("add", 0, total), one)
            return total
        if (
            function.path in ("torch.detach", "torch.relu_", "torch.nn.functional.relu_")
            and first is tensors[0]
        ):
            return self._method(first, function.name, args[1:], {})
        if name in ("float", "int", "bool") or name.startswith("math."):
            numbers = [self.apply(".item", [one], {}) if isinstance(one, Tensor) else one for one in args]
            return super().call_library(function, numbers, {}, line)
        raise CannotFollow

    def _as_index(self, key: Any) -> Any:
        if isinstance(key, slice):
            bounds = map(self.operand, (key.start, key.stop, key.step))
            return slice(*(self.as_number(one) if isinstance(one, Tensor) else one for one in bounds))
        return tuple(map(self._as_index, key)) if isinstance(key, tuple) else key


def _with_item(whole: Any, key: Any, value: Any) -> Any:
    changed = held(whole).flatten()
    changed[held(index(np.arange(whole.size).reshape(whole.shape), key))] = held(value)
    return changed.reshape(whole.shape)
