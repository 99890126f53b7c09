"""Follows a training script: what it makes, and what it does to its models, optimizers and loaders."""

import ast
import math
from contextlib import suppress
from dataclasses import replace
from typing import Any, Self

from quizprop.answers.pytorch.arguments import settled
from quizprop.answers.pytorch.layers import has_weights
from quizprop.answers.pytorch.members import members
from quizprop.answers.pytorch.modules import CONTAINERS, Module, ModuleInterpreter, is_module
from quizprop.answers.pytorch.objects import KINDS, Stream, TorchObject
from quizprop.answers.pytorch.signatures import METHODS, SIGNATURES
from quizprop.answers.pytorch.tensor import Tensor
from quizprop.locale import message
from quizprop.source.blanks.programs.expressions import no_member
from quizprop.source.blanks.programs.objects import DefinedClass, Instance, Method
from quizprop.source.blanks.samples import stable_hash
from quizprop.source.signatures import Signatures
from quizprop.source.values import (
    UNSURE,
    Call,
    CannotFollow,
    LibraryName,
    Likeness,
    Unevaluated,
    WouldRaise,
    is_symbolic,
    words,
)

_METHODS = Signatures(METHODS)
_OF_EVERY_SCHEDULER = words("step state_dict load_state_dict get_lr get_last_lr")
_METHODS_OF = {
    "optimizer": words("step zero_grad state_dict load_state_dict add_param_group"),
    "scheduler": _OF_EVERY_SCHEDULER,
}
_SWITCHES = {"torch.no_grad": False, "torch.enable_grad": True}
# Arguments that overrule others, so that two calls which differ in those may still do the same.
_OVERRULING = words("sampler batch_sampler size_average reduce divisor_override")
_ACTIONS = (
    "torch.save",
    "torch.manual_seed",
    "torch.nn.utils.clip_grad_norm_",
    "torch.nn.utils.clip_grad_value_",
)


