"""The marks of one question. Grading, practice and the marking desk all get theirs here."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np
from msgspec import structs

from quizprop.answers import Array, Choice, Formula, Mark
from quizprop.answers.array import MEETS_CONDITION
from quizprop.answers.choice import in_letters
from quizprop.answers.mark import BLANK, RIGHT, earning, unreadable
from quizprop.answers.numeric import SHORT_CREDIT, Numeric
from quizprop.answers.typed.style import Asked
from quizprop.answers.typed.wording import is_mislabelled
from quizprop.marking.candidates import fits, is_near
from quizprop.marking.carrying import Working
from quizprop.marking.conditions import options_that_hold
from quizprop.marking.hidden_digits import is_within_hidden_digits
from quizprop.questions.question import Mistake, Part, Question

CARRIED = Mark("right", 1.0, "Right, given the earlier answers.", carried=True)
MISLABELLED = unreadable("The answer is labelled as another quantity.")
# Ways of carrying that are tried for each mistake, while they come within this share of the answer.
# Missing one loses only the mistake's name.
MISTAKE_TRIES = 3
MISTAKE_REACH = 0.25


def mark_question(
    question: Question, typed: Mapping[str, str], short_credit: float = SHORT_CREDIT
) -> dict[str, Mark]:
    """A mark for each part, by label. A label that `typed` lacks is blank."""
    marks, typed = {}, dict(typed)
    known: dict[str, list[Any]] = {}
    working, wording, solution = None, question.wording, question.whole_solution
    for part in question.parts:
        text, rule = typed.get(part.label), part.rule
        if not text:
            mark = BLANK
        elif type(rule) is Formula and is_mislabelled(text, question.asked(part)):
            mark, typed[part.label] = MISLABELLED, ""
        elif not isinstance(rule, Numeric):
            if len(text) > 1 and (options := part.options):  # later parts go on with the same reading
                text = typed[part.label] = in_letters(text, options, question.asked(part))
            mark = _mark_by_meaning(part, text)
            if part.formula and mark.verdict in ("wrong", "partial"):
                working = working or Working(question, typed, known)
                mark = _carried_by_meaning(part, text, mark, working)
        elif readings := rule.readings(text, Asked(part.prompt, wording, solution)):
            known[part.label] = readings
            mark = rule.mark_readings(readings, short_credit)
            if mark is not RIGHT and mark is not MEETS_CONDITION:
                working = working or Working(question, typed, known)
                mark = _reconsider(part, rule, readings, mark, working, short_credit)
        else:
            known[part.label] = []
            mark = rule.mark(text, question.asked(part))  # which says why it could not be read
        marks[part.label] = mark
    return marks


def _reconsider(
    part: Part, rule: Numeric, readings: list[Any], mark: Mark, working: Working, short_credit: float
) -> Mark:
    """A number that is not the key may be carried, a named mistake, or partly right, in that order."""
    if type(rule) is Array and rule.accept:
        mark = CARRIED if _meets_carried_condition(part, rule, readings, working) else mark
    else:
        mark = _carried(part, rule, readings, mark, working, short_credit)
    if mark is CARRIED:
        return mark
    return _mistake(part, rule, readings) or _carried_mistake(part, rule, readings, working) or mark


def _carried(
    part: Part, rule: Numeric, readings: list[Any], mark: Mark, working: Working, short_credit: float
) -> Mark:
    """The better of `mark` and what the answer earns on the student's own earlier ones."""
    if part.other_formula:
        other_way = structs.replace(part, formula=part.other_formula, other_formula="")
        mark = _carried(other_way, rule, readings, mark, working, short_credit)
    if mark is CARRIED or not working.calculator.inputs[part.formula] or working.is_filler(part):
        return mark
    best = mark
    if (as_typed := working.as_typed(part)) is not None:
        if (found := rule.best(readings, as_typed, short_credit)) is RIGHT:
            return CARRIED
        best = found if found.credit > best.credit else best
    likeliest = None
    for outcome in working.outcomes(part.name, part.formula):
        likeliest = likeliest or outcome
        if outcome.data is not as_typed:
            if (found := rule.best(readings, outcome.data, short_credit)) is RIGHT:
                return CARRIED
            best = found if found.credit > best.credit else best
    if likeliest and is_within_hidden_digits(part, likeliest.data, working):
        return CARRIED
    return mark if best is mark else _on_earlier_answers(best)


