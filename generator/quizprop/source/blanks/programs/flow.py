"""Follows a program through its calls, branches and loops, as far as the blank or to its end."""

import ast
from typing import Any

from quizprop.source.blanks.listing import BlankReached, Declarations
from quizprop.source.blanks.programs.expressions import MAX_TURNS
from quizprop.source.blanks.programs.objects import Condition, DefinedClass, Instance
from quizprop.source.blanks.programs.statements import StatementRunner
from quizprop.source.blanks.samples import stable_hash
from quizprop.source.trees import names_in, nodes_in
from quizprop.source.values import Call, CannotFollow, DefinedFunction, Unevaluated, WouldRaise, is_number

_LEAVING = (ast.Return, ast.Break, ast.Continue, ast.Raise)


class _Returned(Exception):
    """Carries a function's result out of its blocks."""


class ProgramInterpreter(StatementRunner):
    """While `declared` is set, it is on its way through the listing. Otherwise it runs what fills the blank."""

    declared: Declarations | None = None
    stops_at_blank = False
    has_met_blank = False
    errors = 0  # statements of the listing that would raise
    _turning = 0  # how many loops it is in, of which only one turn is followed

    def follow_listing(self) -> None:
        """Run the listing, and then the function that holds the blank if nothing has called it."""
        self._run_block(self.blank.tree.body)
        holders = (ast.ClassDef, ast.FunctionDef)
        owner = None
        for node in self.blank.nodes:
            if not self.has_met_blank and isinstance(node, holders) and self.blank.is_inside(node):
                owner = self._enter_unreached(node, owner)

    def keep(self, name: str, value: Any, statement: ast.stmt) -> Any:
        """Decide what a name holds from here on, once a statement of the listing has given it `value`."""
        if not isinstance(value, Unevaluated) or value.operation in ("name", "result", "if", "entered"):
            return value
        if value.operation in ("attribute", "item") and self._is_data(value):
            return value
        # The line tells it from another that is written alike, since either may be random.
        return Unevaluated("name" if self.is_fresh_data(value) else "result", (name, statement.lineno))

    def is_fresh_data(self, value: Unevaluated) -> bool:
        """Tell whether a value comes from outside, so that no formula in the listing's other names could equal it."""
        if value.operation == "part" and isinstance(whole := value.parts[0], Unevaluated):
            return self.is_fresh_data(whole)
        return value.operation in ("each", "part", "name")

    def later_value(self, name: str, value: Any) -> Any:
        """Stand for what a variable holds after turns or branches that are not followed."""
        draw = stable_hash(self.samples.seed, name)
        if isinstance(value, bool | None):
            return Unevaluated("name", (name, 0))
        if isinstance(value, int):
            return 11 + draw % 47
        return 0.2 + draw % 9973 / 9973 if isinstance(value, float) else value

    def enter_context(self, context: Any) -> None:
        """Begin a `with` block. What this puts in `memory` under the owner "context" is undone at its end."""

    def enter_method_with_blank(self, instance: Instance) -> None:
        """Prepare an object whose method holds the blank, since that method must work in every state."""

    def run_function(self, function: DefinedFunction, arguments: dict[str, Any]) -> Any:
        outer, shortcuts, done = self.scope, self.shortcuts, len(self.actions)
        assumptions = set(self.assumptions)
        self.budget.spend(100)
        self.scope = {**(function.enclosing_scope or outer), **arguments}
        owner = next(iter(arguments.values()), None)
        if isinstance(owner, Instance) and self.declared and self.blank.is_inside(function.node):
            self.enter_method_with_blank(owner)
        result = None
        try:
            self._run_within(list(map(self.evaluate, function.node.decorator_list)), function.node.body)
        except _Returned as returned:
            result = returned.args[0]
        finally:
            self.scope = outer
        if self.declared or self.shortcuts == shortcuts:
            return result
        # What was left out may depend on the arguments, so only they can be compared.
        del self.actions[done:]
        self.assumptions = assumptions
        return Unevaluated("call", (function, arguments))

    def _enter_unreached(
        self, node: ast.ClassDef | ast.FunctionDef, owner: Instance | None
    ) -> Instance | None:
        """Make an object of a class, or call a function, with unknown arguments."""
        found = owner.of.members.get(node.name) if owner else self.scope.get(node.name)
        if isinstance(found, DefinedClass):
            made = [one for one in self.scope.values() if isinstance(one, Instance) and one.of is found]
            if made:
                return made[0]
            instance = Instance(found, {}, self.next_number())
            if isinstance(setup := found.members.get("__init__"), DefinedFunction):
                self.run_function(setup, self._unknown_arguments(setup, instance))
            return instance
        if isinstance(found, DefinedFunction):
            if owner:
                self._move_on(node, {"self": owner})
            self.run_function(found, self._unknown_arguments(found, owner))
        return None

    def _unknown_arguments(self, function: DefinedFunction, owner: Instance | None) -> dict[str, Any]:
        """Give each parameter its declared value, or the listing's object of that name, or else an unknown."""
        assert self.declared
        parameters = function.node.args
        names = [one.arg for one in (*parameters.posonlyargs, *parameters.args, *parameters.kwonlyargs)]
        shared = {name: one for name, one in self.scope.items() if self.is_shared_object(one)}
        known = shared | self.declared.values | ({names[0]: owner} if owner and names else {})
        return {name: known.get(name, Unevaluated("name", (name,))) for name in names}

    def is_shared_object(self, value: Any) -> bool:
        """Tell whether a function's parameter with this variable's name is surely given this value."""
        return isinstance(value, Instance)

    def _run_within(self, contexts: list[Any], block: list[ast.stmt]) -> None:
        outside = {key: value for key, value in self.memory.items() if key[0] == "context"}
        for context in contexts:
            self.enter_context(context)
        try:
            self._run_block(block)
        finally:
            self.memory = {key: one for key, one in self.memory.items() if key[0] != "context"} | outside

    def _run_block(self, block: list[ast.stmt]) -> None:
        for statement in block:
            if self.declared and statement is self.blank.statements[0]:
                self.has_met_blank = True
                if self.stops_at_blank:
                    raise BlankReached(dict(self.scope), dict(self.memory))
            self.budget.spend(10)
            try:
                self._run_statement(statement)
            except (WouldRaise, CannotFollow) as failure:
                if not self.declared:
                    raise
                self.errors += isinstance(failure, WouldRaise)
                self._give_up(statement)

    def _give_up(self, statement: ast.stmt) -> None:
        """Go on after a statement of the listing that fails, with what it assigns unknown."""
        for name in names_in(statement, how=ast.Store):
            self.scope[name] = Unevaluated("result", (name, statement.lineno))
        if isinstance(statement, ast.Return):
            raise _Returned(Unevaluated("result", ("return", statement.lineno)))
        if not isinstance(statement, ast.FunctionDef | ast.ClassDef):
            self._run_block([*getattr(statement, "body", []), *getattr(statement, "orelse", [])])

    def _run_statement(self, statement: ast.stmt) -> None:
        match statement:
            case ast.Return(value):
                raise _Returned(value and self.evaluate(value))
            case ast.If():
                self._run_branch(statement)
            case ast.For() | ast.While():
                self._run_loop(statement)
            case ast.With(body=body):
                self._run_within(self.run([statement]).results, body)
            case ast.Try(body=body):
                self.shortcuts += 1
                self._run_block(body)
            case ast.Assert() | ast.Pass() | ast.Expr(ast.Constant()):
                pass
            case _:
                effect = self.run([statement])
                self.shortcuts += any(not isinstance(one, Call) or "." in one.path for one in effect.results)
                self._keep_all(effect.bindings, statement)

    def _keep_all(self, bindings: dict[str, Any], statement: ast.stmt) -> None:
        if not self.declared:
            return
        for name, value in bindings.items():
            self.memory.pop((None, f"counted {name}"), None)
            is_declared = self.declared.replaces(name, value, statement)
            self.scope[name] = (
                self.declared.values[name] if is_declared else self.keep(name, value, statement)
            )

    def _run_branch(self, statement: ast.If) -> None:
        if self.declared and self.blank.is_inside(statement):
            last = statement.body[-1]
            holds = self.blank.statements[0].lineno <= (last.end_lineno or last.lineno)
            self._steer(statement, holds)
            self._run_block(statement.body if holds else statement.orelse)
            return
        test = self.evaluate(statement.test)
        is_sampled = isinstance(test, Condition) and (self._turning or self.samples.guess)
        if (known := self.truth(test)) is not None and not is_sampled:
            self._run_block(statement.body if known else statement.orelse)
            return
        self.shortcuts += 1
        for block in (statement.orelse, statement.body):
            if block and not isinstance(block[-1], _LEAVING):
                self._run_block(block)
        self._move_on(statement, self.scope)

    def _steer(self, statement: ast.If, holds: bool) -> None:
        """Move a number that the branch updates, such as a best score, to the side on which the blank is reached."""
        for name in sorted(names_in(statement.test) & names_in(statement, how=ast.Store)):
            test, start = self.evaluate(statement.test), self.operand(self.look_up(name))
            if not isinstance(test, Condition) or test.holds == holds or not is_number(start):
                return
            for step in (1, -1):
                self.scope[name] = start + step * (2 * abs(test.margin) + (isinstance(start, int) and 1))
                if self.truth(self.evaluate(statement.test)) == holds:
                    return
            self.scope[name] = start

    def _run_loop(self, loop: ast.For | ast.While) -> None:
        holds_blank = self.declared and self.blank.is_inside(loop)
        if isinstance(loop, ast.For) and not holds_blank:
            source = self.evaluate(loop.iter)
            items = self.items_of(source)
            # Loops over parts, and those of a class, are short. Those over epochs and batches are not.
            is_short = "__class__" in self.scope or self.is_list_of_parts(source)
            leaves = any(isinstance(node, _LEAVING) for node in nodes_in(loop))
            if items is not None and len(items) <= MAX_TURNS and is_short and not leaves:
                for item in items:
                    self.bind_target(loop.target, item)
                    self._run_block(loop.body)
                return
        self.shortcuts += 1
        self._move_on(loop, self.scope)
        header = ast.copy_location(ast.Expr(loop.iter if isinstance(loop, ast.For) else loop.test), loop)
        self._keep_all(self.run([loop]).bindings, header)
        self._turning += 1
        try:
            self._run_block(loop.body)
        finally:
            self._turning -= 1
        for node in nodes_in(loop):
            match node:
                case ast.AugAssign(ast.Name(id=name)) if isinstance(self.scope.get(name), int):
                    self.memory[None, f"counted {name}"] = True

    def is_list_of_parts(self, value: Any) -> bool:
        return isinstance(value, tuple | list)

    def _move_on(self, code: ast.stmt, scope: Any) -> None:
        """Move what this code updates away from the value that it has now."""
        for node in nodes_in(code):
            match node:
                case ast.Name(id=name, ctx=ast.Store()) if name in scope:
                    scope[name] = self.later_value(name, scope[name])
                case ast.Attribute(ast.Name(id=name), field, ast.Store()) if isinstance(
                    scope.get(name), Instance
                ):
                    if (place := (scope[name].number, field)) in self.memory:
                        self.memory[place] = self.later_value(field, self.memory[place])
                case ast.Attribute(ast.Name(id=name), "append") if isinstance(scope.get(name), list):
                    scope[name] = Unevaluated("result", (name, code.lineno))
