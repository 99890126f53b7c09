"""A script's own classes: their attributes, methods and instances, with single inheritance."""

import ast
from collections import ChainMap
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from quizprop.source.libraries import Libraries
from quizprop.source.scripts.doubts import CONDITIONAL, Sources, unknown
from quizprop.source.scripts.interpreter import ScriptInterpreter
from quizprop.source.scripts.objects import Bound, DefinedClass, Instance, Parent, ScriptObject
from quizprop.source.scripts.scopes import KNOWN, PLAIN
from quizprop.source.signatures import Signature
from quizprop.source.values import (
    Budget,
    DefinedFunction,
    LibraryName,
    Unevaluated,
    WouldRaise,
    contents,
    words,
)

_EMPTY_BASES = (LibraryName("builtins.object"), LibraryName("abc.ABC"))
_NAMESPACES = ("types.SimpleNamespace", "argparse.Namespace")
_PLAIN_TYPES = {f"builtins.{kind.__name__}": kind for kind in (bool, int, float, str, tuple, list, dict)}
_MISSING: Any = object()


class ClassInterpreter(ScriptInterpreter):
    """Also follows classes. A library says which of its own may be a base, and what their methods do."""

    # A class that defines one of these could do anything.
    unfollowed_methods = frozenset(
        words("__new__ __setattr__ __getattr__ __getattribute__ __init_subclass__")
    )

    def __init__(self, libraries: Libraries, budget: Budget) -> None:
        super().__init__(libraries, budget)
        self.classes: list[DefinedClass] = []

    def is_followed_base(self, base: Any) -> bool:
        """Tell whether a class of the script may inherit from this class of a library."""
        return False

    def new_instance(self, of: DefinedClass, line: int) -> Instance:
        """Make an instance that `__init__` has not yet seen."""
        return self.made(Instance(of, line))

    def call_inherited(
        self, owner: Instance, name: str, args: list[Any], keywords: dict[str, Any], line: int
    ) -> Any:
        """Call a method that the script does not define."""
        return None if name == "__init__" else self.call_unknown(owner, args, keywords, line)

    def class_defined(self, node: ast.ClassDef) -> Any:
        bases = [
            base
            for base in map(self.evaluate, node.bases)
            if not any(base == one for one in _EMPTY_BASES if isinstance(base, LibraryName))
        ]
        wrappers = [_last_name(one) for one in node.decorator_list]
        methods = [one for one in node.body if isinstance(one, ast.FunctionDef)]
        if (
            len(bases) > 1
            or node.keywords
            or not all(isinstance(base, DefinedClass) or self.is_followed_base(base) for base in bases)
            or set(wrappers) - {"dataclass"}
            or any(
                one.name in self.unfollowed_methods or "setter" in map(_last_name, one.decorator_list)
                for one in methods
            )
        ):
            return self.class_not_followed(node, bases)
        defined = self.made(DefinedClass(node, bases[0] if bases else None, is_dataclass=bool(wrappers)))
        outer, self.scope = self.scope, ChainMap(defined.attributes, self.scope)
        try:
            for statement in node.body:
                if not isinstance(statement, ast.FunctionDef):
                    self.run([statement])
                    continue
                method = self.function_defined(statement)
                if isinstance(method, DefinedFunction):  # a method does not see the names of its class
                    method = replace(method, enclosing_scope=ChainMap({"__class__": defined}, outer))
                defined.attributes[statement.name] = method
        finally:
            self.scope = outer
        self.classes.append(defined)
        return defined

    def class_not_followed(self, node: ast.ClassDef, bases: list[Any]) -> Any:
        """Stand for a class that has too much of Python, or a base that is not known."""
        self.skip(node)
        return unknown(f"the class {node.name} is not understood", node.lineno, bases)

    def run_function(self, function: DefinedFunction, arguments: dict[str, Any]) -> Any:
        if named := function.node.args.args:
            arguments["__self__"] = arguments.get(named[0].arg)  # for `super()`
        return super().run_function(function, arguments)

    def attribute(self, owner: Any, name: str) -> Any:
        if name == "__name__" and isinstance(owner, DefinedClass | LibraryName):
            return owner.name
        if not isinstance(owner, ScriptObject):
            return super().attribute(owner, name)
        if (found := self._member(owner, name)) is not _MISSING:
            return found
        if name == "__class__" and isinstance(owner, Instance):
            return self.class_of(owner)
        return unknown(f"the attribute {name} is not known", self.line, owner)

    def set_attribute(self, owner: Any, name: str, value: Any) -> None:
        if not isinstance(owner, Instance | DefinedClass):
            self.doubts.add(owner, f"setting {name} is not understood", self.line)
            self.doubts.add(
                list(filter(self.is_model_or_layer, self.doubts.reachable_from(value))),
                "it is made part of something that is not understood",
                self.line,
            )
        elif self.is_certain(owner):
            owner.attributes[name] = value
        elif (old := owner.attributes.get(name)) is not value:
            owner.attributes[name] = unknown(CONDITIONAL, self.line, Sources([old, value]))

    def call(self, function: Any, args: list[Any], keywords: dict[str, Any], line: int) -> Any:
        if isinstance(function, Bound):
            return self.call(function.function, [*function.args, *args], function.keywords | keywords, line)
        if isinstance(function, DefinedClass):
            instance = self.new_instance(function, line)
            self.call_method(instance, "__init__", args, keywords, line)
            return instance
        if isinstance(function, Instance):
            return self.call_method(function, "__call__", args, keywords, line)
        if isinstance(function, LibraryName):
            found = self._call_on_objects(function.path, args, keywords, line)
            if found is not NotImplemented:
                return found
        return super().call(function, args, keywords, line)

    def call_method(self, owner: Any, name: str, args: list[Any], keywords: dict[str, Any], line: int) -> Any:
        if not isinstance(owner, ScriptObject):
            return super().call_method(owner, name, args, keywords, line)
        if (method := self._member(owner, name)) is not _MISSING:
            return self.call(method, args, keywords, line)
        instance = owner.instance if isinstance(owner, Parent) else owner
        if not isinstance(instance, Instance):
            return self.call_unknown(owner, args, keywords, line)
        if name == "__init__" and instance.of and instance.of.is_dataclass:
            return self._fill_fields(instance, instance.of, args, keywords, line)
        return self.call_inherited(instance, name, args, keywords, line)

    def compute(self, operation: str, function: Callable[..., Any], /, *args: Any, **keywords: Any) -> Any:
        if any(isinstance(one, ScriptObject) for one in contents([args, keywords], self.budget)):
            return Unevaluated(operation, (*args, keywords))
        return super().compute(operation, function, *args, **keywords)

    def binary(self, name: str, left: Any, right: Any) -> Any:
        is_about_objects = name in ("eq", "ne") and not isinstance(left, KNOWN)
        if is_about_objects and (same := self.is_same(left, right)) is not None:
            return same == (name == "eq")
        return super().binary(name, left, right)

    def is_same(self, left: Any, right: Any) -> bool | None:
        if isinstance(left, ScriptObject) and isinstance(right, PLAIN | Instance | DefinedClass):
            return left is right
        return super().is_same(left, right)

    def class_of(self, instance: Instance) -> Any:
        """Work out `type(instance)`."""
        return instance.of or unknown("this class is not known", self.line, Sources())

    def is_instance(self, value: Any, kind: Any) -> bool | None:
        """Work out `isinstance(value, kind)` for one class, or return None if it cannot be told."""
        if isinstance(kind, DefinedClass) and isinstance(value, (KNOWN, ScriptObject)):
            return isinstance(value, Instance) and value.of is not None and kind in value.of.lineage()
        if (
            isinstance(kind, LibraryName)
            and kind.path in _PLAIN_TYPES
            and isinstance(value, (KNOWN, ScriptObject))
        ):
            return isinstance(value, _PLAIN_TYPES[kind.path])
        return None

    def has_attribute(self, owner: Instance, name: str) -> bool | None:
        """Work out `hasattr(owner, name)`, or return None if it cannot be told."""
        found = self._member(owner, name)
        return None if found is _MISSING or isinstance(found, Unevaluated) else True

    def can_change(self, value: Any) -> bool:
        return isinstance(value, Instance | DefinedClass) or super().can_change(value)

    def inside(self, value: Any) -> list[Any]:
        return value.held() if isinstance(value, ScriptObject) else super().inside(value)

    def _member(self, owner: ScriptObject, name: str) -> Any:
        """Look up an attribute that the script has set or defined. A method comes bound to its instance."""
        instance = owner.instance if isinstance(owner, Parent) else owner
        if isinstance(owner, Instance) and name in owner.attributes:
            return owner.attributes[name]
        for defined in owner.lineage():
            if name not in defined.attributes:
                continue
            if doubt := self.doubts.about(defined):
                return doubt
            found = defined.attributes[name]
            if not isinstance(found, DefinedFunction):
                return found
            wrappers = set(map(_last_name, found.node.decorator_list))
            if "classmethod" in wrappers:
                return Bound(found, [instance.of if isinstance(instance, Instance) else instance])
            if "staticmethod" in wrappers or not isinstance(instance, Instance):
                return found
            is_property = wrappers & {"property", "cached_property"}
            return self.call(found, [instance], {}, self.line) if is_property else Bound(found, [instance])
        return _MISSING

    def _call_on_objects(self, path: str, args: list[Any], keywords: dict[str, Any], line: int) -> Any:
        """Call one of Python's own functions for classes and attributes, or return NotImplemented."""
        match path.removeprefix("builtins."), args:
            case "super", [] if isinstance(own := self.scope.get("__class__"), DefinedClass):
                return Parent(self.scope.get("__self__"), own)
            case "super", [DefinedClass() as own, Instance() as instance]:
                return Parent(instance, own)
            case "functools.partial", [function, *given]:
                return Bound(function, given, keywords)
            case "type", [Instance() as instance]:
                return self.class_of(instance)
            case "type", [value] if isinstance(value, KNOWN) and type(value) in _PLAIN_TYPES.values():
                return LibraryName(f"builtins.{type(value).__name__}")
            case "isinstance", [value, kinds]:
                found = [
                    self.is_instance(value, one) for one in (kinds if isinstance(kinds, tuple) else [kinds])
                ]
                return True if any(found) else NotImplemented if None in found else False
            case "hasattr", [Instance() as instance, str(name)]:
                return NotImplemented if (has := self.has_attribute(instance, name)) is None else has
            case "getattr", [owner, str(name), *default] if not default or (
                isinstance(owner, Instance) and self.has_attribute(owner, name)
            ):
                return self.attribute(owner, name)
            case "getattr", [owner, *rest]:
                return unknown("which attribute this is cannot be told", line, Sources([owner, *rest[1:]]))
            case "setattr", [owner, str(name), value]:
                return self.set_attribute(owner, name, value)
            case _, [] if path in _NAMESPACES:
                return self.made(Instance(None, line, dict(keywords)))
        return NotImplemented

    def _fill_fields(
        self, instance: Instance, of: DefinedClass, args: list[Any], keywords: dict[str, Any], line: int
    ) -> None:
        """Do what the `__init__` of a dataclass does."""
        fields = of.fields()
        defaults = {name: found for name in fields if (found := self._member(of, name)) is not _MISSING}
        try:
            instance.attributes |= Signature(fields, frozenset(fields), defaults, "").bind(
                of.name, args, keywords, ()
            )
        except WouldRaise as failure:
            self.doubts.add(instance, str(failure).removesuffix("."), line)
        if (finish := self._member(instance, "__post_init__")) is not _MISSING:
            self.call(finish, [], {}, line)


def _last_name(decorator: ast.expr) -> str:
    """Name a decorator by its last word, with or without arguments."""
    named = decorator.func if isinstance(decorator, ast.Call) else decorator
    return str(getattr(named, "attr", getattr(named, "id", "")))
