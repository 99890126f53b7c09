"""Follow-through into parts that are right by a condition: the options of a choice, and open arrays."""

from collections.abc import Iterator

from quizprop.marking.calculator import Calculator
from quizprop.marking.candidates import Value, trials
from quizprop.marking.trivial import shows_no_work


def tried_conditions(calculator: Calculator, formula: str, candidates: list[list[Value]]) -> Iterator[Value]:
    """Which conditions hold, on each combination of candidates whose slips show some work."""
    inputs = calculator.inputs[formula]
    for values in trials(candidates):
        slips = {name: value.data for name, value in zip(inputs, values, strict=True) if value.slipped}
        if any(
            shows_no_work(slips[name], calculator.parts[name], calculator.question.given)
            for name in slips.keys() & calculator.parts.keys()
        ):
            continue
        if (result := calculator.result(formula, [value.data for value in values])) is not None:
            yield Value(result, bool(slips))


def options_that_hold(outcome: Value) -> list[int]:
    """The options that a choice's conditions point to. Pointing to all of them is pointing to none."""
    return [] if all(outcome.data) else [index for index, holds in enumerate(outcome.data) if holds]
