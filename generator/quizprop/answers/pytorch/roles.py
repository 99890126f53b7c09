"""Tells what a listing's undeclared names stand for, by how it uses them and by what they are called."""

import ast
import builtins
import re
from collections import defaultdict
from functools import cached_property

from quizprop.answers.pytorch.members import members
from quizprop.source.blanks.blank import Blank
from quizprop.source.trees import nodes_in
from quizprop.source.values import words

OBJECTS = frozenset(words("module loss optimizer scheduler loader dataset"))
NUMBERS = frozenset({"count", "fraction"})
TENSORS = frozenset(words("scalar labels classes mask data"))

# The first pattern that matches a name, in lower case, gives its role.
_BY_NAME = {
    "loss": r".*criterion.*|.*loss_?(fn|func|function)",
    "scheduler": r".*sched.*",
    "optimizer": r"(.*_)?opt(im|imi[sz]er)?(_?[a-z]|\d)?|optimi[sz]er_.*",
    "loader": r".*loader|.*_dl|dl",
    "dataset": r".*dataset|.*_ds|ds|(train|val|valid|test)_?set",
    "module": r"(?!d_|dim_)(.*_)?(model|net|network|classifier)\d?",
    "device": r".*device|dev|dtype",
    "fraction": r"lr|.*_lr|.*rate|p|.*_p|.*prob|eps|epsilon|momentum|alpha|beta\d?|gamma|.*decay|wd|lam|lambda_|lambd"
    r"|dropout|temperature|tau|threshold|max_norm|clip|(val|valid|test|train|best|running|total|epoch|avg)_.*loss"
    r"|best.*|.*acc|.*accuracy|.*delta",
    "count": r"(n|num)_.*|.*_(size|dim|len|length|features|channels|heads?|layers|classes|idx|steps)|d_.*|dim_.*|dk|dim"
    r"|n|i|j|size|width|depth|.*epochs?|step|patience|heads|nhead|bs|correct|total|seen|count.*|wait.*|stride|padding",
    "scalar": r"loss\d?|.*_loss",
    "mask": r".*mask|dones?",
    "classes": r"predicted|predicted_.*|actions?",
    "labels": r"y|yb|y_(train|val|valid|test|batch|true)|.*_y|.*labels?|.*targets?",
}
_USUAL_COUNTS = {r".*heads?": 3, r".*layers|stride": 2, r"kernel.*": 3, r"padding|pad.*idx": 1}
_OF_MODULES = frozenset(
    words("parameters named_parameters state_dict load_state_dict eval train weight children")
)
_TAKE_NUMBERS = re.compile(
    r"(torch\.)?(nn\.[A-Z]\w+|zeros|ones|randn?|arange|eye)|range|math\.\w+|.*\.(view|reshape)"
)
_TAKE_ARRAYS = re.compile(r"torch\.(from_numpy|tensor|as_tensor|\w*Tensor)")
_SCORES_OF_PAIRS = re.compile(r"(@|matmul|bmm).*(transpose|permute|\.m?T\b)|einsum")
_REGRESSION = re.compile(r"MSE|mse_|L1Loss|l1_|BCE|binary_cross|Huber|- y\b|\by(_\w+)? -")


