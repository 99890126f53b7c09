"""The objects that a script makes of its own classes. Each equals only itself."""

import ast
from dataclasses import dataclass, field
from typing import Any


class ScriptObject:
    """A value that is followed as an object, and that no tabled function may be given."""

    def held(self) -> list[Any]:
        """List what can be reached, and so changed, through it."""
        return []

    def lineage(self) -> list["DefinedClass"]:
        """List the script's classes in which its attributes are looked up, nearest first."""
        return []


@dataclass(eq=False, repr=False)
class DefinedClass(ScriptObject):
    """A class of the script. `base` is another, or a library's, or None."""

    node: ast.ClassDef
    base: Any
    is_dataclass: bool = False
    attributes: dict[str, Any] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.node.name

    def held(self) -> list[Any]:
        return list(self.attributes.values())

    def lineage(self) -> list["DefinedClass"]:
        return [self, *(self.base.lineage() if isinstance(self.base, DefinedClass) else [])]

    def fields(self) -> tuple[str, ...]:
        """Name the fields of a dataclass, in order."""
        body = [one for defined in self.lineage()[::-1] if defined.is_dataclass for one in defined.node.body]
        targets = [one.target for one in body if isinstance(one, ast.AnnAssign)]
        return tuple(dict.fromkeys(one.id for one in targets if isinstance(one, ast.Name)))


@dataclass(eq=False, repr=False)
class Instance(ScriptObject):
    """An object with attributes. `of` is its class, if the script defines that."""

    of: DefinedClass | None
    line: int
    attributes: dict[str, Any] = field(default_factory=dict)

    def held(self) -> list[Any]:
        return list(self.attributes.values())

    def lineage(self) -> list[DefinedClass]:
        return self.of.lineage() if self.of else []


@dataclass(eq=False, repr=False)
class Parent(ScriptObject):
    """What `super()` gives in a method of the class `after`."""

    instance: Any
    after: DefinedClass

    def held(self) -> list[Any]:
        return [self.instance]

    def lineage(self) -> list[DefinedClass]:
        return self.after.lineage()[1:]


@dataclass(eq=False, repr=False)
class Bound(ScriptObject):
    """A function with its first arguments given: a method of an instance, or a `partial`."""

    function: Any
    args: list[Any]
    keywords: dict[str, Any] = field(default_factory=dict)

    def held(self) -> list[Any]:
        return [self.function, self.args, self.keywords]
