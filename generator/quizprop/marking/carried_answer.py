"""What a student would write in a part by going on correctly from their own earlier answers."""

from collections.abc import Mapping
from string import ascii_uppercase

from msgspec.structs import replace

from quizprop.answers import Choice, Formula
from quizprop.answers.numeric import Numeric
from quizprop.marking.candidates import options_that_hold
from quizprop.marking.follow_through import FollowThrough
from quizprop.marking.marks import mark_question
from quizprop.marking.typed_answers import TypedAnswers
from quizprop.questions.question import Part, Question


def carried_answer(question: Question, part: Part, typed: Mapping[str, str]) -> str:
    """Give an answer that is right only by follow-through from the other parts' `typed` answers, if there is one."""
    if not part.formula or part.rule.is_example:
        return ""
    for text in _answers_to_try(part, FollowThrough(TypedAnswers(question, typed))):
        mark = mark_question(question, {**typed, part.label: text})[part.label]
        if mark.verdict == "right" and mark.carried:
            return text
    return ""


def _answers_to_try(part: Part, follow_through: FollowThrough) -> list[str]:
    """List each option of a single choice, or else the likeliest result of follow-through."""
    rule = part.rule
    if isinstance(rule, Choice) and not rule.many:
        return list(ascii_uppercase[: len(rule.options)])
    if not (likeliest := next(follow_through.results(part.formula, part), None)):
        return []
    try:
        if isinstance(rule, Choice):
            return [replace(rule, right=options_that_hold(likeliest.value)).text]
        return [replace(rule, value=likeliest.value).text] if isinstance(rule, Numeric | Formula) else []
    except ValueError:  # such as a count that is no longer whole
        return []
