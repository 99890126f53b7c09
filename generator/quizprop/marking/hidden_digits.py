"""A slip written as 0.523 was anything from 0.5225 to 0.5235 on the calculator, and may be carried as such."""

from typing import Any

import numpy as np

from quizprop.answers import Array, Number
from quizprop.answers.numeric import each, entries
from quizprop.answers.rounding import clean
from quizprop.marking.calculator import Calculator
from quizprop.marking.candidates import Value, fits, is_near
from quizprop.marking.carrying import Working
from quizprop.questions.question import Part

MAX_SLACK = 0.05  # more than this means a jump, or a formula so unstable that anything would pass


def is_within_hidden_digits(part: Part, centre: Any, working: Working) -> bool:
    """`centre` is the likeliest result of the part's formula on the student's earlier answers."""
    rule = part.rule
    if not isinstance(rule, (Number, Array)):
        return False
    near = [one for one in working.readings(part) if is_near(one, centre, part, MAX_SLACK)]
    if not near or not rule.tolerance:
        return False
    inputs = working.calculator.inputs[part.formula]
    likeliest = [working.candidates(name)[0] for name in inputs]
    halves = list(map(_hidden_half_unit, map(working.parts.get, inputs), likeliest))
    values = [one.data for one in likeliest]
    if not any(halves) or (slack := _slack(working.calculator, part.formula, values, halves)) is None:
        return False
    return bool(np.max(slack) <= MAX_SLACK * max(map(abs, entries(centre)))) and any(
        rule.matches(reading, np.clip(reading, centre - slack, centre + slack).tolist()) for reading in near
    )


def _slack(calculator: Calculator, formula: str, values: list[Any], halves: list[float]) -> Any:
    """How far the result moves in all, as each entry of each input moves by its half unit. None if unknown."""
    if (base := calculator.result(formula, values)) is None:
        return None
    slack = np.zeros(np.shape(base))
    for place, half in enumerate(halves):
        if not half:
            continue
        value = np.array(values[place], dtype=float)
        for nudge in np.eye(value.size).reshape(value.size, *value.shape) * half:
            moved = calculator.result(
                formula, [*values[:place], (value + nudge).tolist(), *values[place + 1 :]]
            )
            if moved is None or np.shape(moved) != slack.shape:
                return None
            slack += abs(np.subtract(moved, base))
    return slack


def _hidden_half_unit(part: Part | None, value: Value) -> float:
    """Half a unit of the last digit of a slip, if it looks rounded and the key needs rounding too."""
    if not value.slipped or not part or not isinstance(rule := part.rule, (Number, Array)):
        return 0.0
    if not rule.tolerance or len(entries(value.data)) > 32 or not fits(value.data, part):
        return 0.0
    if rule.rounded == each(clean, rule.value):
        return 0.0
    typed = rule.with_value(value.data)
    return typed.tolerance / 2 if typed.rounded == typed.value else 0.0
