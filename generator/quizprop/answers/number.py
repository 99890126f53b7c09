"""Counts, which are exact, and numbers, which are right to a stated precision."""

from typing import Any

from quizprop.answers import typed
from quizprop.answers.answer import Unreadable
from quizprop.answers.formulas.latex import latex
from quizprop.answers.inputs import Line
from quizprop.answers.mark import RIGHT, WRONG, Mark, earning
from quizprop.answers.numeric import SHORT_CREDIT, Numeric, known_functions, plain_data, whole_number
from quizprop.answers.precision import (
    check_precision,
    is_one_short,
    is_within,
    last_place,
    precision_instruction,
    unit_of,
)
from quizprop.answers.rounding import round_half_away, show
from quizprop.answers.typed.plain import COUNT, PLAIN, Reading, read_decimal
from quizprop.answers.typed.style import UNASKED, Asked, Style
from quizprop.locale import gettext, message, ngettext, nmessage

DEFAULT_DIGITS = 3
_LENGTH = 12  # of the line for a number, in characters
_AMBIGUOUS = message("The answer can be read as more than one number.")
NOT_A_PERCENTAGE = earning(0.0, message("A percentage was asked for, and this is 100 times too small."))


class Integer(Numeric):
    """A whole number, which must be exact."""

    value: int
    unit: str = ""
    square: bool = False  # the side of a square, so that 9x9 and (9, 9) are 9

    def _check(self) -> None:
        self.value = whole_number(self.value)

    @property
    def input(self) -> Line:
        return Line("digits", _LENGTH, unit=self.unit)

    @property
    def text(self) -> str:
        return f"{self.value:,}"

    def compare(self, reading: Any, key: Any, short_credit: float = SHORT_CREDIT) -> Mark:
        return RIGHT if self.matches(reading, key) else WRONG

    def matches(self, reading: Any, key: Any) -> bool:
        return bool(reading == key) if type(key) is int else is_within(reading, key, None)

    def _read(self, text: str, asked: Asked = UNASKED) -> list[Any]:
        if count := COUNT.fullmatch(text) or COUNT.fullmatch(
            typed.digits_after_label(text, self._style(asked))
        ):
            return [int(count[0].replace(",", ""))]
        values = [reading.value for reading in self._likeliest_first(text, asked)]
        if self.value not in values and (
            typed.may_state(text, self.value) or self._may_be_product(text, values[0])
        ):
            raise Unreadable(_AMBIGUOUS)
        return values

    def _may_be_product(self, text: str, side: Any) -> bool:
        """Whether the text is like `3*3` for the side of a square, which may mean 3 or 9."""
        return self.square and "*" in text and side * side == self.value

    def _style(self, asked: Asked) -> Style:
        return Style(exact=True, unit=self.unit, square=self.square, asked=asked)

    def _likeliest_first(self, text: str, asked: Asked = UNASKED) -> list[Reading]:
        readings = typed.read_number(text, self._style(asked))
        return sorted(readings, key=lambda reading: not isinstance(reading.value, int))  # 13.002 is 13,002

    def _echo(self, text: str) -> str:
        return _echo(self._likeliest_first(text), self.unit)


class Number(Numeric):
    """A number that is right to within one unit of the last digit asked for."""

    value: float
    digits: int | None = None
    decimals: int | None = None
    unit: str = ""  # "%" asks for a percentage
    plain: bool = False  # an expression would only restate the question
    allow: tuple[str, ...] = ()  # engine functions that may be typed

    def _check(self) -> None:
        value = plain_data(self.value)
        if not isinstance(value, (float, int)) or not -1e300 < value < 1e300:
            raise ValueError(f"{value!r} is not a finite number.")
        self.value = float(value) + 0.0
        if self.digits is None and self.decimals is None:
            self.digits = DEFAULT_DIGITS
        check_precision(self.digits, self.decimals)
        self.allow = known_functions(self.allow) if self.allow else ()

    @property
    def input(self) -> Line:
        return Line("decimal", _LENGTH, unit=self.unit)

    @property
    def text(self) -> str:
        return show(self.value, digits=self.digits, decimals=self.decimals) + _percent_sign(self.unit)

    @property
    def instruction(self) -> str:
        if not self.plain:
            return precision_instruction(self.digits, self.decimals)
        if self.digits:
            return ngettext(
                "{count} significant digit, as a plain number",
                "{count} significant digits, as a plain number",
                self.digits,
            )
        if self.decimals:
            return ngettext(
                "{count} decimal, as a plain number", "{count} decimals, as a plain number", self.decimals
            )
        return gettext("nearest whole number, as a plain number")

    @property
    def rounded(self) -> float:
        return round_half_away(self.value, digits=self.digits, decimals=self.decimals)

    @property
    def tolerance(self) -> float:
        """One unit of the last digit asked for."""
        return unit_of(last_place(self.value, self.digits, self.decimals))

    def _style(self, asked: Asked) -> Style:
        return Style(unit=self.unit, plain=self.plain, allow=self.allow, asked=asked)

    def compare(self, reading: Any, key: Any, short_credit: float = SHORT_CREDIT) -> Mark:
        place = last_place(key, self.digits, self.decimals)
        if is_within(reading, key, place):
            return RIGHT
        if is_one_short(reading, key, place, self.decimals):
            return earning(short_credit, self._one_short_reason())
        if self.unit == "%" and is_within(100 * reading, key, place):
            return NOT_A_PERCENTAGE
        return WRONG

    def _one_short_reason(self) -> str:
        if self.digits:
            return nmessage(
                "Correctly rounded, but one digit short of {count} significant digit.",
                "Correctly rounded, but one digit short of {count} significant digits.",
                self.digits,
            )
        return nmessage(
            "Correctly rounded, but one digit short of {count} decimal.",
            "Correctly rounded, but one digit short of {count} decimals.",
            self.decimals or 0,
        )

    def matches(self, reading: Any, key: Any) -> bool:
        return is_within(reading, key, last_place(key, self.digits, self.decimals))

    def _read(self, text: str, asked: Asked = UNASKED) -> list[Any]:
        numerals = read_decimal(text) or read_decimal(typed.digits_after_label(text, self._style(asked)))
        if numerals:
            return numerals
        values = [reading.value for reading in typed.read_number(text, self._style(asked))]
        if self.best(values, self.value) is WRONG and typed.may_state(text, self.value, self.tolerance):
            raise Unreadable(_AMBIGUOUS)
        return values

    def _judge(self, text: str, asked: Asked) -> Mark:
        if self.unit != "%" and PLAIN.fullmatch(text):  # the commonest answer of all
            number, place = float(text), last_place(self.value, self.digits, self.decimals)
            if is_within(number, self.value, place):
                return RIGHT
            # Not near enough to be one digit short, and not 1.234 meant as a thousand times that.
            if abs(number - self.value) > 6 * unit_of(place) and (text[-4:-3] != "." or abs(number) < 1):
                return WRONG
        return super()._judge(text, asked)

    def _echo(self, text: str) -> str:
        return _echo(typed.read_number(text, self._style(UNASKED)), self.unit)


def _echo(readings: list[Reading], unit: str) -> str:
    """Show the likeliest reading as Markdown. Choosing among the readings by the key would give the key away."""
    value, tree = readings[0]
    sign = _percent_sign(unit)
    if tree is None:
        return (f"{value:,}" if isinstance(value, int) else show(float(value))) + sign
    shown = str(value) if isinstance(value, int) else show(round_half_away(float(value), digits=6))
    return f"${latex(tree)}$ = {shown}{sign}"


def _percent_sign(unit: str) -> str:
    return "%" if unit == "%" else ""
