"""Marking a script's answers, some of which may be in doubt. No decision counts yet.

Programs may import `mark_question` from here too.
"""

import re
from collections.abc import Mapping
from itertools import islice, product

from quizprop.answers.mark import Mark
from quizprop.grading.records import Script
from quizprop.locale import message
from quizprop.marking.marks import mark_question
from quizprop.papers.index import part_id
from quizprop.questions.question import Part, Question
from quizprop.questions.solving import inputs_of

_TRIES = 32  # combinations of rival readings within one question
_MAY_BE_THOUSANDS = re.compile(r"(?<![\d.])(?=[1-9]\d{0,2}\.\d{3}(?!\d))")


def mark_answers(script: Script, question: Question, short_credit: float) -> dict[str, Mark]:
    """Mark one question of a script, by label. An answer whose follow-through is in doubt goes to review."""
    ids = {part.label: part_id(question, part) for part in question.parts}
    typed = typed_answers(script, question)
    if script.doubts.keys().isdisjoint(ids.values()):
        return mark_question(question, typed, short_credit)
    return _mark_despite_doubts(question, typed, script, ids, short_credit)


def typed_answers(script: Script, question: Question) -> dict[str, str]:
    """The answers to a question that are not in doubt, by label, as they are to be marked.

    Typed, 1.234 may also mean 1234. A zero before it takes that reading from a scan, whose point may be a speck.
    """
    typed = {}
    for part in question.parts:
        if (id := part_id(question, part)) in script.answers and id not in script.doubts:
            text = script.answers[id]
            typed[part.label] = _MAY_BE_THOUSANDS.sub("0", text) if id in script.by_machine else text
    return typed


def _mark_despite_doubts(
    question: Question, typed: Mapping[str, str], script: Script, ids: Mapping[str, str], short_credit: float
) -> dict[str, Mark]:
    """Mark once for each way of settling the conflicts, and keep the marks that come out the same."""
    doubted = [part for part in question.parts if ids[part.label] in script.doubts]
    # Where two scans disagree, both may be wrong.
    conflicts = {id: texts for id, texts in script.conflicts.items() if id not in script.by_machine}
    rivals = {part.label: texts for part in doubted if (texts := conflicts.get(ids[part.label]))}
    unknown = {part.name for part in doubted if part.label not in rivals}
    trials = [
        mark_question(question, {**typed, **dict(zip(rivals, texts, strict=True))}, short_credit)
        for texts in islice(product(*rivals.values()), _TRIES)
    ]
    earlier = ", ".join(ids[part.label] for part in doubted)
    marks = dict(trials[0])
    for part in question.parts:
        outcomes = {(trial[part.label].verdict, trial[part.label].credit) for trial in trials}
        if len(outcomes) > 1 or hangs_on(question, part, marks[part.label], unknown):
            reason = message("Its follow-through depends on how {parts} is read.", parts=earlier)
            marks[part.label] = Mark("review", 0.0, reason)
    return marks


def hangs_on(question: Question, part: Part, mark: Mark, names: set[str]) -> bool:
    """Whether a part loses marks that it might earn by follow-through, were these parts read otherwise."""
    loses = mark.verdict in ("wrong", "partial")
    return loses and any(names & _inputs(question, formula) for formula in part.follows)


def _inputs(question: Question, formula: str) -> set[str]:
    """The earlier parts that a formula uses, itself or through steps."""
    names = inputs_of(formula, question)
    steps = (step for name in names if isinstance(step := question.steps.get(name), str))
    return set(names).union(*(_inputs(question, step) for step in steps))
