"""Follows the code around a model: which calls leave it alone, and which classes and functions would build it."""

import ast
import re
from typing import Any

from quizprop.answers.pytorch.reader.containers import ContainerInterpreter
from quizprop.answers.pytorch.reader.modules import class_in_nn, kind_of
from quizprop.answers.pytorch.reader.objects import Module, Parameter, Tensor, may_be_counted, plain_unknown
from quizprop.answers.pytorch.reader.tensors import RESHAPE_IN_PLACE
from quizprop.source.libraries import is_within
from quizprop.source.scripts.doubts import is_unknown, unknown
from quizprop.source.scripts.expressions import parameters_of
from quizprop.source.scripts.objects import Bound, DefinedClass, Instance
from quizprop.source.trees import names_in, nodes_in
from quizprop.source.values import DefinedFunction, LibraryName, Unevaluated, variable, words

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
_WITH_WEIGHTS = re.compile(
    r"(Lazy)?(Linear|Conv\w*\dd|BatchNorm\dd)|Sequential|Embedding|RNN|GRU|LSTM|Parameter|Transformer\w*"
)


class TorchInterpreter(ContainerInterpreter):
    """Runs a script that uses PyTorch."""

    harmless_packages = ContainerInterpreter.harmless_packages.union(
        words(
            "torch numpy matplotlib seaborn pandas sklearn IPython joblib tqdm wandb mlflow collections itertools"
        ),
        words(
            "torchsummary torchinfo torchviz torchview thop ptflops pytorch_lightning lightning logging time os"
        ),
    )
    changing_methods = ContainerInterpreter.changing_methods.union(
        words("add_module register_module register_parameter requires_grad_ detach_ apply __delattr__"),
        RESHAPE_IN_PLACE,
    ) - {"add"}
    counted_attributes = frozenset({"requires_grad"})

    def is_model(self, value: Any) -> bool:
        return isinstance(value, Module)

    def is_layer(self, value: Any) -> bool:
        return isinstance(value, Parameter)

    def is_idle(self, units_at_start: float) -> bool:
        return min(units_at_start, self.units_at_last_module) - self.budget.units > IDLE_UNITS

    def outermost_models(self) -> list[Module]:
        """List the models: the modules with something to count that are no part of another."""
        inner: set[Any] = set()
        for module in self.models:
            held = [one for value in module.held() for one in _with_items(value) if isinstance(one, Module)]
            inner.update(one for one in held if one is not module)
        found = [one for one in self.models if one not in inner and self._has_weights(one)]
        # A block that is tried by itself, or copied, is not the model that is made of such blocks.
        blocks = {part.of for one in found for _, part in one.named_modules()[1:] if part.of is not one.of}
        whole = [one for one in found if one.of and one.of not in blocks]
        whole += [one for one in found if not one.of and not one.is_layer and not one.kind.endswith("Layer")]
        return sorted(whole, key=self.models.index) or found

    def builds_model(self, function: DefinedFunction) -> bool:
        return self._mentions_layers(function.node)

    def makes_layer(self, call: ast.Call) -> bool:
        """Tell, by its name alone, whether a call makes a layer with weights or one of the script's modules."""
        name = str(getattr(call.func, "attr", getattr(call.func, "id", "")))
        return bool(_WITH_WEIGHTS.fullmatch(name)) or any(
            name == one.name and kind_of(one) for one in self.classes
        )

    def call_builders(self) -> None:
        """Call with its defaults each function, or else each class, that would make a model and is not yet used."""
        everything: list[Any] = [*self.classes, *self.functions]
        mentioned = {name for one in everything for name in names_in(one.node) - {one.node.name}}
        if not self._whole_models():
            for function in list(self.functions):
                if function.node.name not in mentioned and self._leads_to_layers(function.node, everything):
                    self._call_with_defaults(function)
        made, used = self._whole_models(), {defined for one in self.models for defined in one.lineage()}
        blocks = {one.type_name for one in made if one.of}
        for defined in [one for one in self.classes if kind_of(one) and one not in used]:
            # If the script only tries a block, its model is the class that is made of such blocks.
            is_wanted = (
                blocks & names_in(defined.node) - {defined.name} if made else defined.name not in mentioned
            )
            if is_wanted and self._leads_to_layers(defined.node, everything):
                self._call_with_defaults(defined)

    def class_not_followed(self, node: ast.ClassDef, bases: list[Any]) -> Any:
        is_module = any(class_in_nn(one) or (isinstance(one, DefinedClass) and kind_of(one)) for one in bases)
        if not self.refusal and (is_module or self._mentions_layers(node)):
            self.refusal = (
                node.lineno,
                f"the class {node.name} has a base or a special method that is not understood.",
            )
        return super().class_not_followed(node, bases)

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
            listed = [one for given in (*args, *keywords.values()) for one in _with_items(given)]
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

    def _whole_models(self) -> list[Module]:
        return [one for one in self.outermost_models() if not one.is_layer]

    def _has_weights(self, module: Module) -> bool:
        """Tell whether a module has parameters, or might have."""
        return any(
            (one.problem and not one.kind.endswith("Loss"))
            or (self.doubts.about(one) and not one.is_layer)
            or any(
                isinstance(value, Parameter) or is_uncounted(one, name)
                for name, value in one.attributes.items()
            )
            for _, one in module.named_modules()
        )

    def _may_be_module(self, value: Any) -> bool:
        return isinstance(value, Unevaluated) and any(map(self.is_model, self.doubts.reachable_from(value)))

    def _is_own_method(self, name: str) -> bool:
        """Tell whether a module of the script has a method of this name, other than `forward`."""
        return name != "forward" and any(name in one.attributes for one in self.classes if kind_of(one))

    def _mentions_layers(self, tree: ast.AST) -> bool:
        return any(self.makes_layer(one) for one in nodes_in(tree) if isinstance(one, ast.Call))

    def _leads_to_layers(self, tree: ast.AST, everything: list[Any]) -> bool:
        """Tell whether code makes layers, by itself or through the classes and functions that it names."""
        trees = [tree]
        for one in trees:
            names = names_in(one)
            self.budget.spend(len(names) + len(everything))
            trees += [
                other.node for other in everything if other.node.name in names and other.node not in trees
            ]
        return any(map(self._mentions_layers, trees))

    def _call_with_defaults(self, maker: DefinedClass | DefinedFunction) -> None:
        function = maker if isinstance(maker, DefinedFunction) else self.attribute(maker, "__init__")
        self.line, missing = maker.node.lineno, {}
        if isinstance(function, DefinedFunction):
            declared = function.node.args
            optional = {*function.defaults, *(one.arg for one in (declared.vararg, declared.kwarg) if one)}
            names = parameters_of(function)[isinstance(maker, DefinedClass) :]
            missing = {name: variable(name) for name in names if name not in optional}
        self.call(maker, [], missing, self.line)

    def _pretrained(self, given: dict[str, Any], line: int) -> Module:
        table = given.get("embeddings")
        sizes = table.shape if isinstance(table, Tensor) and len(table.shape or ()) == 2 else None
        return self.make_layer(
            "Embedding", list(sizes or (table, table)), {"_freeze": given.get("freeze", True)}, line
        )


def is_uncounted(module: Module, name: str) -> bool:
    """Tell whether an attribute holds something unknown, which could have parameters."""
    value = module.attributes[name]
    if isinstance(value, Instance | Tensor | tuple | list | dict):
        return False  # PyTorch does not look inside a list either
    is_setting = (
        name in module.arguments and value is module.arguments[name] and name not in ("activation", "norm")
    )
    return not is_setting and may_be_counted(value)


def _with_items(value: Any) -> list[Any]:
    return (
        list(value.values())
        if isinstance(value, dict)
        else list(value)
        if isinstance(value, tuple | list)
        else [value]
    )
