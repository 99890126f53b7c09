"""Vectors and matrices, marked entry by entry, and shapes, which are all or nothing."""

from collections.abc import Sequence
from functools import partial
from itertools import repeat
from typing import Any, ClassVar, Self, TypeVar

import numpy as np
from msgspec import field, structs

from quizprop.answers import typed
from quizprop.answers.formulas import FormulaError, evaluate
from quizprop.answers.formulas import names as variables
from quizprop.answers.inputs import Grid, Line
from quizprop.answers.mark import RIGHT, WRONG, Mark, earning
from quizprop.answers.numeric import (
    SHORT_CREDIT,
    Numeric,
    each,
    entries,
    known_functions,
    plain_data,
    shape_of,
    whole_number,
)
from quizprop.answers.precision import (
    check_precision,
    is_one_short,
    is_within,
    last_place,
    precision_instruction,
    unit_of,
)
from quizprop.answers.rounding import round_half_away, show, to_decimal
from quizprop.answers.typed.style import UNASKED, Asked, Style
from quizprop.locale import message, nmessage

MAX_ENTRIES = 144
MEETS_CONDITION = Mark("right", 1.0, message("Meets the condition."))
ONE_DIGIT_SHORT = message("Correctly rounded, but one digit short.")
_Named = TypeVar("_Named", bound="Array | Shape")


class Array(Numeric):
    """A vector or a matrix. Each right entry earns its share, unless it is `whole`."""

    value: list[Any]
    digits: int | None = None  # of the largest entry; with neither this nor decimals, entries are counts
    decimals: int | None = None
    whole: bool = False  # all or nothing
    accept: str = ""  # a condition that any right answer meets; the value is then one example
    accept_name: str = ""  # what the condition calls the student's array
    accept_scope: dict[str, Any] = field(default_factory=dict)  # the givens that it uses
    unit: str = ""
    allow: tuple[str, ...] = ()
    names: tuple[str, ...] = ()  # of the entries, row after row, as Markdown

    max_length: ClassVar[int] = 3000

    def _check(self) -> None:
        check_precision(self.digits, self.decimals)
        grid = np.asarray(self.value)
        is_numeric = grid.dtype.kind in "biuf" and grid.ndim
        if not is_numeric or not sum(map(abs, grid.ravel().tolist())) < 1e300:
            raise ValueError(f"{self.value!r} is not an array of finite numbers.")
        if not 1 <= grid.size <= MAX_ENTRIES:
            raise ValueError(f"An array that is typed has 1 to {MAX_ENTRIES} entries, not {grid.size}.")
        self.value = each(whole_number, grid.tolist()) if self._exact else (grid + 0.0).tolist()
        self.accept_scope = plain_data(self.accept_scope) if self.accept_scope else {}
        self.allow = known_functions(self.allow) if self.allow else ()
        self.names = _checked_names(self.names, grid.size)
        if self.accept and (unknown := variables(self.accept) - {self.accept_name, *self.accept_scope}):
            raise ValueError(f"The condition uses {', '.join(sorted(unknown))}, which it is not given.")

    @property
    def input(self) -> Grid:
        return Grid(shape_of(self.value), "digits" if self._exact else "decimal", self.names, self.unit)

    @property
    def text(self) -> str:
        return str(each(partial(self._show, self._place), self.value)).replace("'", "")

    @property
    def cells(self) -> list[str]:
        return list(map(partial(self._show, self._place), entries(self.value)))

    @property
    def is_example(self) -> bool:
        return bool(self.accept)

    @property
    def instruction(self) -> str:
        return "" if self.accept else precision_instruction(self.digits, self.decimals)

    @property
    def rounded(self) -> Any:
        if (place := self._place) is None:
            return self.value
        return each(partial(round_half_away, decimals=-place), self.value)

    @property
    def tolerance(self) -> float:
        """One unit of the last digit asked for."""
        return unit_of(self._place)

    @property
    def _exact(self) -> bool:
        return self.digits is None and self.decimals is None

    @property
    def _place(self) -> int | None:
        return self._place_for(self.value)

    def _place_for(self, key: Any) -> int | None:
        """The power of ten of the last digit asked for, which is the same for all entries of a key."""
        return last_place(max(map(abs, entries(key))) if self.digits else 0, self.digits, self.decimals)

    def with_value(self, value: Any) -> Self:
        return _with_value(self, value)

    def with_answer(self, text: str, asked: Asked = UNASKED) -> Self:
        return structs.replace(super().with_answer(text, asked), accept="")

    def compare(self, reading: Any, key: Any, short_credit: float = SHORT_CREDIT) -> Mark:
        if shape_of(reading) != shape_of(key):
            given, wanted = (" × ".join(map(str, shape_of(array))) for array in (reading, key))
            reason = message(
                "The answer's size is {given}, and the key's is {wanted}.", given=given, wanted=wanted
            )
            return Mark("wrong", 0.0, reason)
        found, place = entries(reading), self._place_for(key)
        missed = short = 0
        for index, wanted in enumerate(entries(key)):
            if not is_within(found[index], wanted, place):
                missed += 1
                short += is_one_short(found[index], wanted, place, self.decimals)
        if not missed:
            return RIGHT
        if short < missed and found.count(found[0]) == len(found) > 1:
            return Mark("wrong", 0.0, message("One value repeated throughout earns nothing."))
        if self.whole:
            if short == missed:
                return earning(short_credit, ONE_DIGIT_SHORT)
            return Mark("wrong", 0.0, message("Does not match the key, and this part is all or nothing."))
        return _mark_by_entries(len(found) - missed, short, len(found), short_credit)

    def matches(self, reading: Any, key: Any) -> bool:
        if shape_of(reading) != shape_of(key):
            return False
        return all(map(is_within, entries(reading), entries(key), repeat(self._place_for(key))))

    def meets_condition(self, reading: Any) -> bool:
        """Whether a reading has the key's shape and meets the condition `accept`."""
        if shape_of(reading) != shape_of(self.value):
            return False
        try:
            return bool(np.all(evaluate(self.accept, {**self.accept_scope, self.accept_name: reading})))
        except FormulaError:
            return False

    def _read(self, text: str, asked: Asked = UNASKED) -> list[Any]:
        shape, exact = shape_of(self.value), self._exact and not self.accept
        return typed.read_arrays(
            text, shape, Style(exact, self.unit, allow=self.allow, names=self.names, asked=asked)
        )

    def mark_readings(self, readings: list[Any], short_credit: float = SHORT_CREDIT) -> Mark:
        if not self.accept:
            return self.best(readings, self.value, short_credit)
        if any(map(self.meets_condition, readings)):
            return MEETS_CONDITION
        return Mark("wrong", 0.0, message("Does not meet the condition."))

    def _echo(self, text: str) -> str:
        shown = each(lambda entry: show(round_half_away(float(entry), digits=9)), self._read(text)[0])
        return f"`{shown}`".replace("'", "")

    def _show(self, place: int | None, entry: float) -> str:
        """One entry as text, rounded to the digit at `place`."""
        if place is None:
            return show(entry)
        if self.decimals is not None or -9 <= place <= 0:
            return show(entry, decimals=-place)
        rounded = round_half_away(entry, decimals=-place)
        return show(rounded, digits=max(to_decimal(rounded).adjusted() - place + 1, 1))