class TrainingInterpreter(ModuleInterpreter):
    has_copied = False

    def weigh(self, found: Likeness, key: Self) -> Likeness:
        if self.has_copied and not key.has_copied:
            return UNSURE  # a copy often serves as well as the thing itself
        ways = [{one.arguments.get("field", one.path) for one in side.actions} for side in (self, key)]
        if any("zero_grad" in one and "grad" in other for one, other in (ways, ways[::-1])):
            return UNSURE  # gradients may be cleared by hand
        return super().weigh(found, key)

    def call_other(self, function: LibraryName, args: list[Any], keywords: dict[str, Any], line: int) -> Any:
        path = function.path
        self.has_copied |= path == "copy.deepcopy"
        with suppress(CannotFollow):
            if path in SIGNATURES:
                given = {name: self.resolved(one) for name, one in keywords.items()}
                return self._made(self.libraries.bind(path, self.resolved(args), given, line))
            if path == "builtins.len" and len(args) == 1 and isinstance(args[0], TorchObject | Stream):
                return self.length(args[0])
        if path == "torch.device" and len(args) == 1 and not keywords:
            return args[0]
        if path == "torch.autograd.backward" and len(args) == 1:
            return self.call_method(args[0], "backward", [], keywords, line)
        if path == "torch.nn.Module.__init__" and args:
            return self.act("inherited", method="__init__", target=args[0], given=args[1:], named=keywords)
        if path.startswith("builtins.super."):
            raise WouldRaise(message("{name} has to be called, with brackets.", name="super"))
        if path.startswith("torch."):
            self.assumptions.add(path)  # it may do what the other side does in another way
            return Unevaluated(path, (*args, keywords))
        return super().call_other(function, args, keywords, line)

    def as_context(self, value: Any) -> Any:
        if not isinstance(value, Call | Unevaluated):
            raise WouldRaise(message("a with block needs something like torch.no_grad()."))
        return value

    def enter_context(self, context: Any) -> None:
        if isinstance(context, Call) and context.path == "gradients":
            self.memory["context", "gradients"] = context.arguments["mode"] is not False

    def attribute(self, owner: Any, name: str) -> Any:
        if not isinstance(owner, TorchObject) or is_module(owner):
            return super().attribute(owner, name)
        if name in _METHODS_OF.get(owner.kind, ()):
            return Method(owner, name)
        if owner.kind == "loader" and name in owner.arguments and owner.path:
            return owner.arguments[name]
        if owner.kind == "loader" and name == "dataset":
            return TorchObject("dataset", "", {"name": name, "of": owner.number}, (owner.number, name))
        self.assumptions.add(name)
        return Unevaluated("attribute", (Unevaluated("name", (owner.number,)), name))

    def call_method(self, owner: Any, name: str, args: list[Any], keywords: dict[str, Any], line: int) -> Any:
        if isinstance(owner, Unevaluated) and owner.parts[:1] == ("self",):
            return self.call(self.attribute(owner, name), args, keywords, line)
        if not (isinstance(owner, TorchObject) or is_module(owner)):
            return super().call_method(owner, name, args, keywords, line)
        if (
            isinstance(owner, TorchObject)
            and owner.name in CONTAINERS
            and name == "append"
            and len(args) == 1
        ):
            self.set_attribute(owner, "layers", [*self.memory[owner.number, "layers"], *args])
            return owner
        if name in ("register_buffer", "register_parameter") and len(args) == 2 and isinstance(args[0], str):
            self.assumptions |= {
                name for name, value in keywords.items() if name != "persistent" or value is not True
            }
            return self.register(owner, args[0], args[1], as_buffer=name == "register_buffer")
        if name in ("forward", "__call__") and is_module(owner):
            return self.call(owner, args, keywords, line)
        if isinstance(owner, TorchObject):
            self._require_method(owner, name, args)
        found = self.attribute(owner, name)
        if not isinstance(found, Method) or found.function or found.owner is not owner:
            return self.call(found, args, keywords, line)
        with suppress(CannotFollow):
            return self._use(owner, name, self.resolved(args), keywords)
        return Unevaluated("call", (found, *args, keywords))

    def length(self, data: Any) -> Any:
        """Count the examples of a data set, the batches of a loader, or the layers of a container."""
        if isinstance(data, Stream):
            raise WouldRaise(message("a generator has no length."))
        if isinstance(data, Tensor):
            return self.apply(".__len__", [data], {})
        if not isinstance(data, TorchObject) or data.kind not in ("dataset", "loader"):
            raise CannotFollow
        given = data.arguments
        if not data.path and self.samples.guess:
            self.origins.add(("size", given.get("of", data.number)))
            self.depends_on_samples = True
            return (1001 if data.kind == "dataset" else 59) + 2 * (
                stable_hash(data.number, self.samples.seed) % 20
            )
        if data.name == "DataLoader" and isinstance(given["batch_size"], int) and given["sampler"] is None:
            return (math.floor if given["drop_last"] else math.ceil)(
                self._count(given["dataset"]) / given["batch_size"]
            )
        if data.name == "TensorDataset" and given["tensors"]:
            return self._count(given["tensors"][0])
        if data.name == "random_split" and isinstance(count := given["lengths"][given["part"]], int):
            return count
        raise CannotFollow

    def _count(self, data: Any) -> int:
        if not isinstance(count := self.length(data), int):
            raise CannotFollow
        return count

    def _one_turn(self, items: Any) -> Any:
        """Give a batch of a loader whose tensors are known: a full one or, on other samples, the last."""
        if isinstance(items, Tensor) and items.shape:
            return self.item(items, items.shape[0] - 1)
        if isinstance(items, TorchObject) and items.name == "DataLoader":
            size, data = items.arguments["batch_size"], items.arguments["dataset"]
            tensors = data.arguments.get("tensors", ()) if isinstance(data, TorchObject) else ()
            if size and isinstance(size, int) and tensors and all(isinstance(one, Tensor) for one in tensors):
                is_last = self.samples.seed % 2 and not items.arguments["drop_last"]
                rows = slice((tensors[0].shape[0] % size or size) if is_last else size)
                return [self.item(one, rows) for one in tensors]
        return super()._one_turn(items)

    def _made(self, call: Call) -> Any:
        """Work out a call whose arguments have been named."""
        path, given = call.path, settled(call.path, call.arguments)
        self.assumptions |= {name for name in _OVERRULING if not isinstance(given.get(name), Tensor | None)}
        if call.name in ("RNN", "GRU", "LSTM") and given["num_layers"] == 1 and given["dropout"]:
            self.assumptions.add("dropout between layers")  # of which there is only one
        for name in ("params", "parameters"):
            if name in given:
                given[name] = self._listed_parameters(given[name])
        if path in _SWITCHES or path in ("torch.set_grad_enabled", "torch.inference_mode"):
            mode = _SWITCHES.get(path, given.get("mode"))
            return Call(
                "gradients", {"mode": not mode if "inference" in path and isinstance(mode, bool) else mode}
            )
        if path == "torch.nn.Parameter":
            if not isinstance(given["data"], Tensor):
                raise CannotFollow
            return replace(
                self.as_leaf(given["data"]), tracked=bool(given["requires_grad"]), is_parameter=True
            )
        if path in _ACTIONS:
            self.actions.append(Call(path, given))
        if path not in KINDS:
            return Call(path, given)
        if call.name == "random_split":
            return self._split(given)
        if KINDS[path] == "scheduler" and not _may_be_optimizer(given["optimizer"]):
            raise WouldRaise(
                message("{function} cannot take this {name}.", function=call.name, name="optimizer")
            )
        has_identity = has_weights(call.name) or call.name in CONTAINERS or KINDS[path] == "optimizer"
        # Dropout has a mode of its own, but one such layer is as good as another.
        number = self.next_number() if has_identity else (path, call.line)
        if call.name in CONTAINERS:
            given = {"layers": self._layers(call)}
            self.memory[number, "layers"] = given["layers"]
        made = TorchObject(KINDS[path], path, given, number)
        self.memory[None, "made"] = (*self.memory.get((None, "made"), ()), made)
        return made

    def _layers(self, container: Call) -> list[Any]:
        layers = container.arguments.get("layers", container.arguments.get("modules")) or []
        if not isinstance(layers, tuple | list):
            raise CannotFollow
        if any(isinstance(one, LibraryName | DefinedClass | list | Tensor | str) for one in layers):
            raise WouldRaise(
                message("{function} takes only layers, such as nn.ReLU().", function=container.name)
            )
        found, is_matrix = [], False
        for one in layers:
            name = one.name if isinstance(one, TorchObject) else ""
            is_matrix = (is_matrix or name in ("Linear", "Flatten")) and name not in ("", "Unflatten")
            if is_matrix and name.endswith("Softmax") and one.arguments["dim"] in (1, None):
                one = replace(one, arguments={"dim": -1})
            if name in ("Sequential", "Identity"):
                self.assumptions.add(name)  # the same layers may be listed without it
            found.append(one)
        return found

    def _listed_parameters(self, given: Any) -> Any:
        """Put the parameters that an optimizer is given in one order."""
        if is_symbolic(given):
            return given
        items = [given] if isinstance(given, Tensor) else None if is_module(given) else self.items_of(given)
        if items is None or any(isinstance(one, Stream | str) or is_module(one) for one in items):
            raise WouldRaise(message("this needs a model's parameters."))
        if len(items) == 1 and isinstance(items[0], dict) and list(items[0]) == ["params"]:
            return self._listed_parameters(items[0]["params"])
        if not all(isinstance(one, Tensor) and one.label for one in items):
            self.assumptions.add("groups with settings of their own")
            return Unevaluated("parameters", tuple(items))
        return {repr(one.label): one.tracked is not False for one in items}

    def _split(self, given: dict[str, Any]) -> list[TorchObject]:
        lengths = given["lengths"]
        if not isinstance(lengths, tuple | list) or not all(isinstance(one, int | float) for one in lengths):
            raise CannotFollow
        lengths, are_shares = list(lengths), math.isclose(sum(lengths), 1)
        with suppress(CannotFollow):
            total = self._count(given["dataset"]) if getattr(given["dataset"], "path", "") else None
            if total and are_shares:
                lengths = [math.floor(total * share) for share in lengths]
                lengths = [n + (place < total - sum(lengths)) for place, n in enumerate(lengths)]
            elif total and sum(lengths) != total:
                raise WouldRaise(message("the lengths must add up to that of the data set."))
        if not are_shares and any(isinstance(one, float) for one in lengths):
            raise WouldRaise(message("sizes must be whole numbers."))
        path = "torch.utils.data.random_split"
        parts = (given | {"lengths": lengths, "part": part} for part in range(len(lengths)))
        return [TorchObject("dataset", path, arguments, path) for arguments in parts]

    def _require_method(self, owner: TorchObject, name: str, args: list[Any]) -> None:
        if owner.kind in _METHODS_OF:
            if name not in _METHODS_OF[owner.kind] and not name.startswith(("register_", "_")):
                raise no_member(owner.name or owner.arguments["name"], name)
        elif is_module(owner) and name not in members()["torch.nn.Module"]:
            may_be_layer = not owner.path and any(isinstance(one, Tensor | Unevaluated) for one in args)
            if not may_be_layer and not self.roles.is_written(name):
                raise no_member(owner.name or owner.arguments["name"], name)

    def _use(self, owner: Module, name: str, args: list[Any], keywords: dict[str, Any]) -> Any:
        """Carry out one of the methods that all modules, optimizers or schedulers have."""
        if f".{name}" not in METHODS:
            raise CannotFollow
        given = _METHODS.bind(f".{name}", args, keywords).arguments
        if name == "state_dict":
            return Call(name, {"of": owner})
        if name in ("parameters", "named_parameters", "children"):
            if given.get("recurse", True) is not True:
                raise CannotFollow
            found: dict[str, Any] = self.children(owner) if name == "children" else self.parameters(owner)
            if name != "parameters" and not getattr(owner, "path", True):
                raise CannotFollow
            return Stream(list(found.items() if name == "named_parameters" else found.values()))
        if name == "zero_grad":
            self.act(name, params=self._cleared_by(owner))
        elif name == "step":
            self._step(owner, given)
        elif name == "load_state_dict":
            if isinstance(given["state_dict"], str | Method | TorchObject | Instance | Stream):
                raise WouldRaise(
                    message("{function} cannot take this {name}.", function=name, name="state_dict")
                )
            self.act(name, target=owner, **given)
        else:
            return self._change_module(owner, name, given)
        return None

    def _cleared_by(self, owner: Module) -> Any:
        """List the parameters whose gradients `zero_grad` clears. A listing's one optimizer has its one model's."""
        if is_module(owner):
            return self._listed_parameters(Stream(list(self.parameters(owner).values())))
        if "params" in owner.arguments:
            return owner.arguments["params"]
        models = self.roles.names_for("module", "layer")
        if len(models) == len(self.roles.names_for("optimizer")) == 1 and is_module(
            model := self.look_up(models[0])
        ):
            return self._cleared_by(model)
        return Unevaluated("parameters", (owner,))

    def _step(self, owner: Module, given: dict[str, Any]) -> None:
        score = next((one for one in given.values() if one is not None), None)
        if isinstance(score, Tensor):
            score = self.apply(".item", [score], {})
        if score is not None and getattr(owner, "kind", "") == "optimizer" and not is_symbolic(score):
            raise WouldRaise(message("{function} cannot take these arguments.", function="step"))
        if isinstance(owner, TorchObject) and owner.kind == "scheduler" and owner.name != "ReduceLROnPlateau":
            self.assumptions |= {"a step by number"} if isinstance(score, int) else set()
        self.act("step", target=owner, score=score)

    def _change_module(self, module: Module, name: str, given: dict[str, Any]) -> Module:
        if name in ("train", "eval"):
            if not isinstance(mode := given.get("mode", False), bool):
                raise (
                    CannotFollow
                    if is_symbolic(mode)
                    else WouldRaise(message("the mode must be True or False."))
                )
            self.set_mode(module, mode)
            if any(one is module for one in self.memory.values()):
                self.assumptions.add("the mode of a part")  # which may be the only part that has one
            self.act("mode", target=module, training=mode)
        elif name == "requires_grad_":
            if any(isinstance(one, ast.For) and self.blank.is_inside(one) for one in self.blank.nodes):
                self.assumptions.add("all at once")  # what the loop's turns may do one by one
            for parameter in self.parameters(module).values():
                self.set_attribute(parameter, "requires_grad", given["requires_grad"])
        elif name == "apply":
            self.assumptions.add(name)  # the function is not followed
            self.act(name, target=module, function=given["fn"])
        else:
            device = given["device"] if name == "to" else name
            self.assumptions |= {"a move to the CPU"} if device == "cpu" else set()  # where it may be already
            self.act("move", target=module, to=Unevaluated("device", (device,)))
        return module


def _may_be_optimizer(value: Any) -> bool:
    return is_symbolic(value) or (isinstance(value, TorchObject) and value.kind == "optimizer")
