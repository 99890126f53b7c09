"""The state of a listing when it reaches the blank, on one set of sample values."""

import ast
from typing import Any, NamedTuple

import numpy as np

from quizprop.answers.keras import numeric
from quizprop.answers.keras.blank import Blank
from quizprop.answers.keras.listing import Facts, Interpreter
from quizprop.answers.keras.outline import Outline, names_in
from quizprop.answers.keras.samples import Examples, Samples, shorter_axes
from quizprop.answers.keras.values import Budget, Call, Fails, Function, Term, variable
from quizprop.source.trees import nodes_in


class World(NamedTuple):
    samples: Samples
    facts: Facts
    scope: dict[str, Any]
    draws: int
    shows_imports: bool


class Worlds:
    """A blank's worlds, which its key and its declared mistakes share."""

    def __init__(self, blank: Blank, examples: Examples) -> None:
        self.blank = blank
        self.shortened = shorter_axes(examples, blank.source) if examples else {}
        self.examples = tuple(
            (name, tuple(self.shortened.get(n, n) for n in one) if isinstance(one, tuple) else one)
            for name, one in examples
        )
        self._found: dict[tuple[int, float, tuple[int, ...]], World] = {}

    def on(self, seed: int, scale: float, guess: tuple[int, ...]) -> World:
        if (seed, scale, guess) not in self._found:
            samples = Samples(seed, scale)
            if guess:
                whole = Outline(self.blank.tree)
                samples = Samples(seed, scale, guess, whole.reshaped, frozenset(whole.counts))
            approach = Approach(
                self.blank, self.examples, samples, Facts(history_keys=self.blank.history_keys)
            )
            scope = approach.scope_at_blank()
            imports = any(isinstance(node, ast.Import | ast.ImportFrom) for node in self.blank.tree.body)
            self._found[seed, scale, guess] = World(
                samples, approach.facts, scope, approach.draws, imports and not approach.assumed
            )
        return self._found[seed, scale, guess]


class _Reached(Exception):
    """Carries the scope at the blank out of however many calls lead to it."""


class Approach(Interpreter):
    """Runs each statement once, loops and branches too, until it meets the blank's."""

    def __init__(self, blank: Blank, examples: Examples, samples: Samples, facts: Facts) -> None:
        super().__init__(samples, facts, blank.names, Budget(200_000))
        self.blank = blank
        for name, example in examples:
            self.scope[name] = self._example(name, example)
        self.declared = dict(self.scope)
        self.unassigned = set(self.scope)

    def scope_at_blank(self) -> dict[str, Any]:
        try:
            self._walk(self.blank.tree.body)
            # Nothing called the function that holds the blank.
            for node in self.blank.nodes:
                if isinstance(node, ast.FunctionDef) and self.blank.is_inside(node):
                    unbound = [one.arg for one in node.args.args if one.arg not in self.declared]
                    self.scope.update({name: self.samples.count(name) or variable(name) for name in unbound})
                    self._walk(node.body)
        except _Reached as reached:
            scope: dict[str, Any] = reached.args[0]
            return scope
        return dict(self.scope)

    def body(self, function: Function) -> Any:
        if self.blank.is_inside(function.node):
            self._walk(function.node.body)
        return super().body(function)

    def call(self, function: Any, args: list[Any], keywords: dict[str, Any], line: int) -> Any:
        found = super().call(function, args, keywords, line)
        if isinstance(found, Call) and found.name == "Dense":
            units = found.arguments.get("units")
            self.facts.outputs = units if isinstance(units, int) and units > 0 else None
        return found

    def method(self, owner: Any, name: str, args: list[Any], keywords: dict[str, Any], line: int) -> Any:
        found = super().method(owner, name, args, keywords, line)
        if (
            isinstance(found, Call)
            and found.path == ".compile"
            and isinstance(found.arguments["metrics"], list)
        ):
            self.facts.metrics = len(found.arguments["metrics"])
        return found

    def _example(self, name: str, example: Any) -> Any:
        if isinstance(example, tuple):
            return self.samples.array(name, example)
        if not isinstance(example, str):
            return example
        found = self.value(ast.parse(example, mode="eval").body)
        return numeric.as_array(found) if isinstance(found, list) else found

    def _walk(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            if statement is self.blank.statements[0]:
                raise _Reached(dict(self.scope))
            if isinstance(statement, ast.For | ast.While):
                self._unsettle(statement)
            try:
                bindings = self.run([statement]).bindings if not isinstance(statement, ast.With) else {}
            except Fails:
                bindings = {name: variable(name) for name in names_in(statement, how=ast.Store)}
            for name, value in bindings.items():
                self.scope[name] = self._kept(name, value, statement)
            if not isinstance(statement, ast.FunctionDef):
                for block in ("body", "orelse", "finalbody"):
                    self._walk(getattr(statement, block, []))

    def _kept(self, name: str, value: Any, statement: ast.stmt) -> Any:
        """What a name holds from here on, once a statement has given it `value`."""
        is_first = name in self.unassigned and name not in names_in(statement, how=ast.Load)
        is_first &= not isinstance(statement, ast.AugAssign)
        self.unassigned.discard(name)
        if name in self.declared:
            example = self.declared[name]
            resized = numeric.is_array(value) and value.shape != getattr(example, "shape", ())
            if is_first and (resized or isinstance(value, Term | Call)):
                return example
        if isinstance(value, Call | Term) and numeric.is_array(standing := self.operand(value)):
            return standing
        if isinstance(value, Term) and value.operation not in ("name", "part", "attribute", "item"):
            return self.samples.count(name) or variable(name)
        if _is_flat(value) and name not in self.blank.filled_in and "zeros" in ast.dump(statement):
            return self.samples.array(name, value.shape)  # or leaving out a bias of zeros would pass
        return value

    def _unsettle(self, loop: ast.For | ast.While) -> None:
        """Move what a loop updates away from its start value, as its later turns find it."""
        updated = {node.target for node in nodes_in(loop) if isinstance(node, ast.AugAssign)}
        stored = names_in(loop, how=ast.Store) - names_in(
            *([loop.target] if isinstance(loop, ast.For) else [])
        )
        for name in sorted(stored | names_in(*updated)):
            value = self.scope.get(name)
            if isinstance(value, np.ndarray) and value.dtype.kind == "f":
                self.scope[name] = self.samples.array(name, value.shape)
            elif isinstance(value, int | float) and not isinstance(value, bool):
                self.scope[name] = value + 2


def _is_flat(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.kind == "f" and not value.any()