def _mark_by_entries(right: int, short: int, count: int, short_credit: float) -> Mark:
    """The mark for `count` entries, of which some are right and some are one digit short."""
    if short:
        reason = nmessage(
            "{right} of {count} entry is right, and {short} one digit short.",
            "{right} of {count} entries are right, and {short} one digit short.",
            count,
            right=right,
            short=short,
        )
    else:
        reason = nmessage(
            "{right} of {count} entry is right.", "{right} of {count} entries are right.", count, right=right
        )
    return earning((right + short * short_credit) / count, reason)


class Shape(Numeric):
    """The shape of a tensor, which is all or nothing."""

    value: tuple[int | None, ...]  # None is the batch axis
    names: tuple[str, ...] = ()  # of the axes, as Markdown
    batch: int | None = None  # a batch size that is only an example, so that `N` or `None` may stand for it

    max_length: ClassVar[int] = 300

    def _check(self) -> None:
        sizes = plain_data(self.value)
        sizes = sizes if isinstance(sizes, list) else [sizes]
        self.value = tuple(None if size is None else whole_number(size) for size in sizes)
        if any(size is not None and size < 0 for size in self.value):
            raise ValueError(f"{self.value} is not a shape: a size is negative.")
        self.names = _checked_names(self.names, len(self.value))

    @property
    def input(self) -> Line:
        return Line("tuple", 15, self.names)

    @property
    def text(self) -> str:
        return str(self.value)

    def preview(self, text: str) -> str:
        # A reading with the key's number of axes is preferred, and only names tell the student that number.
        return (self if self.names else self.with_value(())).echo(text)

    def with_value(self, value: Any) -> Self:
        return _with_value(self, value)

    def compare(self, reading: Any, key: Any, short_credit: float = SHORT_CREDIT) -> Mark:
        given, wanted = list(reading), list(key) if type(key) is tuple else entries(plain_data(key))
        if self.batch and given[:1] == [None] and wanted[:1] == [self.batch]:
            given[0] = self.batch
        return RIGHT if given == wanted else WRONG

    def _read(self, text: str, asked: Asked = UNASKED) -> list[Any]:
        return typed.read_shapes(text, len(self.value), Style(names=self.names, asked=asked))

    def _echo(self, text: str) -> str:
        return f"`{self._read(text)[0]}`"


def _checked_names(names: Sequence[str], count: int) -> tuple[str, ...]:
    if not names:
        return ()
    if isinstance(names, str) or not all(isinstance(name, str) and name.strip() for name in names):
        raise ValueError(f"The names must be a list of texts, not {names!r}.")
    if len(names) != count or len(set(names)) != count:
        raise ValueError(f"{count} entries need {count} different names, not {', '.join(names)}.")
    return tuple(names)


def _with_value(rule: _Named, value: Any) -> _Named:
    """The rule with another key. A mistake may have another size, which the names do not fit."""
    fits = not rule.names or np.size(value) == len(rule.names)
    return structs.replace(rule, value=value, names=rule.names if fits else ())
