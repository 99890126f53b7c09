"""Walks syntax trees, which formulas and code both do often."""

import ast


def nodes_in(tree: ast.AST) -> list[ast.AST]:
    """List what `ast.walk` gives, less the operators and contexts. It is several times faster."""
    found = [tree]
    for node in found:
        for field in node._fields:
            child = getattr(node, field, None)
            if type(child) is list:
                found += [one for one in child if isinstance(one, ast.AST)]
            elif isinstance(child, ast.AST) and child._fields:
                found.append(child)
    return found


def names_in(*nodes: ast.AST, how: type = ast.expr_context) -> set[str]:
    """Collect the variables in these trees. With `how` as `ast.Load` or `ast.Store`, only those read or written."""
    found = (one for node in nodes for one in nodes_in(node) if isinstance(one, ast.Name))
    return {one.id for one in found if isinstance(one.ctx, how)}
