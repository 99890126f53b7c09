"""A question's formulas, to be tried on many values of its earlier parts."""

from functools import lru_cache
from typing import Any

from msgspec import structs

from quizprop.answers.formulas import FormulaError
from quizprop.answers.formulas.arithmetic import as_value
from quizprop.answers.formulas.evaluator import evaluate_again, mentions
from quizprop.answers.formulas.inlining import inlined
from quizprop.answers.numeric import plain_data
from quizprop.marking.candidates import as_data
from quizprop.marking.trivial import is_trivial, may_be_trivial
from quizprop.questions.question import Question


class Uses(dict[str, tuple[str, ...]]):
    """By formula, which of some names it mentions. One of these serves a question on all papers."""

    def __init__(self, *names: str) -> None:
        self._names = frozenset(names)

    def __missing__(self, formula: str) -> tuple[str, ...]:
        try:
            used = tuple(sorted(mentions(formula) & self._names)) if formula else ()
        except FormulaError:
            used = ()
        if len(self) < 1000:  # numbers written into formulas make ever more of them
            self[formula] = used
        return used


_uses = lru_cache(maxsize=1024)(Uses)


class Calculator:
    """A formula's inputs are the parts and steps that it uses, and their values are given in that order."""

    __slots__ = ("_givens", "_last", "_scope", "_truths", "inputs", "parts", "question")

    def __init__(self, question: Question) -> None:
        self.question = question
        # A number that is set as multiple choice is worked with as if it had been typed.
        self.parts = {
            part.name: structs.replace(part, rule=part.number) if part.number else part
            for part in question.parts
            if part.formula or part.value is not None
        }
        self.inputs, self._givens = _uses(*self.parts, *question.steps), _uses(*question.given)
        self._scope: dict[str, Any] = {}
        self._truths: dict[str, Any] = {}
        self._last: dict[str, tuple[list[Any], Any]] = {}

    def result(self, formula: str, values: list[Any]) -> Any:
        """None if it has no value."""
        scope = self._scope
        if last := self._last.get(formula):
            if last[0] == values:  # the answers as typed come again as the first combination
                return last[1]
        else:
            for name in self._givens[formula]:
                if name not in scope:
                    scope[name] = as_value(self.question.given[name])
        for place, name in enumerate(self.inputs[formula]):
            scope[name] = as_value(values[place])
        try:
            result = plain_data(evaluate_again(formula, scope))
        except FormulaError:
            result = None
        self._last[formula] = values, result
        return result

    def written_out(self, formula: str, values: list[Any]) -> str:
        """For a part that asks for a formula, the one that these values give. Empty if there is none."""
        try:
            return inlined(
                formula, self.question.given | dict(zip(self.inputs[formula], values, strict=True))
            )
        except FormulaError:
            return ""

    def is_trivial(self, formula: str, values: list[Any], slips: list[str], result: Any) -> bool:
        if not may_be_trivial(formula, values):
            return False
        inputs, given = self.inputs[formula], self.question.given
        own, truth = dict(zip(inputs, values, strict=True)), {name: self.truth(name) for name in inputs}
        return is_trivial(formula, result, slips, given | own, given | truth)

    def formula_of(self, name: str) -> str:
        step = self.parts[name].formula if name in self.parts else self.question.steps[name]
        return step if isinstance(step, str) else ""

    def behind(self, formula: str) -> set[str]:
        """The parts and steps that a formula draws on, directly or through others."""
        found: set[str] = set()
        waiting = list(self.inputs[formula])
        while waiting:
            if (name := waiting.pop()) not in found:
                found.add(name)
                waiting += self.inputs[self.formula_of(name)]
        return found

    def truth(self, name: str) -> Any:
        """The true value of a part or step."""
        if part := self.parts.get(name):
            return as_data(part.value)
        if not isinstance(step := self.question.steps[name], str):
            return step
        if name not in self._truths:
            self._truths[name] = None  # ends a circle of steps in a damaged key
            self._truths[name] = self.result(step, list(map(self.truth, self.inputs[step])))
        return self._truths[name]
