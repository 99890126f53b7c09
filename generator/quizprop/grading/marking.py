"""The marks of one question. Grading, practice and the marking desk all get theirs here."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import chain, islice
from typing import Any

from msgspec import structs

from quizprop.answers import Array, Mark
from quizprop.answers.array import MEETS_CONDITION
from quizprop.answers.mark import BLANK, RIGHT, earning
from quizprop.answers.numeric import SHORT_CREDIT, Numeric
from quizprop.grading.carrying import Working
from quizprop.questions.question import Mistake, Part, Question

CARRIED = Mark("right", 1.0, "Right, given the earlier answers.", carried=True)
MISTAKE_TRIES = 3  # ways of carrying that are tried for each mistake; missing one loses only its name


def mark_question(
    question: Question, typed: Mapping[str, str], short_credit: float = SHORT_CREDIT
) -> dict[str, Mark]:
    """A mark for each part, by label. A label that `typed` lacks is blank."""
    marks = {}
    working = None
    for part in question.parts:
        text, rule = typed.get(part.label, ""), part.rule
        if not text:
            mark = BLANK
        elif not isinstance(rule, Numeric):
            mark = _mark_by_meaning(part, text)
        elif readings := rule.readings(text):
            mark = rule.mark_readings(readings, short_credit)
            if mark is not RIGHT and mark is not MEETS_CONDITION:
                working = working or Working(question, typed)
                mark = _reconsider(part, rule, readings, mark, working, short_credit)
        else:
            mark = rule.mark(text)  # which says why it could not be read
        marks[part.label] = mark
    return marks


def _reconsider(
    part: Part, rule: Numeric, readings: list[Any], mark: Mark, working: Working, short_credit: float
) -> Mark:
    """A number that is not the key may be carried, a named mistake, or partly right, in that order."""
    working.known_readings[part.label] = readings
    is_open = isinstance(rule, Array) and rule.accept
    if not is_open and working.has_inputs(part.formula) and not working.is_filler(part):
        for key in chain(working.as_typed(part), working.results(part, part.formula)):
            carried = rule.best(readings, key, short_credit)
            if carried is RIGHT:
                return CARRIED
            if carried.credit > mark.credit:
                mark = structs.replace(carried, reason=_on_earlier_answers(carried.reason), carried=True)
        if working.is_within_hidden_digits(part):
            return CARRIED

    for mistake in part.mistakes:
        for key in rule.readings(mistake.answer) if mistake.value is None else (mistake.value,):
            for reading in readings:
                if rule.matches(reading, key):
                    return _named(mistake)
    for mistake in part.mistakes:
        for key in islice(working.results(part, mistake.formula), MISTAKE_TRIES):
            if any(rule.matches(reading, key) for reading in readings):
                return structs.replace(_named(mistake), carried=True)
    return mark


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


def _on_earlier_answers(reason: str) -> str:
    return f"{reason.removesuffix('.')}, given the earlier answers."
