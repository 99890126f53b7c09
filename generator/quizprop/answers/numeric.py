"""What the kinds with a numeric value share. Follow-through works on these."""

from collections.abc import Callable, Iterable
from typing import Any, Self

import numpy as np
from msgspec import structs

from quizprop.answers.answer import Answer, Unreadable
from quizprop.answers.formulas import FUNCTIONS
from quizprop.answers.mark import RIGHT, Mark
from quizprop.answers.typed.style import UNASKED, Asked
from quizprop.errors import did_you_mean

SHORT_CREDIT = 0.5  # by default, for a number that is correctly rounded but one digit short


class Numeric(Answer):
    """A kind that first reads typed text into values, and then compares those with a key."""

    value: Any

    @property
    def rounded(self) -> Any:
        """The value that a student who rounds as asked goes on with."""
        return self.value

    def with_value(self, value: Any) -> Self:
        """The same rule with another key."""
        return structs.replace(self, value=value)

    def with_answer(self, text: str, asked: Asked = UNASKED) -> Self:
        return self.with_value(self._read(self._admit(text), asked)[0])

    def read(self, text: str, asked: Asked = UNASKED) -> list[Any]:
        """The plausible readings of typed text, the likeliest first. Empty if it is blank. May raise Unreadable."""
        text = self._admit(text)
        return self._read(text, asked) if text else []

    def readings(self, text: str, asked: Asked = UNASKED) -> list[Any]:
        """Like `read`, but empty if the text is unreadable."""
        try:
            return self.read(text, asked)
        except Unreadable:
            return []

    def mark_readings(self, readings: list[Any], short_credit: float = SHORT_CREDIT) -> Mark:
        """Mark an answer that has been read already."""
        return self.best(readings, self.value, short_credit)

    def compare(self, reading: Any, key: Any, short_credit: float = SHORT_CREDIT) -> Mark:
        """Judge one reading by this rule, against any key: the true one, a mistake's or a carried one."""
        raise NotImplementedError

    def matches(self, reading: Any, key: Any) -> bool:
        """Whether one reading is fully right against any key."""
        return self.compare(reading, key) is RIGHT

    def best(self, readings: list[Any], key: Any, short_credit: float = SHORT_CREDIT) -> Mark:
        """The best mark that any of the readings earns against a key."""
        best = self.compare(readings[0], key, short_credit)
        if best is not RIGHT and len(readings) > 1:
            for reading in readings[1:]:
                mark = self.compare(reading, key, short_credit)
                best = mark if mark.credit > best.credit else best
        return best

    def _read(self, text: str, asked: Asked = UNASKED) -> list[Any]:
        """The readings of text that is stripped and not blank. Raises Unreadable if there is none."""
        raise NotImplementedError

    def _judge(self, text: str, asked: Asked) -> Mark:
        return self.mark_readings(self._read(text, asked))


def plain_data(value: Any) -> Any:
    """NumPy values and tuples as the numbers and lists that JSON holds."""
    if value is None or type(value) in (float, int):
        return value
    if isinstance(value, (np.ndarray, np.generic)):
        return value.tolist()
    if isinstance(value, dict):
        return {name: plain_data(item) for name, item in value.items()}
    return list(map(plain_data, value)) if isinstance(value, (list, tuple)) else value


def whole_number(value: Any) -> int:
    """The value as an int. Raises ValueError if it is more than binary noise away from one."""
    if type(value) is int:
        return value
    value = plain_data(value)
    if isinstance(value, int):
        return int(value)
    if isinstance(value, float) and abs(value) < 1e300 and abs(value - round(value)) <= abs(value) * 1e-12:
        return round(value)
    raise ValueError(f"{value!r} is not a whole number.")


def known_functions(names: Iterable[str]) -> tuple[str, ...]:
    """The names as a tuple. Raises ValueError if one is not a function of formulas."""
    names = (names,) if isinstance(names, str) else tuple(names)
    for name in names:
        if name not in FUNCTIONS:
            raise ValueError(f"There is no function {name!r} to allow. {did_you_mean(name, FUNCTIONS)}")
    return names


def entries(nested: Any) -> list[Any]:
    """The entries of evenly nested lists, row after row."""
    flat = nested if type(nested) is list else [nested]
    while flat and type(flat[0]) is list:
        flat = [entry for row in flat for entry in row]
    return flat


def shape_of(nested: Any) -> tuple[int, ...]:
    """The shape of evenly nested lists."""
    if type(nested) is list and nested and type(nested[0]) is not list:
        return (len(nested),)
    shape: tuple[int, ...] = ()
    while isinstance(nested, list):
        shape += (len(nested),)
        nested = nested[0] if nested else None
    return shape


def distance(first: Any, second: Any) -> Any:
    """The largest gap between the entries of two values of one shape."""
    return max(map(distance, first, second)) if isinstance(first, list) else abs(first - second)


def each(change: Callable[[Any], Any], nested: Any) -> Any:
    """Apply a function to every entry of nested lists."""
    if not isinstance(nested, list):
        return change(nested)
    if list not in map(type, nested):
        return list(map(change, nested))
    return [each(change, item) for item in nested]
