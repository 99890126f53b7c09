"""Follow-through out of, and into, answers that are themselves formulas. Their value is their text."""

from collections.abc import Iterator

from quizprop.answers import Formula
from quizprop.marking.calculator import Calculator
from quizprop.marking.candidates import Value, trials
from quizprop.marking.trivial import is_trivial_formula
from quizprop.questions.question import Part


def wrong_formulas(part: Part, rule: Formula, readings: list[str]) -> list[Value]:
    """The readings of a wrong answer that a student can go on with."""
    return [Value(one, True) for one in readings if not is_trivial_formula(one, rule, part.source)]


def tried_formulas(
    calculator: Calculator, part: Part, rule: Formula, candidates: list[list[Value]]
) -> Iterator[Value]:
    """The formula that a part comes to, on each combination of candidates."""
    for values in trials(candidates):
        result = calculator.written_out(part.formula, [value.data for value in values])
        if result and not is_trivial_formula(result, rule, part.source):
            yield Value(result, any(value.slipped for value in values))
