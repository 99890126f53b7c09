"""The marks of one question. Grading, practice and the marking desk all get theirs here."""

from collections.abc import Mapping

from msgspec import structs

from quizprop.answers import Mark
from quizprop.answers.array import MEETS_CONDITION
from quizprop.answers.mark import BLANK, RIGHT, earning
from quizprop.answers.numeric import SHORT_CREDIT, Numeric
from quizprop.marking.follow_through import FOLLOWS_THROUGH, FollowThrough
from quizprop.marking.typed_answers import TypedAnswers
from quizprop.questions.question import Mistake, Part, Question


def mark_question(
    question: Question, typed: Mapping[str, str], short_credit: float = SHORT_CREDIT
) -> dict[str, Mark]:
    """Mark each part, and return the marks by label. A label that `typed` lacks is blank."""
    answers = TypedAnswers(question, typed)
    follow_through = FollowThrough(answers)
    return {part.label: _mark_part(part, answers, follow_through, short_credit) for part in question.parts}


def _mark_part(part: Part, answers: TypedAnswers, follow_through: FollowThrough, short_credit: float) -> Mark:
    """Try the key, then follow-through, then the declared mistakes, and last any partial credit."""
    if not answers.text(part):
        return BLANK
    rule, mark = part.rule, answers.mark(part, short_credit)
    # A number that is one digit short is "right" where that earns full credit, yet may still be a named mistake.
    if isinstance(rule, Numeric):
        if mark is RIGHT or mark is MEETS_CONDITION or mark is BLANK:
            return mark
    elif mark.verdict in ("right", "blank"):
        return mark

    named = _named_mistake(part, answers)
    if mark.verdict == "review" and not named:
        return mark
    followed = follow_through.mark(part, short_credit)
    if followed is FOLLOWS_THROUGH:
        return followed
    if named and isinstance(rule, Numeric):
        return named
    if mistake := follow_through.mistake(part):
        return structs.replace(_mark_of(mistake), carried=True)
    mark = named or mark  # a select-all answer may be a named mistake and still follow through in part
    return followed if followed.credit > mark.credit else mark


def _named_mistake(part: Part, answers: TypedAnswers) -> Mark | None:
    """Return the mark of the first declared mistake that the answer matches."""
    rule, text = part.rule, answers.text(part)
    if isinstance(rule, Numeric):
        for mistake in part.mistakes:
            values = rule.readings(mistake.answer) if mistake.value is None else [mistake.value]
            if any(rule.matches(reading, value) for value in values for reading in answers.readings(part)):
                return _mark_of(mistake)
        return None
    for mistake in part.mistakes:
        if text.strip() == mistake.answer:
            return _mark_of(mistake)
    for mistake in part.mistakes:
        if rule.means(text, mistake.answer, answers.asked(part)):
            return _mark_of(mistake)
    return None


def _mark_of(mistake: Mistake) -> Mark:
    mark = earning(mistake.credit, " ".join(mistake.explanation.split()))
    return structs.replace(mark, mistake=mistake.id)
