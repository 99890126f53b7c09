"""Working a question's formulas out from given answers to its earlier parts."""

from typing import Any

from quizprop.answers.formulas.evaluator import evaluate, mentions
from quizprop.questions.question import Question


def solve(formula: str, question: Question, scope: dict[str, Any]) -> Any:
    """The formula's value. The steps and keys that it needs and `scope` lacks are added to `scope`."""
    needed = mentions(formula) - scope.keys()
    scope.update((part.name, part.value) for part in question.parts if part.name in needed)
    for name in needed & question.steps.keys():
        step = question.steps[name]
        scope[name] = solve(step, question, scope) if isinstance(step, str) else step
    return evaluate(formula, scope)
