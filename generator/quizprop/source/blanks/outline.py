"""What can be seen in a tree without following it."""

import ast
import math
import re

from quizprop.source.libraries import Libraries
from quizprop.source.library import Trait
from quizprop.source.python import BUILTINS
from quizprop.source.trees import names_in, nodes_in


class Outline:
    """The variables that code reads, how often it chooses, and what it suggests about undeclared data."""

    def __init__(self, tree: ast.Module, libraries: Libraries) -> None:
        self.variables: set[str] = set()
        self.choices = 0  # `and`, `or` and `if` in expressions
        self.bounds: set[str] = set()  # names used in a slice or a range
        self.likely_shapes: dict[str, tuple[int, ...]] = {}  # of the variables that are reshaped
        reshaping = libraries.words_with(Trait.RESHAPE)
        for node in nodes_in(tree):
            match node:
                case ast.Name(id=name, ctx=ast.Load()):
                    if name not in libraries.usual_imports and name not in BUILTINS:
                        self.variables.add(name)
                case ast.BoolOp() | ast.IfExp():
                    self.choices += 1
                case ast.Slice() | ast.Call(func=ast.Name(id="range")):
                    self.bounds |= names_in(node) - _measured(node)
                case ast.Call(func=ast.Attribute(value=ast.Name(id=name), attr=method), args=args):
                    if method in reshaping and len(sizes := _sizes(args)) > 1:
                        self.likely_shapes.setdefault(name, _shape_before(sizes))


def _measured(node: ast.AST) -> set[str]:
    """Collect the names whose length or shape is taken."""
    inner = [one for one in ast.walk(node) if one is not node and isinstance(one, ast.Call | ast.Attribute)]
    return names_in(
        *(one for one in inner if ast.unparse(one).startswith("len(") or isinstance(one, ast.Attribute))
    )


def _sizes(args: list[ast.expr]) -> tuple[int, ...]:
    """Read sizes that are written as whole numbers and their products. Any other gives none."""
    sizes = []
    for node in args[0].elts if len(args) == 1 and isinstance(args[0], ast.Tuple | ast.List) else args:
        found = re.fullmatch(r"(-?\d{1,6})(?: \* (\d{1,4}))?(?: \* (\d{1,4}))?", ast.unparse(node))
        if not found:
            return ()
        sizes.append(int(found[1]) * int(found[2] or 1) * int(found[3] or 1))
    return tuple(sizes)


def _shape_before(sizes: tuple[int, ...]) -> tuple[int, ...]:
    """Guess the shape of an array that is reshaped to `sizes`: square images if that is possible."""
    rows, entries = sizes[0] if sizes[0] > 0 else 7, abs(math.prod(sizes[1:]))
    side = math.isqrt(entries)
    return (rows, side, side) if side * side == entries > 1 else (rows, 1, entries)
