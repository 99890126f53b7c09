"""Marking a script's answers, some of which may be in doubt. No decision counts yet.

Programs may import `mark_question` from here too.
"""

from collections.abc import Mapping
from itertools import islice, product

from quizprop.answers.mark import Mark
from quizprop.grading.records import Script
from quizprop.locale import message
from quizprop.marking.marks import mark_question
from quizprop.questions.question import Question
from quizprop.questions.solving import inputs_of

_TRIES = 32  # combinations of rival readings within one question


def mark_answers(
    script: Script, question: Question, ids: Mapping[str, str], short_credit: float
) -> dict[str, Mark]:
    """Mark one question of a script, by label. `ids` gives each of its labels the class-wide id.

    An answer whose follow-through is in doubt goes to review.
    """
    typed = {
        label: script.answers[id]
        for label, id in ids.items()
        if id in script.answers and id not in script.doubts
    }
    if script.doubts.keys().isdisjoint(ids.values()):
        return mark_question(question, typed, short_credit)
    return _mark_despite_doubts(question, typed, script, ids, short_credit)


def _mark_despite_doubts(
    question: Question, typed: Mapping[str, str], script: Script, ids: Mapping[str, str], short_credit: float
) -> dict[str, Mark]:
    """Mark once for each way of settling the conflicts, and keep the marks that come out the same."""
    doubted = [part for part in question.parts if ids[part.label] in script.doubts]
    rivals = {part.label: texts for part in doubted if (texts := script.conflicts.get(ids[part.label]))}
    unknown = {part.name for part in doubted if part.label not in rivals}
    trials = [
        mark_question(question, {**typed, **dict(zip(rivals, texts, strict=True))}, short_credit)
        for texts in islice(product(*rivals.values()), _TRIES)
    ]
    earlier = ", ".join(ids[part.label] for part in doubted)
    marks = dict(trials[0])
    for part in question.parts:
        outcomes = {(trial[part.label].verdict, trial[part.label].credit) for trial in trials}
        may_follow_unknown = marks[part.label].verdict in ("wrong", "partial") and any(
            unknown & _inputs(question, formula) for formula in part.follows
        )
        if len(outcomes) > 1 or may_follow_unknown:
            reason = message("Its follow-through depends on how {parts} is read.", parts=earlier)
            marks[part.label] = Mark("review", 0.0, reason)
    return marks


def _inputs(question: Question, formula: str) -> set[str]:
    """The earlier parts that a formula uses, itself or through steps."""
    names = inputs_of(formula, question)
    steps = (step for name in names if isinstance(step := question.steps.get(name), str))
    return set(names).union(*(_inputs(question, step) for step in steps))
