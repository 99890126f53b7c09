"""Which of the machine's confident readings stand by themselves.

That is decided at each scoring, since keys get corrected and answers get accepted. A reading stands if it is
right, a named mistake, or far from any answer that would earn more.
"""

from quizprop.answers import Mark
from quizprop.answers.numeric import Numeric
from quizprop.grading.entries import Accept
from quizprop.grading.marking import mark_answers, typed_answers
from quizprop.grading.near_misses import NearMisses
from quizprop.grading.records import Records, Script
from quizprop.papers.index import part_id
from quizprop.questions.former_ids import known_ids
from quizprop.questions.question import Part, Question


def mark_readings(
    script: Script, code: str, question: Question, records: Records, short_credit: float
) -> dict[str, Mark]:
    """Mark a question of the paper `code`, adding to the script's doubts each reading that does not stand."""
    marks, near_misses = mark_answers(script, question, short_credit), None
    for part in question.parts if script.by_machine else ():
        id, mark = part_id(question, part), marks[part.label]
        if id not in script.by_machine or id in script.doubts or not _may_be_misread(part, mark):
            continue
        near_misses = near_misses or NearMisses(question, typed_answers(script, question), short_credit)
        if doubt := _doubt(part, question, code, script, mark, records, near_misses):
            script.doubts[id] = doubt
            if part is not question.parts[-1]:  # later parts may hang on it
                marks, near_misses = mark_answers(script, question, short_credit), None
    return marks


def _may_be_misread(part: Part, mark: Mark) -> bool:
    """Bubbles that are read for sure stand whatever they earn, as they have no look-alikes."""
    loses_marks = mark.verdict in ("wrong", "partial") and not mark.mistake
    return mark.unreadable or (loses_marks and isinstance(part.rule, Numeric))


def _doubt(
    part: Part,
    question: Question,
    code: str,
    script: Script,
    mark: Mark,
    records: Records,
    near_misses: NearMisses,
) -> str:
    if mark.unreadable:
        return mark.reason
    id = part_id(question, part)
    second_keys = [one.answer for one in records.rulings("accept", id, code) if isinstance(one, Accept)]
    if any(part.rule.means(typed_answers(script, question)[part.label], key) for key in second_keys):
        return ""
    earning = [
        mistake
        for mistake in part.mistakes
        if mistake.credit > mark.credit
        or any(records.rulings("credit", id, name) for name in known_ids(question.template, mistake.id))
    ]
    accepted = [*second_keys, *records.answers_with_points(id, code)]
    return near_misses.doubt(part, script.answers[id], mark.credit, earning, accepted)
