"""Matching a call's arguments to its parameters, as Python does."""

import ast
from functools import cache
from typing import Any, NamedTuple

from quizprop.answers.keras.signatures import RARE_PARAMETERS, SIGNATURES
from quizprop.answers.keras.values import Fails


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

    def bind(self, title: str, args: list[Any], keywords: dict[str, Any]) -> dict[str, Any]:
        """Every parameter's value. Rare parameters appear only when they are given."""
        given = dict(zip(self.positional, args, strict=False))
        if self.rest:
            given[self.rest] = tuple(args[len(self.positional) :])
        elif len(args) > len(self.positional):
            raise Fails(f"{title} is given too many arguments without names")
        for name, value in keywords.items():
            if name in given:
                raise Fails(f"{title} is given {name} twice")
            if name not in self.names and name not in RARE_PARAMETERS:
                raise Fails(f"{title} has no argument {name}")
            given[name] = value
        for name in self.positional:
            if name not in given and name not in self.defaults:
                raise Fails(f"{title} needs the argument {name}")
        return self.defaults | given


def default_nodes(parameters: ast.arguments) -> dict[str, ast.expr]:
    positional = parameters.posonlyargs + parameters.args
    pairs = [
        *zip(positional[::-1], parameters.defaults[::-1], strict=False),
        *zip(parameters.kwonlyargs, parameters.kw_defaults, strict=True),
    ]
    return {one.arg: node for one, node in pairs if node}


@cache
def signature(path: str) -> Signature:
    function = ast.parse(f"lambda {SIGNATURES[path]}: 0", mode="eval").body
    assert isinstance(function, ast.Lambda)
    defaults = {name: ast.literal_eval(node) for name, node in default_nodes(function.args).items()}
    found = Signature.of(function.args, defaults)
    if path == "keras.layers.Embedding":  # its own input_dim hides the one that every layer takes
        del defaults["input_dim"]
    return found