class Roles:
    def __init__(self, blank: Blank) -> None:
        self._members: dict[str, set[str]] = defaultdict(set)  # what is looked up on each name
        self._called: set[str] = set()
        self._sizes: set[str] = set()
        self._arrays: set[str] = set()
        self.zero_or_one: set[str] = set()  # the names that are compared with 0 or 1, or subtracted from 1
        self.first_layers: dict[str, str] = {}  # a variable → the first layer that is called on it
        self.outputs = 0  # of the last Linear layer, if it is written as a number
        for node in sorted(
            (one for one in blank.nodes if isinstance(one, ast.expr)), key=lambda one: one.lineno
        ):
            self._note(node)
        self._words = sorted({word_of(node) for node in blank.nodes} - {""})
        self.labels_are_numbers = bool(_REGRESSION.search(blank.source))
        self.masks_pairs = bool(_SCORES_OF_PAIRS.search(blank.source))
        self.labels_are_flat = "squeeze" in blank.source or ".view(-1, 1)" in blank.source

    def of(self, name: str) -> str:
        """Name the role: one of `OBJECTS`, `NUMBERS` or `TENSORS`, or "array", "device" or "other"."""
        used = self._members.get(name, set())
        named = next(
            (role for role, pattern in _BY_NAME.items() if re.fullmatch(pattern, name.lower())), "data"
        )
        if name[0].isupper() and name in self._called:
            return "other"  # a class
        if named in OBJECTS or named == "device":
            return named
        if used & _OF_MODULES:
            return "module"
        if "step" in used or "zero_grad" in used:
            return "optimizer" if "zero_grad" in used else "other"
        if name in self._called:
            return "layer"
        if name in self._arrays or "astype" in used:
            return "array"
        if used - members()["torch.Tensor"] or name == "self":
            return "other"
        if used and named in NUMBERS:
            return "scalar" if used <= {"item", "backward", "detach"} else "data"
        if named == "data" and name in self.zero_or_one and name not in self._sizes:
            return "mask"
        return "count" if name in self._sizes and named != "fraction" and not used else named

    def place_of(self, name: str) -> int:
        """Number the listing's counts, so that each can be given a value of its own."""
        return self._counts.index(name) if name in self._counts else len(self._counts)

    @cached_property
    def _counts(self) -> list[str]:
        return self.names_for("count")

    def names_for(self, *roles: str) -> list[str]:
        """List the listing's names that have one of these roles, less Python's own."""
        return [word for word in self._words if self.of(word) in roles and not hasattr(builtins, word)]

    def is_written(self, word: str) -> bool:
        return word in self._words

    def has_gradient(self, name: str) -> bool:
        return bool(self._members.get(name, set()) & {"grad", "backward"})

    def _note(self, node: ast.expr) -> None:
        match node:
            case ast.Attribute(value=owner, attr=member):
                self._members[word_of(owner)].add(member)
            case ast.Subscript(value=owner, slice=ast.Constant(value=str())):
                self._members[word_of(owner)].add("[]")
            case ast.Compare(left, [ast.Eq() | ast.NotEq()], [ast.Constant(value=0 | 1)]):
                self.zero_or_one.add(word_of(left))
            case ast.BinOp(ast.Constant(value=1), ast.Sub(), right) if (
                self.of(word_of(right) or "?") == "mask"
            ):
                self.zero_or_one.add(word_of(right))
            case ast.Call(func=function, args=args, keywords=keywords):
                is_method = isinstance(function, ast.Attribute) and word_of(function.value) != "self"
                self._called |= set() if is_method else {word_of(function)}
                if args and not is_method and isinstance(args[0], ast.Name):
                    self.first_layers.setdefault(args[0].id, word_of(function))
                callee = ast.unparse(function)
                if _TAKE_ARRAYS.fullmatch(callee) and args:
                    self._arrays.add(word_of(args[0]))
                elif _TAKE_NUMBERS.fullmatch(callee) and not re.search(
                    "Sequential|Module|Param|Loss", callee
                ):
                    self._sizes |= {
                        word for one in [*args, *(k.value for k in keywords)] for word in _terms(one)
                    }
                if callee.endswith("Linear") and len(args) > 1:
                    width = getattr(args[1], "value", 0)
                    self.outputs = width if isinstance(width, int) else 0

    def quantities(self, tree: ast.AST) -> set[str | float]:
        """Collect the sizes and numbers that a statement reads or states, less the likes of 1 and 2."""
        found: set[str | float] = set()
        for node in nodes_in(tree):
            if isinstance(node, ast.Constant) and isinstance(node.value, int | float):
                found |= {node.value} - {0, 1, 2}
            elif word := word_of(node):
                is_measure = word in ("size", "shape", "len", "numel", "mean")
                found |= {"a size"} if is_measure else {word} if self.of(word) in NUMBERS else set()
        return found - {"dim"}


def usual_count(name: str) -> int:
    """Guess a count that has to be small, such as a stride. Any other gets 0."""
    return next((count for pattern, count in _USUAL_COUNTS.items() if re.fullmatch(pattern, name)), 0)


def word_of(node: ast.AST) -> str:
    """Return a variable's name, or an attribute's."""
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""


def _terms(node: ast.expr) -> list[str]:
    """List the names in a sum, a product or a tuple."""
    if isinstance(node, ast.BinOp):
        return _terms(node.left) + _terms(node.right)
    return (
        [word for one in node.elts for word in _terms(one)]
        if isinstance(node, ast.Tuple)
        else [word_of(node)]
    )
