"""Choosing and drawing the questions of one worksheet."""

import secrets
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from itertools import cycle, islice

from quizprop.engine import Network
from quizprop.errors import QuizpropError
from quizprop.papers.assembly import numbered
from quizprop.papers.codes import paper_codes
from quizprop.papers.giveaways import Giveaways
from quizprop.papers.key import Paper
from quizprop.papers.reserved import Reserved
from quizprop.papers.variety import Variety, fingerprint
from quizprop.questions.bank import Bank, template_id
from quizprop.questions.drawing import Recipe, draw, question_seed
from quizprop.questions.limits import Limits
from quizprop.questions.own_model import about_model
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
    ids = (
        _about_model(bank, reserved, names, count, model)
        if model
        else _choose(bank, reserved, names, count, seed)
    )
    variety, times = Variety(), Counter[str]()
    questions = []
    for slot, id in enumerate(ids):
        limits = Limits(bank.taught_names, paper=tuple(ids), place=slot)
        recipe = Recipe(bank.template(id), question_seed(seed, id, times[id]), model=model, limits=limits)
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


def _choose(bank: Bank, reserved: Reserved, names: Sequence[str], count: int | None, seed: str) -> list[str]:
    if names and all("/" in template_id(name) for name in names):
        ids = [id for name in names for id in reserved.leave_out([bank.template(name).id])]
        return list(islice(cycle(ids), count or len(ids)))

    # Topics take turns, and a template comes again only when every other has had its turn.
    stream, giveaways = Stream(seed, "choose"), Giveaways(bank, seed)
    topics = names or stream.shuffled(_topics(reserved.leave_out(bank.taught)))
    groups = [stream.shuffled(reserved.leave_out(bank.taught_among(bank.named(topic)))) for topic in topics]
    turns = list(dict.fromkeys(_in_turn(groups)))
    most = count or max(DEFAULT_QUESTIONS, len(names))
    apart = _apart(groups, most, giveaways)
    if len(apart) < min(most, len(turns)):  # an early choice may have ruled out several later ones
        ruled_out = {id: len(giveaways.listed_with(id).intersection(turns)) for id in turns}
        sparing = [sorted(group, key=ruled_out.__getitem__) for group in groups]
        apart = max(apart, _apart(sparing, most, giveaways), key=len)
    if count is None:
        count = max(len(apart), len(names)) if names else DEFAULT_QUESTIONS
    return sorted(islice(cycle(dict.fromkeys([*apart, *turns])), count), key=bank.all_ids.index)


def _apart(groups: list[list[str]], most: int, giveaways: Giveaways) -> list[str]:
    """Up to that many templates, from each group in turn, of which none answers another."""
    # A group without a choice goes first, if every group is to have a turn.
    waiting = deque(map(iter, sorted(groups, key=lambda group: len(group) > 1 or len(groups) > most)))
    chosen: list[str] = []
    while waiting and len(chosen) < most:
        group = waiting.popleft()
        if id := next((id for id in group if id not in chosen and not giveaways.clashes(id, chosen)), ""):
            chosen.append(id)
            waiting.append(group)
    return chosen


def _topics(ids: list[str]) -> list[str]:
    return list(dict.fromkeys(id.partition("/")[0] for id in ids))


def _in_turn(groups: list[list[str]]) -> Iterator[str]:
    for index in range(max(map(len, groups))):
        yield from (group[index] for group in groups if index < len(group))


def _about_model(
    bank: Bank, reserved: Reserved, names: Sequence[str], count: int | None, model: Network
) -> list[str]:
    groups = [about_model(bank, model, name) for name in names or [""]]
    ids = [id for group in groups for id in reserved.leave_out(group)]
    return list(islice(cycle(ids), count or len(ids)))
