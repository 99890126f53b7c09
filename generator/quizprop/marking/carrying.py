"""Follow-through: the values that a student may have gone on with, and what formulas make of them.

Nobody writes down whether they went on with 0.693, with 0.69315 or with all that their calculator held.
So each earlier part and step has a short list of candidates, and every combination of them is tried.
"""

from collections.abc import Iterator, Mapping
from itertools import chain, islice, tee
from typing import Any

from quizprop.answers import Array, Choice, Formula, Integer, Number, Shape
from quizprop.answers.numeric import Numeric
from quizprop.marking.calculator import Calculator
from quizprop.marking.candidates import (
    MAX_CANDIDATES,
    Value,
    as_data,
    distinct,
    fits,
    is_certain,
    ticked,
    trials,
    unrounded,
    with_working_digits,
)
from quizprop.marking.carried_formulas import tried_formulas, wrong_formulas
from quizprop.marking.conditions import options_that_hold, tried_conditions
from quizprop.marking.trivial import filler_of
from quizprop.questions.question import Part, Question


class Working:
    """One student's answers to one question. Everything is worked out on demand, and once."""

    __slots__ = ("_candidates", "_outcomes", "_readings", "_typed", "calculator", "parts")

    def __init__(
        self, question: Question, typed: Mapping[str, str], readings: dict[str, list[Any]] | None = None
    ) -> None:
        """`readings` are those of the numeric answers that have been read already, by label."""
        self.calculator = Calculator(question)
        self.parts = self.calculator.parts
        self._typed, self._readings = typed, {} if readings is None else readings
        self._candidates: dict[str, list[Value]] = {}
        self._outcomes: dict[tuple[str, str], Iterator[Value]] = {}

    def readings(self, part: Part) -> list[Any]:
        if (readings := self._readings.get(part.label)) is None:
            text = self._typed.get(part.label, "")
            if part.number:
                readings = self._ticked_number(part, part.number, text)
            else:
                readings = part.rule.readings(text) if text and isinstance(part.rule, Numeric) else []
            self._readings[part.label] = readings
        return readings

    def as_typed(self, part: Part) -> Any:
        """The result on the earlier answers as they stand, or None. This settles most carried answers."""
        calculator, values, differing = self.calculator, [], []
        for name in calculator.inputs[part.formula]:
            earlier = self.parts.get(name)
            if not earlier or not (readings := self.readings(earlier)) or not fits(readings[0], earlier):
                return None
            values.append(value := as_data(readings[0]))
            if value != calculator.truth(name):
                differing.append(name)
        if not differing or not fits(result := calculator.result(part.formula, values), part):
            return None
        return None if calculator.is_trivial(part.formula, values, differing, result) else result

    def outcomes(self, name: str, formula: str) -> Iterator[Value]:
        """What a formula gives for a part or step on the student's own earlier answers, the likeliest first."""
        if (outcomes := self._outcomes.get((name, formula))) is None:
            candidates = list(map(self.candidates, self.calculator.inputs[formula]))
            if all(map(is_certain, candidates)):
                return iter(())
            part = self.parts.get(name)
            if part and isinstance(part.rule, Formula):
                outcomes = tried_formulas(self.calculator, part, part.rule, candidates)
            elif part and (isinstance(part.rule, Choice) or formula == getattr(part.rule, "accept", None)):
                outcomes = tried_conditions(self.calculator, formula, candidates)
            else:
                outcomes = _tries(self.calculator, formula, candidates, part)
        self._outcomes[name, formula], outcomes = tee(outcomes)  # the one that is kept stays at the first
        return outcomes

    def is_filler(self, part: Part) -> bool:
        """Whether it is all 1s or all 0s, and so is every earlier slip. That shows no work, even if it follows."""
        if (filler := filler_of(self.readings(part)[0])) is None:
            return False
        earlier = self.calculator.behind(part.formula) & self.parts.keys()
        likeliest = (self.candidates(name)[0] for name in earlier)
        return {filler_of(value.data) for value in likeliest if value.slipped} == {filler}

    def candidates(self, name: str) -> list[Value]:
        """The values that the student may have used for a part or step, the likeliest first."""
        if (values := self._candidates.get(name)) is None:
            truth = Value(self.calculator.truth(name), true=True)
            self._candidates[name] = [truth]  # ends a circle of steps in a damaged key
            part = self.parts.get(name)
            if part and isinstance(part.rule, Numeric) and (readings := self.readings(part)):
                values = self._answered(part, part.rule, readings, truth)
            elif part and isinstance(part.rule, Choice):
                values = ticked(part, part.rule, self._typed.get(part.label, "")) or self._unticked(
                    part, truth
                )
            elif part and isinstance(part.rule, Formula) and (formulas := self._formulas(part, part.rule)):
                is_right = part.rule.mark(self._typed[part.label]).verdict == "right"
                values = [] if is_right else wrong_formulas(part, part.rule, formulas)
            else:  # a step, or a part with no answer: nothing was written, but it may have been worked out
                values = with_working_digits([*self.outcomes(name, self.calculator.formula_of(name)), truth])
            values = self._candidates[name] = distinct(values, truth)
        return values

    def _ticked_number(self, part: Part, number: Numeric, text: str) -> list[Any]:
        """The chosen option's value as it is printed, if one is chosen."""
        choice = next(one.rule for one in self.calculator.question.parts if one.label == part.label)
        chosen = choice.chosen(text) if isinstance(choice, Choice) else []
        return [number.with_value(part.option_values[index]).rounded for index in chosen]

    def _unticked(self, part: Part, truth: Value) -> list[Value]:
        """The options that the student may have had in mind for a choice with no answer."""
        values = [
            Value(part.option_ids[index], outcome.slipped)
            for outcome in self.outcomes(part.name, part.formula)
            for index in options_that_hold(outcome)
        ]
        return [*values, truth]

    def _formulas(self, part: Part, rule: Formula) -> list[str]:
        return rule.readings(self._typed.get(part.label, ""))

    def _keys(self, part: Part, truth: Value) -> Iterator[Value]:
        """All that would be right for the part, the likeliest first."""
        outcomes = self.outcomes(part.name, part.formula)
        return chain(islice(outcomes, 1), [truth], outcomes)

    def _answered(self, part: Part, rule: Numeric, readings: list[Any], truth: Value) -> list[Value]:
        readings = [as_data(reading) for reading in readings if fits(reading, part)]
        if isinstance(rule, Array) and rule.accept:
            return [Value(reading, not rule.meets_condition(reading)) for reading in readings]
        if not readings or (readings[0] == truth.data and isinstance(rule, (Integer, Shape))):
            return []
        for reading in readings:
            matching = (key for key in self._keys(part, truth) if rule.matches(reading, key.data))
            if met := list(islice(matching, MAX_CANDIDATES)):
                return [Value(reading, all(key.slipped for key in met)), *with_working_digits(met)]
        values = [Value(reading, True) for reading in readings]
        if not isinstance(rule, (Number, Array)) or not rule.tolerance:
            return values
        # Where a slip is a rounding of the key or of a named mistake, the student may have kept its digits.
        sources = [key.data for key in islice(self._keys(part, truth), 2)]
        for mistake in part.mistakes:
            if fits(mistake.value, part):
                sources.append(mistake.value)
            for outcome in islice(self.outcomes(part.name, mistake.formula), 2):
                sources.append(outcome.data)
        for source in sources:
            if (restored := unrounded(readings[0], source, rule)) != readings[0]:
                values.append(Value(restored, True))
        return values


def _tries(
    calculator: Calculator, formula: str, candidates: list[list[Value]], part: Part | None
) -> Iterator[Value]:
    """The result on each combination of candidates but the true one, if it could stand for the part."""
    inputs = calculator.inputs[formula]
    for trial in trials(candidates):
        values = [value.data for value in trial]
        if (result := calculator.result(formula, values)) is None:
            continue
        slips = [inputs[place] for place, value in enumerate(trial) if value.slipped]
        if (not part or fits(result, part)) and not (
            slips and calculator.is_trivial(formula, values, slips, result)
        ):
            yield Value(result, bool(slips))
