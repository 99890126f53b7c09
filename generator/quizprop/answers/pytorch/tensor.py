"""A sample tensor: its numbers, and what PyTorch knows about it besides."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from quizprop.source import lazy
from quizprop.source.arrays import is_array, sizes
from quizprop.source.blanks.comparison import ValueComparer, compare_entries
from quizprop.source.blanks.samples import bell_shaped, stable_hash
from quizprop.source.lazy import LazyArray
from quizprop.source.values import (
    DIFFERENT,
    SAME,
    UNSURE,
    CannotFollow,
    Likeness,
    Modelled,
    Unevaluated,
    is_number,
)

HELD = 2**18  # entries; a tensor up to this size is worked out in full
DTYPES = ("bool", "uint8", "int8", "int16", "int32", "int64", "float16", "bfloat16", "float32", "float64")
WHERE_DATA_IS = Unevaluated("device", ())  # the device of a tensor that the listing does not make
_MASKED = -1e4  # a score this low is as good as minus infinity


@dataclass(frozen=True, eq=False)
class Tensor(Modelled):
    """The numbers are 64 bits wide whatever the `dtype`, so that rounding never hides or makes a difference."""

    source: Any
    dtype: str = "float32"
    tracked: bool | None = False  # `requires_grad`; None if the listing does not show it
    device: Any = "cpu"
    label: Any = None  # names a parameter or a sample, whatever numbers it holds
    base: "Tensor | None" = None  # the tensor of which this is `.data`
    origins: frozenset[Any] = frozenset()  # the guessed data behind it
    cuts: frozenset[int] = frozenset()  # the values behind it that were detached
    is_parameter: bool = False  # an `nn.Parameter`, which a module that holds it will learn
    is_strided: bool = False  # whether a tensor that is too large to hold may not be contiguous

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.source.shape)

    @cached_property
    def data(self) -> Any:
        if isinstance(self.source, LazyArray) and self.source.size <= HELD:
            return np.array(np.broadcast_to(self.source.at(tuple(np.indices(self.shape))), self.shape))
        return self.source if isinstance(self.source, LazyArray) else np.asarray(self.source)

    @property
    def parts(self) -> tuple[Any, ...]:
        return (self.source,)

    @property
    def is_float(self) -> bool:
        return "float" in self.dtype

    @property
    def is_leaf(self) -> bool:
        """Whether a backward pass stores its gradient, and does not just pass it on."""
        return bool(self.label) and self.label[0] == "leaf"

    def compare(self, typed: Any, comparer: ValueComparer) -> Likeness:
        if not isinstance(typed, Tensor):
            return self._compare_to_other(typed, comparer)
        if self.shape != typed.shape:
            is_one_number = math.prod(self.shape) == math.prod(typed.shape) == 1
            if is_one_number:
                return min(UNSURE, self._compare_numbers(typed, comparer))
            return self._compare_broadcast(typed, comparer)
        if self.dtype != typed.dtype:
            # Outside a cast or a layer, a count serves as well in one type as in another.
            is_count = not self.shape and "bool" not in (self.dtype, typed.dtype)
            return min(UNSURE, self._compare_numbers(typed, comparer)) if is_count else DIFFERENT
        found = min(self._compare_numbers(typed, comparer), self._compare_devices(typed, comparer))
        if self.tracked != typed.tracked:
            return min(found, UNSURE) if None in (self.tracked, typed.tracked) else DIFFERENT
        has_other_graph = self.cuts != typed.cuts or (
            (self.is_leaf or typed.is_leaf) and self.label != typed.label
        )
        return min(found, UNSURE) if self.tracked is not False and has_other_graph else found

    def _compare_numbers(self, typed: "Tensor", comparer: ValueComparer) -> Likeness:
        if self.source is typed.source or (
            self.label and self.label == typed.label and self._is_unread(typed)
        ):
            return SAME
        comparer.interpreter.budget.spend(60 + min(self.source.size, HELD) / 20)
        with np.errstate(all="ignore"):
            wanted, given = (np.ravel(entries(one.data)).astype(float) for one in (self, typed))
            is_extreme = ~np.isfinite(wanted) | (wanted <= _MASKED)
            found = compare_entries(wanted[~is_extreme], given[~is_extreme])
            wanted, given = wanted[is_extreme], given[is_extreme]
            if np.allclose(wanted, given, rtol=1e-12, atol=0):
                return found
            return min(found, UNSURE) if (np.maximum(wanted, given) <= _MASKED).all() else DIFFERENT

    def _compare_broadcast(self, typed: "Tensor", comparer: ValueComparer) -> Likeness:
        """Further axes in front may do no harm to a tensor that later lines only broadcast."""
        short, long = sorted((self, typed), key=lambda one: len(one.shape))
        ends_alike = long.shape[len(long.shape) - len(short.shape) :] == short.shape
        if not (ends_alike and comparer.interpreter.blank.is_used_later) or long.source.size > HELD:
            return DIFFERENT
        spread = Tensor(np.broadcast_to(short.data, long.shape))
        return min(UNSURE, long._compare_numbers(spread, comparer))

    def _is_unread(self, typed: "Tensor") -> bool:
        """Tell whether both are one large parameter, which a few entries are enough to show."""
        are_lazy = isinstance(self.source, LazyArray) and isinstance(typed.source, LazyArray)
        return are_lazy and np.array_equal(lazy.probe(self.source), lazy.probe(typed.source))

    def _compare_devices(self, typed: "Tensor", comparer: ValueComparer) -> Likeness:
        if comparer.compare(self.device, typed.device) == SAME:
            return SAME
        if self.device is WHERE_DATA_IS:
            return UNSURE
        return (
            DIFFERENT if typed.device == "cpu" or self.device == "cpu" != typed.device == "cuda" else UNSURE
        )

    def _compare_to_other(self, other: Any, comparer: ValueComparer) -> Likeness:
        """A number serves for a tensor of one entry, unless that keeps a graph. So does None for a zero gradient."""
        if other is None:
            return DIFFERENT if entries(self.data).any() else UNSURE
        if isinstance(other, Modelled) and hasattr(other, "holds"):
            return UNSURE
        is_plain = is_number(other) or (is_array(other) and not other.shape)
        if is_plain and self.source.size == 1 and not self.tracked:
            return min(UNSURE, self._compare_numbers(Tensor(np.asarray(other)), comparer))
        return DIFFERENT


def entries(array: Any) -> Any:
    return lazy.probe(array) if isinstance(array, LazyArray) else np.asarray(array)


def held(array: Any) -> Any:
    """Return the array if it is in memory, for an operation that needs all of it."""
    if isinstance(array, LazyArray):
        raise CannotFollow
    return array


def bounded(*shape: int) -> None:
    """Give up on an operation that would make too many entries."""
    if math.prod(size or 1 for size in shape) > 8 * HELD:
        raise CannotFollow


def each(function: Callable[..., Any], *operands: Any) -> Any:
    """Apply a function entry by entry, with broadcasting."""
    if not all(is_array(one) or is_number(one) for one in operands):
        raise ValueError
    if any(isinstance(one, int) and abs(one) > 2**62 for one in operands):
        raise CannotFollow
    shape = np.broadcast_shapes(*(getattr(one, "shape", ()) for one in operands))
    if math.prod(shape) <= HELD and LazyArray not in map(type, operands):
        return function(*operands)
    return lazy.elementwise(function, *operands)


def noise(label: Any, shape: Any, spread: Callable[[Any], Any] = bell_shaped) -> Any:
    """Make the random array of this label, which is the same every time."""
    return lazy.noise(sizes(shape), stable_hash(label), spread)


def held_noise(label: Any, *shape: int) -> Any:
    return held(Tensor(noise(label, shape)).data)


def scrambled(label: Any, inputs: list[Any], shape: tuple[int, ...]) -> Any:
    """Stand for the output of a layer that is not worked out. It changes, smoothly, with every entry of the inputs."""
    angle = 0.0
    for place, array in enumerate(inputs):
        flat = np.nan_to_num(np.ravel(entries(array)).astype(float), posinf=9, neginf=-9)
        angle += flat @ held_noise((label, place), flat.size) / math.sqrt(flat.size or 1)
    return noise(label, shape, lambda u: 1.5 * np.sin(2 * np.pi * u + angle * (1 + 997 * u % 1)))


def fingerprint(array: Any) -> int:
    return stable_hash(np.round(np.ravel(entries(array))[:48].astype(float), 6).tolist())


def dtype_for(array: Any, operands: list[Tensor]) -> str:
    """Name the dtype of a result: the widest of its kind among the operands, of which scalars count last."""
    kind = array.dtype.kind
    if kind == "b":
        return "bool"
    alike = [one for one in operands if one.dtype != "bool" and one.is_float == (kind == "f")]
    names = [one.dtype for one in alike if one.shape] or [one.dtype for one in alike]
    return max(names, key=DTYPES.index, default="float32" if kind == "f" else "int64")


def cast(array: Any, dtype: str) -> Any:
    kind = bool if dtype == "bool" else float if "float" in dtype else np.int64
    return each(lambda values: np.asarray(values).astype(kind, copy=False), array)


def axis_of(dim: Any, rank: int) -> int:
    """Read a `dim`, which may count from the end."""
    if type(dim) is not int and not isinstance(dim, np.integer):
        raise ValueError
    return range(max(rank, 1))[dim]
