"""The bank lists every answer that one of its templates is seen to print for another."""

from functools import cache
from itertools import permutations

import msgspec
import pytest

from quizprop.papers.giveaways import Giveaways
from quizprop.papers.shown_answers import Print
from quizprop.questions.bank import Bank
from quizprop.questions.drawing import Recipe, draw
from quizprop.questions.limits import Limits, covers, statement_digest
from quizprop.questions.pool import EXAM_SIDE, PRACTICE_SIDE
from quizprop.questions.prose import fill
from quizprop.questions.shaping import shaped
from quizprop.questions.statements import read_statements

BANK = Bank()
COMPUTED = [id for id in BANK.ids if BANK.template(id).code]
POOLS = [id for id in BANK.ids if id not in COMPUTED]


@cache
def prints(id):
    return [Print(draw(Recipe(BANK.template(id), f"{id}{seed}"))) for seed in range(12)]


def statements(id, titles=PRACTICE_SIDE + EXAM_SIDE):
    sections = fill(BANK.template(id).prose, id, {})
    return [one for title in titles for one in read_statements(sections[title])]


def test_every_pair_that_shows_in_print_is_listed():
    giveaways = Giveaways(BANK, "")
    seen = {
        (giver, asker)
        for giver in COMPUTED
        for asker in COMPUTED
        if any(prints(giver)[one].shows(prints(asker)[other]) for one, other in permutations(range(12), 2))
    }
    assert {("keras/prepare", "keras/full-script"), ("gradients/clipping", "keras/regularize")} <= seen
    assert [
        (giver, asker) for giver, asker in sorted(seen) if asker not in giveaways.listed_with(giver)
    ] == []


@pytest.mark.parametrize("asker", ["backprop/shapes", "backprop/softmax-layer", "losses/from-logits"])
def test_the_formulas_of_a_listing_are_listed_too(asker):
    assert Giveaways(BANK, "").clashes(asker, ["backprop/numpy-blanks"])


@pytest.mark.parametrize("id", POOLS)
def test_a_statement_that_prints_the_answer_to_a_blank_says_so(id):
    unmarked = []
    for statement in (one for one in statements(id) if "`" in one.item.text):
        shown = Print(
            msgspec.structs.replace(prints(id)[0].question, text=statement.item.text, parts=[], given={})
        )
        answered = [asker for asker in COMPUTED if any(map(shown.shows, prints(asker)))]
        unmarked += [
            (statement.item.text[:50], asker)
            for asker in answered
            if not any(covers(name, asker) for name in statement.not_with)
        ]
    assert unmarked == []


@pytest.mark.parametrize("id", POOLS)
def test_a_pool_fills_two_parts_when_nothing_else_is_taught_and_one_on_any_exam(id):
    for title in (*PRACTICE_SIDE[:2], *EXAM_SIDE[:2]):
        assert sum(not one.needs for one in statements(id, [title])) >= 6, title
    for title in EXAM_SIDE[:2]:
        assert sum(not (one.needs or one.not_with) for one in statements(id, [title])) >= 3, title


@pytest.mark.parametrize("id", POOLS)
@pytest.mark.parametrize("times", [1, 2, 12])
def test_a_pool_can_be_asked_and_pinned_under_the_harshest_limits(id, times):
    used = frozenset(statement_digest(one.item.text) for one in statements(id))
    limits = Limits(taught=("nothing",), used=used, paper=(*[id] * times, *BANK.ids), place=times - 1)
    for exam in (False, True):
        question = draw(Recipe(BANK.template(id), "harsh", exam=exam, limits=limits))
        assert len(question.parts[0].options) >= 3
    recipe = shaped(Recipe(BANK.template(id), "harsh", exam=True, limits=limits), {"written": True}, [])
    assert draw(recipe).parts[-1].name == "explain"
