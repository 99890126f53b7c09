"""A script's expressions: calls, and those that choose, compare or format."""

import ast
import re
from collections.abc import Callable
from functools import partial
from itertools import compress
from typing import Any

from quizprop.source.arrays import is_array
from quizprop.source.evaluator import has_unknown_length
from quizprop.source.lazy import LazyArray
from quizprop.source.scripts.containers import ScriptContainers
from quizprop.source.scripts.doubts import CONDITIONAL, Sources, is_unknown, unknown
from quizprop.source.scripts.scopes import KNOWN
from quizprop.source.trees import nodes_in
from quizprop.source.values import Call, DefinedFunction, LibraryName, Unevaluated, WouldRaise, words

_ONLY_LOOK = frozenset(words("int float str len id isinstance startswith endswith numel size dim"))


class ScriptEvaluator(ScriptContainers):
    """Evaluates a script's expressions. What would raise an error, or cannot be followed, gives an unknown."""

    def builds_model(self, function: DefinedFunction) -> bool:
        """Tell whether a function's own code makes a model. This is for a library to override."""
        raise NotImplementedError

    def is_same(self, left: Any, right: Any) -> bool | None:
        """Work out `left is right`, or return None if it cannot be told."""
        if isinstance(right, bool | None) and isinstance(left, (KNOWN, Call, DefinedFunction)):
            return left is right
        return False if right is None and self.is_harmless(left) else None

    def evaluate(self, node: ast.expr) -> Any:
        try:
            found = super().evaluate(node)
        except WouldRaise as failure:  # matters only if the model turns out to depend on it
            return failed(failure, node.lineno)
        if isinstance(found, tuple | list) and has_unknown_length(found):
            return unknown("the number of items here is not known", node.lineno, found)
        if isinstance(node, ast.List | ast.Dict):
            self.made(found)
        return found if isinstance(found, Call) else self.doubts.about(found) or found

    def compute(self, operation: str, function: Callable[..., Any], /, *args: Any, **keywords: Any) -> Any:
        found = super().compute(operation, function, *args, **keywords)
        # A data set's shape is real, but its entries are stand-ins.
        if (
            any(isinstance(one, LazyArray) for one in args)
            and is_array(found)
            and not isinstance(found, LazyArray)
        ):
            return unknown("this depends on the data", self.line)
        return found

    def binary(self, name: str, left: Any, right: Any) -> Any:
        if isinstance(left, LibraryName) or isinstance(right, LibraryName):
            return Unevaluated(name, (left, right))  # a constant from a module that is not read
        return super().binary(name, left, right)

    def item(self, whole: Any, key: Any) -> Any:
        if isinstance(whole, tuple | list) and isinstance(key, slice):
            is_known = all(isinstance(bound, int | None) for bound in (key.start, key.stop, key.step))
            if is_known and key.step != 0:
                return whole[key]  # whatever the items are
        return super().item(whole, key)

    def call(self, function: Any, args: list[Any], keywords: dict[str, Any], line: int) -> Any:
        if isinstance(function, DefinedFunction):
            return self._call_defined(function, args, keywords, line)
        if (
            isinstance(function, LibraryName)
            and (found := self._over_items(function, args, line)) is not None
        ):
            return found
        for one in (*args, *keywords.values()):
            if isinstance(one, DefinedFunction):
                self.skip(one.node)  # someone else may call it
        if isinstance(function, LibraryName) and not self.is_harmless(function):
            return self.call_unknown(function, args, keywords, line)
        return super().call(function, args, keywords, line)

    def call_library(
        self, function: LibraryName, args: list[Any], keywords: dict[str, Any], line: int
    ) -> Any:
        if function.name in ("shuffle", "setattr", "map", "filter"):
            return self.call_unknown(function, args, keywords, line)
        if (found := self.call_on_containers(function, args, keywords)) is not NotImplemented:
            return found
        return super().call_library(function, args, keywords, line)

    def call_unknown(self, function: Any, args: list[Any], keywords: dict[str, Any], line: int) -> Any:
        if isinstance(function, DefinedFunction):
            self.skip(function.node)
            self.doubts.add(self.models, "the arguments of this call are not known", line)
            if not self.refusal and self.builds_model(function):
                self.refusal = (line, "the arguments of this call are not known.")
        self.doubts.add([function, args, keywords], "this call is not understood, and could change it", line)
        if is_unknown(function):  # it keeps its reason
            return unknown(*function.parts[:2], args, keywords)
        is_variable = isinstance(function, Unevaluated) and function.operation == "name"
        name = function.name if isinstance(function, LibraryName) else "this call"
        return unknown(
            f"what {function.parts[0] if is_variable else name} gives is not known", line, args, keywords
        )

    def call_method(self, owner: Any, name: str, args: list[Any], keywords: dict[str, Any], line: int) -> Any:
        if not keywords and (found := self.call_container_method(owner, name, args)) is not NotImplemented:
            return found
        if name in self.changing_methods or name == "__setattr__":
            return self.call_changing_method(owner, name, line)
        if isinstance(owner, Unevaluated) and name not in self.libraries.array_members:
            # An unknown object may do anything to a model, but lists are handed about too often to distrust.
            self.call_unknown(
                None, list(filter(self.is_model_or_layer, (*args, *keywords.values()))), {}, line
            )
            return unknown(f"the result of {name} is not known", line, *owner.parts[2:])
        return super().call_method(owner, name, args, keywords, line)

    def call_changing_method(self, owner: Any, name: str, line: int) -> Any:
        """Distrust an object that a method changes in a way that is not followed."""
        self.doubts.add(owner, CONDITIONAL if self.is_conditional else f"{name} is not understood here", line)
        return unknown(f"the result of {name} is not known", line, owner)

    def evaluate_other(self, node: ast.expr) -> Any:
        match node:
            case ast.IfExp(test, body, orelse):
                if (condition := self.truth(self.evaluate(test))) is not None:
                    return self.evaluate(body if condition else orelse)
                return self._one_of(node, [body, orelse])
            case ast.BoolOp(op, [*firsts, last]):
                for place, one in enumerate(firsts):
                    if (holds := self.truth(found := self.evaluate(one))) is None:
                        return self._one_of(node, node.values[place + 1 :], found)
                    if holds == isinstance(op, ast.Or):
                        return found
                return self.evaluate(last)
            case ast.UnaryOp(ast.Not(), operand):
                return self._plain(node, _unless(True, self.truth(self.evaluate(operand))))
            case ast.Compare(left, [ast.Is() | ast.IsNot() as op], [right]):
                holds = self.is_same(self.evaluate(left), self.evaluate(right))
                return self._plain(node, _unless(isinstance(op, ast.IsNot), holds))
            case ast.Compare(left, [ast.In() | ast.NotIn() as op], [right]):
                holds = self.contains(self.evaluate(left), self.evaluate(right))
                return self._plain(node, _unless(isinstance(op, ast.NotIn), holds))
            case ast.Compare(left, [op, *ops], [middle, *rest]) if ops and isinstance(middle, ast.Name):
                pairs: list[ast.expr] = [ast.Compare(left, [op], [middle]), ast.Compare(middle, ops, rest)]
                both = ast.copy_location(ast.BoolOp(ast.And(), pairs), node)
                return self.evaluate(ast.fix_missing_locations(both))
            case ast.Dict(keys, values):
                return self.dictionary(
                    [
                        (self.evaluate(key) if key else ..., self.evaluate(one))
                        for key, one in zip(keys, values, strict=True)
                    ]
                )
            case ast.NamedExpr(target, value):
                self.assign(target, found := self.evaluate(value))
                return found
            case ast.JoinedStr(values):
                pieces = [self._formatted(one) for one in values]
                return self._plain(node, None if None in pieces else "".join(map(str, pieces))[:200])
            case ast.ListComp() | ast.GeneratorExp() | ast.DictComp() if not any(
                isinstance(one, ast.NamedExpr) for one in nodes_in(node)
            ):
                found = self.comprehension(node)
                return self.dictionary(found) if isinstance(node, ast.DictComp) else found
        self.skip(node)
        walruses = {one.target.id for one in ast.walk(node) if isinstance(one, ast.NamedExpr)}
        self.forget(walruses, "is set by code that is not followed")
        held = [self.scope.get(one.id) for one in ast.walk(node) if isinstance(one, ast.Name)]
        if isinstance(node, ast.Lambda):
            return self.define(_as_definition(node))
        return self._not_understood(node, [one for one in held if self.is_model(one)])

    def _over_items(self, builtin: LibraryName, args: list[Any], line: int) -> list[Any] | None:
        """Work out `filter` or `map` with a lambda or a built-in function that only looks at each item."""
        if builtin.path not in ("builtins.filter", "builtins.map") or len(args) != 2:
            return None
        if (items := self.items_of(args[1])) is None:
            return None
        function = args[0]
        if isinstance(
            function, DefinedFunction
        ):  # both are lazy, so they are followed only where that cannot matter
            called = [one.func for one in nodes_in(function.node) if isinstance(one, ast.Call)]
            if function.node.name != "anonymous" or any(
                getattr(one, "id", getattr(one, "attr", "")) not in _ONLY_LOOK for one in called
            ):
                return None
        elif not (isinstance(function, LibraryName) and function.name in _ONLY_LOOK):
            return None
        results = [self.call(function, [one], {}, line) for one in items]
        if builtin.name == "map":
            return self.made(results)
        truths = list(map(self.truth, results))
        return None if None in truths else self.made(list(compress(items, truths)))

    def _not_understood(self, node: ast.expr, *held: Any) -> Any:
        return unknown("this expression is not understood", node.lineno, *held)

    def _plain(self, node: ast.expr, found: bool | str | None) -> Any:
        """Return the truth value or the text that was found, or for None an unknown one."""
        return self._not_understood(node, Sources()) if found is None else found

    def _one_of(self, node: ast.expr, options: list[ast.expr], *held: Any) -> Any:
        """Stand for whichever of these options an unknown condition chooses."""
        found = list(held)
        self.either(*(partial(lambda one: found.append(self.evaluate(one)), one) for one in options), None)
        return unknown("which way this goes is not known", node.lineno, Sources(found))

    def _formatted(self, node: ast.expr) -> str | int | None:
        """Work out one piece of an f-string, if it is plain."""
        if not isinstance(node, ast.FormattedValue):
            return str(self.evaluate(node))
        found, form = self.evaluate(node.value), self.evaluate(node.format_spec) if node.format_spec else ""
        if node.conversion >= 0 or not isinstance(form, str):
            return None
        if type(found) is int and re.fullmatch(r"0?\d?d?", form):
            return format(found, form)
        return found if not form and isinstance(found, str | int) else None

    def _call_defined(
        self, function: DefinedFunction, args: list[Any], keywords: dict[str, Any], line: int
    ) -> Any:
        """Call a function of the script, gathering into its `**kwargs` the keywords that it does not name."""
        named = keywords
        if rest := function.node.args.kwarg:
            own = parameters_of(function)
            named = {name: value for name, value in keywords.items() if name in own}
            extra = {name: value for name, value in keywords.items() if name not in own}
            function = DefinedFunction(
                function.node, function.defaults | {rest.arg: extra}, function.enclosing_scope
            )
        try:
            return super().call(function, args, named, line)
        except WouldRaise:
            return self.call_unknown(function, args, keywords, line)


def failed(failure: WouldRaise, line: int) -> Unevaluated:
    """Stand for the value of code that would raise an error."""
    return unknown(str(failure).removesuffix("."), line)


def _as_definition(node: ast.Lambda) -> ast.FunctionDef:
    """Write a lambda as the function that it stands for."""
    definition = ast.parse("def anonymous(): pass").body[0]
    assert isinstance(definition, ast.FunctionDef)
    definition.args, definition.body = node.args, [ast.copy_location(ast.Return(node.body), node)]
    return ast.copy_location(definition, node)


def _unless(is_negated: bool, holds: bool | None) -> bool | None:
    return None if holds is None else holds != is_negated


def parameters_of(function: DefinedFunction) -> list[str]:
    return [one.arg for one in ast.walk(function.node.args) if isinstance(one, ast.arg)]
