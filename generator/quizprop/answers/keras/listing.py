"""Follows a listing on sample values, to find what each name holds at the blank and what a statement does."""

import ast
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from quizprop.answers.keras import lazy, numeric, samples
from quizprop.answers.keras.expressions import OPERATORS, Evaluator
from quizprop.answers.keras.names import BUILTINS, STRINGS, USUAL_IMPORTS, imported
from quizprop.answers.keras.samples import Samples
from quizprop.answers.keras.values import (
    Api,
    Budget,
    Call,
    Fails,
    Function,
    Term,
    Unclear,
    is_number,
    variable,
)

NEVER_NAMES = {
    "true",
    "false",
    "none",
    "accuracy",
    "same",
    "valid",
    "val_loss",
    "val_accuracy",
    "float32",
}.union(spelling.lower() for strings in STRINGS.values() for spelling in strings)


@dataclass
class Effect:
    """What statements do: the names they bind, and the values of the others."""

    bindings: dict[str, Any] = field(default_factory=dict)
    results: list[Any] = field(default_factory=list)


@dataclass
class Facts:
    """What the listing says about its model, which settles what some spellings mean."""

    outputs: int | None = None  # units of the last Dense layer
    metrics: int | None = None
    history_keys: frozenset[str] = frozenset()  # those read anywhere


