"""Follows a script's statements: assignments, branches, loops and functions."""

import ast
from collections import ChainMap
from collections.abc import Sequence
from functools import partial
from typing import Any

from quizprop.answers.keras.expressions import OPERATORS
from quizprop.answers.keras.names import imported
from quizprop.answers.keras.outline import names_in
from quizprop.answers.keras.reader.objects import unknown
from quizprop.answers.keras.reader.reading import CONDITIONAL, LIBRARIES
from quizprop.answers.keras.reader.scopes import PLAIN, Returned, Scopes
from quizprop.answers.keras.values import Api, Call, Fails, Function, Term, TooMuch

MAX_CALL_DEPTH = 20


class Script(Scopes):
    def run(self, block: Sequence[ast.stmt]) -> None:
        for place, statement in enumerate(block):
            exits = len(self.early_results)
            self.line = statement.lineno
            self.budget.spend(3)
            self._statement(statement)
            if len(self.early_results) > exits:
                self.either(partial(self.run, block[place + 1 :]), None)
                return

    def run_function(self, function: Function, arguments: dict[str, Any]) -> Any:
        if self.depth >= MAX_CALL_DEPTH:
            raise TooMuch
        outer = self.scope, self.shared, self.early_results, self.line
        self.scope, self.shared, self.early_results = ChainMap(arguments, function.enclosing or {}), set(), []
        self.depth += 1
        result = None
        try:
            self.run(function.node.body)
        except Returned as returned:
            result = returned.args[0]
        finally:
            possible = self.early_results
            self.scope, self.shared, self.early_results, self.line = outer
            self.depth -= 1
        return (
            unknown("the function may return in several places", self.line, result, possible)
            if possible
            else result
        )

    def _statement(self, statement: ast.stmt) -> None:
        match statement:
            case ast.Expr(value):
                self.value(value)
            case ast.Assign(targets, value):
                found = self.value(value)
                for target in targets:
                    self.assign(target, found)
            case ast.AnnAssign(target=target, value=ast.expr() as value):
                self.assign(target, self.value(value))
            case ast.AugAssign():
                self._update(statement)
            case ast.Import() | ast.ImportFrom():
                self._import(statement)
            case ast.If(test, body, orelse):
                if isinstance(condition := self.value(test), PLAIN | tuple | list | dict):
                    self.run(body if condition else orelse)
                else:
                    self.either(partial(self.run, body), partial(self.run, orelse))
            case ast.For() | ast.While():
                self._loop(statement)
            case ast.With(items, body):
                for one in items:
                    found = unknown("this is not known", self.line, self.value(one.context_expr))
                    if one.optional_vars:
                        self.assign(one.optional_vars, found)
                self.run(body)
            case ast.Try(body, handlers, orelse, finalbody):
                blocks = [body + orelse, *(handler.body for handler in handlers)]
                self.either(*(partial(self.run, block) for block in blocks)) if handlers else self.run(body)
                self.run(finalbody)
            case ast.FunctionDef():
                self._define(statement)
            case ast.Return(value) if self.depth:
                raise Returned(self.value(value) if value else None)
            case ast.Global(names):
                self.shared |= set(names) if self.depth else set()
            case ast.Nonlocal():
                self.refusal = (self.line, "nonlocal is not understood.")
            case ast.Delete(targets):
                for target in targets:
                    self.assign(target, unknown("this is deleted", self.line))
                    if isinstance(target, ast.Subscript):
                        self.objects.spoil(self.value(target.value), "an item is deleted here", self.line)
            case ast.ClassDef(name=name):
                self.distrust(statement)
                self.functions += [
                    self.function(one) for one in statement.body if isinstance(one, ast.FunctionDef)
                ]
                self.bind(name, unknown(f"the class {name} is not understood", self.line))
            case _:
                self.distrust(statement)
                self.forget(names_in(statement, how=ast.Store), "is set by code that is not followed")

    def _update(self, statement: ast.AugAssign) -> None:
        old, change = self.value(statement.target), self.value(statement.value)
        operator = OPERATORS.get(type(statement.op), "")
        if (
            isinstance(old, list)
            and operator == "add"
            and isinstance(change, tuple | list)
            and not self.uncertain
        ):
            self.extend(old, change)
            return
        if isinstance(old, list | dict):
            self.objects.spoil(
                old, CONDITIONAL if self.uncertain else "this update is not understood", self.line
            )
        try:
            known = operator and not isinstance(old, list | dict)
            new = (
                self.binary(operator, old, change) if known else unknown("this is not known", self.line, old)
            )
        except Fails as failure:
            new = unknown(str(failure), self.line)
        self.assign(statement.target, new)

    def _import(self, statement: ast.Import | ast.ImportFrom) -> None:
        module = getattr(statement, "module", None) or ""
        if statement.names[0].name == "*" and module.split(".")[0] not in LIBRARIES:
            constants = {name for name, value in self.scope.items() if not isinstance(value, Call | Api)}
            self.forget(constants - {"__name__"}, "could be replaced by this import")
        for name, thing in imported(statement).items():
            self.bind(name, thing)

    def _define(self, node: ast.FunctionDef) -> None:
        wrappers = [self.value(one) for one in node.decorator_list]
        is_generator = any(isinstance(one, ast.Yield | ast.YieldFrom) for one in ast.walk(node))
        if is_generator or any(isinstance(one, Function) for one in wrappers):
            self.distrust(node)
            self.bind(node.name, unknown(f"the function {node.name} is not understood", self.line))
        else:
            self.functions.append(self.function(node))
            self.bind(node.name, self.functions[-1])

    def _loop(self, loop: ast.For | ast.While) -> None:
        source: Any = self.value(loop.iter) if isinstance(loop, ast.For) else Term("endless", ())
        inside = list(ast.walk(loop))
        self.budget.spend(len(inside))
        jumps = any(isinstance(one, ast.Break | ast.Continue | ast.Return) for one in inside)
        if isinstance(loop, ast.For) and not jumps and (items := self.items_of(source)) is not None:
            for item in items:
                self.assign(loop.target, item)
                self.run(loop.body)
            if not isinstance(source, range) and len(source) != len(items):
                raise TooMuch  # the list changed under its own loop
            self.run(loop.orelse)
            return

        def one_turn() -> None:
            if isinstance(loop, ast.For):
                self.assign(loop.target, unknown("the turns of this loop are not known", loop.lineno, source))
            else:
                self.value(loop.test)
            self.run(loop.body)

        # Twice, so that the second turn sees as unknown whatever the first could change.
        for _ in range(2):
            self.line = loop.lineno
            self.forget(names_in(loop, how=ast.Store), "changes in this loop, whose turns are not known")
            self.either(one_turn, None)
        self.line = loop.lineno
        self.forget(names_in(loop, how=ast.Store), "changes in this loop, whose turns are not known")
        self.either(partial(self.run, loop.orelse), None)
