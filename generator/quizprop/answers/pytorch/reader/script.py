"""Follows the code around a model, and knows which calls leave it alone."""

import ast
import re
from typing import Any

from quizprop.answers.pytorch.reader.finding import FindingInterpreter
from quizprop.answers.pytorch.reader.modules import class_in_nn, kind_of
from quizprop.answers.pytorch.reader.objects import (
    Module,
    Parameter,
    Tensor,
    may_be_counted,
    plain_unknown,
    with_items,
)
from quizprop.answers.pytorch.reader.tensors import RESHAPE_IN_PLACE
from quizprop.source.libraries import is_within
from quizprop.source.scripts.doubts import is_unknown, unknown
from quizprop.source.scripts.objects import Bound, DefinedClass
from quizprop.source.trees import names_in
from quizprop.source.values import DefinedFunction, LibraryName, Unevaluated, words

IDLE_UNITS = 3000  # a loop that does this much work without making a module is taken for a training loop

# These give the same model back, for counting.
_WRAPPERS = words(
    "torch.compile torch.jit.script torch.nn.DataParallel torch.nn.parallel.DistributedDataParallel"
)
# The parts of torch that can change a module or give one, and the exceptions to that.
_CHANGE_MODULES = words("torch.nn torch.ao torch.quantization torch.fx torch.hub torch.jit torch.load")
_LEAVE_MODULES = re.compile(
    r"torch\.nn\.(functional|init|Parameter|utils\.(rnn|clip_grad|parameters_to))|torch\.jit\.save"
)


