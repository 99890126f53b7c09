"""Follows how a script makes modules, and what it does to them."""

import re
from dataclasses import replace
from typing import Any

from quizprop.answers.pytorch.reader.layers import (
    SIGNATURES,
    WEIGHTLESS,
    Arguments,
    buffer_shapes,
    inner_layers,
    parameter_shapes,
)
from quizprop.answers.pytorch.reader.objects import Module, Parameter, Tensor, Yielded, plain_unknown
from quizprop.answers.pytorch.reader.tensors import TensorInterpreter
from quizprop.source.libraries import Libraries
from quizprop.source.scripts.doubts import CONDITIONAL, unknown
from quizprop.source.scripts.objects import DefinedClass, Instance
from quizprop.source.scripts.refusals import MAX_LAYERS, NotUnderstood
from quizprop.source.scripts.scopes import KNOWN
from quizprop.source.values import Budget, LibraryName, WouldRaise, words

_GIVE_THEMSELVES = frozenset(words("to cuda cpu float double half bfloat16 type train eval share_memory"))
_CHANGE_NOTHING = re.compile(
    r"(load_)?state_dict|zero_grad|(named_)?buffers|register_\w*hook|_?reset_parameters|flatten_parameters"
    r"|compile|extra_repr|__repr__|__str__|save_hyperparameters|log|log_dict"
)
_OUTPUT_PROJECTION = LibraryName("torch.nn.NonDynamicallyQuantizableLinear")  # a subclass of Linear


def class_in_nn(value: Any) -> str:
    """Name the class of `nn` that a value is, or return nothing. Lightning's module counts as `nn.Module`."""
    if not isinstance(value, LibraryName):
        return ""
    if value.name == "LightningModule":
        return "Module"
    found = re.fullmatch(r"torch\.nn\.(?:(?!utils)[a-z]+\.)?([A-Z]\w+)", value.path)
    return found[1] if found and found[1] != "Parameter" else ""


def kind_of(defined: DefinedClass) -> str:
    """Name the class of `nn` that a class of the script inherits from, if any."""
    return class_in_nn(defined.lineage()[-1].base)


