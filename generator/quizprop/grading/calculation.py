"""A question's formulas, made ready to be tried on many values of the earlier parts."""

from functools import lru_cache
from typing import Any

from quizprop.answers import Choice
from quizprop.answers.formulas import FormulaError
from quizprop.answers.formulas.arithmetic import as_value
from quizprop.answers.formulas.evaluator import evaluate_again, mentions
from quizprop.answers.numeric import Numeric, plain_data
from quizprop.grading.candidates import as_data
from quizprop.grading.trivial import is_trivial, may_be_trivial
from quizprop.questions.question import Question


@lru_cache(maxsize=4096)
def _names(formula: str) -> list[str]:
    try:
        return sorted(mentions(formula)) if formula else []
    except FormulaError:
        return []


class Calculation:
    """One formula. Its inputs are the parts and steps that it uses, and their values go in that order."""

    __slots__ = ("_last", "_scope", "formula", "given", "inputs", "truth")

    def __init__(self, formula: str, given: dict[str, Any], inputs: list[str], truth: list[Any]) -> None:
        self.formula, self.given, self.inputs, self.truth = formula, given, inputs, truth
        self._scope: dict[str, Any] | None = None
        self._last: tuple[list[Any] | None, Any] = None, None

    def result(self, values: list[Any]) -> Any:
        """None if it has no value."""
        if values == self._last[0]:  # the answers as typed come again as the first combination
            return self._last[1]
        if (scope := self._scope) is None:
            given = self.given
            scope = self._scope = {n: as_value(given[n]) for n in _names(self.formula) if n in given}
        for name, value in zip(self.inputs, values):  # noqa: B905 - the check would double its cost
            scope[name] = as_value(value)
        try:
            result = plain_data(evaluate_again(self.formula, scope))
        except FormulaError:
            result = None
        self._last = values, result
        return result

    def carried(self, values: list[Any], slips: list[str]) -> Any:
        """The result, or None if the values are the true ones, or the slips leave nothing to work out."""
        if values == self.truth or (result := self.result(values)) is None:
            return None
        if slips and may_be_trivial(self.formula, values):
            own, truth = (self.given | dict(zip(self.inputs, v, strict=True)) for v in (values, self.truth))
            if is_trivial(self.formula, result, slips, own, truth):
                return None
        return result


class Calculations(dict[str, Calculation | None]):
    """By formula, made on demand. None for one that uses no part or step, and so can carry nothing."""

    __slots__ = ("_question", "_truths", "parts")

    def __init__(self, question: Question) -> None:
        self._question = question
        self.parts = {p.name: p for p in question.parts if isinstance(p.rule, Numeric) or p.option_values}
        self._truths: dict[str, Any] = {}

    def __missing__(self, formula: str) -> Calculation | None:
        parts, steps = self.parts, self._question.steps
        inputs = [name for name in _names(formula) if name in parts or name in steps]
        found = self[formula] = (
            Calculation(formula, self._question.given, inputs, list(map(self.truth, inputs)))
            if inputs
            else None
        )
        return found

    def formula_of(self, name: str) -> str:
        step = self.parts[name].formula if name in self.parts else self._question.steps[name]
        return step if isinstance(step, str) else ""

    def behind(self, formula: str) -> set[str]:
        """The parts and steps that a formula draws on, directly or through others."""
        found: set[str] = set()
        waiting = [formula]
        while waiting:
            if calculation := self[waiting.pop()]:
                waiting += [self.formula_of(name) for name in calculation.inputs if name not in found]
                found.update(calculation.inputs)
        return found

    def truth(self, name: str) -> Any:
        """The true value of a part or step."""
        if part := self.parts.get(name):
            rule = part.rule
            if isinstance(rule, Numeric):
                return as_data(rule.value)
            return part.option_values[rule.right[0]] if isinstance(rule, Choice) else None
        if not isinstance(step := self._question.steps[name], str):
            return step
        if name not in self._truths:
            self._truths[name] = None  # ends a circle of steps in a damaged key
            calculation = self[step] or Calculation(step, self._question.given, [], [])
            self._truths[name] = calculation.result(calculation.truth)
        return self._truths[name]
