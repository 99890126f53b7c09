"""Whether a scanned answer that loses marks might have earned more, had one character been read otherwise.

Marking every neighbour of a text would be too slow. So the values that earn marks are listed, and only the
neighbour that comes closest to each is marked.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from quizprop.answers import Array, Integer, Number, Shape
from quizprop.answers.numeric import Numeric, entries, shape_of
from quizprop.answers.precision import is_one_short, is_within, last_place, unit_of
from quizprop.answers.typed.plain import Numeral
from quizprop.grading.neighbours import neighbours, within_one
from quizprop.marking import rounded
from quizprop.marking.candidates import can_stand_for
from quizprop.marking.follow_through import MISTAKE_TRIES, FollowThrough
from quizprop.marking.marks import mark_question
from quizprop.marking.typed_answers import TypedAnswers
from quizprop.questions.question import Mistake, Part, Question

NEAR = "It is within one character of an answer that earns more."
SHORT = "It is one digit short, unless a digit was missed."
# Without the zero that `typed_answers` puts before 1.234.
_ENTRY = re.compile(r"(-?)(?:0(?=[1-9]\d{0,2}\.\d{3}(?!\d)))?([\d.]+)")
_NUMBER = re.compile(r"-?(?:\d+\.?\d*|\.\d+)")
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
_SHORT_REACH = 6  # units of the last digit, within which a number may be one digit short


class Earning(NamedTuple):
    """The answers to a part that earn marks although they are wrong by its key."""

    mistakes: Sequence[Mistake] = ()
    second_keys: Sequence[str] = ()
    with_points: Sequence[str] = ()  # texts to which a marker has given points


class NearMisses:
    """Looks for near misses among one script's answers to one question. `typed` is by label."""

    def __init__(self, question: Question, typed: Mapping[str, str], short_credit: float) -> None:
        self._question, self._typed, self._short_credit = question, typed, short_credit
        self._answers = TypedAnswers(question, typed)
        self._follow_through = FollowThrough(self._answers)

    def doubt(self, part: Part, credit: float, also: Earning) -> str:
        """Say why a numeric answer is not far from all that earn more than its `credit`. Empty if it is far."""
        rule, text = part.rule, self._answers.text(part)
        assert isinstance(rule, Numeric)
        if any(rule.means(text, key) for key in also.second_keys):
            return ""
        if isinstance(rule, Array) and rule.accept:  # its right answers cannot be listed
            return "It does not meet the condition as it was read."
        reading = self._answers.readings(part)[0]
        values = (value for value in self._earning(part, also) if can_stand_for(value, rule))
        if isinstance(rule, Shape):
            return NEAR if any(_is_near_shape(reading, value) for value in values) else ""
        assert isinstance(rule, Number | Integer | Array)
        written = [sign + digits for sign, digits in _ENTRY.findall(text)]
        for value in values:
            place, decimals = _precision(rule, value)
            pairs = zip(entries(reading), entries(value), strict=True)
            if any(_is_short(one, wanted, place, decimals) for one, wanted in pairs):
                return SHORT
            closest = _shaped([_numeral(one) for one in _closest(written, rule, value)], value)
            if rule.compare(closest, value, self._short_credit).credit > credit:
                return NEAR
        return NEAR if self._is_near_by_hidden_digits(part, written, credit) else ""

    def _earning(self, part: Part, also: Earning) -> Iterator[Any]:
        rule = part.rule
        assert isinstance(rule, Numeric)
        yield rule.value
        for formula in part.follows:
            yield from (result.value for result in self._follow_through.results(formula, part))
        for mistake in also.mistakes:
            yield from rule.readings(mistake.answer) if mistake.value is None else [mistake.value]
            carried = islice(self._follow_through.results(mistake.formula, part), MISTAKE_TRIES)
            yield from (result.value for result in carried)
        for text in (*also.second_keys, *also.with_points):
            yield from rule.readings(text)

    def _is_near_by_hidden_digits(self, part: Part, written: list[str], credit: float) -> bool:
        """Follow-through allows for the digits that a wrong earlier answer hides, so it takes a real marking."""
        rule = part.rule
        if not isinstance(rule, Number | Array):
            return False
        for formula in part.follows:
            for result in islice(self._follow_through.results(formula, part), 1):
                closest = _shaped(
                    [_numeral(one) for one in _closest(written, rule, result.value)], result.value
                )
                if result.is_error and rounded.is_near(closest, result.value, rule, rounded.MAX_SLACK):
                    typed = {**self._typed, part.label: str(closest)}
                    if mark_question(self._question, typed, self._short_credit)[part.label].credit > credit:
                        return True
        return False


def _precision(rule: Number | Integer | Array, value: Any) -> tuple[int | None, int | None]:
    """The power of ten of the last digit asked for if the key were `value`, and the decimals asked for."""
    if isinstance(rule, Integer):
        return None, None
    return last_place(max(map(abs, entries(value))), rule.digits, rule.decimals), rule.decimals


def _is_short(number: float, wanted: float, place: int | None, decimals: int | None) -> bool:
    return is_one_short(number, wanted, place, decimals) and not is_within(number, wanted, place)


def _closest(written: list[str], rule: Number | Integer | Array, value: Any) -> Iterator[str]:
    """For each entry, the text within one character of it that does best against that entry of `value`."""
    place, decimals = _precision(rule, value)
    reach = _SHORT_REACH * unit_of(place)
    for text, wanted in zip(written, entries(value), strict=True):
        numbers, texts = _numbers_near(text)
        near = texts[
            max(bisect_left(numbers, wanted - reach) - 1, 0) : bisect_left(numbers, wanted + reach) + 1
        ]
        nearest = min(near, key=lambda one: abs(float(one) - wanted))
        if not is_within(float(nearest), wanted, place):
            short = (one for one in near if is_one_short(_numeral(one), wanted, place, decimals))
            nearest = next(short, nearest)
        yield nearest


@lru_cache(maxsize=1024)
def _numbers_near(text: str) -> tuple[list[float], list[str]]:
    """The numbers within one character of a text, itself included, in order: as values and as texts."""
    texts = [*filter(_NUMBER.fullmatch, neighbours(text)), text]
    texts += [one.replace(".", "") for one in filter(_THOUSANDS.fullmatch, texts)]
    texts.sort(key=float)
    return list(map(float, texts)), texts


def _numeral(text: str) -> Numeral:
    return Numeral.of(text, -len(text.partition(".")[2]))


def _shaped(numbers: list[Numeral], like: Any) -> Any:
    return np.array(numbers, object).reshape(shape_of(like)).tolist()


def _is_near_shape(reading: Sequence[Any], value: Sequence[Any]) -> bool:
    """Compare shapes as they stand in a comb. Commas between thousands may part one size into several."""
    written, wanted = (
        ".".join("-" if size is None else f"{size:.15g}" for size in shape) for shape in (reading, value)
    )
    return within_one(written, wanted) or written.replace(".", "") == wanted.replace(".", "")
