"""Matches a call's arguments to its parameters, as Python does."""

import ast
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

from quizprop.locale import message
from quizprop.source.values import Call, WouldRaise


class Signature(NamedTuple):
    positional: tuple[str, ...]
    names: frozenset[str]
    defaults: dict[str, Any]
    rest: str  # the name of *args, if there is one

    @classmethod
    def of(cls, parameters: ast.arguments, defaults: dict[str, Any]) -> "Signature":
        positional = tuple(one.arg for one in parameters.posonlyargs + parameters.args)
        names = frozenset(positional) | {one.arg for one in parameters.kwonlyargs}
        return cls(positional, names, defaults, parameters.vararg.arg if parameters.vararg else "")

    def bind(
        self, function: str, args: list[Any], keywords: dict[str, Any], rare: Collection[str]
    ) -> dict[str, Any]:
        """Give every parameter its value. The `rare` keywords are accepted too, and appear only if given."""
        given = dict(zip(self.positional, args, strict=False))
        if self.rest:
            given[self.rest] = tuple(args[len(self.positional) :])
        elif len(args) > len(self.positional):
            raise WouldRaise(
                message("{function} is given too many arguments without names.", function=function)
            )
        for name, value in keywords.items():
            if name in given:
                raise WouldRaise(message("{function} is given {name} twice.", function=function, name=name))
            if name not in self.names and name not in rare:
                raise WouldRaise(message("{function} has no argument {name}.", function=function, name=name))
            given[name] = value
        for name in self.positional:
            if name not in given and name not in self.defaults:
                raise WouldRaise(
                    message("{function} needs the argument {name}.", function=function, name=name)
                )
        return self.defaults | given


class Signatures:
    """The parameters of a library's calls by path, as Python would declare them: `"size, bias=True"`.

    `read_argument(path, name, value)` gives a value as that parameter understands it, so that its spellings become
    equal. It raises WouldRaise for a value that the parameter refuses.
    """

    def __init__(
        self,
        declared: Mapping[str, str],
        read_argument: Callable[[str, str, Any], Any] = lambda path, name, value: value,
    ) -> None:
        self.declared = declared
        self.read_argument = read_argument
        self._parsed: dict[str, Signature] = {}
        self._defaults: dict[str, dict[str, Any]] = {}

    def __contains__(self, path: str) -> bool:
        return path in self.declared

    def __getitem__(self, path: str) -> Signature:
        if path not in self._parsed:
            function = ast.parse(f"lambda {self.declared[path]}: 0", mode="eval").body
            assert isinstance(function, ast.Lambda)
            defaults = {name: ast.literal_eval(node) for name, node in default_nodes(function.args).items()}
            self._parsed[path] = Signature.of(function.args, defaults)
        return self._parsed[path]

    def defaults(self, path: str) -> dict[str, Any]:
        """Return a call's defaults as its parameters understand them: the same objects every time."""
        if path not in self:
            return {}
        if path not in self._defaults:
            written = self[path].defaults
            self._defaults[path] = {name: self.read_argument(path, name, written[name]) for name in written}
        return self._defaults[path]

    def bind(
        self, path: str, args: list[Any], keywords: dict[str, Any], line: int = 0, rare: Collection[str] = ()
    ) -> Call:
        """Describe a call. If its signature is known, every argument is named and read."""
        if path not in self:
            return Call(path, {"args": tuple(args), **keywords}, line)
        signature, defaults = self[path], self.defaults(path)
        arguments = signature.bind(path.rpartition(".")[2], args, keywords, rare)
        for name, value in arguments.items():
            is_default = name in defaults and value is signature.defaults[name]
            arguments[name] = defaults[name] if is_default else self.read_argument(path, name, value)
        return Call(path, arguments, line)


def default_nodes(parameters: ast.arguments) -> dict[str, ast.expr]:
    """Return the expression of each parameter's default, by name."""
    positional = parameters.posonlyargs + parameters.args
    pairs = [
        *zip(positional[::-1], parameters.defaults[::-1], strict=False),
        *zip(parameters.kwonlyargs, parameters.kw_defaults, strict=True),
    ]
    return {one.arg: node for one, node in pairs if node}
