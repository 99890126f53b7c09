"""Random numbers that stay the same on every Python and NumPy version."""

import hashlib
import math
import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar, overload

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

T = TypeVar("T")
Size = int | tuple[int, ...]


class Call(Struct, gc=False):
    """One random call: the indexes that it picked into a pool, and the values that it gave."""

    pool: Sequence[Any]
    distinct: bool
    picks: list[int]
    values: list[Any]
    sums_to_one: bool = False

    @property
    def count(self) -> int:
        return len(self.picks)

    @property
    def is_shuffle(self) -> bool:
        return self.distinct and self.count == len(self.pool)

    def rotations(self, most: int) -> Iterator[list[int]]:
        """Yield picks that start at each option in turn; none if there are more options than `most`."""
        size = len(self.pool)
        for first in range(size if size <= most else 0):
            yield [(first + offset) % size for offset in range(self.count)]


class Stream:
    """A seeded source of random values.

    Everything is built on `Random.random`, the one method whose output Python promises to keep.

    Each call picks indexes into a pool of values, and `calls` records it. By a call's number, `steer` fixes
    its picks and `planted` puts other values at some of its places. That is how an exam pins a given
    without the template's own variables going stale.
    """

    def __init__(
        self,
        *seed: object,
        steer: Mapping[int, Sequence[int]] | None = None,
        planted: Mapping[int, Mapping[int, Any]] | None = None,
    ) -> None:
        digest = hashlib.blake2b(repr(seed).encode(), digest_size=32).digest()
        self._random = random.Random(int.from_bytes(digest)).random
        self._steer = steer or {}
        self._planted = planted or {}
        self.calls: list[Call] = []

    def choice(self, options: Iterable[T]) -> T:
        return self._pick(_listed(options), 1)[0]

    def choices(self, options: Iterable[T], count: int) -> list[T]:
        """Pick `count` options, with repeats."""
        return self._pick(_listed(options), count)

    def sample(self, options: Iterable[T], count: int) -> list[T]:
        """Pick `count` options, without repeats."""
        return self._pick(_listed(options), count, distinct=True)

    def shuffled(self, options: Iterable[T]) -> list[T]:
        pool = _listed(options)
        return self._pick(pool, len(pool), distinct=True)

    def integer(self, low: int, high: int, *, step: int = 1, nonzero: bool = False) -> int:
        """Pick a whole number. Both ends are included."""
        return self.choice(_whole_numbers(low, high, step, nonzero))

    def integers(
        self, low: int, high: int, size: Size, *, step: int = 1, distinct: bool = False, nonzero: bool = False
    ) -> NDArray[np.int64]:
        pool = _whole_numbers(low, high, step, nonzero)
        values = self._pick(pool, _count(size), distinct)
        # A pin may have planted numbers that are not whole.
        return np.array(values, dtype=float if float in map(type, values) else np.int64).reshape(size)

    def decimal(self, low: float, high: float, *, step: float = 0.1, nonzero: bool = False) -> float:
        """Pick a multiple of `step`, which prints exactly."""
        return self.choice(_Multiples(low, high, step, nonzero))

    def decimals(
        self,
        low: float,
        high: float,
        size: Size,
        *,
        step: float = 0.1,
        distinct: bool = False,
        nonzero: bool = False,
    ) -> NDArray[np.float64]:
        return np.array(self._pick(_Multiples(low, high, step, nonzero), _count(size), distinct)).reshape(
            size
        )

    def probabilities(self, size: int, *, step: float = 0.05) -> NDArray[np.float64]:
        """Positive multiples of `step` that sum to 1 as printed."""
        steps = round(1 / step)
        pool = range(1, steps)
        picks = self._indexes(len(pool), size - 1, distinct=True)
        shares = np.diff([0, *sorted(pool[index] for index in picks), steps]) / steps
        return np.array(self._record(Call(pool, True, picks, shares.tolist(), sums_to_one=True)))

    def generator(self) -> "np.random.RandomState":
        """A NumPy generator for the engine's weights and data, of the kind whose output NumPy has frozen."""
        return np.random.RandomState(self.integer(0, 2**32 - 1))

    def _pick(self, pool: Sequence[T], count: int, distinct: bool = False) -> list[T]:
        if len(pool) == 0 and len(planted := self._planted.get(len(self.calls), {})) == count:
            pool = list(planted.values())  # another pin has left nothing to draw
        picks = self._indexes(len(pool), count, distinct)
        return self._record(Call(pool, distinct, picks, [pool[index] for index in picks]))

    def _record(self, call: Call) -> list[Any]:
        """Note the call, and return its values with any that are planted."""
        if planted := self._planted.get(len(self.calls)):
            drawn = [value for place, value in enumerate(call.values) if place not in planted]
            if call.distinct and any(value in drawn for value in planted.values()):
                raise ValueError("a pinned value was drawn a second time")
            call.values = [planted.get(place, value) for place, value in enumerate(call.values)]
        self.calls.append(call)
        return list(call.values)

    def _indexes(self, size: int, count: int, distinct: bool) -> list[int]:
        if count and size < (count if distinct else 1):
            raise ValueError(f"cannot draw {count} from {size} values")
        if distinct:
            moved: dict[int, int] = {}  # a Fisher-Yates shuffle that stores only its swaps
            picks = []
            for done in range(count):
                index = done + int(self._random() * (size - done))
                picks.append(moved.get(index, index))
                moved[index] = moved.get(done, done)
        else:
            picks = [int(self._random() * size) for _ in range(count)]
        steered = self._steer.get(len(self.calls), ())
        if len(steered) == count and all(index < size for index in steered):
            return list(steered)
        return picks


class _Multiples(Sequence[float]):
    def __init__(self, low: float, high: float, step: float, nonzero: bool) -> None:
        self._step = step
        self._counts = _whole_numbers(
            math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9), 1, nonzero
        )

    def __len__(self) -> int:
        return len(self._counts)

    @overload
    def __getitem__(self, index: int) -> float: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[float]: ...
    def __getitem__(self, index: Any) -> Any:
        return float(f"{self._counts[index] * self._step:.12g}")


def _whole_numbers(low: int, high: int, step: int, nonzero: bool) -> Sequence[int]:
    numbers = range(low, high + 1, step)
    return [number for number in numbers if number] if nonzero else numbers


def _listed(options: Iterable[T]) -> Sequence[T]:
    if isinstance(options, set | frozenset):
        raise TypeError("a set has no fixed order; draw from a list")
    return options if isinstance(options, Sequence) else list(options)


def _count(size: Size) -> int:
    return math.prod(size) if isinstance(size, tuple) else size
