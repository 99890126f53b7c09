"""Follow-through: the values that a student may have gone on with, and what formulas make of them.

Nobody writes down whether they went on with 0.693, with 0.69315 or with all that their calculator held.
So each earlier part and step has a short list of candidates, and every combination of them is tried.
"""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import islice
from operator import getitem
from typing import Any

import numpy as np

from quizprop.answers import Array, Choice, Integer, Number, Shape
from quizprop.answers.formulas import FormulaError, evaluate
from quizprop.answers.formulas.evaluator import mentions
from quizprop.answers.numeric import Numeric, distance, each, entries, plain_data
from quizprop.answers.precision import last_place, unit_of
from quizprop.answers.rounding import clean
from quizprop.grading.candidates import (
    Value,
    combinations,
    distinct,
    fits,
    ticked,
    unrounded,
    with_working_digits,
)
from quizprop.grading.trivial import filler_of, is_trivial
from quizprop.questions.question import Part, Question

MAX_SLACK = 0.05


@lru_cache(maxsize=4096)
def _names(formula: str) -> list[str]:
    try:
        return sorted(mentions(formula)) if formula else []
    except FormulaError:
        return []


def _as_data(reading: Any) -> Any:
    return list(reading) if isinstance(reading, tuple) else reading  # a shape


class Working:
    """One student's answers to one question. Everything is worked out on demand, and once."""

    def __init__(self, question: Question, typed: Mapping[str, str]) -> None:
        self.question, self.typed = question, typed
        self.parts = {p.name: p for p in question.parts if isinstance(p.rule, Numeric) or p.option_values}
        self._truths: dict[str, Any] = {}
        self.known_readings: dict[str, list[Any]] = {}
        self._candidates: dict[str, list[Value]] = {}
        self._outcomes: dict[tuple[str, tuple[int, ...]], Value | None] = {}
        self._last_result: dict[str, tuple[dict[str, Any], Any]] = {}
        self._used: dict[str, list[str]] = {}

    def readings(self, part: Part) -> list[Any]:
        if (readings := self.known_readings.get(part.label)) is None:
            text = self.typed.get(part.label, "")
            readings = part.rule.readings(text) if isinstance(part.rule, Numeric) else []
            self.known_readings[part.label] = readings
        return readings

    def results(self, part: Part, formula: str) -> Iterator[Any]:
        """What the part's formula, or a mistake's, gives on the student's own earlier answers."""
        for outcome in self._outcomes_of(formula):
            if fits(outcome.data, part):
                yield outcome.data

    def as_typed(self, part: Part) -> list[Any]:
        """Most carried answers are settled by this one try, before any candidates are listed."""
        chosen = {}
        for name in self._inputs(part.formula):
            earlier = self.parts.get(name)
            if not earlier or not (readings := self.readings(earlier)) or not fits(readings[0], earlier):
                return []
            chosen[name] = Value(_as_data(readings[0]), slipped=True)
        outcome = self._outcome(part.formula, chosen)
        return [outcome.data] if outcome and fits(outcome.data, part) else []

    def has_inputs(self, formula: str) -> bool:
        return bool(self._inputs(formula))

    def is_filler(self, part: Part) -> bool:
        """Whether it is all 1s or all 0s, and so is every earlier slip. That shows no work, even if it follows."""
        if (filler := filler_of(self.readings(part)[0])) is None:
            return False
        slips = (self._own(name)[0] for name in self._behind(part.formula) if name in self.parts)
        return {filler_of(value.data) for value in slips if value.slipped} == {filler}

    def _behind(self, formula: str) -> set[str]:
        """The parts and steps that a formula draws on, directly or through others."""
        found: set[str] = set()
        waiting = list(self._inputs(formula))
        while waiting:
            if (name := waiting.pop()) not in found:
                found.add(name)
                waiting += self._inputs(self._formula_of(name))
        return found

    def _formula_of(self, name: str) -> str:
        step = self.parts[name].formula if name in self.parts else self.question.steps[name]
        return step if isinstance(step, str) else ""

    def is_within_hidden_digits(self, part: Part) -> bool:
        """A slip written as 0.523 was anything from 0.5225 to 0.5235 on the calculator."""
        rule = part.rule
        slips = [name for name in self._inputs(part.formula) if self._own(name)[0].slipped]
        if not slips or not isinstance(rule, Number | Array) or not rule.tolerance:
            return False
        scope = {name: self._own(name)[0].data for name in self._inputs(part.formula)}
        hidden = {name: half for name in slips if (half := self._hidden_half_unit(name))}
        centre = next(self.results(part, part.formula), None) if hidden else None
        if centre is None:
            return False
        # More slack than this means a jump, or a formula so unstable that anything would pass.
        size = max(map(abs, entries(centre)))
        most = MAX_SLACK * size
        reach = most + 2 * unit_of(last_place(2 * size, rule.digits, rule.decimals))
        near = [one for one in self.readings(part) if fits(one, part) and distance(one, centre) <= reach]
        if not near:
            return False
        slack = np.zeros(np.shape(centre))
        try:
            base = self._evaluate(part.formula, scope)
            for name, half in hidden.items():
                value = np.array(scope[name], dtype=float)
                for nudge in np.eye(value.size).reshape(-1, *value.shape) * half:
                    moved = self._evaluate(part.formula, {**scope, name: value + nudge})
                    slack += abs(np.subtract(moved, base))
        except ValueError:
            return False
        return bool(slack.max() <= most) and any(
            rule.matches(reading, np.clip(reading, centre - slack, centre + slack).tolist())
            for reading in near
        )

    def _hidden_half_unit(self, name: str) -> float:
        """Half a unit of the last digit of a slip, if it looks rounded and the key needs rounding too."""
        part, own = self.parts.get(name), self._own(name)
        if not part or not isinstance(rule := part.rule, Number | Array) or not own[0].slipped:
            return 0.0
        if not rule.tolerance or len(entries(own[0].data)) > 32 or not fits(own[0].data, part):
            return 0.0
        if rule.rounded == each(clean, rule.value):
            return 0.0
        typed = rule.with_value(own[0].data)
        return typed.tolerance / 2 if typed.rounded == typed.value else 0.0

    def _inputs(self, formula: str) -> list[str]:
        if (inputs := self._used.get(formula)) is None:
            steps = self.question.steps
            inputs = self._used[formula] = [n for n in _names(formula) if n in self.parts or n in steps]
        return inputs

    def _evaluate(self, formula: str, scope: dict[str, Any]) -> Any:
        return plain_data(evaluate(formula, self.question.given | scope))

    def _truth(self, name: str) -> Any:
        if name not in self._truths:
            self._truths[name] = None  # ends a circle of steps in a damaged key
            part, step = self.parts.get(name), self.question.steps.get(name)
            if part and isinstance(part.rule, Choice):
                self._truths[name] = part.option_values[part.rule.right[0]]
            elif part and isinstance(part.rule, Numeric):
                self._truths[name] = _as_data(part.rule.value)
            elif isinstance(step, str):
                try:
                    truth = {used: self._truth(used) for used in self._inputs(step)}
                    self._truths[name] = self._evaluate(step, truth)
                except FormulaError:
                    pass
            else:
                self._truths[name] = step
        return self._truths[name]

    def _outcomes_of(self, formula: str) -> Iterator[Value]:
        """The formula on each combination of candidates but the true one, the likeliest first."""
        if not (inputs := self._inputs(formula)):
            return
        candidates = list(map(self._own, inputs))
        for picks in combinations(*map(len, candidates)):
            if (formula, picks) not in self._outcomes:
                chosen = dict(zip(inputs, map(getitem, candidates, picks), strict=True))
                self._outcomes[formula, picks] = self._outcome(formula, chosen)
            if outcome := self._outcomes[formula, picks]:
                yield outcome

    def _outcome(self, formula: str, chosen: dict[str, Value]) -> Value | None:
        own, truth, slips = {}, {}, []
        for name, value in chosen.items():
            own[name], truth[name] = value.data, self._truth(name)
            if value.slipped:
                slips.append(name)
        if own == truth:
            return None
        try:
            # The first combination of candidates is the one that `as_typed` has tried.
            if (last := self._last_result.get(formula)) is None or last[0] != own:
                last = self._last_result[formula] = (own, self._evaluate(formula, own))
            result = last[1]
        except FormulaError:
            return None
        given = self.question.given
        if slips and is_trivial(formula, result, slips, given | own, given | truth):
            return None
        return Value(result, bool(slips))

    def _own(self, name: str) -> list[Value]:
        """The values that the student may have used for a part or step, the likeliest first."""
        if name not in self._candidates:
            truth = Value(self._truth(name))
            self._candidates[name] = [truth]  # ends a circle of steps in a damaged key
            part = self.parts.get(name)
            if part and isinstance(part.rule, Choice):
                values = ticked(part, part.rule, self.typed.get(part.label, "")) or [truth]
            elif part and isinstance(part.rule, Numeric) and self.readings(part):
                values = self._answered(part, part.rule)
            else:  # a step, or a part with no answer: nothing was written, but it may have been worked out
                values = with_working_digits([*self._outcomes_of(self._formula_of(name)), truth])
            self._candidates[name] = distinct(values, truth)
        return self._candidates[name]

    def _answered(self, part: Part, rule: Numeric) -> list[Value]:
        truth = Value(self._truth(part.name))
        readings = [_as_data(reading) for reading in self.readings(part) if fits(reading, part)]
        if isinstance(rule, Array) and rule.accept:
            return [Value(reading, not rule.meets_condition(reading)) for reading in readings] or [truth]
        if readings[:1] == [truth.data] and isinstance(rule, (Integer, Shape)):
            return [truth]
        keys = [key for key in self._outcomes_of(part.formula) if fits(key.data, part)]
        keys.insert(min(1, len(keys)), truth)
        for reading in readings:
            if met := [key for key in keys if rule.matches(reading, key.data)]:
                return [Value(reading, all(key.slipped for key in met)), *with_working_digits(met)]
        typed = [Value(reading, slipped=True) for reading in readings]
        if not typed or not isinstance(rule, Number | Array) or not rule.tolerance:
            return typed or [truth]
        # Where a slip is a rounding of the key or of a named mistake, the student may have kept its digits.
        sources = [key.data for key in keys[:2]]
        for mistake in part.mistakes:
            sources += [mistake.value, *islice(self.results(part, mistake.formula), 2)]
        restored = [unrounded(readings[0], source, rule) for source in sources if fits(source, part)]
        return typed + [Value(data, slipped=True) for data in restored]
