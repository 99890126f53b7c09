"""Finds code that belongs to a library which no table describes, and on which no verdict can be given.

Such a call may be random, may change its object, or may have a namesake that means something else.
"""

import ast
import sys

from quizprop.source.blanks.blank import Blank
from quizprop.source.libraries import Libraries
from quizprop.source.library import Trait
from quizprop.source.trees import names_in, nodes_in
from quizprop.source.values import words

# What a listing that shows no import still means by these names.
_USUAL_NAMES = frozenset(
    words(
        "jax jnp lax flax nnx linen optax hk eqx pd pandas df polars einops rearrange transforms v2 transformers "
        "pl lightning scipy sp cv2 sns timm cp cupy mx paddle xgb"
    )
)
_HARMLESS_PACKAGES = frozenset({*sys.stdlib_module_names, "tqdm"})


class UnknownLibraries:
    """The names in a listing that hold an unknown library's module or object."""

    def __init__(self, libraries: Libraries, blank: Blank, declared: set[str]) -> None:
        self._libraries, self._declared = libraries, declared
        self._names = self._imported(blank) | self._unexplained(blank)
        self._outside_blank: set[str] = set()
        self._is_in_key = False
        if not self._names:
            return
        self._spread(blank)
        operations = [one for statement in blank.statements for one in self._operations(statement)]
        self._outside_blank = {ast.dump(one) for one in operations if not blank.touches(one)}
        self._is_in_key = any(map(blank.touches, operations))
        self._is_in_key |= any(
            isinstance(one, ast.Import | ast.ImportFrom) and self._unknown_imports(one)
            for one in blank.statements
        )

    def are_used_by(self, statement: ast.Module) -> bool:
        """Tell whether the key or the text in this statement does anything with them but pass them on."""
        if self._is_in_key or not self._names:
            return self._is_in_key
        return any(ast.dump(one) not in self._outside_blank for one in self._operations(statement))

    def _imported(self, blank: Blank) -> set[str]:
        imports = [node for node in blank.nodes if isinstance(node, ast.Import | ast.ImportFrom)]
        self._bound = {(one.asname or one.name).partition(".")[0] for node in imports for one in node.names}
        names = {name for node in imports for name in self._unknown_imports(node)}
        if "*" in names:  # any function that nothing else explains may come from there
            called = (node.func for node in blank.nodes if isinstance(node, ast.Call))
            names |= {one.id for one in called if isinstance(one, ast.Name)} - self._bound
        return names

    def _unknown_imports(self, node: ast.Import | ast.ImportFrom) -> set[str]:
        found = set()
        for one in node.names:
            module = (node.module or "") if isinstance(node, ast.ImportFrom) else one.name
            package = module.partition(".")[0]
            if package not in self._libraries.packages and package not in _HARMLESS_PACKAGES:
                found.add((one.asname or one.name).partition(".")[0])
        return found

    def _unexplained(self, blank: Blank) -> set[str]:
        """Collect the free names that are usual for other libraries, or that have a method which none here has."""
        explained = {*self._bound, *self._declared, *_HARMLESS_PACKAGES, "self"}
        free = blank.names - explained - self._libraries.usual_imports.keys()
        found = free & _USUAL_NAMES
        for node in blank.nodes:
            if isinstance(node, ast.Call) and isinstance(method := node.func, ast.Attribute):
                is_unknown = method.attr not in self._libraries.methods
                if is_unknown and isinstance(method.value, ast.Name) and method.value.id in free:
                    found |= {method.value.id}
        if not found:
            return set()
        parameters = {node.arg for node in blank.nodes if isinstance(node, ast.arg)}
        return set(found - names_in(blank.tree, how=ast.Store) - (parameters & _USUAL_NAMES))

    def _spread(self, blank: Blank) -> None:
        """Add the names that are given what those objects make, and the objects of classes built on them."""
        statements = (node for node in blank.nodes if isinstance(node, ast.stmt))
        for node in sorted(statements, key=lambda one: one.lineno):
            made: list[ast.expr] = []
            match node:
                case ast.Assign(targets, value) if self._is_theirs(value):
                    made = targets
                case ast.For(target=target, iter=source) if self._is_theirs(source):
                    made = [target]
                case ast.ClassDef(name=name, bases=bases) if any(map(self._is_theirs, bases)):
                    self._names |= {name, "self"} if blank.is_inside(node) else {name}
            self._names |= names_in(*made, how=ast.Store) - self._declared
            self._names |= {ast.unparse(one) for one in made if isinstance(one, ast.Attribute)}

    def _is_theirs(self, node: ast.expr) -> bool:
        match node:
            case ast.Name(id=name):
                return name in self._names
            case ast.Attribute(value=owner, attr=name):
                is_plain = name in self._libraries.traits[Trait.PLAIN_RESULT]
                return not is_plain and (self._is_theirs(owner) or ast.unparse(node) in self._names)
            case ast.Call(func=inner) | ast.Subscript(value=inner) | ast.UnaryOp(operand=inner):
                return self._is_theirs(inner)
            case ast.BinOp(left, _, right) | ast.Compare(left, _, [right]):
                return self._is_theirs(left) or self._is_theirs(right)
        return False

    def _operations(self, statement: ast.AST) -> list[ast.expr]:
        """List the calls, members, items and arithmetic of those objects in a statement."""
        found = (one for one in nodes_in(statement) if isinstance(one, ast.expr))
        return [
            one
            for one in found
            if not isinstance(one, ast.Name)
            and not isinstance(getattr(one, "ctx", None), ast.Store)
            and self._is_theirs(one)
        ]
