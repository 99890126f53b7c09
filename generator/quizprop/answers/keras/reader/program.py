"""A whole script: the expressions that choose, repeat or format, and the models that result."""

import ast
from collections import ChainMap
from functools import partial
from typing import Any

from quizprop.answers.keras.reader.objects import is_model, unknown
from quizprop.answers.keras.reader.scopes import PLAIN
from quizprop.answers.keras.reader.script import Script
from quizprop.answers.keras.values import Call, Fails, Function, variable

_KNOWN = (PLAIN, tuple, list, dict)


class Program(Script):
    def models(self, statements: list[ast.stmt]) -> list[Call]:
        """The models that the script makes or, if it makes none, those that its functions would."""
        self.run(statements)
        if not self.objects.models:
            self._call_builders()
        for node in list(self.unread.values()):  # it may run late, and then reach names set after it
            self.distrust(node)
        made = self.objects.models
        inner = {id(layer) for model in made for layer in model.arguments["layers"] if is_model(layer)}
        return [model for model in made if id(model) not in inner]

    def call(self, function: Any, args: list[Any], keywords: dict[str, Any], line: int) -> Any:
        for one in (*args, *keywords.values()):
            if isinstance(one, Function) and not isinstance(function, Function):
                self.distrust(one.node)  # someone else may call it
        if not isinstance(function, Function):
            return super().call(function, args, keywords, line)
        rest = function.node.args.kwarg
        own = {one.arg for one in ast.walk(function.node.args) if isinstance(one, ast.arg)}
        extra = {name: value for name, value in keywords.items() if rest and name not in own}
        if rest:
            function = Function(function.node, function.defaults | {rest.arg: extra}, function.enclosing)
        try:
            return super().call(function, args, {k: v for k, v in keywords.items() if k not in extra}, line)
        except Fails:
            return self.unfollowed(function, args, keywords, line)

    def unfollowed(self, function: Any, args: list[Any], keywords: dict[str, Any], line: int) -> Any:
        if isinstance(function, Function):
            self.distrust(function.node)
            self.objects.spoil(self.objects.models, "the arguments of this call are not known", line)
            self.refusal = self.refusal or (
                (line, "the arguments of this call are not known.") if _builds(function) else None
            )
        return super().unfollowed(function, args, keywords, line)

    def other(self, node: ast.expr) -> Any:
        match node:
            case ast.IfExp(test, body, orelse):
                if isinstance(condition := self.value(test), _KNOWN):
                    return self.value(body if condition else orelse)
                return self._one_of(node, [body, orelse])
            case ast.BoolOp(op, [*firsts, last]):
                for place, one in enumerate(firsts):
                    if not isinstance(found := self.value(one), _KNOWN):
                        return self._one_of(node, node.values[place + 1 :], found)
                    if bool(found) == isinstance(op, ast.Or):
                        return found
                return self.value(last)
            case ast.UnaryOp(ast.Not(), operand):
                return not found if isinstance(found := self.value(operand), _KNOWN) else self._unknown(node)
            case ast.Compare(left, [ast.Is() | ast.IsNot() as op], [ast.Constant(value=None)]):
                if isinstance(found := self.value(left), (_KNOWN, Call)):
                    return (found is None) == isinstance(op, ast.Is)
                return self._unknown(node)
            case ast.NamedExpr(target, value):
                self.assign(target, found := self.value(value))
                return found
            case ast.JoinedStr(values):
                pieces = [self._piece(one) for one in values]
                return self._unknown(node) if None in pieces else "".join(map(str, pieces))[:200]
            case ast.ListComp(element, [ast.comprehension(target, source, [], 0)]):
                if (items := self.items_of(self.value(source))) is not None:
                    return [self._element(element, target, item) for item in items]
        self.distrust(node)
        walruses = {one.target.id for one in ast.walk(node) if isinstance(one, ast.NamedExpr)}
        self.forget(walruses, "is set by code that is not followed")
        held = [self.scope.get(one.id) for one in ast.walk(node) if isinstance(one, ast.Name)]
        if isinstance(node, ast.Lambda):
            return unknown("a lambda is not followed", node.lineno)
        return self._unknown(node, [one for one in held if is_model(one)])

    def _unknown(self, node: ast.expr, *held: Any) -> Any:
        return unknown("this expression is not understood", node.lineno, *held)

    def _one_of(self, node: ast.expr, options: list[ast.expr], *held: Any) -> Any:
        found = list(held)
        self.either(*(partial(lambda one: found.append(self.value(one)), one) for one in options), None)
        return unknown("which way this goes is not known", node.lineno, found)

    def _piece(self, node: ast.expr) -> str | int | None:
        plain = not isinstance(node, ast.FormattedValue) or (node.conversion < 0 and not node.format_spec)
        found = self.value(node.value if isinstance(node, ast.FormattedValue) else node)
        return found if plain and isinstance(found, str | int) else None

    def _element(self, element: ast.expr, target: ast.expr, item: Any) -> Any:
        outer = self.scope
        self.scope = ChainMap({}, outer)
        try:
            self.assign(target, item)
            return self.value(element)
        finally:
            self.scope = outer

    def _call_builders(self) -> None:
        """Call each function that makes a model and that no other one calls, with its default arguments."""
        builders = [one for one in self.functions if _builds(one)]
        for function in builders:
            parameters = [one.arg for one in ast.walk(function.node.args) if isinstance(one, ast.arg)]
            callers = [
                one for one in self.functions if one is not function and _mentions(one, function.node.name)
            ]
            if callers:
                builders += [one for one in callers if all(one is not known for known in builders)]
                continue
            self.run_function(function, {name: variable(name) for name in parameters} | function.defaults)


def _mentions(function: Function, name: str) -> bool:
    calls = (one.func for one in ast.walk(function.node) if isinstance(one, ast.Call))
    return any(isinstance(one, ast.Name) and one.id == name for one in calls)


def _builds(function: Function) -> bool:
    return any(
        "Sequential" in (getattr(one, "id", ""), getattr(one, "attr", "")) for one in ast.walk(function.node)
    )