class TorchInterpreter(FindingInterpreter):
    """Runs a script that uses PyTorch."""

    harmless_packages = FindingInterpreter.harmless_packages.union(
        words(
            "torch numpy matplotlib seaborn pandas sklearn IPython joblib tqdm wandb mlflow collections itertools"
        ),
        words(
            "torchsummary torchinfo torchviz torchview thop ptflops pytorch_lightning lightning logging time os"
        ),
    )
    changing_methods = FindingInterpreter.changing_methods.union(
        words("add_module register_module register_parameter requires_grad_ detach_ apply __delattr__"),
        RESHAPE_IN_PLACE,
    ) - {"add"}
    counted_attributes = frozenset({"requires_grad"})

    _optimizers: tuple[Unevaluated, ...] = ()
    _in_training: frozenset[Module] = frozenset()

    def is_model(self, value: Any) -> bool:
        return isinstance(value, Module)

    def is_layer(self, value: Any) -> bool:
        return isinstance(value, Parameter)

    def is_idle(self, units_at_start: float) -> bool:
        return min(units_at_start, self.units_at_last_module) - self.budget.units > IDLE_UNITS

    def call(self, function: Any, args: list[Any], keywords: dict[str, Any], line: int) -> Any:
        if not isinstance(function, LibraryName):
            return super().call(function, args, keywords, line)
        path = function.path
        if path in _WRAPPERS and args:
            return args[0]
        if kind := class_in_nn(function):
            return self.make_layer(kind, args, keywords, line)
        if args and isinstance(args[0], Module) and path == f"torch.nn.{args[0].kind}.__init__":
            return self.call_inherited(args[0], "__init__", args[1:], keywords, line)
        if path == "copy.deepcopy" and len(args) == 1 and not self._may_be_module(args[0]):
            return self.copy_of(args[0], {})
        if path == "torch.nn.Embedding.from_pretrained":
            return self._pretrained(dict(zip(("embeddings", "freeze"), args, strict=False)) | keywords, line)
        if is_within(path, [*_CHANGE_MODULES, "builtins.delattr"]) and not _LEAVE_MODULES.match(path):
            return self.call_unknown(function, args, keywords, line)
        if is_within(path, ["torch.optim"]):
            self._optimizers += (plain_unknown("the optimizer", line),)
            return self._optimizers[-1]
        if is_within(path, ["torch"]):
            return self.call_tensor_function(function, args, keywords)
        return super().call(function, args, keywords, line)

    def call_unknown(self, function: Any, args: list[Any], keywords: dict[str, Any], line: int) -> Any:
        if kind := class_in_nn(function):
            layer = self.new_module(kind, line)
            layer.problem = (f"the arguments of {kind} are not known", [args, keywords])
            return layer
        if isinstance(function, DefinedClass) and kind_of(function) and not self.refusal:
            self.refusal = (line, f"the arguments of {function.name} are not known.")
        if is_unknown(function) or isinstance(function, Module):
            options = list(self.doubts.reachable_from(function))
            for one in options:
                if isinstance(one, DefinedFunction):
                    self.skip(one.node)
            if not any(isinstance(one, Bound) for one in options):
                function = None  # a forward pass leaves a module as it is
        if isinstance(function, LibraryName) and not self.is_harmless(function):
            args, keywords = self._not_in_training([*args, *keywords.values()]), {}
        return super().call_unknown(function, args, keywords, line)

    def call_method(self, owner: Any, name: str, args: list[Any], keywords: dict[str, Any], line: int) -> Any:
        if not isinstance(owner, Unevaluated) or name == "requires_grad_":
            return super().call_method(owner, name, args, keywords, line)
        if self._is_own_method(name) and self._may_be_module(owner):
            return self.call_changing_method(owner, name, line)
        if name in ("watch", "add_graph", "add_histogram", "fit", "test", "validate"):  # loggers and trainers
            return unknown(f"the result of {name} is not known", line)
        is_list = is_unknown(owner) and any(type(one) in (list, dict) for one in owner.parts[2:3])
        if not (is_list and name in self.changing_methods):
            listed = [one for given in (*args, *keywords.values()) for one in with_items(given)]
            parts = list(filter(self.is_model_or_layer, listed))
            self.doubts.add(parts, "this call is not understood, and could change it", line)
        found = super().call_method(owner, name, args, keywords, line)
        return (
            found if may_be_counted([owner, args, keywords]) else plain_unknown(f"the result of {name}", line)
        )

    def inside(self, value: Any) -> list[Any]:
        if isinstance(value, Unevaluated) and value.operation == "attribute":
            return [] if value.parts[1] in ("data", "grad", "shape", "device", "dtype") else [value.parts[0]]
        return super().inside(value)

    def touched_by(self, node: ast.expr, outside: dict[str, Any]) -> list[Any]:
        match node:
            case ast.Attribute(value=owner, attr=name, ctx=how) if name != "requires_grad" and (
                not isinstance(how, ast.Load) or self._is_own_method(name)
            ):
                return list(filter(self.is_model, map(outside.get, names_in(owner))))
        return super().touched_by(node, outside)

    def _not_in_training(self, given: list[Any]) -> list[Any]:
        """Leave out of a call to another file the models whose training has begun, since counts are those before it.

        It begins when a model is handed over together with an optimizer.
        """
        if any(one is optimizer for one in given for optimizer in self._optimizers):
            models = filter(self.is_model, given)
            self._in_training |= {one for model in models for _, one in model.named_modules()}
        return [one for one in given if not (self.is_model(one) and one in self._in_training)]

    def _may_be_module(self, value: Any) -> bool:
        return isinstance(value, Unevaluated) and any(map(self.is_model, self.doubts.reachable_from(value)))

    def _is_own_method(self, name: str) -> bool:
        """Tell whether a module of the script has a method of this name, other than `forward`."""
        return name != "forward" and any(name in one.attributes for one in self.classes if kind_of(one))

    def _pretrained(self, given: dict[str, Any], line: int) -> Module:
        table = given.get("embeddings")
        sizes = table.shape if isinstance(table, Tensor) and len(table.shape or ()) == 2 else None
        return self.make_layer(
            "Embedding", list(sizes or (table, table)), {"_freeze": given.get("freeze", True)}, line
        )
