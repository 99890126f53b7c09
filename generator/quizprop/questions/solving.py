"""Working out a question's formulas from its givens, its steps and the answers to its parts."""

from collections.abc import Mapping, Set
from typing import Any

from quizprop.answers.formulas.evaluator import FormulaError, evaluate, mentions
from quizprop.answers.numeric import plain_data
from quizprop.questions.question import Part, Question


def solve(formula: str, question: Question, scope: dict[str, Any]) -> Any:
    """Evaluate a formula, first adding to `scope` the keys and steps that it needs and `scope` lacks."""
    if needed := mentions(formula).difference(scope):
        scope.update((part.name, part.value) for part in _parts_named(needed, question))
        for name in needed & question.steps.keys():
            step = question.steps[name]
            scope[name] = None  # ends a circle of steps in a damaged key
            scope[name] = solve(step, question, scope) if isinstance(step, str) else step
    return evaluate(formula, scope)


def result_of(formula: str, question: Question, answers: Mapping[str, Any]) -> Any:
    """Solve a formula on these answers, and on the key for the rest. Returns plain data, or None if it fails."""
    try:
        return plain_data(solve(formula, question, {**question.given, **answers}))
    except FormulaError:
        return None


def key_of(name: str, question: Question) -> Any:
    """Return the true value of a part or step as plain data."""
    for part in question.parts:
        if part.name == name:
            return plain_data(part.value)
    return result_of(name, question, {})


def inputs_of(formula: str, question: Question) -> list[str]:
    """List the parts and steps that a formula names. A formula that is empty or damaged has none."""
    try:
        names = mentions(formula) if formula else frozenset()
    except FormulaError:
        return []
    parts = [part.name for part in _parts_named(names, question)]
    return sorted(parts + [name for name in question.steps if name in names])


def _parts_named(names: Set[str], question: Question) -> list[Part]:
    """Find the parts of these names that formulas can use. A written part named `e` hides no constant."""
    return [part for part in question.parts if part.name in names and part.value is not None]