def _meets_carried_condition(part: Part, rule: Array, readings: list[Any], working: Working) -> bool:
    """Whether an open array meets its condition on the student's own earlier answers."""
    if len(working.calculator.inputs[rule.accept]) < 2 or not any(fits(one, part) for one in readings):
        return False  # its condition names no part but itself, or the answer has another size
    return any(np.all(outcome.data) for outcome in working.outcomes(part.name, rule.accept))


def _carried_by_meaning(part: Part, text: str, mark: Mark, working: Working) -> Mark:
    """The better of `mark` and what a formula or a choice earns on the student's own earlier answers."""
    rule = part.rule
    if part.number:  # an option is right or wrong, and never one digit short
        as_typed = working.parts[part.name]
        found = _carried(as_typed, part.number, working.readings(as_typed), mark, working, short_credit=0)
        return CARRIED if found is CARRIED else mark
    for outcome in working.outcomes(part.name, part.formula):
        if isinstance(rule, Formula) and rule.means(text, outcome.data):
            return CARRIED
        if isinstance(rule, Choice) and (options := options_that_hold(outcome)):
            for right in [options] if rule.many else [[option] for option in options]:
                if (found := structs.replace(rule, right=right).mark(text)) is RIGHT:
                    return CARRIED
                mark = _on_earlier_answers(found) if found.credit > mark.credit else mark
    return mark


def _mistake(part: Part, rule: Numeric, readings: list[Any]) -> Mark | None:
    for mistake in part.mistakes:
        for key in rule.readings(mistake.answer) if mistake.value is None else (mistake.value,):
            for reading in readings:
                if rule.matches(reading, key):
                    return _named(mistake)
    return None


def _carried_mistake(part: Part, rule: Numeric, readings: list[Any], working: Working) -> Mark | None:
    for mistake in part.mistakes:
        if not (inputs := working.calculator.inputs[mistake.formula]):
            continue
        slips = [values for values in map(working.candidates, inputs) if values[0].slipped]
        if not slips and fits(mistake.value, part) and not _in_reach(readings, mistake.value, part):
            continue  # every try would be a rounding of its value
        only_rounding = all(len(values) == 1 for values in slips)  # nothing else sets the tries apart
        for outcome in islice(working.outcomes(part.name, mistake.formula), MISTAKE_TRIES):
            if any(rule.matches(reading, outcome.data) for reading in readings):
                return structs.replace(_named(mistake), carried=True)
            if only_rounding and not _in_reach(readings, outcome.data, part):
                break
    return None


def _in_reach(readings: list[Any], key: Any, part: Part) -> bool:
    return any(is_near(reading, key, part, MISTAKE_REACH) for reading in readings)


def _mark_by_meaning(part: Part, text: str) -> Mark:
    """The key comes first, so a declared mistake can never take marks from a right answer."""
    mark = part.rule.mark(text)
    if mark.verdict in ("right", "blank"):
        return mark
    for mistake in part.mistakes:
        if text.strip() == mistake.answer:
            return _named(mistake)
    return next((_named(one) for one in part.mistakes if part.rule.means(text, one.answer)), mark)


def _named(mistake: Mistake) -> Mark:
    return _mistake_mark(mistake.id, mistake.credit, mistake.explanation)


@lru_cache(maxsize=1024, typed=True)
def _mistake_mark(id: str, credit: float, explanation: str) -> Mark:
    return structs.replace(earning(credit, " ".join(explanation.split())), mistake=id)


def _on_earlier_answers(mark: Mark) -> Mark:
    reason = f"{mark.reason.removesuffix('.')}, given the earlier answers."
    return structs.replace(mark, reason=reason, carried=True)
