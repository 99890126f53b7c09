"""Rival readings of one answer: which of them are the same, and what can be marked while the rest are open."""

import re
from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from itertools import islice, product

from quizprop.answers.choice import in_letters
from quizprop.answers.mark import Mark
from quizprop.answers.numeric import Numeric
from quizprop.grading.records import Script
from quizprop.marking.calculator import Calculator
from quizprop.marking.marks import mark_question
from quizprop.papers.index import Papers, part_id
from quizprop.questions.question import Part, Question

_TRIES = 32  # combinations of rival readings within one question
_GROUPING = re.compile(r"(?<=\d)[,\s'](?=\d{3}(?!\d))")


def is_same_answer(question: Question, part: Part, one: str, other: str) -> bool:
    """Whether two texts are spellings of one answer, as `26,205` and `26205` are."""
    if one.split() == other.split() and part.kind != "code":
        return True
    if not one or not other:
        return False
    mark, rival = (mark_question(question, {part.label: text})[part.label] for text in (one, other))
    marked_alike = (mark.verdict, mark.credit) == (rival.verdict, rival.credit) and mark.verdict != "review"
    return marked_alike and _means(question, part, one, other) and _means(question, part, other, one)


def _means(question: Question, part: Part, text: str, other: str) -> bool:
    rule, asked = part.rule, question.asked(part)
    if isinstance(rule, Numeric):
        return rule.means(text, other, asked)
    if part.options:
        text, other = (in_letters(one, part.options, asked) for one in (text, other))
    return rule.means(text, other)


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
        and all(is_same_answer(question, part, texts[0], text) for text in texts[1:])
    }
    return script._replace(
        answers=script.answers | agreed,
        doubts={id: doubt for id, doubt in script.doubts.items() if id not in agreed},
        conflicts={id: texts for id, texts in script.conflicts.items() if id not in agreed},
    )


def mark_despite_doubts(
    question: Question, typed: Mapping[str, str], script: Script, ids: Mapping[str, str], short_credit: float
) -> dict[str, Mark]:
    """Mark the answers in `typed`. One whose follow-through hangs on a doubted answer goes to review."""
    marks = mark_question(question, typed, short_credit)
    doubted = [part for part in question.parts if ids[part.label] in script.doubts]
    rivals = {part.label: texts for part in doubted if (texts := script.conflicts.get(ids[part.label]))}
    unknown = {part.name for part in doubted if part.label not in rivals}
    trials = [
        mark_question(question, {**typed, **dict(zip(rivals, texts, strict=True))}, short_credit)
        for texts in islice(product(*rivals.values()), _TRIES if rivals else 0)
    ] or [marks]
    for part in question.parts if doubted else ():
        outcomes = {(trial[part.label].verdict, trial[part.label].credit) for trial in trials}
        mark = marks[part.label] = trials[0][part.label]
        if len(outcomes) > 1 or (
            mark.verdict in ("wrong", "partial")
            and any(unknown & _inputs(question, one) for one in part.follows)
        ):
            earlier = ", ".join(ids[one.label] for one in doubted)
            marks[part.label] = Mark("review", 0.0, f"Its follow-through depends on how {earlier} is read.")
    return marks


def _inputs(question: Question, formula: str) -> set[str]:
    """The earlier parts that a formula uses, itself or through steps."""
    names = Calculator(question).inputs[formula]
    steps = (step for name in names if isinstance(step := question.steps.get(name), str))
    return set(names).union(*(_inputs(question, step) for step in steps))
