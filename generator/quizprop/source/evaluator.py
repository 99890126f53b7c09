"""Works out what an expression stands for. Only a library's tabled functions are applied; all else stays symbolic."""

import ast
from collections.abc import Callable, MutableMapping
from functools import partial
from typing import Any

import numpy as np

from quizprop.locale import Message, message
from quizprop.source.arrays import index, is_array
from quizprop.source.lazy import SMALL, LazyArray
from quizprop.source.libraries import Libraries
from quizprop.source.library import Trait
from quizprop.source.python import OPERATORS, apply_operator
from quizprop.source.signatures import Signature, default_nodes
from quizprop.source.values import (
    ARRAY_ERRORS,
    Budget,
    Call,
    CannotFollow,
    DefinedFunction,
    LibraryName,
    Unevaluated,
    WouldRaise,
    contents,
    is_symbolic,
)

_NOT_FOLLOWED = frozenset({Unevaluated, Call, DefinedFunction})


class Evaluator:
    """Evaluates expressions. Subclasses say what names mean, and what calling a function of the source does."""

    def __init__(self, libraries: Libraries, budget: Budget) -> None:
        self.libraries = libraries
        self.budget = budget
        self.scope: MutableMapping[str, Any] = {}

    def look_up(self, name: str) -> Any:
        raise NotImplementedError

    def run_function(self, function: DefinedFunction, arguments: dict[str, Any]) -> Any:
        raise NotImplementedError

    def operand(self, value: Any) -> Any:
        """Return the value as arithmetic should see it."""
        return value

    def evaluate(self, node: ast.expr) -> Any:
        self.budget.spend(3)
        match node:
            case ast.Constant(value=constant) if not isinstance(constant, bytes | complex):
                return constant
            case ast.Name(id=name):
                return self.look_up(name)
            case ast.Call():
                return self._evaluate_call(node)
            case ast.Attribute(value=owner, attr=name):
                return self.attribute(self.evaluate(owner), name)
            case ast.Tuple(elts=items):
                return tuple(self._evaluate_items(items))
            case ast.List(elts=items):
                return self._evaluate_items(items)
            case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]) if type(op) in OPERATORS:
                return self.binary(OPERATORS[type(op)], self.evaluate(left), self.evaluate(right))
            case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=operand):
                return self.binary("mul", -1 if isinstance(sign, ast.USub) else 1, self.evaluate(operand))
            case ast.Subscript(value=whole, slice=key):
                return self.item(self.evaluate(whole), self.evaluate(key))
            case ast.Slice(lower, upper, step):
                return slice(*(self.evaluate(part) if part else None for part in (lower, upper, step)))
            case ast.Dict(keys, values) if all(isinstance(key, ast.Constant) for key in keys):
                pairs = zip(keys, values, strict=True)
                return {self.evaluate(key): self.evaluate(item) for key, item in pairs if key}
        return self.evaluate_other(node)

    def evaluate_other(self, node: ast.expr) -> Any:
        """Stand for an expression that is not followed, by a value that equals only itself."""
        source = ast.dump(node)
        self.budget.spend(len(source) / 4)
        return Unevaluated("source", (source,))

    def compute(self, operation: str, function: Callable[..., Any], /, *args: Any, **keywords: Any) -> Any:
        """Apply a tabled function. If that cannot be done, describe the application, under the name `operation`."""
        known = [self.operand(one) for one in args]
        try:
            inside = list(contents([known, keywords], self.budget))
            if not _NOT_FOLLOWED.isdisjoint(map(type, inside)):
                raise CannotFollow
            with np.errstate(all="ignore"):
                result = function(*known, **keywords)
        except CannotFollow:
            return Unevaluated(operation, (*args, keywords))
        except ARRAY_ERRORS as error:
            is_about_parameters = isinstance(error, TypeError) and "() " in str(
                error
            )  # in Python's own words
            if is_about_parameters or any(map(is_symbolic, known)):
                return Unevaluated(
                    operation, (*args, keywords)
                )  # perhaps a form that only the real one takes
            raise WouldRaise(_sentence_for(error)) from None
        if arrays := list(filter(is_array, (*inside, result))):
            held = max(0 if isinstance(one, LazyArray) else one.size for one in arrays)
            entries = held if held <= SMALL else 10 * held
            self.budget.spend(20 + 20 * max(getattr(one, "work", 0) for one in arrays) + entries / 50)
        return result

    def binary(self, name: str, left: Any, right: Any) -> Any:
        """Work out one of the `OPERATORS`."""
        if name == "add" and isinstance(left, tuple | list) and type(left) is type(right):
            self.budget.spend(len(left) + len(right))
            return type(left)([*left, *right])
        return self.compute(name, partial(apply_operator, name), left, right)

    def item(self, whole: Any, key: Any) -> Any:
        """Work out `whole[key]`."""
        if isinstance(key, str) and is_symbolic(whole):
            return Unevaluated("item", (whole, key, {}))
        if isinstance(whole, tuple | list | dict) and isinstance(key, int | str):
            try:
                return whole[key]  # type: ignore[index]
            except (LookupError, TypeError):
                raise WouldRaise(message("there is no item {key}.", key=repr(key))) from None
        return self.compute("item", index, whole, key)

    def attribute(self, owner: Any, name: str) -> Any:
        """Work out `owner.name`."""
        if isinstance(owner, LibraryName):
            found = self.libraries.member(owner, name)
            return self.libraries.constants.get(found.path, found)
        if function := self.libraries.array_attributes.get(name):
            return self.compute(name, function, owner)
        if is_array(owner) and name not in self.libraries.array_members:
            raise WouldRaise(message("an array has no {name}.", name=name))
        return Unevaluated("attribute", (owner, name))

    def call(self, function: Any, args: list[Any], keywords: dict[str, Any], line: int) -> Any:
        """Work out a call of any value."""
        if isinstance(function, DefinedFunction):
            signature = Signature.of(function.node.args, function.defaults)
            arguments = signature.bind(function.node.name, args, keywords, self.libraries.traits[Trait.RARE])
            return self.run_function(function, arguments)
        if isinstance(function, LibraryName):
            return self.call_library(function, args, keywords, line)
        if isinstance(function, Call):
            return self.call_object(function, args, keywords, line)
        return self.call_unknown(function, args, keywords, line)

    def call_library(
        self, function: LibraryName, args: list[Any], keywords: dict[str, Any], line: int
    ) -> Any:
        path = function.path
        if path == "builtins.dict" and not args:
            return keywords
        if path in self.libraries.traits[Trait.RANDOM]:
            return self.call_random(path, args, keywords)
        if path in self.libraries.functions:
            return self.compute(path, self.libraries.functions[path], *args, **keywords)
        if not self.libraries.owner(path):
            return Unevaluated(path, (*args, keywords))
        self.budget.spend(25)
        return self.result(self.libraries.bind(path, args, keywords, line))

    def call_random(self, path: str, args: list[Any], keywords: dict[str, Any]) -> Any:
        return Unevaluated(path, (*args, keywords))

    def call_object(self, made: Call, args: list[Any], keywords: dict[str, Any], line: int) -> Any:
        """Apply an object that a library made, such as a layer."""
        path = f"{made.path}.__call__"
        if path in self.libraries.functions:
            return self.compute(path, self.libraries.functions[path], made.arguments, *args, **keywords)
        return self.call_unknown(made, args, keywords, line)

    def call_unknown(self, function: Any, args: list[Any], keywords: dict[str, Any], line: int) -> Any:
        """Stand for a call whose function or arguments are not known."""
        return Unevaluated("call", (function, *args, keywords))

    def call_method(self, owner: Any, name: str, args: list[Any], keywords: dict[str, Any], line: int) -> Any:
        libraries, path = self.libraries, f".{name}"
        if function_form := libraries.array_methods.get(name):
            function = libraries.functions.get(path) or libraries.functions[function_form]
            return self.compute(function_form, function, owner, *args, **keywords)
        if name == "get" and len(args) == 1 and isinstance(args[0], str) and is_symbolic(owner):
            return self.item(owner, args[0])
        if not is_symbolic(owner) or name in libraries.array_members:
            return Unevaluated("call", (self.attribute(owner, name), *args, keywords))
        maker = libraries.owner(owner.path) if isinstance(owner, Call) else None
        if maker and path in libraries.parameters and libraries.owner(path) is not maker:
            path = f".other {name}"  # the signature of this name is that of another library's method
        return self.result(libraries.bind(path, [owner, *args], keywords, line))

    def result(self, call: Call) -> Any:
        """Ask a call's library what the call gives."""
        return self.libraries.rules_for(call.path).result(call, self)

    def define(self, node: ast.FunctionDef) -> DefinedFunction:
        defaults = {name: self.evaluate(default) for name, default in default_nodes(node.args).items()}
        return DefinedFunction(node, defaults, self.scope)

    def _evaluate_items(self, nodes: list[ast.expr]) -> list[Any]:
        items = []
        for node in nodes:
            if not isinstance(node, ast.Starred):
                items.append(self.evaluate(node))
            elif isinstance(spread := self.evaluate(node.value), tuple | list):
                self.budget.spend(len(spread))
                items.extend(spread)
            else:
                items.append(Unevaluated("spread", (spread,)))
        return items

    def _evaluate_keywords(self, nodes: list[ast.keyword]) -> dict[str, Any]:
        """Evaluate named arguments. An unknown value after `**` is kept under that name."""
        keywords: dict[str, Any] = {}
        for keyword in nodes:
            given = self.evaluate(keyword.value)
            if keyword.arg is None and isinstance(given, dict):
                named = {str(name): one for name, one in given.items()}
            else:
                named = {keyword.arg or "**": given}
            if named.keys() & keywords.keys():
                raise WouldRaise(message("an argument is given twice."))
            keywords |= named
        return keywords

    def _evaluate_call(self, node: ast.Call) -> Any:
        callee, line = node.func, node.lineno
        owner = self.evaluate(callee.value) if isinstance(callee, ast.Attribute) else None
        made = self.evaluate(callee) if isinstance(callee, ast.Call) else None  # before its arguments are
        args, keywords = self._evaluate_items(node.args), self._evaluate_keywords(node.keywords)
        are_known = "**" not in keywords and not has_unknown_length(args)
        if not isinstance(callee, ast.Attribute):
            function = made if isinstance(callee, ast.Call) else self.evaluate(callee)
        elif not are_known:
            function = self.attribute(owner, callee.attr)
        elif isinstance(owner, LibraryName):
            function = self.libraries.member(owner, callee.attr)
        else:
            return self.call_method(owner, callee.attr, args, keywords, line)
        if are_known:
            return self.call(function, args, keywords, line)
        return self.call_unknown(function, args, keywords, line)


def has_unknown_length(items: tuple[Any, ...] | list[Any]) -> bool:
    """Tell whether an unknown value was spread into these items with `*`."""
    return any(isinstance(one, Unevaluated) and one.operation == "spread" for one in items)


def _sentence_for(error: Exception) -> str:
    """Return the message that a tabled function raised, or else quote the error as Python would print it."""
    if error.args and isinstance(error.args[0], Message):
        return error.args[0]
    return str(error).partition("\n")[0].replace(LazyArray.__name__, "array")[:120] + "."