class ModuleInterpreter(TensorInterpreter):
    """Knows `nn.Module` and PyTorch's own layers."""

    def __init__(self, libraries: Libraries, budget: Budget) -> None:
        super().__init__(libraries, budget)
        self.units_at_last_module = budget.units

    def run_forward(self, module: Module, args: list[Any], keywords: dict[str, Any], line: int) -> Any:
        """Work out `module(...)`."""
        raise NotImplementedError

    def new_module(self, kind: str, line: int, of: DefinedClass | None = None) -> Module:
        self.budget.spend(10)
        self.units_at_last_module = self.budget.units
        self.models.append(module := self.made(Module(of, line, kind=kind)))
        return module

    def make_layer(self, kind: str, args: list[Any], keywords: dict[str, Any], line: int) -> Module:
        """Call a class of `nn`."""
        self.call_inherited(layer := self.new_module(kind, line), "__init__", args, keywords, line)
        return layer

    def set_up(self, layer: Module) -> None:
        """Give a layer what its arguments ask for. Raises NotUnderstood."""
        is_lazy, given = layer.kind.startswith("Lazy"), layer.arguments
        sized = layer
        if is_lazy:  # its parameters exist, but their shapes do not yet
            kind = layer.kind.removeprefix("Lazy")
            sized = replace(
                layer, kind=kind, arguments={SIGNATURES[kind].positional[0]: given.get("groups", 1)} | given
            )
        layer.attributes |= {
            name: one for name, one in given.items() if name not in ("bias", "modules", "layers")
        }
        for name in (
            given.keys() & {"kernel_size", "stride", "padding", "dilation"} if "Conv" in layer.kind else ()
        ):
            if isinstance(given[name], int):
                layer.attributes[name] = (given[name],) * Arguments(layer).rank
        for name, shape in parameter_shapes(sized).items():
            made = None if shape is None else self.new_parameter(None if is_lazy else shape, layer.line)
            layer.attributes[name] = made
        layer.buffers = buffer_shapes(sized)
        if "_freeze" in given:
            self.freeze([layer.attributes["weight"]], not Arguments(layer).flag("_freeze"))
        for name, (kind, arguments) in inner_layers(layer).items():
            layer.attributes.pop(name, None)
            layer.attributes[name] = self.make_layer(kind, [], arguments, layer.line)
        if layer.kind == "MultiheadAttention":
            layer.attributes["out_proj"].attributes["__class__"] = _OUTPUT_PROJECTION
        if layer.kind.startswith("Transformer") and not layer.kind.endswith("Layer"):
            self._set_up_stack(layer)

    def copy_of(self, value: Any, copies: dict[int, Any]) -> Any:
        """Work out `copy.deepcopy(value)`."""
        self.budget.spend(1)
        if doubt := self.doubts.about(value):
            return doubt
        if id(value) in copies:
            return copies[id(value)]
        if isinstance(value, Parameter):
            copies[id(value)] = self.new_parameter(value.shape, value.line, value.data)
            copies[id(value)].requires_grad = value.requires_grad
        elif isinstance(value, Instance):
            copy = copies[id(value)] = self.made(replace(value, attributes={}))
            copy.attributes = self.copy_of(value.attributes, copies)
            if isinstance(copy, Module):
                copy.buffers = dict(copy.buffers)
                self.models.append(copy)
        elif isinstance(value, dict):
            return self.made({name: self.copy_of(one, copies) for name, one in value.items()})
        elif isinstance(value, tuple | list):
            return self.made(type(value)(self.copy_of(one, copies) for one in value))
        return copies.get(id(value), value)

    def look_up(self, name: str) -> Any:
        found = super().look_up(name)
        if isinstance(found, Yielded):
            if name in found.read_as:
                return unknown(f"{name} is a generator, which may be used up", self.line, found)
            found.read_as += (name,)
        return found

    def is_followed_base(self, base: Any) -> bool:
        return bool(class_in_nn(base))

    def new_instance(self, of: DefinedClass, line: int) -> Instance:
        return self.new_module(kind, line, of) if (kind := kind_of(of)) else super().new_instance(of, line)

    def call_inherited(
        self, owner: Instance, name: str, args: list[Any], keywords: dict[str, Any], line: int
    ) -> Any:
        if not isinstance(owner, Module):
            return super().call_inherited(owner, name, args, keywords, line)
        if name == "__init__":
            return self._initialize(owner, args, keywords)
        if name in ("__call__", "forward"):
            return self.run_forward(owner, args, keywords, line)
        if name in _GIVE_THEMSELVES:
            return owner
        if _CHANGE_NOTHING.fullmatch(name):
            return plain_unknown(f"the result of {name}", line)
        if (found := self._contents(owner, name, [*args, *keywords.values()])) is not None:
            return found
        match name, [*args, *keywords.values()]:
            case "requires_grad_", given:
                self.freeze(self._contents(owner, "parameters", []), [*given, True][0])
            case "apply", [function]:
                for _, child in owner.named_children():
                    self.call_method(child, "apply", [function], {}, line)
                self.call(function, [owner], {}, line)
            case "add_module" | "register_module" | "register_parameter" | "__setattr__", [str(own), value]:
                return self.set_attribute(owner, own, value)
            case "register_buffer", [str(own), value, *_]:
                is_known = isinstance(value, Tensor) and self.is_certain(owner)
                owner.buffers[own] = value.shape if is_known else None
                owner.attributes[own] = Tensor(owner.buffers[own])
            case "get_submodule" | "get_parameter", [str(path)]:
                found = owner
                for own in path.split("."):
                    found = self.attribute(found, own)
                return found
            case _:
                return self.call_changing_method(owner, name, line)
        return owner

    def attribute(self, owner: Any, name: str) -> Any:
        if isinstance(owner, Module) and self.has_attribute(owner, name) is not True:
            if name in ("training", "device", "running_mean", "running_var"):
                return plain_unknown(name, self.line)
            if name in self.changing_methods and name not in owner.attributes:
                self.doubts.add(owner, f"this use of {name} is not understood", self.line)
        return super().attribute(owner, name)

    def set_attribute(self, owner: Any, name: str, value: Any) -> None:
        if isinstance(owner, Module) and isinstance(value, Module | Parameter):
            if not self.is_certain(owner) and owner.attributes.get(name) is not value:
                self.doubts.add(owner, CONDITIONAL, self.line)
            elif not isinstance(owner.attributes.get(name), Module | Parameter):
                owner.attributes.pop(name, None)  # it takes its place only now
        if isinstance(owner, Module) and owner.is_layer and name in owner.arguments.keys() - {"bias"}:
            owner.arguments = owner.arguments | {name: unknown(f"{name} is set again", self.line)}
        super().set_attribute(owner, name, value)

    def class_of(self, instance: Instance) -> Any:
        if isinstance(instance, Module) and not instance.of:
            return instance.attributes.get("__class__") or LibraryName(f"torch.nn.{instance.kind}")
        return super().class_of(instance)

    def is_same(self, left: Any, right: Any) -> bool | None:
        if all(class_in_nn(one) or isinstance(one, DefinedClass) for one in (left, right)):
            return left is right or (bool(class_in_nn(left)) and class_in_nn(left) == class_in_nn(right))
        return (
            left is right
            if isinstance(left, Parameter) and isinstance(right, Parameter)
            else super().is_same(left, right)
        )

    def is_instance(self, value: Any, kind: Any) -> bool | None:
        name = class_in_nn(kind)
        if isinstance(value, Module) and isinstance(kind, LibraryName) and kind.path.endswith("._BatchNorm"):
            return "BatchNorm" in value.kind
        if name and isinstance(value, Module):
            is_told = name in SIGNATURES and not value.kind.startswith("Lazy")
            return True if name in ("Module", value.kind) else False if is_told else None
        return False if name and isinstance(value, KNOWN) else super().is_instance(value, kind)

    def _initialize(self, layer: Module, args: list[Any], keywords: dict[str, Any]) -> None:
        """Do what the `__init__` of a class in `nn` does."""
        try:
            if layer.kind in SIGNATURES:
                layer.arguments = SIGNATURES[layer.kind].bind(layer.kind, args, keywords, ("device", "dtype"))
            elif layer.kind != "Module" and not WEIGHTLESS.fullmatch(layer.kind):
                raise NotUnderstood(f"the layer {layer.kind} is not understood")
            self.set_up(layer)
        except WouldRaise as failure:
            layer.problem = (str(failure).removesuffix("."), None)
        except NotUnderstood as problem:
            layer.problem = (problem.message, problem.value)

    def _set_up_stack(self, stack: Module) -> None:
        """Fill a TransformerEncoder or TransformerDecoder with copies of its layer, or a Transformer with both."""
        given, line, stack.attributes = stack.arguments, stack.line, {}
        if stack.kind != "Transformer":
            if (depth := Arguments(stack).size("num_layers")) > MAX_LAYERS:
                raise NotUnderstood(f"{stack.kind} has more than {MAX_LAYERS:,} layers")
            layer = given["encoder_layer" if "Encoder" in stack.kind else "decoder_layer"]
            copies = [self.copy_of(layer, {}) for _ in range(depth)]
            stack.attributes = {
                "layers": self.make_layer("ModuleList", [copies], {}, line),
                "norm": given["norm"],
            }
            return
        shared = {name: given[name] for name in given.keys() & SIGNATURES["TransformerEncoderLayer"].names}
        for half in ("encoder", "decoder"):
            if (made := given[f"custom_{half}"]) is None:
                kind = f"Transformer{half.title()}"
                norm = self.make_layer("LayerNorm", [given["d_model"]], {"bias": given["bias"]}, line)
                layer = self.make_layer(f"{kind}Layer", [], shared, line)
                made = self.make_layer(kind, [layer, given[f"num_{half}_layers"], norm], {}, line)
            stack.attributes[half] = made

    def _contents(self, module: Module, method: str, given: list[Any]) -> Any:
        """Call a method that lists what is inside a module, such as `parameters`. Return None for any other."""
        name = method.removeprefix("named_")
        if name not in ("parameters", "children", "modules"):
            return None
        if given and (name != "parameters" or given != [False]):
            return unknown(f"these arguments of {method} are not understood", self.line, module)
        pairs = module.own_parameters() if given else getattr(module, f"named_{name}")()
        self.budget.spend(2 * len(pairs))
        return self.made(Yielded(pairs if name != method else [one for _, one in pairs]))
