"""Follow-through: credit for an answer that is right given the student's own earlier answers.

Nobody writes down whether they went on with 0.693, with 0.69315 or with all that their calculator held.
So each earlier part and step has a short list of *candidates*. A part's formula gives a *result* on each
combination of them, and the answer is judged against every result as if that were the key.
"""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

import numpy as np
from msgspec import structs

from quizprop.answers import AnyAnswer, Array, Choice, Formula, Integer, Mark, Number, Shape, typed
from quizprop.answers.formulas import FormulaError
from quizprop.answers.formulas.inlining import inlined
from quizprop.answers.mark import RIGHT, WRONG
from quizprop.answers.numeric import Numeric
from quizprop.locale import message, sentences
from quizprop.marking import rounded, trivial
from quizprop.marking.candidates import (
    MAX_CANDIDATES,
    Candidate,
    Inputs,
    are_all_keys,
    can_stand_for,
    combinations,
    distinct,
    of_chosen_option,
    options_that_hold,
    with_working_digits,
)
from quizprop.marking.typed_answers import TypedAnswers
from quizprop.questions.question import Mistake, Part
from quizprop.questions.solving import inputs_of, key_of, result_of

FOLLOWS_THROUGH = Mark("right", 1.0, message("Right, given the earlier answers."), carried=True)
# A declared mistake is tried on this many combinations, while its results come within this share of the
# answer. Missing one loses only the mistake's name.
MISTAKE_TRIES = 3
MISTAKE_REACH = 0.25


