"""Repeatable stand-ins for data: declared arrays, data sets, random draws, and guesses at the rest."""

import math
import re
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np

from quizprop.answers.keras import lazy, numeric
from quizprop.answers.keras.values import Budget, Call, Term, Unclear, contents

Examples = tuple[tuple[str, Any], ...]  # a Code's arrays, in a form that can be hashed

# Training images, test images, the shape of an image, the shape of a label, classes.
IMAGE_SETS = {
    "mnist": (60_000, 10_000, (28, 28), (), 10),
    "fashion_mnist": (60_000, 10_000, (28, 28), (), 10),
    "cifar10": (50_000, 10_000, (32, 32, 3), (1,), 10),
}


def _number(*things: Any) -> int:
    return zlib.crc32(repr(things).encode(errors="replace"))


def _bell(uniform: Any) -> Any:
    return np.log(uniform / (1 - uniform)) * 0.55


@lru_cache(maxsize=512)
def _array(seed: int, scale: float, label: Any, shape: tuple[int, ...]) -> Any:
    spread = (lambda u: 0.02 + 0.96 * u) if seed % 2 else (lambda u: _bell(u) * scale)
    return lazy.noise(shape, _number(seed, label), spread)


@dataclass(frozen=True)
class Samples:
    """One set of sample values. Odd seeds give numbers between 0 and 1, so that logarithms exist."""

    seed: int
    scale: float = 1.0
    guess: tuple[int, ...] = ()  # the shape taken for undeclared data; empty leaves it symbolic
    shapes: dict[str, tuple[int, ...]] = field(default_factory=dict)  # better guesses, by name
    counts: frozenset[str] = frozenset()  # undeclared names that are used as indices

    def array(self, label: Any, shape: tuple[int, ...]) -> Any:
        return _array(self.seed, self.scale, label, shape)

    def count(self, name: str) -> int | None:
        if not self.guess or name not in self.counts:
            return None
        return 2 + 3 * sorted(self.counts).index(name) + self.seed % 2

    def standing_for(self, value: Term | Call, outputs: int | None, budget: Budget) -> Any:
        """An array for predictions or, when guessing, for plain data. Otherwise the value itself."""
        if isinstance(value, Call) and value.path == ".predict":
            inputs = (
                self.standing_for(x, outputs, budget) if isinstance(x := value.arguments["x"], Term) else x
            )
            if numeric.is_array(inputs) and inputs.shape and inputs.size and (outputs or self.guess):
                label = (_fingerprint(value.arguments["self"], budget), _fingerprint(inputs, budget))
                return lazy.noise((inputs.shape[0], outputs or 3), _number(self.seed, label), lambda u: u)
        if (
            isinstance(value, Term)
            and value.operation == "part"
            and (rows := self._split(*value.parts)) is not None
        ):
            return rows
        if self.guess and isinstance(value, Term) and _is_data(value):
            shape = self.shapes.get(value.parts[0], self.guess) if value.operation == "name" else self.guess
            if self.counts and shape == self.guess and shape[0] != shape[1]:
                shape = (max(40, shape[0]), *shape[1:])  # room for slices
            return self.array(_fingerprint(value, budget), shape)
        return value

    def _split(self, call: Any, place: int) -> Any:
        """One of the arrays that train_test_split returns, if what it was given is known."""
        if not isinstance(call, Call) or call.name != "train_test_split":
            return None
        whole, share = call.arguments["arrays"][place // 2], call.arguments["test_size"]
        if not (numeric.is_array(whole) and whole.shape and isinstance(share, float) and 0 < share < 1):
            return None
        total = whole.shape[0]
        count = math.ceil(total * share) if place % 2 else total - math.ceil(total * share)
        return lazy.index(whole, lazy.noise((count,), place % 2, lambda u: (u * total).astype(int)))

    def drawing(self, name: str, turn: int) -> Callable[..., Any]:
        """A function of `np.random`, whose numbers depend only on how many draws came before."""

        def draw(size: Any, spread: Callable[[Any], Any]) -> Any:
            return lazy.noise(numeric.sizes(() if size is None else size), _number(self.seed, turn), spread)

        def integers(low: Any, high: Any = None, size: Any = None) -> Any:
            low, high = (0, low) if high is None else (low, high)
            return draw(size, lambda u: (low + u * (high - low)).astype(int))

        def permutation(x: Any) -> Any:
            items = numeric.as_array(range(x) if isinstance(x, int) else x)
            if isinstance(items, lazy.Lazy):
                raise Unclear
            return items[np.argsort(draw(len(items), _bell))]

        def unknown(*args: Any, **keywords: Any) -> Any:
            raise Unclear

        functions: dict[str, Any] = {
            "randn": lambda *shape: draw(shape, _bell),
            "standard_normal": lambda size=None: draw(size, _bell),
            "normal": lambda loc=0.0, scale=1.0, size=None: draw(size, lambda u: loc + scale * _bell(u)),
            "rand": lambda *shape: draw(shape, lambda u: u),
            "random": lambda size=None: draw(size, lambda u: u),
            "uniform": lambda low=0.0, high=1.0, size=None: draw(size, lambda u: low + (high - low) * u),
            "randint": integers,
            "integers": integers,
            "permutation": permutation,
        }
        found: Callable[..., Any] = functions.get(name, unknown)
        return found


def parts_of(call: Call) -> Any:
    """What a call that returns several arrays unpacks to; any other call is itself."""
    if call.name == "train_test_split" and "arrays" in call.arguments:
        return [Term("part", (call, place)) for place in range(2 * len(call.arguments["arrays"]))]
    if call.name != "load_data" or "args" in call.arguments:
        return call
    name = call.path.split(".")[2]
    if name not in IMAGE_SETS:
        return tuple((Term("part", (call, place)), Term("part", (call, place + 1))) for place in (0, 2))
    train, test, image, label, classes = IMAGE_SETS[name]

    def bytes_below(limit: int, shape: tuple[int, ...]) -> Any:
        return lazy.noise(shape, _number(name, shape), lambda u: (u * limit).astype(np.uint8))

    return tuple((bytes_below(256, (n, *image)), bytes_below(classes, (n, *label))) for n in (train, test))


def shorter_axes(examples: Examples, source: str) -> dict[int, int]:
    """Short stand-ins for long declared axes that the code never mentions, so that matrix products stay cheap."""
    shapes = [example for _, example in examples if isinstance(example, tuple)]
    if (
        not re.search(r"@|dot\(|matmul\(", source)
        or "reshape" in source
        or any(len(one) > 2 for one in shapes)
    ):
        return {}
    others = [example for _, example in examples if not isinstance(example, tuple)]
    written = {int(digits) for digits in re.findall(r"\b\d{1,12}\b", f"{source} {others}")}
    lengths = {length for shape in shapes for length in shape}
    # The first axis of sliced data has to stay long enough for its slices.
    written |= {
        shape[0] for name, shape in examples if isinstance(shape, tuple) and shape and f"{name}[" in source
    }
    free = (length for length in range(5, 17) if length not in written | lengths)
    return dict(zip(sorted(length for length in lengths - written if length > 16), free, strict=False))


def shape_before(sizes: tuple[int, ...]) -> tuple[int, ...]:
    """A likely shape for an array that is reshaped to `sizes`: square images if that fits."""
    rows, entries = sizes[0] if sizes[0] > 0 else 7, abs(math.prod(sizes[1:]))
    side = math.isqrt(entries)
    return (rows, side, side) if side * side == entries > 1 else (rows, 1, entries)


def _is_data(value: Any) -> bool:
    """Whether the value is a variable or a piece of one, and not a calculation left unfollowed."""
    if not isinstance(value, Term):
        return False
    if value.operation == "attribute":
        return _is_data(value.parts[0]) and not hasattr(np.ndarray, value.parts[1])
    if value.operation == "item":
        return isinstance(value.parts[1], str)
    return value.operation in ("name", "part", "each")


def _fingerprint(value: Any, budget: Budget) -> int:
    marks: list[Any] = []
    for item in contents(value, budget):
        if numeric.is_array(item) and item.size and item.shape:
            budget.spend(40 * getattr(item, "work", 1))
            marks.append(np.round(lazy.probe(lazy.lift(item)).astype(float), 4).tolist())
        elif isinstance(item, str | int | float):
            marks.append(item)
    return _number(marks)
