"""Walking a syntax tree, which formulas and code both do often."""

import ast
from functools import lru_cache


@lru_cache(maxsize=256)
def nodes_in(tree: ast.AST) -> list[ast.AST]:
    """What `ast.walk` gives, less the operators and contexts, and several times faster."""
    found = [tree]
    for node in found:
        for field in node._fields:
            child = getattr(node, field, None)
            if type(child) is list:
                found += [one for one in child if isinstance(one, ast.AST)]
            elif isinstance(child, ast.AST) and child._fields:
                found.append(child)
    return found
