"""Choosing and drawing the questions of one worksheet."""

import secrets
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import cycle, islice

from quizprop.engine import Network
from quizprop.errors import QuizpropError
from quizprop.papers.assembly import numbered
from quizprop.papers.codes import paper_codes
from quizprop.papers.key import Paper
from quizprop.papers.reserved import Reserved
from quizprop.papers.variety import Variety, fingerprint
from quizprop.questions.bank import Bank, template_id
from quizprop.questions.drawing import Recipe, draw, question_seed
from quizprop.questions.question import Question
from quizprop.questions.stream import Stream

DEFAULT_QUESTIONS = 10
MAX_QUESTIONS = 500


def new_seed() -> str:
    return str(10**11 + secrets.randbelow(9 * 10**11))


def quiz_paper(
    bank: Bank,
    reserved: Reserved,
    names: Sequence[str],
    count: int | None,
    seed: str,
    model: Network | None = None,
) -> Paper:
    """Draw a worksheet on the named topics or templates, or on all that is taught."""
    if not 1 <= (len(names) or 1 if count is None else count) <= MAX_QUESTIONS:
        raise QuizpropError(f"A worksheet has from 1 to {MAX_QUESTIONS} questions.")
    if model:
        ids = _about_model(bank, reserved, names, count)
    else:
        ids = _choose(bank, reserved, names, count, Stream(seed, "choose"))
    variety, times = Variety(), Counter[str]()
    questions = []
    for slot, id in enumerate(ids):
        recipe = Recipe(bank.template(id), question_seed(seed, id, times[id]), model=model)
        times[id] += 1
        question = draw(recipe)
        question = variety.replace_if_repeated(recipe, 0, question.attempt, fingerprint(question)) or question
        question.slot = slot
        questions.append(question)
    return Paper(id=_code(seed, questions), questions=numbered(questions))


def _code(seed: str, questions: Sequence[Question]) -> str:
    """A code that differs for worksheets with other numbers or keys, even from one seed, but not by language."""
    keys = [
        (question.template, question.given, [p.answer for p in question.parts if not p.rule.needs_marker])
        for question in questions
    ]
    return next(paper_codes(f"{seed}{keys}", 0))


def _choose(
    bank: Bank, reserved: Reserved, names: Sequence[str], count: int | None, stream: Stream
) -> list[str]:
    if names and all("/" in template_id(name) for name in names):
        ids = [id for name in names for id in reserved.leave_out([bank.template(name).id])]
        return list(islice(cycle(ids), count or len(ids)))

    # Topics take turns, and a template comes again only when every other has had its turn.
    topics = names or stream.shuffled(_topics(reserved.leave_out(bank.taught)))
    groups = [stream.shuffled(reserved.leave_out(bank.taught_among(bank.named(topic)))) for topic in topics]
    turns = list(dict.fromkeys(_in_turn(groups)))
    if count is None:
        count = max(min(DEFAULT_QUESTIONS, len(turns)), len(names)) if names else DEFAULT_QUESTIONS
    return sorted(islice(cycle(turns), count), key=bank.ids.index)


def _topics(ids: list[str]) -> list[str]:
    return list(dict.fromkeys(id.partition("/")[0] for id in ids))


def _in_turn(groups: list[list[str]]) -> Iterator[str]:
    for index in range(max(map(len, groups))):
        yield from (group[index] for group in groups if index < len(group))


def _about_model(bank: Bank, reserved: Reserved, names: Sequence[str], count: int | None) -> list[str]:
    able = [id for id in bank.ids if bank.template(id).front.own_model]
    if unable := [name for name in names if not set(bank.named(name)) & set(able)]:
        raise QuizpropError(f"{unable[0]} cannot ask about your model.", f"These can: {', '.join(able)}.")
    groups = [[id for id in bank.named(name) if id in able] for name in names] or [able]
    ids = [id for group in groups for id in reserved.leave_out(group)]
    return list(islice(cycle(ids), count or len(ids)))
