"""What the kinds with a numeric value share. Follow-through works on these."""

from collections.abc import Callable, Iterable
from typing import Any, Self

import numpy as np
from msgspec import structs

from quizprop.answers.answer import Answer, Unreadable
from quizprop.answers.formulas import FUNCTIONS
from quizprop.answers.mark import Mark
from quizprop.errors import did_you_mean

SHORT_CREDIT = 0.5


class Numeric(Answer):
    value: Any

    @property
    def rounded(self) -> Any:
        """The value that a student who rounds as asked goes on with."""
        return self.value

    def with_value(self, value: Any) -> Self:
        """The same rule with another key."""
        return structs.replace(self, value=value)

    def with_answer(self, text: str) -> Self:
        return self.with_value(self._read(self._admit(text))[0])

    def readings(self, text: str) -> list[Any]:
        """The honest readings of typed text, the likeliest first. Empty if it is blank or unreadable."""
        try:
            text = self._admit(text)
            return self._read(text) if text else []
        except Unreadable:
            return []

    def compare(self, reading: Any, key: Any, short_credit: float = SHORT_CREDIT) -> Mark:
        """Judge one reading by this rule, against any key: the true one, a mistake's or a carried one."""
        raise NotImplementedError

    def best(self, readings: list[Any], key: Any, short_credit: float = SHORT_CREDIT) -> Mark:
        if len(readings) == 1:
            return self.compare(readings[0], key, short_credit)
        return max((self.compare(reading, key, short_credit) for reading in readings), key=lambda m: m.credit)

    def _read(self, text: str) -> list[Any]:
        raise NotImplementedError

    def _judge(self, text: str) -> Mark:
        return self.best(self._read(text), self.value)


def plain_data(value: Any) -> Any:
    """NumPy values and tuples as the numbers and lists that JSON holds."""
    if type(value) in (float, int):
        return value
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, dict):
        return {name: plain_data(item) for name, item in value.items()}
    return [plain_data(item) for item in value] if isinstance(value, list | tuple) else value


def whole_number(value: Any) -> int:
    value = plain_data(value)
    if isinstance(value, int):
        return int(value)
    if isinstance(value, float) and abs(value) < 1e300 and abs(value - round(value)) <= abs(value) * 1e-12:
        return round(value)
    raise ValueError(f"{value!r} is not a whole number.")


def known_functions(names: Iterable[str]) -> tuple[str, ...]:
    names = (names,) if isinstance(names, str) else tuple(names)
    for name in names:
        if name not in FUNCTIONS:
            raise ValueError(f"There is no function {name!r} to allow. {did_you_mean(name, FUNCTIONS)}")
    return names


def entries(nested: Any) -> list[Any]:
    """The entries of evenly nested lists, row after row."""
    flat = nested if isinstance(nested, list) else [nested]
    while flat and isinstance(flat[0], list):
        flat = [entry for row in flat for entry in row]
    return flat


def shape_of(nested: Any) -> tuple[int, ...]:
    return (len(nested), *shape_of(nested[0] if nested else None)) if isinstance(nested, list) else ()


def each(change: Callable[[Any], Any], nested: Any) -> Any:
    return [each(change, item) for item in nested] if isinstance(nested, list) else change(nested)
