"""The marks of one question. Grading, practice and the marking desk all get theirs here."""

from collections.abc import Mapping
from itertools import islice
from typing import Any

from msgspec import structs

from quizprop.answers import Array, Mark
from quizprop.answers.mark import RIGHT, earning
from quizprop.answers.numeric import SHORT_CREDIT, Numeric
from quizprop.grading.carrying import Working
from quizprop.questions.question import Mistake, Part, Question

CARRIED = Mark("right", 1.0, "Right, given the earlier answers.", carried=True)
MISTAKE_TRIES = 4  # ways of carrying that are tried for each mistake; missing one loses only its name


def mark_question(
    question: Question, typed: Mapping[str, str], short_credit: float = SHORT_CREDIT
) -> dict[str, Mark]:
    """A mark for each part, by label. A label that `typed` lacks is blank."""
    marks = {}
    working = None
    for part in question.parts:
        text = typed.get(part.label, "")
        mark = part.rule.mark(text)
        if mark.verdict not in ("right", "blank"):
            if not isinstance(part.rule, Numeric):
                mark = _named_by_meaning(part, text) or mark
            elif mark.verdict != "review":
                working = working or Working(question, typed)
                mark = _reconsider(part, part.rule, mark, working, short_credit)
        marks[part.label] = mark
    return marks


def _reconsider(part: Part, rule: Numeric, mark: Mark, working: Working, short_credit: float) -> Mark:
    """A number that is not the key may be carried, a named mistake, or partly right, in that order."""
    readings = working.readings(part)
    is_open = isinstance(rule, Array) and bool(rule.accept)
    if mark.verdict == "partial":
        mark = rule.best(readings, rule.value, short_credit)
    for key in () if is_open else working.results(part, part.formula):
        carried = rule.best(readings, key, short_credit)
        if carried.credit > mark.credit:
            mark = structs.replace(carried, reason=_on_earlier_answers(carried.reason), carried=True)
        if carried is RIGHT:
            return CARRIED
    if not is_open and working.is_within_hidden_digits(part):
        return CARRIED

    def matches(key: Any) -> bool:
        return rule.best(readings, key, 0.0) is RIGHT

    for mistake in part.mistakes:
        if any(map(matches, rule.readings(mistake.answer) if mistake.value is None else [mistake.value])):
            return _named(mistake)
    for mistake in part.mistakes:
        if any(map(matches, islice(working.results(part, mistake.formula), MISTAKE_TRIES))):
            return structs.replace(_named(mistake), carried=True)
    return mark


def _named_by_meaning(part: Part, text: str) -> Mark | None:
    for mistake in part.mistakes:
        try:
            if part.rule.with_answer(mistake.answer).mark(text).verdict == "right":
                return _named(mistake)
        except ValueError:  # a mistake that is no answer of this kind can still be typed as it stands
            if text.strip() == mistake.answer:
                return _named(mistake)
    return None


def _named(mistake: Mistake) -> Mark:
    mark = earning(mistake.credit, " ".join(mistake.explanation.split()))
    return structs.replace(mark, mistake=mistake.id)


def _on_earlier_answers(reason: str) -> str:
    return f"{reason.removesuffix('.')}, given the earlier answers."
