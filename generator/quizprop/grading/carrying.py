"""Follow-through: the values that a student may have gone on with, and what formulas make of them.

Nobody writes down whether they went on with 0.693, with 0.69315 or with all that their calculator held.
So each earlier part and step has a short list of candidates, and every combination of them is tried.
"""

from collections.abc import Iterator, Mapping
from itertools import chain, islice, product
from typing import Any

import numpy as np

from quizprop.answers import Array, Choice, Number
from quizprop.answers.formulas import FormulaError, evaluate
from quizprop.answers.formulas.evaluator import mentions
from quizprop.answers.mark import RIGHT
from quizprop.answers.numeric import Numeric, each, entries, plain_data
from quizprop.answers.rounding import round_half_away
from quizprop.grading.candidates import Value, distinct, fits, ticked, unrounded, with_working_digits
from quizprop.grading.trivial import is_trivial
from quizprop.questions.question import Part, Question

MAX_COMBINATIONS = 300


class Working:
    """One student's answers to one question. Everything is worked out on demand, and once."""

    def __init__(self, question: Question, typed: Mapping[str, str]) -> None:
        self.question, self.typed = question, typed
        self.parts = {p.name: p for p in question.parts if isinstance(p.rule, Numeric) or p.option_values}
        self._truths: dict[str, Any] = {}
        self._readings: dict[str, list[Any]] = {}
        self._candidates: dict[str, list[Value]] = {}
        self._outcomes: dict[tuple[str, tuple[int, ...]], Value | None] = {}

    def readings(self, part: Part) -> list[Any]:
        if part.label not in self._readings:
            text = self.typed.get(part.label, "")
            self._readings[part.label] = part.rule.readings(text) if isinstance(part.rule, Numeric) else []
        return self._readings[part.label]

    def results(self, part: Part, formula: str) -> Iterator[Any]:
        """What the part's formula, or a mistake's, gives on the student's own earlier answers."""
        outcomes = chain(self._as_typed(formula), self._outcomes_of(formula))
        return (outcome.data for outcome in outcomes if fits(outcome.data, part))

    def is_within_hidden_digits(self, part: Part) -> bool:
        """A slip written as 0.523 was anything from 0.5225 to 0.5235 on the calculator."""
        rule = part.rule
        if not isinstance(rule, Number | Array) or not rule.tolerance:
            return False
        scope = {name: self._own(name)[0].data for name in self._inputs(part.formula)}
        hidden = {name: half for name in scope if (half := self._hidden_half_unit(name))}
        centre = next(self.results(part, part.formula), None) if hidden else None
        if centre is None:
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
        if slack.max() > 0.05 * np.abs(centre).max():  # a jump, or so unstable that anything would pass
            return False
        return any(
            rule.compare(reading, np.clip(reading, centre - slack, centre + slack).tolist()) is RIGHT
            for reading in self.readings(part)
            if fits(reading, part)
        )

    def _hidden_half_unit(self, name: str) -> float:
        """Half a unit of the last digit of a slip, if it looks rounded and the key needs rounding too."""
        part, own = self.parts.get(name), self._own(name)
        if not part or not isinstance(rule := part.rule, Number | Array) or not own[0].slipped:
            return 0.0
        if rule.rounded == each(round_half_away, rule.value) or len(entries(own[0].data)) > 32:
            return 0.0
        if not fits(own[0].data, part):
            return 0.0
        typed = rule.with_value(own[0].data)
        return typed.tolerance / 2 if typed.rounded == typed.value else 0.0

    def _inputs(self, formula: str) -> list[str]:
        try:
            used = mentions(formula) if formula else ()
        except FormulaError:
            return []
        return sorted(name for name in used if name in self.parts or name in self.question.steps)

    def _evaluate(self, formula: str, scope: Mapping[str, Any]) -> Any:
        return plain_data(evaluate(formula, {**self.question.given, **scope}))

    def _truth(self, name: str) -> Any:
        if name not in self._truths:
            self._truths[name] = None  # ends a circle of steps in a damaged key
            part, step = self.parts.get(name), self.question.steps.get(name)
            if part and isinstance(part.rule, Choice):
                self._truths[name] = part.option_values[part.rule.right[0]]
            elif part and isinstance(part.rule, Numeric):
                self._truths[name] = plain_data(part.rule.value)
            elif isinstance(step, str):
                try:
                    truth = {used: self._truth(used) for used in self._inputs(step)}
                    self._truths[name] = self._evaluate(step, truth)
                except FormulaError:
                    pass
            else:
                self._truths[name] = step
        return self._truths[name]

    def _as_typed(self, formula: str) -> Iterator[Value]:
        """Most carried answers are settled by this one try, before any candidates are listed."""
        chosen = {}
        for name in self._inputs(formula):
            part = self.parts.get(name)
            if not part or not (readings := self.readings(part)) or not fits(readings[0], part):
                return
            chosen[name] = Value(plain_data(readings[0]), slipped=True)
        if outcome := self._outcome(formula, chosen):
            yield outcome

    def _outcomes_of(self, formula: str) -> Iterator[Value]:
        """The formula on each combination of candidates but the true one, the likeliest first."""
        inputs = self._inputs(formula)
        candidates = [self._own(name) for name in inputs]
        # People are mostly consistent: every value as typed, or every value unrounded, and so on.
        most = max(map(len, candidates), default=0)
        consistent = [tuple(min(i, len(values) - 1) for values in candidates) for i in range(most)]
        mixed = (picks for picks in product(*(range(len(v)) for v in candidates)) if picks not in consistent)
        for picks in islice(chain(consistent, mixed if inputs else ()), MAX_COMBINATIONS):
            if (formula, picks) not in self._outcomes:
                chosen = {name: values[i] for name, values, i in zip(inputs, candidates, picks, strict=True)}
                self._outcomes[formula, picks] = self._outcome(formula, chosen)
            if outcome := self._outcomes[formula, picks]:
                yield outcome

    def _outcome(self, formula: str, chosen: dict[str, Value]) -> Value | None:
        own = {name: value.data for name, value in chosen.items()}
        truth = {name: self._truth(name) for name in chosen}
        if own == truth:
            return None
        slips = [name for name, value in chosen.items() if value.slipped]
        try:
            result = self._evaluate(formula, own)
        except FormulaError:
            return None
        given = self.question.given
        if slips and is_trivial(formula, result, slips, {**given, **own}, {**given, **truth}):
            return None
        return Value(result, bool(slips))

    def _own(self, name: str) -> list[Value]:
        """The values that the student may have used for a part or step, the likeliest first."""
        if name not in self._candidates:
            truth = Value(self._truth(name))
            self._candidates[name] = [truth]  # ends a circle of steps in a damaged key
            part, step = self.parts.get(name), self.question.steps.get(name)
            if part and isinstance(part.rule, Choice):
                values = ticked(part, part.rule, self.typed.get(part.label, "")) or [truth]
            elif part and isinstance(part.rule, Numeric) and self.readings(part):
                values = self._answered(part, part.rule)
            else:  # a step, or a part with no answer: nothing was written, but it may have been worked out
                formula = part.formula if part else step if isinstance(step, str) else ""
                values = with_working_digits([*self._outcomes_of(formula), truth])
            self._candidates[name] = distinct(values, truth)
        return self._candidates[name]

    def _answered(self, part: Part, rule: Numeric) -> list[Value]:
        truth = Value(self._truth(part.name))
        readings = [plain_data(reading) for reading in self.readings(part) if fits(reading, part)]
        if isinstance(rule, Array) and rule.accept:
            return [Value(reading, not rule.meets_condition(reading)) for reading in readings] or [truth]
        keys = [key for key in self._outcomes_of(part.formula) if fits(key.data, part)]
        keys.insert(min(1, len(keys)), truth)
        for reading in readings:
            if met := [key for key in keys if rule.compare(reading, key.data) is RIGHT]:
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
