"""What one statement of a program does: the names that it binds, and what it does to objects."""

import ast
from collections import ChainMap
from typing import Any

from quizprop.source.blanks.interpreter import Effect
from quizprop.source.blanks.programs.expressions import ProgramEvaluator
from quizprop.source.blanks.programs.objects import DefinedClass, Instance
from quizprop.source.blanks.samples import stable_hash
from quizprop.source.python import OPERATORS
from quizprop.source.values import Call, DefinedFunction, Unevaluated


class StatementRunner(ProgramEvaluator):
    def run(self, statements: list[ast.stmt]) -> Effect:
        """Carry out simple statements, and the first line of compound ones. Actions count among the results."""
        total = Effect()
        for statement in statements:
            before, done = dict(self.scope), len(self.actions)
            effect = self._run_one(statement)
            changed = {name: one for name, one in self.scope.items() if self.is_new(name, before, one)}
            actions = _net_effect(self.actions[done:])
            if isinstance(statement, ast.Expr):
                if isinstance(effect.results[0], Unevaluated):
                    self.assumptions.add("a statement that is not followed")
                if actions or changed:
                    effect.results.clear()  # it was run for what it does, not for what it gives
            if any(isinstance(one, Unevaluated) for one in effect.bindings.values()):
                self.assumptions.add("a value that is not followed")
            # `a = a.move()` is `a.move()`, where the method returns its object.
            total.bindings |= changed if actions else effect.bindings | changed
            total.results += actions + effect.results
        return total

    def is_new(self, name: str, before: dict[str, Any], value: Any) -> bool:
        """Tell whether a name now holds something else than it did."""
        return name not in before or before[name] is not value

    def bind_target(self, target: ast.expr, value: Any) -> None:
        effect = Effect()
        self._assign(target, value, effect)
        self.scope.update(effect.bindings)

    def set_attribute(self, owner: Any, name: str, value: Any) -> None:
        if isinstance(owner, Instance):
            self.memory[owner.number, name] = value
            owner = owner.number
        self.act("set", target=owner, field=name, value=value)

    def set_item(self, whole: Any, key: Any, value: Any) -> bool:
        """Carry out `whole[key] = value`. Return False to leave it to the rules for arrays."""
        if isinstance(whole, dict) and isinstance(key, str):
            self.replace_everywhere(whole, whole | {key: value})
            return True
        return False

    def update_in_place(self, old: Any, operator: str, change: Any) -> Any:
        """Carry out `old += change` and the like, and return the new value."""
        return self.binary(operator, old, change)

    def as_context(self, value: Any) -> Any:
        """Return what a value means after `with`."""
        return value

    def _run_one(self, statement: ast.stmt) -> Effect:
        match statement:
            case ast.AnnAssign(target, value=ast.expr() as value):
                return super().run([ast.Assign([target], value)])
            case ast.AugAssign(target, op, value) if type(op) in OPERATORS:
                done, effect = len(self.actions), Effect()
                new = self.update_in_place(self.evaluate(target), OPERATORS[type(op)], self.evaluate(value))
                if len(self.actions) == done:
                    self._assign(target, new, effect)
                    self.scope.update(effect.bindings)
                return effect
            case ast.Return(value):
                return Effect(results=[Call("return", {"value": value and self.evaluate(value)})])
            case ast.Break() | ast.Continue() | ast.Pass():
                return Effect(results=[Call(type(statement).__name__.lower(), {})])
            case ast.With(items):
                contexts = [self.as_context(self.evaluate(one.context_expr)) for one in items]
                for one, context in zip(items, contexts, strict=True):
                    if one.optional_vars:
                        self.bind_target(one.optional_vars, Unevaluated("entered", (context,)))
                return Effect(results=contexts)
            case ast.ClassDef(name=name):
                self.scope[name] = self._define_class(statement)
                return Effect()
        return super().run([statement])

    def _define_class(self, node: ast.ClassDef) -> DefinedClass:
        made = DefinedClass(node.name, tuple(map(self.evaluate, node.bases)), {})
        for base in reversed(made.bases):
            made.members.update(base.members if isinstance(base, DefinedClass) else {})
        for statement in node.body:
            match statement:
                case ast.FunctionDef(name=name):
                    function = self.define(statement)
                    scope = ChainMap({"__class__": made}, self.scope)
                    made.members[name] = DefinedFunction(function.node, function.defaults, scope)
                    if {"property", "staticmethod", "classmethod"} & set(
                        map(ast.unparse, statement.decorator_list)
                    ):
                        made.members[name] = Unevaluated("member", (node.name, name))
                case ast.Assign([ast.Name(id=name)], value):
                    made.members[name] = self.evaluate(value)
        return made

    def _assign(self, target: ast.expr, value: Any, effect: Effect) -> None:
        match target:
            case ast.Attribute(value=owner, attr=name):
                self.set_attribute(self.evaluate(owner), name, value)
            case ast.Subscript(value=owner, slice=key):
                whole, place = self.evaluate(owner), self.evaluate(key)
                if not self.set_item(whole, place, value):
                    super()._assign(target, value, effect)
            case _:
                super()._assign(target, value, effect)

    def _one_turn(self, items: Any) -> Any:
        """Pick one item of a loop, and another on other samples. The first is left out, as it hides errors."""
        listed = items if isinstance(items, range) else self.items_of(items)
        if not listed:
            return super()._one_turn(items)
        self.depends_on_samples = True
        later = listed[1:] or listed
        return later[-1] if self.samples.seed == 1 else later[stable_hash(self.samples.seed) % len(later)]


def _net_effect(actions: list[Call]) -> list[Call]:
    """Keep each field's last value, in one order. The other actions keep theirs."""
    last = {
        repr((one.arguments["target"], one.arguments["field"])): one for one in actions if one.path == "set"
    }
    return [one for one in actions if one.path != "set"] + [last[field] for field in sorted(last)]
