"""Follows a script's statements: assignments, branches, loops and functions."""

import ast
from collections import ChainMap
from collections.abc import Sequence
from functools import partial
from typing import Any

from quizprop.source.libraries import Libraries
from quizprop.source.python import OPERATORS
from quizprop.source.scripts.doubts import CONDITIONAL, unknown
from quizprop.source.scripts.expressions import KNOWN, ScriptEvaluator, failed, parameters_of
from quizprop.source.scripts.scopes import Returned
from quizprop.source.trees import names_in
from quizprop.source.values import (
    Budget,
    Call,
    DefinedFunction,
    LibraryName,
    OverBudget,
    Unevaluated,
    WouldRaise,
    variable,
)

MAX_CALL_DEPTH = 20


class ScriptInterpreter(ScriptEvaluator):
    """Runs a script. A subclass adds each model to `models` as it is made."""

    def __init__(self, libraries: Libraries, budget: Budget) -> None:
        super().__init__(libraries, budget)
        self._functions: list[DefinedFunction] = []
        self._call_depth = 0

    def run_script(self, statements: list[ast.stmt]) -> None:
        """Run a whole file and then, if it made no model, those of its functions that would."""
        self.run(statements)
        if not self.models:
            self._call_builders()
        for node in list(self.unfollowed_code.values()):  # it may run late, and then reach names set after it
            self.skip(node)

    def run(self, block: Sequence[ast.stmt]) -> None:
        for place, statement in enumerate(block):
            exits = len(self.early_results)
            self.line = statement.lineno
            self.budget.spend(3)
            self._run_statement(statement)
            if len(self.early_results) > exits:  # it may have returned, so the rest may not run
                self.either(partial(self.run, block[place + 1 :]), None)
                return

    def run_function(self, function: DefinedFunction, arguments: dict[str, Any]) -> Any:
        if self._call_depth >= MAX_CALL_DEPTH:
            raise OverBudget
        outer = self.scope, self.declared_global, self.early_results, self.line
        self.scope, self.declared_global, self.early_results = (
            ChainMap(arguments, function.enclosing_scope or {}),
            set(),
            [],
        )
        self._call_depth += 1
        result = None
        try:
            self.run(function.node.body)
        except Returned as returned:
            result = returned.args[0]
        finally:
            possible = self.early_results
            self.scope, self.declared_global, self.early_results, self.line = outer
            self._call_depth -= 1
        return (
            unknown("the function may return in several places", self.line, result, possible)
            if possible
            else result
        )

    def _run_statement(self, statement: ast.stmt) -> None:
        match statement:
            case ast.Expr(value):
                self.evaluate(value)
            case ast.Assign(targets, value):
                found = self.evaluate(value)
                for target in targets:
                    self.assign(target, found)
            case ast.AnnAssign(target=target, value=ast.expr() as value):
                self.assign(target, self.evaluate(value))
            case ast.AugAssign():
                self._run_update(statement)
            case ast.Import() | ast.ImportFrom():
                self._run_import(statement)
            case ast.If(test, body, orelse):
                if isinstance(condition := self.evaluate(test), KNOWN):
                    self.run(body if condition else orelse)
                else:
                    self.either(partial(self.run, body), partial(self.run, orelse))
            case ast.For() | ast.While():
                self._run_loop(statement)
            case ast.With(items, body):
                for one in items:
                    found = unknown("this is not known", self.line, self.evaluate(one.context_expr))
                    if one.optional_vars:
                        self.assign(one.optional_vars, found)
                self.run(body)
            case ast.Try(body, handlers, orelse, finalbody):
                blocks = [body + orelse, *(handler.body for handler in handlers)]
                if handlers:
                    self.either(*(partial(self.run, block) for block in blocks))
                else:
                    self.run(body)
                self.run(finalbody)
            case ast.FunctionDef():
                self._run_definition(statement)
            case ast.Return(value) if self._call_depth:
                raise Returned(self.evaluate(value) if value else None)
            case ast.Global(names):
                self.declared_global |= set(names) if self._call_depth else set()
            case ast.Nonlocal():
                self.refusal = (self.line, "nonlocal is not understood.")
            case ast.Delete(targets):
                for target in targets:
                    self.assign(target, unknown("this is deleted", self.line))
                    if isinstance(target, ast.Subscript):
                        self.doubts.add(self.evaluate(target.value), "an item is deleted here", self.line)
            case ast.ClassDef(name=name):
                self.skip(statement)
                self._functions += [
                    self.define(one) for one in statement.body if isinstance(one, ast.FunctionDef)
                ]
                self.bind(name, unknown(f"the class {name} is not understood", self.line))
            case _:
                self.skip(statement)
                self.forget(names_in(statement, how=ast.Store), "is set by code that is not followed")

    def _run_update(self, statement: ast.AugAssign) -> None:
        old, change = self.evaluate(statement.target), self.evaluate(statement.value)
        operator = OPERATORS.get(type(statement.op), "")
        if (
            isinstance(old, list)
            and operator == "add"
            and isinstance(change, tuple | list)
            and not self.is_conditional
        ):
            self.extend(old, change)
            return
        if isinstance(old, list | dict):
            self.doubts.add(
                old, CONDITIONAL if self.is_conditional else "this update is not understood", self.line
            )
        try:
            known = operator and not isinstance(old, list | dict)
            new = (
                self.binary(operator, old, change) if known else unknown("this is not known", self.line, old)
            )
        except WouldRaise as failure:
            new = failed(failure, self.line)
        self.assign(statement.target, new)

    def _run_import(self, statement: ast.Import | ast.ImportFrom) -> None:
        module = getattr(statement, "module", None) or ""
        if statement.names[0].name == "*" and module.split(".")[0] not in self.harmless_packages:
            constants = {
                name for name, value in self.scope.items() if not isinstance(value, Call | LibraryName)
            }
            self.forget(constants - {"__name__"}, "could be replaced by this import")
        for name, thing in self.libraries.imported(statement).items():
            self.bind(name, thing)

    def _run_definition(self, node: ast.FunctionDef) -> None:
        wrappers = [self.evaluate(one) for one in node.decorator_list]
        is_generator = any(isinstance(one, ast.Yield | ast.YieldFrom) for one in ast.walk(node))
        if is_generator or any(isinstance(one, DefinedFunction) for one in wrappers):
            self.skip(node)
            self.bind(node.name, unknown(f"the function {node.name} is not understood", self.line))
        else:
            self._functions.append(self.define(node))
            self.bind(node.name, self._functions[-1])

    def _run_loop(self, loop: ast.For | ast.While) -> None:
        source: Any = self.evaluate(loop.iter) if isinstance(loop, ast.For) else Unevaluated("endless", ())
        inside = list(ast.walk(loop))
        self.budget.spend(len(inside))
        jumps = any(isinstance(one, ast.Break | ast.Continue | ast.Return) for one in inside)
        if isinstance(loop, ast.For) and not jumps and (items := self.loop_items(source)) is not None:
            for item in items:
                self.assign(loop.target, item)
                self.run(loop.body)
            if not isinstance(source, range) and len(source) != len(items):
                raise OverBudget  # the list changed under its own loop
            self.run(loop.orelse)
            return

        def one_turn() -> None:
            if isinstance(loop, ast.For):
                self.assign(loop.target, unknown("the turns of this loop are not known", loop.lineno, source))
            else:
                self.evaluate(loop.test)
            self.run(loop.body)

        # Twice, so that the second turn sees as unknown whatever the first could change.
        for _ in range(2):
            self.line = loop.lineno
            self.forget(names_in(loop, how=ast.Store), "changes in this loop, whose turns are not known")
            self.either(one_turn, None)
        self.line = loop.lineno
        self.forget(names_in(loop, how=ast.Store), "changes in this loop, whose turns are not known")
        self.either(partial(self.run, loop.orelse), None)

    def _call_builders(self) -> None:
        """Call each function that makes a model and that no other one calls, with its default arguments."""
        builders = list(filter(self.builds_model, self._functions))
        for function in builders:  # grows as it goes
            callers = [
                one for one in self._functions if one is not function and _calls(one, function.node.name)
            ]
            if callers:
                builders += [one for one in callers if all(one is not known for known in builders)]
            else:
                unknowns = {name: variable(name) for name in parameters_of(function)}
                self.run_function(function, unknowns | function.defaults)


def _calls(function: DefinedFunction, name: str) -> bool:
    callees = (one.func for one in ast.walk(function.node) if isinstance(one, ast.Call))
    return any(isinstance(one, ast.Name) and one.id == name for one in callees)