class FollowThrough:
    """Follow-through for one student's answers to one question. Each section below calls the next."""

    def __init__(self, answers: TypedAnswers) -> None:
        self._answers, self._question = answers, answers.question
        self._parts = {part.name: part for part in answers.question.parts}
        self._candidates: dict[str, list[Candidate]] = {}

    # Judging an answer against the results

    def mark(self, part: Part, short_credit: float) -> Mark:
        """Return the best mark that the answer earns on the student's own earlier answers."""
        best = WRONG
        for formula in reversed(part.follows):
            for mark in self._marks(part, formula, short_credit):
                if mark is RIGHT:
                    return FOLLOWS_THROUGH
                if mark.credit > best.credit:
                    best = mark
        if best is WRONG:
            return WRONG
        reason = sentences(best.reason, message("This is judged on the earlier answers."))
        return structs.replace(best, reason=reason, carried=True)

    def mistake(self, part: Part) -> Mistake | None:
        """Find a declared mistake that gives this numeric answer when it is made on the earlier answers."""
        rule = part.rule
        if not isinstance(rule, Numeric):
            return None
        readings = self._answers.readings(part)

        def is_in_reach(value: Any) -> bool:
            return any(rounded.is_near(reading, value, rule, MISTAKE_REACH) for reading in readings)

        for mistake in part.mistakes:
            if are_all_keys(inputs := self._inputs(mistake.formula)):
                continue
            wrong_inputs = [candidates for candidates in inputs.values() if candidates[0].is_error]
            if not wrong_inputs and can_stand_for(mistake.value, rule) and not is_in_reach(mistake.value):
                continue  # every result would be a rounding of the mistake's own value
            only_rounding_varies = all(len(candidates) == 1 for candidates in wrong_inputs)
            for result in islice(self._results(mistake.formula, part, inputs), MISTAKE_TRIES):
                if any(rule.matches(reading, result.value) for reading in readings):
                    return mistake
                if only_rounding_varies and not is_in_reach(result.value):
                    break
        return None

    def _marks(self, part: Part, formula: str, short_credit: float) -> Iterator[Mark]:
        """Mark the answer against each result of one formula."""
        if are_all_keys(inputs := self._inputs(formula)):
            return
        rule, readings = _rule_of(part), self._answers.readings(part)
        text, asked = self._answers.text(part), self._answers.asked(part)
        results = (result.value for result in self._results(formula, part, inputs))
        if isinstance(rule, Formula):
            yield from (RIGHT for result in results if rule.means(text, result, asked))
        elif isinstance(rule, Choice):
            for options in filter(None, map(options_that_hold, results)):
                for right in [options] if rule.many else [[option] for option in options]:
                    yield structs.replace(rule, right=right).mark(text, asked)
        elif isinstance(rule, Array) and rule.accept:  # the formula is a condition on the answer itself
            uses_earlier_parts = len(inputs) > 1
            if uses_earlier_parts and any(can_stand_for(reading, rule) for reading in readings):
                yield from (RIGHT for holds in results if np.all(holds))
        elif isinstance(rule, Numeric) and readings and not self._repeats_constant(readings[0], formula):
            if (likeliest := next(results, None)) is None:
                return
            for result in chain([likeliest], results):
                # An option is right or wrong, and never one digit short.
                yield rule.best(readings, result, 0 if part.number else short_credit)
            if rounded.is_within_hidden_digits(readings, likeliest, rule, formula, inputs, self._question):
                yield RIGHT

    def _repeats_constant(self, reading: Any, formula: str) -> bool:
        """Whether the answer is all 0s or all 1s, and so is every error before it. That shows no work."""
        if (constant := trivial.zero_or_one(reading)) is None:
            return False
        earlier = (self._candidates_for(name)[0] for name in self._parts_behind(formula))
        return {trivial.zero_or_one(one.value) for one in earlier if one.is_error} == {constant}

    def _parts_behind(self, formula: str) -> set[str]:
        """Name the parts that a formula draws on, directly or through other parts and steps."""
        found: set[str] = set()
        waiting = inputs_of(formula, self._question)
        while waiting:
            if (name := waiting.pop()) not in found:
                found.add(name)
                waiting += inputs_of(self._formula_of(name), self._question)
        return found & self._parts.keys()

    # Results: a formula on each combination of candidates

    def results(self, formula: str, part: Part | None) -> Iterator[Candidate]:
        """Yield what a formula gives on the student's own earlier answers, the likeliest first.

        `part` is the one that the formula works out, or None for a step. The key itself is left out.
        """
        return self._results(formula, part, self._inputs(formula))

    def _results(self, formula: str, part: Part | None, inputs: Inputs) -> Iterator[Candidate]:
        for combination in combinations(inputs):
            values = {name: candidate.value for name, candidate in combination.items()}
            errors = [name for name, candidate in combination.items() if candidate.is_error]
            if (result := self._result(formula, part, values, errors)) is not None:
                yield Candidate(result, is_error=bool(errors))

    def _result(self, formula: str, part: Part | None, values: dict[str, Any], errors: list[str]) -> Any:
        """Work a formula out on one combination. None if it fails, or if the errors leave no work to do."""
        question, rule = self._question, part and _rule_of(part)
        if part and isinstance(rule, Formula):  # the result is a formula too, with the values written in
            try:
                written = inlined(formula, question.given | values)
            except FormulaError:
                return None
            return None if trivial.is_trivial_formula(written, rule, part.source) else written
        if isinstance(rule, Choice) or (isinstance(rule, Array) and formula == rule.accept):  # conditions
            for name in self._parts.keys() & errors:
                if trivial.shows_no_work(values[name], self._parts[name], question.given):
                    return None
            return result_of(formula, question, values)
        result = result_of(formula, question, values)
        if result is None or (rule and not can_stand_for(result, rule)):
            return None
        return None if errors and trivial.is_trivial(formula, result, values, errors, question) else result

    def _inputs(self, formula: str) -> Inputs:
        return {name: self._candidates_for(name) for name in inputs_of(formula, self._question)}

    # Candidates: what the student may have gone on with

    def _candidates_for(self, name: str) -> list[Candidate]:
        """List the values that the student may have used for a part or step, the likeliest first."""
        if name not in self._candidates:
            key = Candidate(key_of(name, self._question), is_key=True)
            self._candidates[name] = [key]  # ends a circle of steps in a damaged key
            self._candidates[name] = distinct(self._find_candidates(name, key), key)
        return self._candidates[name]

    def _find_candidates(self, name: str, key: Candidate) -> list[Candidate]:
        if part := self._parts.get(name):
            rule = _rule_of(part)
            if isinstance(rule, Numeric) and self._answers.readings(part):
                return self._from_number(part, rule, key)
            if isinstance(rule, Choice):
                return self._from_choice(part, rule, key)
            if isinstance(rule, Formula) and (formulas := self._from_formula(part, rule, key)) is not None:
                return formulas
        # A step, or a part with no answer: nothing was written, but it may have been worked out.
        return with_working_digits([*self.results(self._formula_of(name), part), key])

    def _from_number(self, part: Part, rule: Numeric, key: Candidate) -> list[Candidate]:
        """List the answer as typed, and the values that it may be a rounding of."""
        readings = [
            list(reading) if isinstance(reading, tuple) else reading  # a shape
            for reading in self._answers.readings(part)
            if can_stand_for(reading, rule)
        ]
        if isinstance(rule, Array) and rule.accept:
            return [Candidate(reading, is_error=not rule.meets_condition(reading)) for reading in readings]
        if not readings or (readings[0] == key.value and isinstance(rule, (Integer, Shape))):
            return [key]

        results = list(self.results(part.formula, part))
        right_values = [*results[:1], key, *results[1:]]
        for reading in readings:
            if matched := [one for one in right_values if rule.matches(reading, one.value)][:MAX_CANDIDATES]:
                as_typed = Candidate(reading, is_error=all(one.is_error for one in matched))
                return [as_typed, *with_working_digits(matched)]

        if isinstance(rule, (Number, Array)) and rule.tolerance:
            # A wrong answer may be a rough rounding of the key or of a named mistake, whose digits were kept.
            sources = [one.value for one in right_values[:2]]
            for mistake in part.mistakes:
                if can_stand_for(mistake.value, rule):
                    sources.append(mistake.value)
                sources += [result.value for result in islice(self.results(mistake.formula, part), 2)]
            restored = [rounded.with_digits_of(source, readings[0], rule) for source in sources]
            readings += [value for value in restored if value != readings[0]]
        return [Candidate(reading, is_error=True) for reading in readings]

    def _from_choice(self, part: Part, rule: Choice, key: Candidate) -> list[Candidate]:
        """List the chosen option or, if there is none, the options that the earlier answers point to."""
        if chosen := self._answers.chosen(part):
            return of_chosen_option(part, rule, chosen[0])
        pointed_to = [
            Candidate(part.option_ids[index], result.is_error)
            for result in self.results(part.formula, part)
            for index in options_that_hold(result.value)
        ]
        return [*pointed_to, key]

    def _from_formula(self, part: Part, rule: Formula, key: Candidate) -> list[Candidate] | None:
        """List the readings of a typed formula that leave work to do. None if it cannot be read."""
        text, asked = self._answers.text(part), self._answers.asked(part)
        if not (readings := rule.readings(text)) or typed.is_mislabelled(text, asked):
            return None
        if rule.mark(text).verdict == "right":
            return [key]
        return [
            Candidate(reading, is_error=True)
            for reading in readings
            if not trivial.is_trivial_formula(reading, rule, part.source)
        ]

    def _formula_of(self, name: str) -> str:
        """Return the formula of a part or step. Empty if it is a plain value."""
        step = self._parts[name].formula if name in self._parts else self._question.steps[name]
        return step if isinstance(step, str) else ""


def _rule_of(part: Part) -> AnyAnswer:
    """Return the rule to follow through with. A number set as multiple choice counts as a typed one."""
    return part.number or part.rule
