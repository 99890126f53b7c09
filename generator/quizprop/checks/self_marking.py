"""Marking a question's own key and mistakes, as a student would type them."""

from collections.abc import Iterator

from quizprop.answers import Choice, Formula
from quizprop.answers.formulas import FormulaError
from quizprop.answers.formulas.inlining import inlined
from quizprop.answers.numeric import Numeric
from quizprop.marking.candidates import can_stand_for
from quizprop.marking.marks import mark_question
from quizprop.questions.bank import Template
from quizprop.questions.loading import locate_declaration
from quizprop.questions.question import Part, Question
from quizprop.questions.solving import inputs_of, key_of, result_of, solve


def marking_faults(template: Template, question: Question) -> Iterator[str]:
    """Yield a line for each way in which the question marks its own answers wrongly, with its place."""
    for name, fault in _faults(question):
        yield f"{locate_declaration(template, name)}: {fault}"


def _faults(question: Question) -> Iterator[tuple[str, str]]:
    """Yield each fault after the name of the part or mistake that has it."""
    parts = [part for part in question.parts if not part.rule.needs_marker]
    key = {part.label: _respelled(part) for part in parts}
    marks = mark_question(question, key)
    for part in parts:
        formulas = [formula for formula in (part.formula, part.other_formula) if inputs_of(formula, question)]
        if not all(_leads_to_key(formula, part, question) for formula in formulas):
            yield part.name, f"the follow-through of {part.name!r} does not give its key, {part.answer}"
        if (mark := marks[part.label]).verdict != "right":
            yield part.name, f"the key of {part.name!r}, {part.answer}, fails its own marking: {mark.reason}"
        for mistake in part.mistakes:
            mark = mark_question(question, key | {part.label: mistake.answer})[part.label]
            if mark.verdict == "right":
                yield mistake.id, f"the mistake {mistake.id!r} passes as right in {part.name!r}"
            elif mark.mistake != mistake.id:
                yield (
                    mistake.id,
                    f"the mistake {mistake.id!r} is not recognised in {part.name!r}: {mark.reason}",
                )

    rounded = key | _rounding_as_told(question)
    rounded_marks = mark_question(question, rounded)
    for part in parts:
        if marks[part.label].verdict == "right" and rounded_marks[part.label].verdict != "right":
            typed = rounded[part.label] or "no answer"
            yield part.name, f"a student who rounds as told loses marks in {part.name!r}, with {typed}"


def _respelled(part: Part) -> str:
    """Spell the key a little differently, since a rule takes its key's exact text on trust."""
    if isinstance(part.rule, Numeric | Formula):
        return f"= {part.answer}"
    return part.answer.lower() if part.options else part.answer


def _leads_to_key(formula: str, part: Part, question: Question) -> bool:
    """Whether a part's follow-through gives its key when every earlier answer is the key."""
    rule, keys = part.rule, {name: key_of(name, question) for name in inputs_of(formula, question)}
    if isinstance(rule, Formula):
        try:
            return rule.means(part.answer, inlined(formula, question.given | keys))
        except FormulaError:
            return False
    result = result_of(formula, question, keys)
    if isinstance(rule, Choice):
        return bool(result == [index in rule.right for index in range(len(rule.options))])
    return isinstance(rule, Numeric) and can_stand_for(result, rule) and rule.matches(rule.value, result)


def _rounding_as_told(question: Question) -> dict[str, str]:
    """Write the answers of a student who goes on from each rounded answer."""
    scope, typed = dict(question.given), {}

    for part in question.parts:
        if isinstance(rule := part.rule, Numeric):
            try:
                rule = rule.with_value(solve(part.formula, question, scope)) if part.formula else rule
                typed[part.label] = rule.text
            except (FormulaError, ValueError):
                typed[part.label] = ""  # they are stuck, as when a rounded value is a divisor of 0
            scope[part.name] = rule.rounded
    return typed
