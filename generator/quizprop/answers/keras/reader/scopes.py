"""What a script's names hold. Code that may not run exactly once makes what it touches unknown."""

import ast
import builtins
from collections import ChainMap
from collections.abc import Callable
from typing import Any

from quizprop.answers.keras.names import USUAL_IMPORTS
from quizprop.answers.keras.outline import names_in
from quizprop.answers.keras.reader.objects import CHANGING_METHODS, is_layer, is_model, unknown
from quizprop.answers.keras.reader.reading import CONDITIONAL, LIBRARIES, Reading
from quizprop.answers.keras.values import Api, Budget, Function, variable

MAX_TURNS = 5000  # of all loops together; later loops are not unrolled
PLAIN = bool | int | float | str | None


class Returned(Exception):
    """Carries a function's result out of the blocks around its `return`."""


class Scopes(Reading):
    def __init__(self, budget: Budget) -> None:
        super().__init__(budget)
        self.globals: dict[str, Any] = {"__name__": "__main__"}
        self.scope = ChainMap(self.globals)
        self.shared: set[str] = set()  # names that the running function declared global
        self.early_results: list[Any] = []  # what it may have returned already
        self.turns = self.depth = 0
        self.functions: list[Function] = []
        self.unread: dict[int, ast.AST] = {}  # code that was not followed

    def name(self, name: str) -> Any:
        if name in self.scope:
            return self.scope[name]
        if name in ("exec", "eval", "globals", "locals", "vars"):
            self.forget_all("this runs code that is not read")
        elif hasattr(builtins, name) or name == "display":
            return Api(f"builtins.{name}")
        return Api(USUAL_IMPORTS[name]) if name in USUAL_IMPORTS else variable(name)

    def either(self, *branches: Callable[[], Any] | None) -> None:
        """Follow alternatives, None being to do nothing. Afterwards a name is known only if they agree."""
        own, line = self.scope.maps[0], self.line  # type: ignore[attr-defined]
        before, outcomes = dict(own), []
        outer = self.uncertain, self.settled
        for branch in branches:
            self.uncertain, self.settled = True, len(self.objects.models)
            self.budget.spend(len(own) / 4)
            try:
                if branch:
                    branch()
            except Returned as returned:
                self.early_results.append(returned.args[0])
            finally:
                self.uncertain, self.settled = outer
            outcomes.append(dict(own))
            own.clear()
            own.update(before)
        for name in set().union(*outcomes):
            first, *others = [outcome[name] for outcome in outcomes if name in outcome]
            agreed = all(
                one is first or (isinstance(one, PLAIN | Api) and repr(one) == repr(first)) for one in others
            )
            own[name] = (
                first if agreed else unknown(f"{name} depends on which way this goes", line, first, others)
            )

    def bind(self, name: str, value: Any) -> None:
        if name not in self.shared:
            self.scope[name] = value
        else:
            self.globals[name] = (
                unknown(CONDITIONAL, self.line, value, self.globals.get(name)) if self.uncertain else value
            )

    def forget(self, names: set[str], why: str) -> None:
        for name in names & self.scope.keys():
            if not isinstance(self.scope[name], Api) or self.scope[name].path.split(".")[0] not in LIBRARIES:
                self.bind(name, unknown(f"{name} {why}", self.line, self.scope[name]))

    def forget_all(self, why: str) -> None:
        self.objects.spoil(self.objects.models, why, self.line)
        self.forget(set(self.scope) - {"__name__"}, f"could be changed, as {why}")

    def distrust(self, node: ast.AST) -> None:
        """Distrust whatever code that is not followed could change."""
        self.unread[id(node)] = node
        inside = list(ast.walk(node))
        self.budget.spend(5 * len(inside))
        shared = {name for one in inside if isinstance(one, ast.Global) for name in one.names}
        own = names_in(node, how=ast.Store) | {one.arg for one in inside if isinstance(one, ast.arg)}
        own = own - shared if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.expr) else set()
        outside = {name: self.scope[name] for name in names_in(node) - own if name in self.scope}
        self.forget(shared, "is set by code that is not followed")
        for value in outside.values():
            if isinstance(value, Function) and id(value.node) not in self.unread:
                self.distrust(value.node)
        networks = [value for value in outside.values() if is_model(value) or is_layer(value)]
        for one in inside:
            match one:
                case ast.Attribute(attr="trainable", ctx=ast.Store()) | ast.Name(id="setattr"):
                    touched = list(outside.values())
                case ast.Attribute(value=owner, attr=name) if name in CHANGING_METHODS:
                    touched = [*networks, *map(outside.get, names_in(owner))]
                case ast.Subscript(value=owner, ctx=ast.Store()):
                    touched = [*map(outside.get, names_in(owner))]
                case ast.Call(func=ast.Name(id=name)) if not self._is_library(name):
                    touched = [
                        outside[each]
                        for each in names_in(*one.args, *one.keywords)
                        if is_model(outside.get(each))
                    ]
                case _:
                    continue
            self.objects.spoil(touched, "this code is not followed, and could change it", one.lineno)

    def _is_library(self, name: str) -> bool:
        found = self.scope.get(name)
        return found.path.split(".")[0] in LIBRARIES if isinstance(found, Api) else hasattr(builtins, name)

    def assign(self, target: ast.expr, value: Any) -> None:
        match target:
            case ast.Name(id=name):
                self.bind(name, value)
            case ast.Tuple(elts=targets) | ast.List(elts=targets):
                fits = isinstance(value, tuple | list) and len(value) == len(targets)
                fits = fits and not any(isinstance(one, ast.Starred) for one in targets)
                lost = unknown("what is unpacked here is not known", target.lineno, value)
                for one, part in zip(targets, list(value) if fits else [lost] * len(targets), strict=True):
                    self.assign(one.value if isinstance(one, ast.Starred) else one, part)
            case ast.Attribute(value=owner, attr=name):
                self._set_attribute(self.value(owner), name, value)
            case ast.Subscript(value=owner, slice=place):
                whole, key = self.value(owner), self.value(place)
                fits = isinstance(whole, list) and isinstance(key, int) and -len(whole) <= key < len(whole)
                if not self.uncertain and (fits or (isinstance(whole, dict) and isinstance(key, PLAIN))):
                    whole[key] = value
                    return
                # The stored value may be taken out again, so it stays within reach of the container.
                self.objects.spoil(whole, "an item is set here in a way that is not understood", self.line)
                if is_model(value):
                    self.objects.spoil(value, "it is stored here, where it cannot be followed", self.line)

    def items_of(self, value: Any) -> list[Any] | None:
        """The turns of a loop over the value, if they are known and few."""
        if (
            isinstance(value, tuple | list | dict | range)
            and len(value[:1000] if isinstance(value, range) else value) < 1000
        ):
            self.turns += len(value)
            return list(value) if self.turns < MAX_TURNS else None
        return None

    def _set_attribute(self, owner: Any, name: str, value: Any) -> None:
        if name != "trainable":
            if name not in ("_name", "name", "stop_training", "history", "lr", "learning_rate"):
                self.objects.spoil(owner, f"setting {name} is not understood", self.line)
            if is_model(value):
                self.objects.spoil(
                    value, "it is kept in an attribute, where it cannot be followed", self.line
                )
        elif not (is_model(owner) or is_layer(owner)):
            self.objects.spoil(self.objects.models, "what is frozen here cannot be told", self.line)
        elif not isinstance(value, PLAIN) or (self.uncertain and self.settled):
            self.objects.spoil(owner, "whether this freezes it cannot be told", self.line)
        else:
            self.objects.set_trainable(owner, bool(value))
