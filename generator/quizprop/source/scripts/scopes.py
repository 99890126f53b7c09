"""What a script's names hold. Code that may not run exactly once makes what it touches unknown."""

import ast
import builtins
from collections import ChainMap
from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

from quizprop.source.arrays import is_array
from quizprop.source.evaluator import Evaluator
from quizprop.source.libraries import Libraries
from quizprop.source.scripts.doubts import CONDITIONAL, Doubts, Sources, unknown
from quizprop.source.trees import names_in
from quizprop.source.values import Budget, DefinedFunction, LibraryName, Unevaluated, variable, words

PLAIN = bool | int | float | str | None
KNOWN = (PLAIN, tuple, list, dict)  # values whose truth can be told
Made = TypeVar("Made")


class Returned(Exception):
    """Carries a function's result out of the blocks around its `return`."""


class Jumped(Exception):
    """Leaves the turn of a loop. The argument says whether by `break`."""


class ScriptScopes(Evaluator):
    """Keeps the names of a script. The class attributes and the first four methods are for a library to override."""

    # Packages whose functions look at a model or a list without changing it.
    harmless_packages: ClassVar[frozenset[str]] = frozenset(words("builtins math json pickle"))
    # Methods that change a list, a dictionary or a model.
    changing_methods: ClassVar[frozenset[str]] = frozenset(
        words("add pop append extend insert remove clear sort reverse update setdefault")
    )
    # Attributes through which a model's layers are reached, and those that change a count when they are set.
    layer_attributes: ClassVar[frozenset[str]] = frozenset()
    counted_attributes: ClassVar[frozenset[str]] = frozenset()

    def __init__(self, libraries: Libraries, budget: Budget) -> None:
        super().__init__(libraries, budget)
        self.models: list[Any] = []  # in the order in which they were made
        self.doubts = Doubts(budget, self.inside, self.can_change)
        self.refusal: tuple[int, str] | None = None  # a line and a reason why the file cannot be read at all
        self.line = 0
        self.globals: dict[str, Any] = {"__name__": "__main__"}
        self.scope = ChainMap(self.globals)
        self.declared_global: set[str] = set()  # by the function that is running
        self.early_results: list[Any] = []  # what that function may have returned already
        self.is_conditional = False  # inside code that may not run exactly once
        self.models_before_condition = 0  # how many were made before that code began
        self.made_in_branch: dict[int, Any] = {}  # by id, the lists and objects made since then
        self.early_jumps = 0  # how often the loops that are running may have left a turn already
        self.unfollowed_code: dict[int, ast.AST] = {}

    def is_model(self, value: Any) -> bool:
        raise NotImplementedError

    def is_layer(self, value: Any) -> bool:
        raise NotImplementedError

    def layers_in(self, holder: Any) -> list[Any]:
        """List what a model or a layer holds."""
        raise NotImplementedError

    def set_attribute(self, owner: Any, name: str, value: Any) -> None:
        """Carry out `owner.name = value`."""
        raise NotImplementedError

    def is_model_or_layer(self, value: Any) -> bool:
        return self.is_model(value) or self.is_layer(value)

    def is_harmless(self, value: Any) -> bool:
        """Tell whether the value is something from one of the `harmless_packages`."""
        return isinstance(value, LibraryName) and value.path.split(".")[0] in self.harmless_packages

    def made(self, thing: Made) -> Made:
        """Note that a list or an object is new, and return it."""
        if self.is_conditional:
            self.made_in_branch[id(thing)] = thing
        return thing

    def is_certain(self, thing: Any) -> bool:
        """Tell whether the code that is running runs exactly once in the life of this list or object."""
        return not self.is_conditional or id(thing) in self.made_in_branch

    def truth(self, value: Any) -> bool | None:
        """Say whether the value counts as true, or None if that cannot be told."""
        return bool(value) if isinstance(value, KNOWN) else None

    def items_of(self, value: Any) -> list[Any] | None:
        """List what a loop over the value gives, if that is known and short."""
        if not isinstance(value, tuple | list | dict | range):
            return None
        return list(value) if len(value[:1000] if isinstance(value, range) else value) < 1000 else None

    def look_up(self, name: str) -> Any:
        if name in self.scope:
            return self.scope[name]
        if name in ("exec", "eval", "globals", "locals", "vars"):
            why = "this runs code that is not read"
            self.doubts.add(self.models, why, self.line)
            self.forget(set(self.scope) - {"__name__"}, f"could be changed, as {why}")
        elif hasattr(builtins, name) or name == "display":
            return LibraryName(f"builtins.{name}")
        usual = self.libraries.usual_imports
        return LibraryName(usual[name]) if name in usual else variable(name)

    def either(self, *branches: Callable[[], Any] | None) -> None:
        """Follow alternatives, None being to do nothing. Afterwards a name is known only if they agree."""
        own, line = self.scope.maps[0], self.line  # type: ignore[attr-defined]
        before, outcomes = dict(own), []
        outer = self.is_conditional, self.models_before_condition, self.made_in_branch
        for branch in branches:
            self.is_conditional, self.models_before_condition, self.made_in_branch = (
                True,
                len(self.models),
                {},
            )
            self.budget.spend(len(own) / 4)
            try:
                if branch:
                    branch()
            except Returned as returned:
                self.early_results.append(returned.args[0])
            except Jumped:
                self.early_jumps += 1
            finally:
                self.is_conditional, self.models_before_condition, self.made_in_branch = outer
            outcomes.append(dict(own))
            own.clear()
            own.update(before)
        for name in set().union(*outcomes):
            first, *others = [outcome[name] for outcome in outcomes if name in outcome]
            agreed = all(
                one is first or (isinstance(one, PLAIN | LibraryName) and repr(one) == repr(first))
                for one in others
            )
            why = f"{name} depends on which way this goes"
            own[name] = first if agreed else unknown(why, line, Sources([first, *others]))

    def bind(self, name: str, value: Any) -> None:
        if name not in self.declared_global:
            self.scope[name] = value
        elif self.is_conditional:
            self.globals[name] = unknown(CONDITIONAL, self.line, value, self.globals.get(name))
        else:
            self.globals[name] = value

    def forget(self, names: set[str], why: str) -> None:
        """Make these names unknown, but for those that hold a harmless import."""
        for name in names & self.scope.keys():
            if not self.is_harmless(self.scope[name]):
                self.bind(name, unknown(f"{name} {why}", self.line, self.scope[name]))

    def skip(self, node: ast.AST) -> None:
        """Pass over code that is not followed, and distrust whatever it could change."""
        self.unfollowed_code[id(node)] = node
        inside = list(ast.walk(node))
        self.budget.spend(5 * len(inside))
        shared = {name for one in inside if isinstance(one, ast.Global) for name in one.names}
        own = names_in(node, how=ast.Store) | {one.arg for one in inside if isinstance(one, ast.arg)}
        own = own - shared if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.expr) else set()
        outside = {name: self.scope[name] for name in names_in(node) - own if name in self.scope}
        self.forget(shared, "is set by code that is not followed")
        for value in outside.values():
            if isinstance(value, DefinedFunction) and id(value.node) not in self.unfollowed_code:
                self.skip(value.node)
        for one in inside:
            if isinstance(one, ast.expr) and (touched := self.touched_by(one, outside)):
                self.doubts.add(touched, "this code is not followed, and could change it", one.lineno)

    def assign(self, target: ast.expr, value: Any) -> None:
        match target:
            case ast.Name(id=name):
                self.bind(name, value)
            case ast.Tuple(elts=targets) | ast.List(elts=targets):
                parts = self.items_of(value)
                star = next((at for at, one in enumerate(targets) if isinstance(one, ast.Starred)), None)
                if (
                    parts is not None
                    and star is not None
                    and (end := star + len(parts) - len(targets) + 1) >= star
                ):
                    parts[star:end] = [self.made(parts[star:end])]
                if parts is None or len(parts) != len(targets):
                    part = unknown("what is unpacked here is not known", target.lineno, Sources([value]))
                    parts = [part] * len(targets)
                for one, part in zip(targets, parts, strict=True):
                    self.assign(one.value if isinstance(one, ast.Starred) else one, part)
            case ast.Attribute(value=owner, attr=name):
                self.set_attribute(self.evaluate(owner), name, value)
            case ast.Subscript(value=owner, slice=place):
                self.set_item(self.evaluate(owner), self.evaluate(place), value)

    def set_item(self, whole: Any, key: Any, value: Any) -> None:
        """Carry out `whole[key] = value`."""
        is_in_list = isinstance(whole, list) and isinstance(key, int) and -len(whole) <= key < len(whole)
        if self.is_certain(whole) and (is_in_list or (isinstance(whole, dict) and isinstance(key, PLAIN))):
            whole[key] = value
            return
        self.doubts.add(whole, "an item is set here in a way that is not understood", self.line)
        if self.is_model(value):  # it may be taken out again, and changed
            self.doubts.add(value, "it is stored here, where it cannot be followed", self.line)

    def touched_by(self, node: ast.expr, outside: dict[str, Any]) -> list[Any]:
        """List those of the values from `outside` some unfollowed code that this one node of it could change."""
        match node:
            case ast.Name(id="setattr"):
                return list(outside.values())
            case ast.Attribute(attr=name, ctx=ast.Store()) if name in self.counted_attributes:
                return list(outside.values())
            case ast.Attribute(value=owner, attr=name) if name in self.changing_methods:
                return [*filter(self.is_model_or_layer, outside.values()), *map(outside.get, names_in(owner))]
            case ast.Subscript(value=owner, ctx=ast.Store()):
                return [*map(outside.get, names_in(owner))]
            case ast.Call(func=ast.Name(id=name)) if not self._names_harmless_function(name):
                return list(filter(self.is_model, map(outside.get, names_in(*node.args, *node.keywords))))
        return []

    def _names_harmless_function(self, name: str) -> bool:
        found = self.scope.get(name)
        return self.is_harmless(found) if isinstance(found, LibraryName) else hasattr(builtins, name)

    def can_change(self, value: Any) -> bool:
        """Tell whether the value is an object that code could change."""
        if isinstance(value, PLAIN):
            return False
        return self.is_model_or_layer(value) or isinstance(value, list | dict) or is_array(value)

    def inside(self, value: Any) -> list[Any]:
        """List what can be reached, and so changed, through a value."""
        if isinstance(value, tuple | list):
            return list(value)
        if isinstance(value, dict):
            return list(value.values())
        if self.is_model_or_layer(value):
            return self.layers_in(value)
        if not isinstance(value, Unevaluated):
            return []
        if (
            value.operation == "attribute"
        ):  # `model.add` leads to the model, but `model.output` changes nothing
            holds_parts = value.parts[1] in self.changing_methods | self.layer_attributes
        else:
            holds_parts = value.operation in ("unknown", "item", "spread", "add", "mul")
        return list(value.parts) if holds_parts or value.operation.startswith("builtins.") else []