class Interpreter(Evaluator):
    def __init__(self, samples: Samples, facts: Facts, known: frozenset[str], budget: Budget) -> None:
        super().__init__(budget)
        self.samples = samples
        self.facts = facts
        self.known = known  # every name in the listing
        self.assumed: set[str] = set()  # names taken as imported
        self.undefined: set[str] = set()
        self.varies = False  # whether other samples could give another result
        self.draws = 0

    def name(self, name: str) -> Any:
        if name in self.scope:
            found = self.scope[name]
            self.varies |= not isinstance(found, (Api, Call, Term, str))
            return found
        if name in BUILTINS:
            return Api(f"builtins.{name}")
        if name in USUAL_IMPORTS:
            self.assumed |= {name} - {"np"}  # anyone who is given arrays takes NumPy for granted
            return Api(USUAL_IMPORTS[name])
        if name not in self.known:
            if name.lower() in NEVER_NAMES:
                raise Fails(f"{name} is not defined")
            self.undefined.add(name)
        return self.samples.count(name) or variable(name)

    def operand(self, value: Any) -> Any:
        if not isinstance(value, (Term, Call)):
            return value
        found = self.samples.standing_for(value, self.facts.outputs, self.budget)
        self.varies |= found is not value
        return found

    def item(self, whole: Any, key: Any) -> Any:
        if isinstance(whole, Call) and whole.path == ".evaluate" and isinstance(key, int):
            count = self.facts.metrics
            return Term("part", (whole, key + 1 + count if key < 0 and count else key))
        return super().item(whole, key)

    def call(self, function: Any, args: list[Any], keywords: dict[str, Any], line: int) -> Any:
        if isinstance(function, Api) and function.path.startswith("numpy.random."):
            if function.name == "default_rng":
                return Api("numpy.random")
            self.varies = True
            self.draws += 1
            draw = self.samples.drawing(function.name, self.draws)
            return self.compute(function.path, draw, *args, **keywords)
        found = super().call(function, args, keywords, line)
        return samples.parts_of(found) if isinstance(found, Call) else found

    def run_function(self, function: Function, arguments: dict[str, Any]) -> Any:
        outer = self.scope
        self.scope = {**outer, **arguments}
        self.budget.spend(100)
        try:
            return self.body(function)
        finally:
            self.scope = outer

    def body(self, function: Function) -> Any:
        for statement in function.node.body:
            if isinstance(statement, ast.Return):
                return self.value(statement.value) if statement.value else None
            if hasattr(statement, "body"):
                break
            self.run([statement])
        return Term("call", (function, *(self.scope.get(one.arg) for one in function.node.args.args)))

    def run(self, statements: list[ast.stmt]) -> Effect:
        """Carry out simple statements, and the first line of compound ones."""
        effect = Effect()
        for statement in statements:
            match statement:
                case ast.Assign(targets, value):
                    found = self.value(value)
                    for target in targets:
                        self._assign(target, found, effect)
                case ast.AugAssign(target, op, value) if type(op) in OPERATORS:
                    self._assign(target, self._updated(target, OPERATORS[type(op)], value), effect)
                case (
                    ast.Expr(value=shown)
                    | ast.Return(value=ast.expr() as shown)
                    | ast.If(shown)
                    | ast.While(shown)
                ):
                    effect.results.append(self.value(shown))
                case ast.For(target=target, iter=source):
                    effect.results.append(items := self.value(source))
                    self._assign(target, self._turn(items), effect)
                case ast.Import() | ast.ImportFrom():
                    effect.bindings |= imported(statement)
                case ast.FunctionDef(name=name):
                    effect.bindings[name] = self.function(statement)
                case _:
                    effect.results.append(Term("source", (ast.dump(statement),)))
            self.scope.update(effect.bindings)
        return effect

    def _turn(self, items: Any) -> Any:
        """One turn of a loop: the second or the last, as the first hides mistakes behind its zero."""
        count = self.compute("len", numeric.FUNCTIONS["builtins.len"], items)
        if not isinstance(count, int) or not count or isinstance(items, dict | Term):
            return Term("each", (items,))
        return self.item(items, count - 1 if self.samples.seed % 2 else min(1, count - 1))

    def _updated(self, target: ast.expr, operator: str, change: ast.expr) -> Any:
        old = self.value(target)
        new = self.binary(operator, old, self.value(change))
        if isinstance(old, np.ndarray | lazy.Lazy) and numeric.is_array(new):
            if new.shape != old.shape:
                raise Fails("an update in place cannot change an array's shape")
            if old.dtype.kind in "iu" and new.dtype.kind == "f":
                raise Fails("an array of integers cannot take fractions in place")
        return new

    def _assign(self, target: ast.expr, value: Any, effect: Effect) -> None:
        match target:
            case ast.Name(id=name):
                effect.bindings[name] = value
            case ast.Tuple(elts=targets) | ast.List(elts=targets):
                for one, part in zip(targets, self._unpacked(value, len(targets)), strict=True):
                    self._assign(one, part, effect)
            case ast.Subscript(value=ast.Name(id=name), slice=key):
                whole = self.name(name)
                effect.bindings[name] = self.compute("set", _with_item, whole, self.value(key), value)
            case ast.Starred():
                effect.results.append(Term("source", (ast.dump(target), value)))
            case _:
                effect.results.append(Call("assign", {"target": self.value(target), "value": value}))

    def _unpacked(self, value: Any, count: int) -> list[Any]:
        size = len(value) if isinstance(value, tuple | list) else 1 if is_number(value) else count
        if isinstance(value, Call) and value.path == ".evaluate" and self.facts.metrics is not None:
            size = 1 + self.facts.metrics
        with suppress(AttributeError, IndexError):
            size = value.shape[0]
        if size != count:
            raise Fails(f"{count} names cannot take {size} values")
        if isinstance(value, Term | Call):
            return [Term("part", (value, place)) for place in range(count)]
        return [self.item(value, place) for place in range(count)]


def _with_item(whole: Any, key: Any, value: Any) -> Any:
    if not isinstance(whole, np.ndarray) or isinstance(value, lazy.Lazy):
        raise Unclear
    places = numeric.index(np.arange(whole.size).reshape(whole.shape), key)
    if isinstance(places, lazy.Lazy):
        raise Unclear
    changed = whole.flatten()
    changed[places] = numeric.as_array(value)
    return changed.reshape(whole.shape)
