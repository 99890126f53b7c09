"""Follows modules: PyTorch's layers, the listing's own classes, and models that it only names."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from quizprop.answers.pytorch.applying import flat
from quizprop.answers.pytorch.functions import FUNCTIONS, parameters_of
from quizprop.answers.pytorch.layers import FORWARD, is_settled, parameter_shapes
from quizprop.answers.pytorch.members import members
from quizprop.answers.pytorch.objects import Stream, TorchObject
from quizprop.answers.pytorch.tensor import Tensor, cast, each, fingerprint, noise, scrambled
from quizprop.answers.pytorch.tensor_syntax import TensorInterpreter
from quizprop.locale import message
from quizprop.source.blanks.programs.expressions import no_member
from quizprop.source.blanks.programs.objects import Instance, Method
from quizprop.source.values import CannotFollow, LibraryName, Unevaluated, WouldRaise, is_symbolic

Module = TorchObject | Instance
CONTAINERS = ("Sequential", "ModuleList")
_MADE_UP = {"weight": (4, 3), "bias": (4,)}  # the parameters of a module whose own are not known
# A module with such a name has weights, so that it does not commute with an activation as pooling does.
_LEARNED = re.compile(r".*(model|net|network|classifier|fc|conv|linear|proj|head|encoder|decoder)_?\d*")


def is_module(value: Any) -> bool:
    if isinstance(value, Instance):
        return any(
            isinstance(root, LibraryName) and root.path.startswith("torch.nn.") for root in value.of.roots
        )
    return isinstance(value, TorchObject) and value.kind in ("module", "loss")


class ModuleInterpreter(TensorInterpreter):
    def children(self, module: Module) -> dict[str, Module]:
        if isinstance(module, TorchObject) and module.name in CONTAINERS:
            fields = {str(place): one for place, one in enumerate(self.memory[module.number, "layers"])}
        else:
            fields = self._fields(module)
        found = {name: self._as_module(one, (module.number, name)) for name, one in fields.items()}
        return {name: one for name, one in found.items() if is_module(one)}

    def parameters(self, module: Module) -> dict[str, Tensor]:
        """Collect a module's parameters by their dotted names, each once."""
        if isinstance(module, TorchObject):
            shapes = parameter_shapes(module)
            for name, shape in (_MADE_UP if shapes is None else shapes).items():
                self._add_parameter(module, name, shape, is_made_up=shapes is None)
        elif "__init__" not in module.of.members:
            self._add_parameter(module, "weight", _MADE_UP["weight"], is_made_up=True)
        fields = self._fields(module).items()
        found = {name: one for name, one in fields if isinstance(one, Tensor) and one.is_parameter}
        for prefix, child in self.children(module).items():
            known = {one.label for one in found.values()}
            inner = self.parameters(child).items()
            found |= {f"{prefix}.{name}": one for name, one in inner if one.label not in known}
        return found

    def is_training(self, module: Module) -> bool:
        return bool(self.memory.get((module.number, "training"), True))

    def set_mode(self, module: Module, training: bool) -> None:
        self.memory[module.number, "training"] = training
        for child in self.children(module).values():
            self.set_mode(child, training)

    def enter_method_with_blank(self, instance: Instance) -> None:
        self.set_mode(instance, self.samples.seed % 2 == 0)

    def items_of(self, value: Any) -> list[Any] | None:
        if isinstance(value, TorchObject) and value.name in CONTAINERS:
            return list(self.memory[value.number, "layers"])
        return value.items if isinstance(value, Stream) else super().items_of(value)

    def is_list_of_parts(self, value: Any) -> bool:
        return isinstance(value, Stream | TorchObject) or super().is_list_of_parts(value)

    def item(self, whole: Any, key: Any) -> Any:
        if isinstance(whole, Stream):
            raise WouldRaise(message("a generator cannot be indexed."))
        if isinstance(whole, TorchObject) and whole.name in CONTAINERS and isinstance(key, int):
            return super().item(self.items_of(whole), key)
        if (
            isinstance(whole, TorchObject)
            and whole.kind == "module"
            and not whole.path
            and isinstance(key, int)
        ):
            return self._as_module(Unevaluated("layer", ()), (whole.number, key))
        return super().item(whole, key)

    def set_item(self, whole: Any, key: Any, value: Any) -> bool:
        if not (isinstance(whole, TorchObject) and whole.name in CONTAINERS and isinstance(key, int)):
            return super().set_item(whole, key, value)
        layers = list(self.memory[whole.number, "layers"])
        self.item(layers, key)  # which fails if there is no such layer
        layers[key] = value
        self.set_attribute(whole, "layers", layers)
        return True

    def attribute(self, owner: Any, name: str) -> Any:
        if isinstance(owner, TorchObject) and is_module(owner):
            return self.missing_field(owner, name)
        found = super().attribute(owner, name)
        self.depends_on_samples |= name == "training"
        return self._as_module(found, (owner.number, name)) if self._is_called_field(owner, name) else found

    def missing_field(self, owner: Module, name: str) -> Any:
        if not is_module(owner):
            assert isinstance(owner, Instance)
            return super().missing_field(owner, name)
        if name == "training":
            return self.is_training(owner)
        if name in members()["torch.nn.Module"]:
            return Method(owner, name)
        if isinstance(owner, Instance):
            return super().missing_field(owner, name)
        if owner.path or name in _MADE_UP:
            self.parameters(owner)
        if (owner.number, name) in self.memory:
            return self.memory[owner.number, name]
        if name in owner.arguments and owner.path:
            return None if name == "bias" and not owner.arguments[name] else owner.arguments[name]
        if owner.name in ("Linear", "Sequential") and not hasattr(list, name):
            raise no_member(owner.name, name)
        field = Unevaluated("attribute", (Unevaluated("name", (owner.number,)), name))
        is_child = not owner.path and self.roles.of(name) not in ("count", "fraction")
        return self._as_module(Unevaluated("layer", ()), (owner.number, name)) if is_child else field

    def set_attribute(self, owner: Any, name: str, value: Any) -> None:
        if is_module(owner) and name == "training":
            self.assumptions.add("the mode of one module")
        is_new = is_module(owner) and (owner.number, name) not in self.memory
        if is_new and isinstance(value, Tensor) and not value.is_parameter:
            self.act("unregistered", field=name)
        if isinstance(owner, TorchObject):
            self.memory[owner.number, name] = value
            owner = owner.number
        super().set_attribute(owner, name, value)

    def register(self, module: Module, name: str, tensor: Any, as_buffer: bool) -> None:
        """Carry out `register_buffer` or `register_parameter`."""
        if isinstance(tensor, Tensor) and not (as_buffer or tensor.is_parameter):
            raise WouldRaise(
                message("{function} cannot take this {name}.", function="register_parameter", name="param")
            )
        if as_buffer:
            self.act("buffer", field=name)
            self.memory[module.number, name] = tensor
        self.set_attribute(module, name, tensor)

    def call(self, function: Any, args: list[Any], keywords: dict[str, Any], line: int) -> Any:
        if isinstance(function, TorchObject) and function.kind in ("optimizer", "scheduler", "loader"):
            raise WouldRaise(message("{name} cannot be called.", name=function.kind))
        if not is_module(function):
            return super().call(function, args, keywords, line)
        if isinstance(function, Instance) and "forward" in function.of.members:
            return self.call(function.of.members["forward"], [function, *args], keywords, line)
        args, keywords = self.resolved(args), {name: self.resolved(one) for name, one in keywords.items()}
        with suppress(CannotFollow):
            return self._forward(function, args, keywords, line)
        return Unevaluated("call", (function, *args, keywords))

    def _forward(self, layer: Module, args: list[Any], keywords: dict[str, Any], line: int) -> Any:
        if isinstance(layer, Instance) or not layer.path:
            return self._unknown_forward(layer, args, keywords)
        if layer.function in FUNCTIONS and layer.name not in FORWARD:
            return self._functional_forward(layer, args, keywords)
        if layer.name in FORWARD:
            return self._weighted_forward(layer, args, keywords)
        if layer.name == "ModuleList":
            raise WouldRaise(message("{name} cannot be called.", name=layer.name))
        if len(args) != 1 or keywords or layer.name not in ("Sequential", "Identity", "Flatten", "Unflatten"):
            raise CannotFollow
        if layer.name == "Flatten":
            return self.apply("torch.flatten", args, layer.arguments)
        if layer.name == "Unflatten":
            return self.apply(
                "torch.unflatten", [*args, layer.arguments["dim"], layer.arguments["unflattened_size"]], {}
            )
        for child in self.items_of(layer) or []:
            args = [self.call(child, args, {}, line)]
        return args[0]

    def _functional_forward(self, layer: TorchObject, args: list[Any], keywords: dict[str, Any]) -> Any:
        if len(args) + len(keywords) != (2 if layer.kind == "loss" else 1):
            raise WouldRaise(message("{function} cannot take these arguments.", function=layer.name))
        settings = layer.arguments | {"training": self.is_training(layer)}
        taken = parameters_of(layer.function).parameters
        return self.apply(
            layer.function, args, {name: settings[name] for name in settings if name in taken} | keywords
        )

    def _weighted_forward(self, layer: TorchObject, args: list[Any], keywords: dict[str, Any]) -> Any:
        if not is_settled(layer) or any(map(is_symbolic, flat([args, *keywords.values()]))):
            raise CannotFollow
        if args and not isinstance(args[0], Tensor):
            raise WouldRaise(message("{function} needs a tensor.", function=layer.name))
        if layer.name == "Embedding" and args and args[0].is_float and args[0].label and args[0].origins:
            count = layer.arguments["num_embeddings"]  # a sample that stands for tokens
            args = [
                replace(args[0], source=cast(each(lambda x: 997 * abs(x) % count, args[0].data), "int64"))
            ]
        weights = list(self.parameters(layer).values())
        if layer.name not in ("Linear", "Embedding") and "Norm" not in layer.name:
            weights = [replace(one, source=noise(0, ()), origins=frozenset()) for one in weights[:1]]
        return self.calculate(layer.name, partial(FORWARD[layer.name], layer), weights, *args, **keywords)

    def _unknown_forward(self, module: Module, args: list[Any], keywords: dict[str, Any]) -> Any:
        """Stand for a module that the listing does not show. It keeps its input's shape; a loss gives one number."""
        if not self.samples.guess or keywords or not args or not all(isinstance(one, Tensor) for one in args):
            raise CannotFollow
        is_loss = isinstance(module, TorchObject) and module.kind == "loss"
        if is_loss and len(args) == 2 and args[1].is_float and not args[0].is_float:
            raise WouldRaise(message("the loss cannot take these outputs and labels."))
        self.assumptions.add(f"{module.number} on {[one.shape for one in args if one.is_float]}")
        if is_loss and all(one.is_float for one in args):
            self.assumptions.add(f"{fingerprint(args[0].data)} first")  # the order may not matter
        if not is_loss and not _LEARNED.fullmatch(str(module.arguments.get("name", "model")).lower()):
            self.assumptions.add(f"{module.number} on {fingerprint(args[0].data)}")
        label, shape = (module.number, self.is_training(module)), () if is_loss else args[0].shape
        learned = Tensor(noise(0, ()), tracked=not is_loss)
        return self.calculate("", lambda _, *arrays: scrambled(label, list(arrays), shape), learned, *args)

    def _fields(self, module: Module) -> dict[str, Any]:
        self.budget.spend(5 + len(self.memory) / 10)
        return {name: value for (owner, name), value in self.memory.items() if owner == module.number}

    def _is_called_field(self, owner: Any, name: str) -> bool:
        return isinstance(owner, Instance) and self.roles.of(name) == "layer"

    def _as_module(self, value: Any, place: tuple[Any, Any]) -> Any:
        """Take what a module holds for a module of its own, if it comes from a call that is not followed."""
        if not isinstance(value, Unevaluated):
            return value
        if (
            value.operation in ("layer", "call")
            or value.operation.partition(".")[2].rpartition(".")[2].istitle()
        ):
            return TorchObject("module", "", {"name": str(place[1])}, place)
        return self.recognised(value)

    def _add_parameter(self, module: Module, name: str, shape: tuple[int, ...], is_made_up: bool) -> None:
        if (module.number, name) not in self.memory:
            label, origins = ("leaf", module.number, name), [("result", "parameters")] * is_made_up
            scale = 1 if len(shape) < 2 else 2 / max(1, shape[-1]) ** 0.5
            source = noise((self.samples.seed, label), shape, lambda u: (2 * u - 1) * scale)
            self.memory[module.number, name] = Tensor(
                source, tracked=True, is_parameter=True, label=label, origins=frozenset(origins)
            )
