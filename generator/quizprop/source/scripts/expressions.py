"""A script's expressions: calls, lists and dictionaries, and those that choose, repeat or format."""

import ast
from collections import ChainMap
from collections.abc import Callable
from functools import partial
from typing import Any

from quizprop.source.arrays import is_array
from quizprop.source.evaluator import has_unknown_length
from quizprop.source.lazy import LazyArray
from quizprop.source.scripts.doubts import CONDITIONAL, unknown
from quizprop.source.scripts.scopes import PLAIN, ScriptScopes
from quizprop.source.values import Call, DefinedFunction, LibraryName, Unevaluated, WouldRaise

KNOWN = (PLAIN, tuple, list, dict)  # values whose truth can be told
_ON_LISTS: dict[str, Callable[..., Any]] = {
    f"builtins.{one.__name__}": one for one in (len, list, tuple, enumerate, zip, reversed)
}


class ScriptEvaluator(ScriptScopes):
    """Evaluates a script's expressions. What would raise an error, or cannot be followed, gives an unknown."""

    def builds_model(self, function: DefinedFunction) -> bool:
        """Tell whether a function's own code makes a model. This is for a library to override."""
        raise NotImplementedError

    def evaluate(self, node: ast.expr) -> Any:
        try:
            found = super().evaluate(node)
        except WouldRaise as failure:  # matters only if the model turns out to depend on it
            return failed(failure, node.lineno)
        if isinstance(found, tuple | list) and has_unknown_length(found):
            return unknown("the number of items here is not known", node.lineno, found)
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
        are_lists = args and not keywords and all(isinstance(one, tuple | list) for one in args)
        if function.path in _ON_LISTS and are_lists:
            return self._call_on_lists(function, args)
        return super().call_library(function, args, keywords, line)

    def call_unknown(self, function: Any, args: list[Any], keywords: dict[str, Any], line: int) -> Any:
        if isinstance(function, DefinedFunction):
            self.skip(function.node)
            self.doubts.add(self.models, "the arguments of this call are not known", line)
            if not self.refusal and self.builds_model(function):
                self.refusal = (line, "the arguments of this call are not known.")
        self.doubts.add([function, args, keywords], "this call is not understood, and could change it", line)
        is_variable = isinstance(function, Unevaluated) and function.operation == "name"
        name = function.name if isinstance(function, LibraryName) else "this call"
        return unknown(
            f"what {function.parts[0] if is_variable else name} gives is not known", line, args, keywords
        )

    def call_method(self, owner: Any, name: str, args: list[Any], keywords: dict[str, Any], line: int) -> Any:
        if isinstance(owner, dict) and name in ("items", "keys", "values") and not args:
            return list(getattr(owner, name)())
        if isinstance(owner, dict) and name == "get" and args and isinstance(args[0], str):
            return owner.get(args[0], args[1] if len(args) > 1 else None)
        if isinstance(owner, list) and name in ("append", "extend") and len(args) == 1:
            more = args if name == "append" else args[0]
            if isinstance(more, tuple | list) and not self.is_conditional:
                self.extend(owner, more)
                return None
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

    def extend(self, items: list[Any], more: Any) -> None:
        self.budget.spend(len(more))
        items.extend(more)

    def evaluate_other(self, node: ast.expr) -> Any:
        match node:
            case ast.IfExp(test, body, orelse):
                if isinstance(condition := self.evaluate(test), KNOWN):
                    return self.evaluate(body if condition else orelse)
                return self._one_of(node, [body, orelse])
            case ast.BoolOp(op, [*firsts, last]):
                for place, one in enumerate(firsts):
                    if not isinstance(found := self.evaluate(one), KNOWN):
                        return self._one_of(node, node.values[place + 1 :], found)
                    if bool(found) == isinstance(op, ast.Or):
                        return found
                return self.evaluate(last)
            case ast.UnaryOp(ast.Not(), operand):
                return (
                    not found
                    if isinstance(found := self.evaluate(operand), KNOWN)
                    else self._not_understood(node)
                )
            case ast.Compare(left, [ast.Is() | ast.IsNot() as op], [ast.Constant(value=None)]):
                if isinstance(found := self.evaluate(left), (KNOWN, Call)):
                    return (found is None) == isinstance(op, ast.Is)
                return self._not_understood(node)
            case ast.NamedExpr(target, value):
                self.assign(target, found := self.evaluate(value))
                return found
            case ast.JoinedStr(values):
                pieces = [self._formatted(one) for one in values]
                return self._not_understood(node) if None in pieces else "".join(map(str, pieces))[:200]
            case ast.ListComp(element, [ast.comprehension(target, source, [], 0)]):
                if (items := self.loop_items(self.evaluate(source))) is not None:
                    return [self._comprehension_item(element, target, item) for item in items]
        self.skip(node)
        walruses = {one.target.id for one in ast.walk(node) if isinstance(one, ast.NamedExpr)}
        self.forget(walruses, "is set by code that is not followed")
        held = [self.scope.get(one.id) for one in ast.walk(node) if isinstance(one, ast.Name)]
        if isinstance(node, ast.Lambda):
            return unknown("a lambda is not followed", node.lineno)
        return self._not_understood(node, [one for one in held if self.is_model(one)])

    def _not_understood(self, node: ast.expr, *held: Any) -> Any:
        return unknown("this expression is not understood", node.lineno, *held)

    def _one_of(self, node: ast.expr, options: list[ast.expr], *held: Any) -> Any:
        """Stand for whichever of these options an unknown condition chooses."""
        found = list(held)
        self.either(*(partial(lambda one: found.append(self.evaluate(one)), one) for one in options), None)
        return unknown("which way this goes is not known", node.lineno, found)

    def _formatted(self, node: ast.expr) -> str | int | None:
        """Work out one piece of an f-string, if it is plain."""
        plain = not isinstance(node, ast.FormattedValue) or (node.conversion < 0 and not node.format_spec)
        found = self.evaluate(node.value if isinstance(node, ast.FormattedValue) else node)
        return found if plain and isinstance(found, str | int) else None

    def _comprehension_item(self, element: ast.expr, target: ast.expr, item: Any) -> Any:
        outer = self.scope
        self.scope = ChainMap({}, outer)
        try:
            self.assign(target, item)
            return self.evaluate(element)
        finally:
            self.scope = outer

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

    def _call_on_lists(self, function: LibraryName, lists: list[Any]) -> Any:
        """Apply a built-in function that does not look at the items, which may therefore be anything."""
        if len(lists) > 1 and function.name != "zip":
            raise WouldRaise(f"{function.name} is given too many arguments.")
        self.budget.spend(sum(map(len, lists)))
        found = _ON_LISTS[function.path](*lists)
        return found if isinstance(found, int | tuple) else list(found)


def failed(failure: WouldRaise, line: int) -> Unevaluated:
    """Stand for the value of code that would raise an error."""
    return unknown(str(failure).removesuffix("."), line)


def parameters_of(function: DefinedFunction) -> list[str]:
    return [one.arg for one in ast.walk(function.node.args) if isinstance(one, ast.arg)]
