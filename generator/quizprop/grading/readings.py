"""Rival readings of one answer: telling two spellings of it from two answers."""

import re
from contextlib import suppress
from decimal import Decimal, InvalidOperation

from quizprop.answers.inputs import is_code
from quizprop.grading.records import Script
from quizprop.marking.marks import mark_question
from quizprop.papers.index import Papers, part_id
from quizprop.questions.question import Part, Question

_GROUPING = re.compile(r"(?<=\d)[,\s'](?=\d{3}(?!\d))")


def is_same_answer(question: Question, part: Part, one: str, other: str) -> bool:
    """Whether two texts are spellings of one answer, as `26,205` and `26205` are."""
    if one.split() == other.split() and not is_code(part.rule.input):
        return True
    if not one or not other:
        return False
    mark, rival = (mark_question(question, {part.label: text})[part.label] for text in (one, other))
    marked_alike = (mark.verdict, mark.credit) == (rival.verdict, rival.credit) and mark.verdict != "review"
    rule, asked = part.rule, question.asked(part)
    return marked_alike and rule.means(one, other, asked) and rule.means(other, one, asked)


def is_resaved(question: Question, part: Part, before: str, now: str) -> bool:
    """Whether an answer is unchanged, but for its spelling or what a spreadsheet does to a number."""
    with suppress(InvalidOperation):
        if Decimal(_GROUPING.sub("", before)) == Decimal(_GROUPING.sub("", now)):
            return True
    return is_same_answer(question, part, before, now)


def reconciled(script: Script, papers: Papers) -> Script:
    """The script without those conflicts that are only between spellings."""
    if not script.conflicts:
        return script
    agreed = {
        id: texts[0]
        for _, question in papers.questions(script.id.paper, script.variants)
        for part in question.parts
        if (texts := script.conflicts.get(id := part_id(question, part)))
        and id not in script.by_machine
        and all(is_same_answer(question, part, texts[0], text) for text in texts[1:])
    }
    return script._replace(
        answers=script.answers | agreed,
        doubts={id: doubt for id, doubt in script.doubts.items() if id not in agreed},
        conflicts={id: texts for id, texts in script.conflicts.items() if id not in agreed},
    )
