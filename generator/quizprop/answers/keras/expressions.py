"""Works out what an expression stands for. Only tabled functions are applied; all else stays symbolic."""

import ast
from collections.abc import Callable, MutableMapping
from typing import Any

import numpy as np

from quizprop.answers.formulas.arithmetic import quietly
from quizprop.answers.keras import lazy, numeric
from quizprop.answers.keras.binding import Signature, default_nodes
from quizprop.answers.keras.names import member
from quizprop.answers.keras.slots import library_call
from quizprop.answers.keras.values import (
    Api,
    Budget,
    Call,
    Fails,
    Function,
    Term,
    Unclear,
    contents,
    is_symbolic,
)

OPERATORS: dict[type, str] = {
    **{ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv", ast.FloorDiv: "floordiv"},
    **{ast.Mod: "mod", ast.Pow: "pow", ast.MatMult: "matmul", ast.BitAnd: "and_", ast.BitOr: "or_"},
    **{
        ast.BitXor: "xor",
        ast.Eq: "eq",
        ast.NotEq: "ne",
        ast.Lt: "lt",
        ast.LtE: "le",
        ast.Gt: "gt",
        ast.GtE: "ge",
    },
}
_NOT_FOLLOWED = frozenset({Term, Call, Function})


class Evaluator:
    """Subclasses say what names mean, and what calling a function of the source does."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.scope: MutableMapping[str, Any] = {}

    def name(self, name: str) -> Any:
        raise NotImplementedError

    def run_function(self, function: Function, arguments: dict[str, Any]) -> Any:
        raise NotImplementedError

    def operand(self, value: Any) -> Any:
        """The value as arithmetic should see it."""
        return value

    def value(self, node: ast.expr) -> Any:
        self.budget.spend(3)
        match node:
            case ast.Constant(value=constant) if not isinstance(constant, bytes | complex):
                return constant
            case ast.Name(id=name):
                return self.name(name)
            case ast.Call():
                return self._call(node)
            case ast.Attribute(value=owner, attr=name):
                return self.attribute(self.value(owner), name)
            case ast.Tuple(elts=items):
                return tuple(self._items(items))
            case ast.List(elts=items):
                return self._items(items)
            case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]) if type(op) in OPERATORS:
                return self.binary(OPERATORS[type(op)], self.value(left), self.value(right))
            case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=operand):
                return self.binary("mul", -1 if isinstance(sign, ast.USub) else 1, self.value(operand))
            case ast.Subscript(value=whole, slice=key):
                return self.item(self.value(whole), self.value(key))
            case ast.Slice(lower, upper, step):
                return slice(*(self.value(part) if part else None for part in (lower, upper, step)))
            case ast.Dict(keys, values) if all(isinstance(key, ast.Constant) for key in keys):
                return {
                    self.value(key): self.value(item) for key, item in zip(keys, values, strict=True) if key
                }
        return self.other(node)

    def other(self, node: ast.expr) -> Any:
        """An expression that is not followed: it equals only itself."""
        source = ast.dump(node)
        self.budget.spend(len(source) / 4)
        return Term("source", (source,))

    def compute(self, title: str, function: Callable[..., Any], /, *args: Any, **keywords: Any) -> Any:
        """Apply a tabled function, or describe the application if that cannot be done."""
        known = [self.operand(one) for one in args]
        try:
            inside = list(contents([known, keywords], self.budget))
            if not _NOT_FOLLOWED.isdisjoint(map(type, inside)) or not numeric.UNFOLLOWED.isdisjoint(keywords):
                raise Unclear
            result = quietly(function, *known, **keywords)
        except Unclear:
            return Term(title, (*args, keywords))
        except (ArithmeticError, LookupError, TypeError, ValueError) as error:
            if (
                "dtype" in keywords
                or (isinstance(error, TypeError) and "() " in str(error))
                or any(map(is_symbolic, known))
            ):
                return Term(title, (*args, keywords))  # perhaps a form that only NumPy itself takes
            raise Fails(str(error).partition("\n")[0][:120]) from None
        arrays = list(filter(numeric.is_array, (*inside, result)))
        if arrays:
            held = max(0 if isinstance(one, lazy.Lazy) else one.size for one in arrays)
            entries = held if held <= lazy.SMALL else 10 * held
            self.budget.spend(20 + 20 * max(getattr(one, "work", 0) for one in arrays) + entries / 50)
        return result

    def binary(self, name: str, left: Any, right: Any) -> Any:
        if name == "add" and isinstance(left, tuple | list) and type(left) is type(right):
            self.budget.spend(len(left) + len(right))
            return type(left)([*left, *right])
        return self.compute(name, lambda a, b: numeric.binary(name, a, b), left, right)

    def item(self, whole: Any, key: Any) -> Any:
        if isinstance(key, str) and is_symbolic(whole):
            return Term("item", (whole, key, {}))
        if isinstance(whole, tuple | list | dict) and isinstance(key, int | str):
            try:
                return whole[key]  # type: ignore[index]
            except (LookupError, TypeError):
                raise Fails(f"there is no item {key!r}") from None
        return self.compute("item", numeric.index, whole, key)

    def attribute(self, owner: Any, name: str) -> Any:
        if isinstance(owner, Api):
            found = member(owner, name)
            return numeric.CONSTANTS.get(found.path, found)
        if name == "T":
            return self.compute("T", numeric.FUNCTIONS[".transpose"], owner)
        if name in ("shape", "size", "ndim"):
            return self.compute(name, lambda array: getattr(lazy.lift(numeric.as_array(array)), name), owner)
        if numeric.is_array(owner) and not hasattr(np.ndarray, name):
            raise Fails(f"an array has no {name}")
        return Term("attribute", (owner, name))

    def call(self, function: Any, args: list[Any], keywords: dict[str, Any], line: int) -> Any:
        if isinstance(function, Function):
            declared = Signature.of(function.node.args, function.defaults)
            return self.run_function(function, declared.bind(function.node.name, args, keywords))
        if not isinstance(function, Api):
            return self.unfollowed(function, args, keywords, line)
        if function.path == "builtins.dict" and not args:
            return keywords
        if function.path == "keras.utils.to_categorical":
            call = library_call(function.path, args, keywords)
            labels, classes = call.arguments["x"], call.arguments["num_classes"]
            found = self.compute("", numeric.FUNCTIONS[function.path], labels, classes)
            return call if isinstance(found, Term) else found
        if function.path in numeric.FUNCTIONS:
            return self.compute(function.path, numeric.FUNCTIONS[function.path], *args, **keywords)
        if not function.path.startswith(("keras.", "sklearn.", "matplotlib.", "builtins.print")):
            return Term(function.path, (*args, keywords))
        self.budget.spend(25)
        return library_call(function.path, args, keywords, line)

    def unfollowed(self, function: Any, args: list[Any], keywords: dict[str, Any], line: int) -> Any:
        """A call whose function or arguments are not known."""
        return Term("call", (function, *args, keywords))

    def method(self, owner: Any, name: str, args: list[Any], keywords: dict[str, Any], line: int) -> Any:
        if name in numeric.METHODS:
            function = numeric.FUNCTIONS.get(f".{name}") or numeric.FUNCTIONS[f"numpy.{name}"]
            return self.compute(f"numpy.{name}", function, owner, *args, **keywords)
        if name == "get" and len(args) == 1 and isinstance(args[0], str) and is_symbolic(owner):
            return self.item(owner, args[0])
        if not is_symbolic(owner) or hasattr(np.ndarray, name):
            return Term("call", (self.attribute(owner, name), *args, keywords))
        if isinstance(owner, Call) and owner.path.startswith("sklearn"):
            name = f"sklearn {name}"  # its fit and predict are not a Keras model's
        return library_call(f".{name}", [owner, *args], keywords, line)

    def function(self, node: ast.FunctionDef) -> Function:
        defaults = {name: self.value(default) for name, default in default_nodes(node.args).items()}
        return Function(node, defaults, self.scope)

    def _items(self, nodes: list[ast.expr]) -> list[Any]:
        items = []
        for node in nodes:
            if not isinstance(node, ast.Starred):
                items.append(self.value(node))
            elif isinstance(spread := self.value(node.value), tuple | list):
                self.budget.spend(len(spread))
                items.extend(spread)
            else:
                items.append(Term("spread", (spread,)))
        return items

    def _call(self, node: ast.Call) -> Any:
        owner = self.value(node.func.value) if isinstance(node.func, ast.Attribute) else None
        args = self._items(node.args)
        keywords: dict[str, Any] = {}
        followed = not any(isinstance(one, Term) and one.operation == "spread" for one in args)
        for keyword in node.keywords:
            given = self.value(keyword.value)
            if keyword.arg is None and isinstance(given, dict):
                named = {str(name): one for name, one in given.items()}
            else:
                named = {keyword.arg or "**": given}
                followed = followed and keyword.arg is not None
            if named.keys() & keywords.keys():
                raise Fails("an argument is given twice")
            keywords |= named
        if not followed:
            is_method = isinstance(node.func, ast.Attribute)
            function = (
                self.attribute(owner, getattr(node.func, "attr", "")) if is_method else self.value(node.func)
            )
            return self.unfollowed(function, args, keywords, node.lineno)
        if not isinstance(node.func, ast.Attribute):
            return self.call(self.value(node.func), args, keywords, node.lineno)
        if isinstance(owner, Api):
            return self.call(member(owner, node.func.attr), args, keywords, node.lineno)
        return self.method(owner, node.func.attr, args, keywords, node.lineno)
