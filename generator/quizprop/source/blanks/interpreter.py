"""Follows a listing's statements on sample values, and reports what they do."""

import ast
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Self

import numpy as np

from quizprop.locale import message
from quizprop.source.arrays import as_array, is_array, with_item
from quizprop.source.blanks.blank import Blank
from quizprop.source.blanks.limits import Limits
from quizprop.source.blanks.samples import Samples
from quizprop.source.evaluator import Evaluator
from quizprop.source.lazy import LazyArray
from quizprop.source.libraries import Libraries
from quizprop.source.library import Trait
from quizprop.source.python import BUILTINS, OPERATORS, length
from quizprop.source.values import (
    Budget,
    Call,
    DefinedFunction,
    LibraryName,
    Likeness,
    Unevaluated,
    WouldRaise,
    is_number,
    part_of,
    variable,
)


@dataclass
class Effect:
    """What statements do: the names that they bind, and the values of those that bind nothing."""

    bindings: dict[str, Any] = field(default_factory=dict)
    results: list[Any] = field(default_factory=list)


class ListingInterpreter(Evaluator):
    """Runs statements of a listing. A library's methods may read `blank`, `samples` and `earlier_calls`."""

    def __init__(self, libraries: Libraries, blank: Blank, samples: Samples, budget: Budget) -> None:
        super().__init__(libraries, budget)
        self.blank = blank
        self.samples = samples
        self.earlier_calls: list[Call] = []  # the library calls that come before the blank
        self.random_draws = 0
        self.assumed_imports: set[str] = set()
        self.undefined_names: set[str] = set()
        self.depends_on_samples = False  # whether other samples could give another result
        self.may_agree_by_chance = (
            False  # whether a result has few possible values, although it does not show
        )
        self.limits: Limits | None = None  # the thresholds and slice bounds met, from the blank on

    def weigh(self, found: Likeness, key: Self) -> Likeness:
        """Say how far to trust a comparison of what this interpreter has run with what the key's has."""
        return found

    def trusts_error(self, key: Self) -> bool:
        """Tell whether an error in what this interpreter has run would occur in the real program too."""
        return True

    def compute(self, operation: str, function: Callable[..., Any], /, *args: Any, **keywords: Any) -> Any:
        result = super().compute(operation, function, *args, **keywords)
        if self.limits is None:
            return result
        is_equality = operation in self.libraries.traits[Trait.EQUALITY]
        is_threshold = operation in self.libraries.traits[Trait.THRESHOLD]
        if (is_equality or is_threshold or operation == "item") and not isinstance(result, Unevaluated):
            operands = [*map(self.operand, args), *keywords.values()]
            with np.errstate(all="ignore"):
                if is_equality:
                    self.limits.note_equality(operands, result)
                elif is_threshold:
                    self.limits.note_thresholds(operation, operands)
                else:
                    self.limits.note_index(operands)
        return result

    def look_up(self, name: str) -> Any:
        if name in self.scope:
            found = self.scope[name]
            self.depends_on_samples |= not isinstance(found, (LibraryName, Call, Unevaluated, str))
            return found
        if name in BUILTINS:
            return LibraryName(f"builtins.{name}")
        if name in self.libraries.usual_imports:
            self.assumed_imports |= {name} - self.libraries.traits[Trait.ALWAYS_IMPORTED]
            return LibraryName(self.libraries.usual_imports[name])
        if name not in self.blank.names:
            if name.lower() in self.libraries.traits[Trait.NEVER_A_VARIABLE]:
                raise WouldRaise(message("{name} is not defined.", name=name))
            self.undefined_names.add(name)
        return self.undeclared(name)

    def undeclared(self, name: str) -> Any:
        """Stand for a variable whose value the listing does not show."""
        return self.samples.guessed_bound(name) or variable(name)

    def example_value(self, name: str, example: Any) -> Any:
        """Make what a name is declared to stand for: a shape, a number, or source."""
        if isinstance(example, tuple):
            return self.samples.array(name, example)
        if not isinstance(example, str):
            return example
        found = self.evaluate(ast.parse(example, mode="eval").body)
        return as_array(found) if isinstance(found, list) else found

    def operand(self, value: Any) -> Any:
        found = self.stand_in(value)
        self.depends_on_samples |= found is not value
        return found

    def stand_in(self, value: Any) -> Any:
        """Return an array for a library's result or, when guessing, for plain data. Other values stay as they are."""
        if not isinstance(value, (Unevaluated, Call)):
            return value
        call, part = value, None
        if isinstance(value, Unevaluated) and value.operation == "part":
            call, part = value.parts
        if isinstance(call, Call):
            array = self.libraries.rules_for(call.path).sample_array(call, part, self)
            if array is not None:
                return array
        if self.samples.guess and isinstance(value, Unevaluated) and self._is_data(value):
            return self.samples.guessed_array(value, self.budget)
        return value

    def item(self, whole: Any, key: Any) -> Any:
        if isinstance(key, int) and (count := self._count_results(whole)) is not None:
            return part_of(whole, key + count if key < 0 and count > 1 else key)
        return super().item(whole, key)

    def call_random(self, path: str, args: list[Any], keywords: dict[str, Any]) -> Any:
        self.depends_on_samples = True
        self.random_draws += 1
        function = partial(self.libraries.functions[path], self.samples.drawing(self.random_draws))
        return self.compute(path, function, *args, **keywords)

    def run_function(self, function: DefinedFunction, arguments: dict[str, Any]) -> Any:
        outer = self.scope
        self.scope = {**outer, **arguments}
        self.budget.spend(100)
        try:
            return self.run_body(function)
        finally:
            self.scope = outer

    def run_body(self, function: DefinedFunction) -> Any:
        """Run a function up to its `return`. One that branches or loops first stays unevaluated."""
        for statement in function.node.body:
            if isinstance(statement, ast.Return):
                return self.evaluate(statement.value) if statement.value else None
            if hasattr(statement, "body"):
                break
            self.run([statement])
        return Unevaluated("call", (function, *(self.scope.get(one.arg) for one in function.node.args.args)))

    def run(self, statements: list[ast.stmt]) -> Effect:
        """Carry out simple statements, and the first line of compound ones."""
        effect = Effect()
        for statement in statements:
            match statement:
                case ast.Assign(targets, value):
                    found = self.evaluate(value)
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
                    effect.results.append(self.evaluate(shown))
                case ast.For(target=target, iter=source):
                    effect.results.append(items := self.evaluate(source))
                    self._assign(target, self._one_turn(items), effect)
                case ast.Import() | ast.ImportFrom():
                    effect.bindings |= self.libraries.imported(statement)
                case ast.FunctionDef(name=name):
                    effect.bindings[name] = self.define(statement)
                case _:
                    effect.results.append(Unevaluated("source", (ast.dump(statement),)))
            self.scope.update(effect.bindings)
        return effect

    def _is_data(self, value: Any) -> bool:
        """Tell whether the value is a variable or a piece of one, and not a calculation left unfollowed."""
        if not isinstance(value, Unevaluated):
            return False
        if value.operation == "attribute":
            return self._is_data(value.parts[0]) and value.parts[1] not in self.libraries.array_members
        if value.operation == "item":
            return isinstance(value.parts[1], str)
        return value.operation in ("name", "part", "each")

    def _count_results(self, value: Any) -> int | None:
        return (
            self.libraries.rules_for(value.path).count_results(value, self)
            if isinstance(value, Call)
            else None
        )

    def _one_turn(self, items: Any) -> Any:
        """Pick one item of a loop: the second or the last, as the first hides errors behind its zero."""
        count = self.compute("len", length, items)
        if not isinstance(count, int) or not count or isinstance(items, dict | Unevaluated):
            return Unevaluated("each", (items,))
        return self.item(items, count - 1 if self.samples.seed % 2 else min(1, count - 1))

    def _updated(self, target: ast.expr, operator: str, change: ast.expr) -> Any:
        """Work out the new value of `target += change` and the like."""
        old = self.evaluate(target)
        new = self.binary(operator, old, self.evaluate(change))
        if isinstance(old, np.ndarray | LazyArray) and is_array(new):
            if new.shape != old.shape:
                raise WouldRaise(message("an update in place cannot change an array's shape."))
            if old.dtype.kind in "iu" and new.dtype.kind == "f":
                raise WouldRaise(message("an array of integers cannot take fractions in place."))
        return new

    def _assign(self, target: ast.expr, value: Any, effect: Effect) -> None:
        match target:
            case ast.Name(id=name):
                effect.bindings[name] = value
            case ast.Tuple(elts=targets) | ast.List(elts=targets):
                for one, part in zip(targets, self._unpacked(value, len(targets)), strict=True):
                    self._assign(one, part, effect)
            case ast.Subscript(value=ast.Name(id=name), slice=key):
                whole = self.look_up(name)
                effect.bindings[name] = self.compute("set", with_item, whole, self.evaluate(key), value)
            case ast.Starred():
                effect.results.append(Unevaluated("source", (ast.dump(target), value)))
            case _:
                effect.results.append(Call("assign", {"target": self.evaluate(target), "value": value}))

    def _unpacked(self, value: Any, names: int) -> list[Any]:
        """Split a value among so many names."""
        size = len(value) if isinstance(value, tuple | list) else 1 if is_number(value) else names
        size = self._count_results(value) or size
        with suppress(AttributeError, IndexError):
            size = value.shape[0]
        if size != names:
            raise WouldRaise(
                message(
                    "the number of names ({names}) is not the number of values ({size}).",
                    names=names,
                    size=size,
                )
            )
        if isinstance(value, Unevaluated | Call):
            return [part_of(value, place) for place in range(names)]
        return [self.item(value, place) for place in range(names)]
