"""Which of the machine's confident readings stand by themselves.

That is decided at each scoring, since keys get corrected and answers get accepted. A reading stands if it is
right, or far from any answer that would earn more. A named mistake is no exception: a lost minus looks like one.
"""

from quizprop.answers import Mark
from quizprop.answers.numeric import Numeric
from quizprop.grading.entries import Accept
from quizprop.grading.marking import hangs_on, mark_answers, typed_answers
from quizprop.grading.near_misses import Earning, NearMisses
from quizprop.grading.records import Records, Script
from quizprop.papers.index import part_id
from quizprop.questions.former_ids import known_ids
from quizprop.questions.question import Part, Question


def mark_readings(
    script: Script, code: str, question: Question, records: Records, short_credit: float
) -> dict[str, Mark]:
    """Mark a question of the paper `code`, adding to the script's doubts each reading that does not stand."""
    marks = mark_answers(script, question, short_credit)
    for part in question.parts if script.by_machine else ():
        id, mark = part_id(question, part), marks[part.label]
        is_waiting = id in script.doubts or (mark.verdict == "review" and not mark.unreadable)
        if id not in script.by_machine or is_waiting or mark.verdict == "right":
            continue
        cautions = (entry.caution for entry in records.readings(script.id, id))
        doubt = mark.reason if mark.unreadable else next(filter(None, cautions), "")
        # Bubbles that are read for sure have no look-alikes, and stand whatever they earn.
        if not doubt and isinstance(part.rule, Numeric) and mark.verdict != "blank":
            near_misses = NearMisses(question, typed_answers(script, question), short_credit)
            doubt = near_misses.doubt(part, mark.credit, _also_earning(part, question, code, mark, records))
            if not doubt and not mark.mistake:
                doubt = _unfollowed(part, question, marks)
        if doubt:
            script.doubts[id] = doubt
            if part is not question.parts[-1]:  # later parts may hang on it
                marks = mark_answers(script, question, short_credit)
    return marks


def _unfollowed(part: Part, question: Question, marks: dict[str, Mark]) -> str:
    """A wrong answer that is misread would cost a later part its follow-through, however far it is from the key."""
    for later in question.parts:
        mark = marks[later.label]
        if later is not part and not mark.mistake and hangs_on(question, later, mark, {part.name}):
            return f"It is wrong, and {part_id(question, later)} does not follow from it as it was read."
    return ""


def _also_earning(part: Part, question: Question, code: str, mark: Mark, records: Records) -> Earning:
    """What may earn more than this mark, besides the key and follow-through."""
    id = part_id(question, part)
    mistakes = [
        mistake
        for mistake in part.mistakes
        if mistake.id != mark.mistake
        if mistake.credit > mark.credit
        or any(records.rulings("credit", id, name) for name in known_ids(question.template, mistake.id))
    ]
    second_keys = [one.answer for one in records.rulings("accept", id, code) if isinstance(one, Accept)]
    return Earning(mistakes, second_keys, records.answers_with_points(id, code))
