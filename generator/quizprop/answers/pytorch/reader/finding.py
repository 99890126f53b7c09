"""Finds a script's model among its modules, and builds one that the script only defines."""

import ast
import re
from typing import Any

from quizprop.answers.pytorch.reader.containers import ContainerInterpreter
from quizprop.answers.pytorch.reader.modules import class_in_nn, kind_of
from quizprop.answers.pytorch.reader.objects import Module, Parameter, is_uncounted, with_items
from quizprop.source.scripts.expressions import parameters_of
from quizprop.source.scripts.objects import DefinedClass
from quizprop.source.trees import names_in, nodes_in
from quizprop.source.values import DefinedFunction, variable

_WITH_WEIGHTS = re.compile(
    r"(Lazy)?(Linear|Conv\w*\dd|BatchNorm\dd)|Sequential|Embedding|RNN|GRU|LSTM|Parameter|Transformer\w*"
)


class FindingInterpreter(ContainerInterpreter):
    """Tells models from their parts."""

    def outermost_models(self) -> list[Module]:
        """List the models: the modules with something to count that are no part of another."""
        inner: set[Any] = set()
        for module in self.models:
            held = [one for value in module.held() for one in with_items(value) if isinstance(one, Module)]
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
        everything: list[Any] = [*filter(kind_of, self.classes), *self.functions]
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
