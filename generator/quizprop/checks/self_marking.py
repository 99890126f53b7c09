"""Marking a question's own key and mistakes, as a student would type them."""

from collections.abc import Iterator

from quizprop.answers import Array, Choice, Formula, Integer, Number, Shape
from quizprop.answers.formulas import FormulaError
from quizprop.answers.numeric import Numeric
from quizprop.marking.calculator import Calculator
from quizprop.marking.candidates import fits
from quizprop.marking.marks import mark_question
from quizprop.questions.bank import Template
from quizprop.questions.loading import locate_declaration
from quizprop.questions.question import Part, Question
from quizprop.questions.solving import solve


def marking_faults(template: Template, question: Question) -> Iterator[str]:
    parts = [part for part in question.parts if part.kind != "written"]
    key = {part.label: _respelled(part) for part in parts}

    def fault(name: str, message: str) -> str:
        return f"{locate_declaration(template, name)}: {message}"

    marks, calculator = mark_question(question, key), Calculator(question)
    for part in parts:
        carries = [formula for formula in (part.formula, part.other_formula) if calculator.inputs[formula]]
        if not all(_leads_to_key(formula, part, calculator) for formula in carries):
            yield fault(
                part.name, f"the follow-through of {part.name!r} does not give its key, {part.answer}"
            )
        if marks[part.label].verdict != "right":
            yield fault(
                part.name,
                f"the key of {part.name!r}, {part.answer}, fails its own marking: {marks[part.label].reason}",
            )
        for mistake in part.mistakes:
            mark = mark_question(question, key | {part.label: mistake.answer})[part.label]
            if mark.verdict == "right":
                yield fault(mistake.id, f"the mistake {mistake.id!r} passes as right in {part.name!r}")
            elif mark.mistake != mistake.id:
                yield fault(
                    mistake.id,
                    f"the mistake {mistake.id!r} is not recognised in {part.name!r}: {mark.reason}",
                )

    for label, mark in mark_question(question, typed := key | _rounding_as_told(question)).items():
        if label in key and marks[label].verdict == "right" and mark.verdict != "right":
            name = next(part.name for part in parts if part.label == label)
            yield fault(
                name,
                f"a student who rounds as told loses marks in {name!r}, with {typed[label] or 'no answer'}",
            )


def _respelled(part: Part) -> str:
    """The key spelt a little differently, since the marker takes its exact text on trust."""
    return part.answer if part.kind == "code" else part.answer.lower() if part.options else f"= {part.answer}"


def _leads_to_key(formula: str, part: Part, calculator: Calculator) -> bool:
    """Whether a part's follow-through gives its key when every earlier answer is the key."""
    rule, keys = part.rule, list(map(calculator.truth, calculator.inputs[formula]))
    if isinstance(rule, Formula):
        return rule.means(part.answer, calculator.written_out(formula, keys))
    result = calculator.result(formula, keys)
    if isinstance(rule, Choice):
        return bool(result == [index in rule.right for index in range(len(rule.options))])
    return isinstance(rule, Numeric) and fits(result, part) and rule.matches(rule.value, result)


def _rounding_as_told(question: Question) -> dict[str, str]:
    """The answers of a student who goes on from each rounded answer."""
    scope, typed = dict(question.given), {}

    for part in question.parts:
        if isinstance(rule := part.rule, Integer | Number | Array | Shape):
            try:
                rule = rule.with_value(solve(part.formula, question, scope)) if part.formula else rule
                typed[part.label] = rule.text
            except (FormulaError, ValueError):
                typed[part.label] = ""  # they are stuck, as when a rounded value is a divisor of 0
            scope[part.name] = rule.rounded
    return typed
