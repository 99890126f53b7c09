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
from quizprop.papers.variety import Variety, fingerprint
from quizprop.questions.bank import Bank, template_id
from quizprop.questions.drawing import Recipe, draw, question_seed
from quizprop.questions.stream import Stream

DEFAULT_QUESTIONS = 10
MAX_QUESTIONS = 500


def new_seed() -> str:
    return str(10**11 + secrets.randbelow(9 * 10**11))


def quiz_paper(
    bank: Bank, names: Sequence[str], count: int | None, seed: str, model: Network | None = None
) -> Paper:
    if not 1 <= (len(names) or 1 if count is None else count) <= MAX_QUESTIONS:
        raise QuizpropError(f"A worksheet has from 1 to {MAX_QUESTIONS} questions.")
    ids = _about_model(bank, names, count) if model else _choose(bank, names, count, Stream(seed, "choose"))
    variety, times = Variety(), Counter[str]()
    questions = []
    for slot, id in enumerate(ids):
        recipe = Recipe(bank.template(id), question_seed(seed, id, times[id]), model=model)
        times[id] += 1
        question = draw(recipe)
        question = variety.fresh(recipe, 0, question.attempt, fingerprint(question)) or question
        question.slot = slot
        questions.append(question)
    # Worksheets that differ get different codes, even from one seed.
    code = next(paper_codes(f"{seed}{[(question.template, question.text) for question in questions]}", 0))
    return Paper(id=code, questions=numbered(questions))


def _choose(bank: Bank, names: Sequence[str], count: int | None, stream: Stream) -> list[str]:
    if names and all("/" in template_id(name) for name in names):
        ids = [bank.template(name).id for name in names]
        return list(islice(cycle(ids), count or len(ids)))

    # Topics take turns, and a template comes again only when every other has had its turn.
    topics = names or stream.shuffled(list(dict.fromkeys(id.partition("/")[0] for id in bank.taught)))
    groups = [stream.shuffled(bank.taught_among(bank.named(topic))) for topic in topics]
    turns = list(dict.fromkeys(_in_turn(groups)))
    if count is None:
        count = max(min(DEFAULT_QUESTIONS, len(turns)), len(names)) if names else DEFAULT_QUESTIONS
    return sorted(islice(cycle(turns), count), key=bank.ids.index)


def _in_turn(groups: list[list[str]]) -> Iterator[str]:
    for index in range(max(map(len, groups))):
        yield from (group[index] for group in groups if index < len(group))


def _about_model(bank: Bank, names: Sequence[str], count: int | None) -> list[str]:
    able = [id for id in bank.ids if bank.template(id).front.own_model]
    ids = [id for name in names for id in bank.named(name) if id in able] if names else able
    if unable := [name for name in names if not set(bank.named(name)) & set(able)]:
        raise QuizpropError(f"{unable[0]} cannot ask about your model.", f"These can: {', '.join(able)}.")
    return list(islice(cycle(ids), count or len(ids)))
