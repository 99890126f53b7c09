"""The digits that a rounded answer hides, and that the student may still have gone on with.

A wrong answer written as 0.523 was anything from 0.5225 to 0.5235 on the calculator.
"""

from itertools import repeat
from typing import Any

import numpy as np

from quizprop.answers import Answer, Array, Number
from quizprop.answers.numeric import distance, each, entries
from quizprop.answers.precision import is_within, last_place, unit_of
from quizprop.answers.rounding import clean
from quizprop.marking.candidates import Candidate, Inputs, can_stand_for
from quizprop.questions.question import Question
from quizprop.questions.solving import result_of

MAX_SLACK = (
    0.05  # a larger share of the result means a jump, or a formula so unstable that anything would pass
)
MAX_ENTRIES = 32  # each entry of an input costs one evaluation


def is_near(reading: Any, value: Any, rule: Answer, share: float) -> bool:
    """Whether rounding could explain the gap: a share of the value's size, plus two units of its last digit."""
    if not isinstance(rule, (Number, Array)):
        return True  # a count or a shape may jump by any amount
    size = _size(value)
    reach = share * size + 2 * unit_of(last_place(2 * size, rule.digits, rule.decimals))
    return can_stand_for(reading, rule) and bool(distance(reading, value) <= reach)


def with_digits_of(source: Any, typed: Any, rule: Number | Array) -> Any:
    """Return `typed` with each entry that is a rounding of the one in `source` replaced by that one."""
    return _restored(typed, source, last_place(_size(source), rule.digits, rule.decimals))


def is_within_hidden_digits(
    readings: list[Any],
    result: Any,
    rule: Answer,
    formula: str,
    inputs: Inputs,
    question: Question,
) -> bool:
    """Whether the hidden digits of wrong inputs could move a formula's likeliest `result` to a reading."""
    if not isinstance(rule, (Number, Array)):
        return False
    near = [reading for reading in readings if is_near(reading, result, rule, MAX_SLACK)]
    if not near or not rule.tolerance:
        return False
    half_units = {
        part.name: half_unit
        for part in question.parts
        if part.name in inputs
        and (half_unit := _hidden_half_unit(inputs[part.name][0], part.number or part.rule))
    }
    values = {name: candidates[0].value for name, candidates in inputs.items()}
    if not half_units or (slack := _slack(formula, question, values, half_units)) is None:
        return False
    return bool(np.max(slack) <= MAX_SLACK * _size(result)) and any(
        rule.matches(reading, np.clip(reading, result - slack, result + slack).tolist()) for reading in near
    )


def _hidden_half_unit(candidate: Candidate, rule: Answer) -> float:
    """Return half a unit of a wrong answer's last digit, or 0 unless both it and its key look rounded."""
    if not candidate.is_error or not isinstance(rule, (Number, Array)) or not rule.tolerance:
        return 0.0
    if len(entries(candidate.value)) > MAX_ENTRIES or not can_stand_for(candidate.value, rule):
        return 0.0
    if rule.rounded == each(clean, rule.value):
        return 0.0
    typed = rule.with_value(candidate.value)
    return typed.tolerance / 2 if typed.rounded == typed.value else 0.0


def _slack(formula: str, question: Question, values: dict[str, Any], half_units: dict[str, float]) -> Any:
    """Add up how far the result moves as each entry of each input moves by its half unit. None if unknown."""
    if (base := result_of(formula, question, values)) is None:
        return None
    slack = np.zeros(np.shape(base))
    for name, half_unit in half_units.items():
        value = np.array(values[name], dtype=float)
        for nudge in np.eye(value.size).reshape(value.size, *value.shape) * half_unit:
            moved = result_of(formula, question, values | {name: (value + nudge).tolist()})
            if moved is None or np.shape(moved) != slack.shape:
                return None
            slack += abs(np.subtract(moved, base))
    return slack


def _restored(typed: Any, source: Any, place_asked: int | None) -> Any:
    if type(typed) is list:
        return list(map(_restored, typed, source, repeat(place_asked)))
    place = getattr(typed, "place", 0)
    is_rough = place < 0 and abs(typed - source) <= 10.0**place / 2 and typed not in (0, 1)
    return source if is_rough or is_within(typed, source, place_asked) else typed


def _size(value: Any) -> Any:
    return max(map(abs, entries(value)))
