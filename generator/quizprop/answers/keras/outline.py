"""What can be seen in a tree without following it."""

import ast
import re

from quizprop.answers.keras.names import BUILTINS, USUAL_IMPORTS
from quizprop.answers.keras.samples import shape_before
from quizprop.source.trees import nodes_in


def names_in(*nodes: ast.AST, how: type = ast.expr_context) -> set[str]:
    found = (one for node in nodes for one in nodes_in(node) if isinstance(one, ast.Name))
    return {one.id for one in found if isinstance(one.ctx, how)}


class Outline:
    def __init__(self, tree: ast.Module) -> None:
        self.variables: set[str] = set()
        self.choices = 0
        self.counts: set[str] = set()  # names used as bounds
        self.reshaped: dict[str, tuple[int, ...]] = {}
        for node in nodes_in(tree):
            match node:
                case ast.Name(id=name, ctx=ast.Load()) if name not in USUAL_IMPORTS and name not in BUILTINS:
                    self.variables.add(name)
                case ast.BoolOp() | ast.IfExp():
                    self.choices += 1
                case ast.Slice() | ast.Call(func=ast.Name(id="range")):
                    self.counts |= names_in(node) - _measured(node)
                case ast.Call(func=ast.Attribute(value=ast.Name(id=name), attr="reshape"), args=args):
                    if len(sizes := _sizes(args)) > 1:
                        self.reshaped.setdefault(name, shape_before(sizes))


def _measured(node: ast.AST) -> set[str]:
    """Names whose length or shape is taken."""
    inner = [one for one in ast.walk(node) if one is not node and isinstance(one, ast.Call | ast.Attribute)]
    return names_in(
        *(one for one in inner if ast.unparse(one).startswith("len(") or isinstance(one, ast.Attribute))
    )


def _sizes(args: list[ast.expr]) -> tuple[int, ...]:
    """Sizes written as whole numbers and their products."""
    sizes = []
    for node in args[0].elts if len(args) == 1 and isinstance(args[0], ast.Tuple | ast.List) else args:
        found = re.fullmatch(r"(-?\d{1,6})(?: \* (\d{1,4}))?(?: \* (\d{1,4}))?", ast.unparse(node))
        if not found:
            return ()
        sizes.append(int(found[1]) * int(found[2] or 1) * int(found[3] or 1))
    return tuple(sizes)
