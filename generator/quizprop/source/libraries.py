"""The libraries that one piece of source may use, looked up as one."""

import ast
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from quizprop.source.library import Library, Trait
from quizprop.source.python import PYTHON
from quizprop.source.values import Call, LibraryName

Value = TypeVar("Value")


class Libraries:
    """Merges the tables of these libraries and of Python itself. Where two have the same entry, the first wins."""

    def __init__(self, *libraries: Library) -> None:
        self.all = (*libraries, PYTHON)
        self.usual_imports = self._merged(lambda one: one.usual_imports)
        self.aliases = self._merged(lambda one: one.aliases)
        self.strings = self._merged(lambda one: one.strings)
        self.constants = self._merged(lambda one: one.constants)
        self.parameters = self._merged(lambda one: one.signatures.declared)
        self.implied_defaults = self._merged(lambda one: one.implied_defaults)
        self.functions = self._merged(lambda one: one.functions)
        self.array_methods = self._merged(lambda one: one.array_methods)
        self.array_attributes = self._merged(lambda one: one.array_attributes)
        self.array_members = frozenset({*self.array_methods, *self.array_attributes})
        self.methods = {name for one in self.all for name in one.other_methods}
        self.methods |= {*self.array_methods, *(path[1:] for path in self.parameters if path[0] == ".")}
        paths = [
            *self.usual_imports.values(),
            *self.aliases,
            *(name for one in self.all for name in one.packages),
        ]
        self.packages = {path.partition(".")[0] for path in paths}
        self.traits = {
            trait: frozenset(name for one in self.all for name in one.traits.get(trait, ()))
            for trait in Trait
        }
        self._declaring = self._merged(lambda one: dict.fromkeys(one.signatures.declared, one))

    def owner(self, path: str) -> Library | None:
        """Find the library that has this path's signature, or else its package."""
        if path in self._declaring:
            return self._declaring[path]
        return next((one for one in self.all if is_within(path, one.packages)), None)

    def rules_for(self, path: str) -> Library:
        """Choose the library whose methods judge a call. What nobody owns is left to the first."""
        return self.owner(path) or self.all[0]

    def bind(self, path: str, args: list[Any], keywords: dict[str, Any], line: int) -> Call:
        """Describe a call, with its arguments named and read if its signature is known."""
        return self.rules_for(path).signatures.bind(path, args, keywords, line, self.traits[Trait.RARE])

    def words_with(self, trait: Trait) -> set[str]:
        """Return the last word of each path that has the trait."""
        return {path.rpartition(".")[2] for path in self.traits[trait]}

    def member(self, owner: LibraryName, name: str) -> LibraryName:
        """Look up `owner.name`. An alias may be listed as it is written, or under its owner's canonical path."""
        path, written = f"{owner.path}.{name}", f"{owner.written or owner.path}.{name}"
        return LibraryName(self.aliases.get(written) or self.aliases.get(path, path), written)

    def resolve(self, dotted: str) -> LibraryName:
        """Look up a dotted name, through any aliases on the way."""
        first, *rest = dotted.split(".")
        found = LibraryName(first)
        for name in rest:
            found = self.member(found, name)
        return found

    def imported(self, statement: ast.Import | ast.ImportFrom) -> dict[str, LibraryName]:
        """Return the names that an import binds. A star brings those of the module's names that are known here."""
        if isinstance(statement, ast.Import):
            pairs = [
                (one.asname, one.name if one.asname else one.name.split(".")[0]) for one in statement.names
            ]
            return {name or path: self.resolve(path) for name, path in pairs}
        module = self.resolve("." * statement.level + (statement.module or ""))
        if statement.names[0].name != "*":
            return {one.asname or one.name: self.member(module, one.name) for one in statement.names}
        splits = (
            path.rpartition(".")
            for path in [*self.parameters, *self.functions, *self.aliases, *self.usual_imports.values()]
        )
        return {name: self.member(module, name) for owner, _, name in splits if owner == module.path}

    def _merged(self, table_of: Callable[[Library], Mapping[str, Value]]) -> dict[str, Value]:
        return {name: value for one in reversed(self.all) for name, value in table_of(one).items()}


def is_within(path: str, modules: Iterable[str]) -> bool:
    """Tell whether the path is one of these modules, or lies inside one."""
    return any(f"{path}.".startswith(f"{module}.") for module in modules)
