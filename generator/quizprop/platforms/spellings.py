"""The ways to type an answer, for a box that can only compare text."""

import math
import re
from collections.abc import Iterator, Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from itertools import product

from quizprop.answers import Array, Code
from quizprop.answers.numeric import entries
from quizprop.answers.precision import is_within, last_place
from quizprop.answers.rounding import DECIMAL, to_decimal, unit_at
from quizprop.platforms.fields import NumberBox

EXTRA_DIGITS = 3
_USUAL_WAYS = 3  # the first of `_roundings`, which are listed with every kind of bracket
_MAX_MIXTURES = 36  # a platform stores each spelling
_MAX_REMEMBERED = 10_000
_code_spellings: dict[tuple[str, ...], list[str]] = {}


def list_spellings(entries: Sequence[object]) -> list[str]:
    """The ways to type a shape, or a vector of whole numbers."""
    texts = [str(entry) for entry in entries]
    bodies = [gap.join(texts) for gap in (", ", ",", " ")]
    if len(texts) == 1:
        bodies.append(f"{texts[0]},")
    brackets = ("()", "[]", ("", ""))
    return list(dict.fromkeys(f"{left}{body}{right}" for (left, right), body in product(brackets, bodies)))


def array_spellings(rule: Array, text: str) -> list[str]:
    """The ways to type all the entries in one box, rounded as asked. `text` is the array as we print it."""
    values = entries(rule.value)
    place = last_place(max(map(abs, values)), rule.digits, rule.decimals)
    if place is None:
        options = [[str(value)] for value in values]
    else:
        options = [_roundings(one, place, last_place(one, rule.digits, rule.decimals)) for one in values]
    alike = list(zip(*options, strict=True))  # every entry written the same way
    distinct = [list(dict.fromkeys(texts)) for texts in options]
    mixed = product(*distinct) if math.prod(map(len, distinct)) <= _MAX_MIXTURES else alike
    spellings = [gap.join(row) for row in mixed for gap in (", ", ",")]
    spellings += [spelling for row in alike[:_USUAL_WAYS] for spelling in list_spellings(row)]
    return list(dict.fromkeys([*spellings, text]))


def _roundings(value: float, place: int, own_place: int | None) -> list[str]:
    """Round an entry in five ways: as asked, without closing zeros, to its own digits, down, and up."""
    exact, unit = to_decimal(value), unit_at(place)
    nearest = DECIMAL.quantize(exact, unit)
    numbers = [
        nearest,
        nearest.normalize(DECIMAL),
        DECIMAL.quantize(exact, unit if own_place is None else unit_at(own_place)),
        *(exact.quantize(unit, way, DECIMAL) for way in (ROUND_FLOOR, ROUND_CEILING)),
    ]
    right = (number if is_within(float(number), value, place) else nearest for number in numbers)
    return [f"{number or abs(number):f}" for number in right]


def letter_spellings(letters: str) -> list[str]:
    """The ways to type a key such as `C, A, B`."""
    return list(dict.fromkeys(letters.replace(", ", gap) for gap in (", ", ",", " ", "")))


def code_spellings(rule: Code) -> list[str]:
    """The ways to type code. That takes up to 0.1 s, so blanks with the same key, line and imports share a list."""
    lines = [line for line in rule.context.splitlines() if "___" in line or "import " in line]
    setting = (re.sub(r"\d+", "0", "\n".join(lines)), repr(rule.arrays), rule.value, *rule.also)
    if setting not in _code_spellings:
        if len(_code_spellings) >= _MAX_REMEMBERED:
            _code_spellings.clear()
        _code_spellings[setting] = rule.spellings()
    return _code_spellings[setting]


def number_spellings(box: NumberBox, percent: bool = False) -> list[str]:
    """The key rounded either way to the digit asked for, or rightly to a few more."""
    exact = to_decimal(box.value)
    if box.place is None:
        texts = [f"{exact:f}", f"{exact:,f}", f"{exact:,f}".replace(",", " "), f"{exact:.1f}"]
        if not exact:
            texts += ["0.00", "0.000"]
    else:
        # An array's digits are those of its largest entry, but a student may give each entry as many.
        own = last_place(box.value, box.digits, box.decimals)
        asked = dict.fromkeys([box.place, box.place if own is None else own])
        numbers = [
            exact.quantize(unit_at(place), way, DECIMAL)
            for place in asked
            for way in (DECIMAL.rounding, ROUND_FLOOR, ROUND_CEILING)
        ]
        numbers += [DECIMAL.quantize(exact, unit_at(box.place - n)) for n in range(1, EXTRA_DIGITS + 1)]
        texts = [
            text
            for number in numbers
            if is_within(float(number), box.value, box.place)
            for text in _typed(number)
        ]
    return list(dict.fromkeys(texts + [f"{text}%" for text in texts if percent]))


def _typed(number: Decimal) -> Iterator[str]:
    """The ways to type one number."""
    number = number if number else abs(number)
    shortest = number.normalize(DECIMAL)
    # An exact 0.5 may be typed with any number of its zeros.
    places = range(int(number.as_tuple().exponent), min(int(shortest.as_tuple().exponent), 0) + 1)
    for value in [number, *(DECIMAL.quantize(number, unit_at(place)) for place in places)]:
        text = f"{value:f}"
        yield text
        if abs(value) >= 1000:
            yield f"{value:,f}"
        elif abs(value) < 1 and "." in text:
            yield text.replace("0.", ".", 1)
    if number and not -3 < number.adjusted() < 4:
        for value in (number, shortest):
            mantissa, power = f"{value:e}".split("e")
            yield from (f"{mantissa}e{int(power)}", f"{mantissa}e{int(power):+03}")
