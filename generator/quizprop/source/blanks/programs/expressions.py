"""A program's expressions: its own objects, tests, comprehensions, and calls that change something."""

import ast
import builtins
import math
from collections.abc import Callable
from typing import Any, Self

from quizprop.locale import Message, message
from quizprop.source.arrays import is_array
from quizprop.source.blanks.blank import Blank
from quizprop.source.blanks.interpreter import ListingInterpreter
from quizprop.source.blanks.programs.objects import Condition, DefinedClass, Instance, Method
from quizprop.source.blanks.samples import Samples
from quizprop.source.libraries import Libraries
from quizprop.source.python import MAX_ITEMS, OPERATORS
from quizprop.source.signatures import Signature
from quizprop.source.trees import nodes_in
from quizprop.source.values import (
    UNSURE,
    Budget,
    Call,
    CannotFollow,
    DefinedFunction,
    LibraryName,
    Likeness,
    Modelled,
    Unevaluated,
    WouldRaise,
    contents,
    is_number,
)

MAX_TURNS = 64  # of a loop or a comprehension that is followed in full
_ON_ITEMS: dict[str, Callable[..., Any]] = {"list": list, "tuple": tuple, "len": len}


class ProgramEvaluator(ListingInterpreter):
    def __init__(self, libraries: Libraries, blank: Blank, samples: Samples, budget: Budget) -> None:
        super().__init__(libraries, blank, samples, budget)
        self.memory: dict[tuple[Any, str], Any] = {}  # (an object's number or label, field) → value
        self.actions: list[Call] = []  # what has been done to objects, in order
        self.assumptions: set[str] = set()  # what was taken for granted, which key and answer must share
        self.shortcuts = 0  # counts the places where less was followed than the code does

    def weigh(self, found: Likeness, key: Self) -> Likeness:
        return found if self.assumptions == key.assumptions else UNSURE

    def trusts_error(self, key: Self) -> bool:
        return self.assumptions <= key.assumptions

    def act(self, action: str, /, **details: Any) -> None:
        self.actions.append(Call(action, details))

    def next_number(self) -> int:
        """Number a new object. The key's and an answer's get the same numbers."""
        self.memory[None, "objects"] = number = self.memory.get((None, "objects"), 0) + 1
        return int(number)

    def replace_everywhere(self, old: Any, new: Any) -> None:
        """Change a value in place. Values are shared between trials, so each holder gets the new one instead."""
        self.scope.update({name: new for name, value in self.scope.items() if value is old})
        for (owner, field), value in list(self.memory.items()):
            if value is old:
                self.memory[owner, field] = new
                self.act("set", target=owner, field=field, value=new)

    def as_number(self, value: Any) -> int | float | None:
        """Return the one number that a value is, if it is one."""
        if is_array(value) and not value.shape:
            value = value.item()
        return value if is_number(value) else None

    def items_of(self, value: Any) -> list[Any] | None:
        """List what a loop over the value gives, if that is known."""
        if isinstance(value, tuple | list | dict) or (isinstance(value, range) and len(value) <= MAX_ITEMS):
            return list(value)
        return None

    def truth(self, value: Any) -> bool | None:
        if isinstance(value, Condition):
            return value.holds
        if isinstance(value, Unevaluated) and value.operation in ("not", "is none"):
            if value.operation == "not":
                return None if (inner := self.truth(value.parts[0])) is None else not inner
            return None if isinstance(value.parts[0], Unevaluated) else value.parts[0] is None
        return bool(value) if isinstance(value, int | float | str | tuple | list | None) else None

    def look_up(self, name: str) -> Any:
        if name not in self.scope and name not in self.libraries.usual_imports and hasattr(builtins, name):
            is_data = name == "input" and name in self.blank.names  # a usual name for a batch
            if not is_data:
                return LibraryName(f"builtins.{name}")
        if name not in self.scope and name in self.blank.local_names:
            self.undefined_names.add(name)  # another function's, as when `self.` is forgotten
        if (None, f"counted {name}") in self.memory:
            self.assumptions.add(f"counted {name}")  # a loop's total, which a length may equal
        return super().look_up(name)

    def evaluate(self, node: ast.expr) -> Any:
        if isinstance(node, ast.Compare) and len(node.ops) == 1 and type(node.ops[0]) in OPERATORS:
            return self._compare(node)
        return super().evaluate(node)

    def evaluate_other(self, node: ast.expr) -> Any:
        match node:
            case ast.UnaryOp(ast.Not(), operand):
                return self._negated(self.evaluate(operand))
            case ast.UnaryOp(ast.Invert(), operand):
                return self.call_method(self.evaluate(operand), "bitwise_not", [], {}, node.lineno)
            case ast.Compare(left, [ast.Is() | ast.IsNot() as op], [ast.Constant(value=None)]):
                test = Unevaluated("is none", (self.evaluate(left),))
                return test if isinstance(op, ast.Is) else self._negated(test)
            case ast.BoolOp(op, values):
                return Unevaluated(type(op).__name__, tuple(map(self.evaluate, values)))
            case ast.IfExp(test, body, orelse):
                return self._choose(self.evaluate(test), body, orelse)
            case ast.JoinedStr(values):
                return Unevaluated("text", tuple(map(self.evaluate, values)))
            case ast.FormattedValue(value, conversion, layout):
                return self.evaluate(value), conversion, layout and self.evaluate(layout)
            case ast.ListComp(element, [loop]) | ast.GeneratorExp(element, [loop]):
                if (found := self._comprehend(element, loop)) is not None:
                    return found
        return super().evaluate_other(node)

    def bind_target(self, target: ast.expr, value: Any) -> None:
        raise NotImplementedError

    def compute(self, operation: str, function: Callable[..., Any], /, *args: Any, **keywords: Any) -> Any:
        known = [one.holds if isinstance(one, Condition) else self.operand(one) for one in args]
        if any(isinstance(one, Modelled) for one in contents([known, keywords], self.budget)):
            return Unevaluated(operation, (*args, keywords))
        try:
            return super().compute(operation, function, *known, **keywords)
        except WouldRaise as failure:
            if isinstance(failure.args[0], Message):
                raise
            raise WouldRaise(message("the values do not suit this operation.")) from None

    def item(self, whole: Any, key: Any) -> Any:
        if isinstance(whole, Method):
            raise WouldRaise(message("{name} has to be called, with brackets.", name=whole.name))
        if isinstance(whole, tuple | list) and isinstance(key, slice):
            bounds = (key.start, key.stop, key.step)
            if all(isinstance(bound, int | None) for bound in bounds) and key.step != 0:
                return whole[key]
        return super().item(whole, key)

    def attribute(self, owner: Any, name: str) -> Any:
        if isinstance(owner, Method):
            raise WouldRaise(message("{name} has to be called, with brackets.", name=owner.name))
        if isinstance(owner, Instance):
            found = self.memory.get((owner.number, name), owner.of.members.get(name, self))
            if isinstance(found, DefinedFunction):
                return Method(owner, name, found)
            return self.missing_field(owner, name) if found is self else found
        if isinstance(owner, int | float | tuple) and not hasattr(owner, name):
            raise no_member(type(owner).__name__, name)
        return super().attribute(owner, name)

    def missing_field(self, owner: Instance, name: str) -> Any:
        """Stand for a field that an object has not been seen to get."""
        fields = (one for one in self.blank.nodes if isinstance(one, ast.Attribute) and one.attr == name)
        is_written = any(ast.unparse(one.value) not in self.libraries.usual_imports for one in fields)
        if "__init__" in owner.of.members and not is_written and not name.startswith("__"):
            raise no_member(owner.of.name, name)
        return Unevaluated("attribute", (Unevaluated("name", ("self", owner.number)), name))

    def call(self, function: Any, args: list[Any], keywords: dict[str, Any], line: int) -> Any:
        if isinstance(function, DefinedClass):
            return self.instantiate(function, args, keywords)
        if isinstance(function, Method):
            if function.function:
                return self.call(function.function, [function.owner, *args], keywords, line)
            return self.call_method(function.owner, function.name, args, keywords, line)
        if isinstance(function, Instance) and "__call__" in function.of.members:
            return self.call_method(function, "__call__", args, keywords, line)
        if isinstance(function, int | float | str | tuple | list):
            raise WouldRaise(message("{name} cannot be called.", name=type(function).__name__))
        return super().call(function, args, keywords, line)

    def instantiate(self, made: DefinedClass, args: list[Any], keywords: dict[str, Any]) -> Instance:
        setup = made.members.get("__init__")
        if not isinstance(setup, DefinedFunction):
            return Instance(made, {"args": args, **keywords}, self.next_number())
        signature = Signature.of(setup.node.args, setup.defaults)
        arguments = signature.bind(made.name, [None, *args], keywords, ())
        own = signature.positional[0]
        instance = Instance(
            made, {name: one for name, one in arguments.items() if name != own}, self.next_number()
        )
        done = len(self.actions)
        self.run_function(setup, arguments | {own: instance})
        del self.actions[done:]  # its class and arguments say it all
        return instance

    def call_library(
        self, function: LibraryName, args: list[Any], keywords: dict[str, Any], line: int
    ) -> Any:
        name = function.path.removeprefix("builtins.")
        if name == "super":
            return self._parent(args)
        if name == "float" and len(args) == 1 and isinstance(args[0], str):
            return self.compute(name, float, args[0])
        if name == "pow" and len(args) == 2:
            return self.binary("pow", *args)
        if name in ("min", "max", "sum", "float", "int", "math.sqrt", "math.exp", "math.log"):
            args = [self.operand(one) for one in args]
        if args and not keywords and None not in (lists := [self.items_of(one) for one in args]):
            if name in _ON_ITEMS and len(args) == 1:
                return _ON_ITEMS[name](lists[0])
            if name == "zip" or (name == "enumerate" and len(args) == 1):
                return list(getattr(builtins, name)(*lists))
        return super().call_library(function, args, keywords, line)

    def call_method(self, owner: Any, name: str, args: list[Any], keywords: dict[str, Any], line: int) -> Any:
        if isinstance(owner, Instance | Method):
            return self.call(self.attribute(owner, name), args, keywords, line)
        if isinstance(owner, Call) and owner.path == "super":
            return self._call_inherited(owner, name, args, keywords, line)
        if isinstance(owner, int | float | tuple) and not hasattr(owner, name):
            raise no_member(type(owner).__name__, name)
        if name == "append" and len(args) == 1 and isinstance(owner, list | Unevaluated):
            if isinstance(owner, list):
                self.replace_everywhere(owner, [*owner, *args])
            else:
                self.act("append", target=owner, value=args[0])
            return None
        if isinstance(owner, Unevaluated | Call | Modelled) and not is_array(self.operand(owner)):
            return Unevaluated("call", (Unevaluated("attribute", (owner, name)), *args, keywords))
        return super().call_method(owner, name, args, keywords, line)

    def _parent(self, args: list[Any]) -> Any:
        own = self.scope.get("__class__")
        if len(args) == 1 or (len(args) == 2 and isinstance(args[1], DefinedClass)):
            raise WouldRaise(message("super needs the class and then the object, or nothing."))
        if args and (args[0] is not own or args[1] is not self.scope.get("self")):
            raise CannotFollow
        return Call("super", {"of": own, "self": self.scope.get("self")})

    def _call_inherited(
        self, parent: Call, name: str, args: list[Any], keywords: dict[str, Any], line: int
    ) -> Any:
        own, instance = parent.arguments["of"], parent.arguments["self"]
        for base in own.bases if isinstance(own, DefinedClass) else ():
            if isinstance(base, DefinedClass) and name in base.members:
                return self.call(base.members[name], [instance, *args], keywords, line)
        self.act("inherited", method=name, target=instance, given=args, named=keywords)
        return None if name == "__init__" else Unevaluated("inherited", (name, args, keywords))

    def _compare(self, node: ast.Compare) -> Any:
        relation = OPERATORS[type(node.ops[0])]
        left, right = self.evaluate(node.left), self.evaluate(node.comparators[0])
        a, b = (self.as_number(self.operand(one)) for one in (left, right))
        if a is None or b is None:
            return self.binary(relation, left, right)
        if not math.isfinite(a - b):
            return Unevaluated(relation, (left, right))
        self.may_agree_by_chance |= isinstance(a - b, int)
        is_linear = all(
            isinstance(one.op, ast.Add | ast.Sub)
            if isinstance(one, ast.BinOp)
            else not getattr(one, "args", ())
            for one in nodes_in(node)
        )
        return Condition.of(relation, a, b, is_linear)

    def _negated(self, value: Any) -> Any:
        if isinstance(value, Condition):
            return value.negated()
        if isinstance(value, bool):
            return not value
        if isinstance(value, int):
            return Condition("eq", value, is_linear=False)
        return Unevaluated("not", (value,))

    def _choose(self, test: Any, body: ast.expr, orelse: ast.expr) -> Any:
        if (holds := self.truth(test)) is not None:
            self.may_agree_by_chance = True
            self.assumptions.add("one branch")
            return self.evaluate(body if holds else orelse)
        if isinstance(test, Unevaluated) and test.operation == "not":
            return self._choose(test.parts[0], orelse, body)
        return Unevaluated("if", (test, self.evaluate(body), self.evaluate(orelse)))

    def _comprehend(self, element: ast.expr, loop: ast.comprehension) -> list[Any] | None:
        items = self.items_of(self.evaluate(loop.iter))
        if items is None or len(items) > MAX_TURNS:
            return None
        outer, found = self.scope, []
        self.scope = dict(outer)
        try:
            for item in items:
                self.bind_target(loop.target, item)
                tests = [self.truth(self.evaluate(test)) for test in loop.ifs]
                if None in tests:
                    return None
                found += [self.evaluate(element)] if all(tests) else []
        finally:
            self.scope = outer
        return found


def no_member(owner: str, name: str) -> WouldRaise:
    return WouldRaise(message("{owner} has no {name}.", owner=owner, name=name))
