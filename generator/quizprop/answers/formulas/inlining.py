"""Writing values into a formula, so that only its free variables are left."""

import ast
from collections.abc import Mapping
from typing import Any

from quizprop.answers.formulas.evaluator import SUBSTITUTE, FormulaError, mentions, parse


def inlined(formula: str, values: Mapping[str, Any]) -> str:
    """Write `values` into the formula in place of their names, and write each `substitute` out."""
    trees = {name: ast.parse(repr(values[name]), mode="eval").body for name in mentions(formula) & {*values}}
    return ast.unparse(_Inliner(trees).written_into(formula))


class _Inliner(ast.NodeTransformer):
    def __init__(self, trees: Mapping[str, ast.expr]) -> None:
        self._trees = trees

    def written_into(self, formula: str) -> ast.AST:
        tree: ast.AST = self.visit(parse.__wrapped__(formula))  # a tree of its own, since this changes it
        return tree

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return self._trees.get(node.id, node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        function = node.func
        self.generic_visit(node)
        node.func = function  # a value may have a function's name
        if ast.unparse(function) != SUBSTITUTE:
            return node
        match node.args:
            case [ast.Constant(value=str(formula))]:
                return _Inliner({str(one.arg): one.value for one in node.keywords}).written_into(formula)
        raise FormulaError(f"`{SUBSTITUTE}` takes a formula part, then its variables by name")
