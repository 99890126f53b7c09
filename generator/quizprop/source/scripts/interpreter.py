"""Follows a script's statements: assignments, branches, loops and functions."""

import ast
from collections import ChainMap
from collections.abc import Sequence
from functools import partial
from typing import Any

from quizprop.source.libraries import Libraries
from quizprop.source.python import OPERATORS
from quizprop.source.scripts.doubts import CONDITIONAL, Sources, unknown
from quizprop.source.scripts.expressions import ScriptEvaluator, failed, parameters_of
from quizprop.source.scripts.scopes import Jumped, Returned
from quizprop.source.trees import names_in, nodes_in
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
MAX_WHILE_TURNS = 50  # a longer `while` trains a model, and does not build one


class ScriptInterpreter(ScriptEvaluator):
    """Runs a script. A subclass adds each model to `models` as it is made."""

    def __init__(self, libraries: Libraries, budget: Budget) -> None:
        super().__init__(libraries, budget)
        self.functions: list[DefinedFunction] = []
        self._call_depth = 0
        self._is_in_loop = False

    def run_script(self, statements: list[ast.stmt]) -> None:
        """Run a whole file and then, if it made no model, those of its functions that would."""
        self.run(statements)
        self.call_builders()
        for node in list(self.unfollowed_code.values()):  # it may run late, and then reach names set after it
            self.skip(node)

    def run(self, block: Sequence[ast.stmt]) -> None:
        for place, statement in enumerate(block):
            exits = len(self.early_results) + self.early_jumps
            self.line = statement.lineno
            self.budget.spend(3)
            self._run_statement(statement)
            if (
                len(self.early_results) + self.early_jumps > exits
            ):  # it may have left, so the rest may not run
                self.either(partial(self.run, block[place + 1 :]), None)
                return

    def run_function(self, function: DefinedFunction, arguments: dict[str, Any]) -> Any:
        if self._call_depth >= MAX_CALL_DEPTH:
            raise OverBudget
        outer = self.scope, self.declared_global, self.early_results, self.line, self._is_in_loop
        self._is_in_loop = False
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
            self.scope, self.declared_global, self.early_results, self.line, self._is_in_loop = outer
            self._call_depth -= 1
        return (
            unknown("the function may return in several places", self.line, Sources([result, *possible]))
            if possible
            else result
        )

    def function_defined(self, node: ast.FunctionDef) -> Any:
        """Return what a `def` gives its name."""
        wrappers = [self.evaluate(one) for one in node.decorator_list]
        is_generator = any(isinstance(one, ast.Yield | ast.YieldFrom) for one in nodes_in(node))
        if is_generator or any(isinstance(one, DefinedFunction) for one in wrappers):
            self.skip(node)
            return unknown(f"the function {node.name} is not understood", self.line)
        return self.define(node)

    def class_defined(self, node: ast.ClassDef) -> Any:
        """Return what a `class` gives its name. Here that is an unknown: `classes` follows them."""
        self.skip(node)
        self.functions += [self.define(one) for one in node.body if isinstance(one, ast.FunctionDef)]
        return unknown(f"the class {node.name} is not understood", self.line)

    def update_in_place(self, old: Any, operator: str, change: Any) -> bool:
        """Carry out an update such as `+=` that changes an object and not the name. Say whether it was one."""
        is_extended = isinstance(old, list) and operator == "add"
        return is_extended and self.call_container_method(old, "extend", [change]) is not NotImplemented

    def call_builders(self) -> None:
        """If there is no model yet, call with its defaults each function that makes one and that no other calls."""
        builders = [] if self.has_model() else list(filter(self.builds_model, self.functions))
        for function in builders:  # grows as it goes
            callers = [
                one for one in self.functions if one is not function and _calls(one, function.node.name)
            ]
            if callers:
                builders += [one for one in callers if all(one is not known for known in builders)]
            else:
                unknowns = {name: variable(name) for name in parameters_of(function)}
                self.run_function(function, unknowns | function.defaults)

    def has_model(self) -> bool:
        return bool(self.models)

    def _run_statement(self, statement: ast.stmt) -> None:
        match statement:
            case ast.Expr(value) | ast.Assert(value):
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
                if (condition := self.truth(self.evaluate(test))) is not None:
                    self.run(body if condition else orelse)
                else:
                    self.either(partial(self.run, body), partial(self.run, orelse))
            case ast.For() | ast.While():
                self._run_loop(statement)
            case ast.With(items, body):
                for one in items:
                    found = unknown(
                        "this is not known", self.line, Sources([self.evaluate(one.context_expr)])
                    )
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
                self.bind(statement.name, function := self.function_defined(statement))
                if isinstance(function, DefinedFunction):
                    self.functions.append(function)
            case ast.Break() | ast.Continue() if self._is_in_loop:
                raise Jumped(isinstance(statement, ast.Break))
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
                self.bind(name, self.class_defined(statement))
            case _:
                self.skip(statement)
                self.forget(names_in(statement, how=ast.Store), "is set by code that is not followed")
                kinds = set(map(type, nodes_in(statement)))
                if ast.Return in kinds and self._call_depth:
                    self.early_results.append(unknown("what is returned here is not followed", self.line))
                if self._is_in_loop and kinds & {ast.Break, ast.Continue}:
                    self.early_jumps += 1

    def _run_update(self, statement: ast.AugAssign) -> None:
        old, change = self.evaluate(statement.target), self.evaluate(statement.value)
        operator = OPERATORS.get(type(statement.op), "")
        if self.update_in_place(old, operator, change):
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

    def _run_loop(self, loop: ast.For | ast.While) -> None:
        endless = Unevaluated("endless", ())
        source = self.evaluate(loop.iter) if isinstance(loop, ast.For) else endless
        body = loop.body
        if isinstance(loop, ast.While):
            source = endless if loop.orelse else range(MAX_WHILE_TURNS)
            test = ast.If(loop.test, [], [ast.copy_location(ast.Break(), loop)])
            body = [ast.copy_location(test, loop), *body]

        def turn(item: Any) -> None:
            if isinstance(loop, ast.For):
                self.assign(loop.target, item)
            self.run(body)

        outer, self._is_in_loop = self._is_in_loop, True
        try:
            is_finished = self.repeat(loop, source, turn)
            if is_finished and isinstance(loop, ast.While):
                is_finished = self.repeat(loop, endless, turn)
        finally:
            self._is_in_loop = outer
        if is_finished:
            self.run(loop.orelse)
        elif is_finished is None and loop.orelse:
            self.either(partial(self.run, loop.orelse), None)


def _calls(function: DefinedFunction, name: str) -> bool:
    callees = (one.func for one in ast.walk(function.node) if isinstance(one, ast.Call))
    return any(isinstance(one, ast.Name) and one.id == name for one in callees)
