"""The bank lists every answer that one of its templates is seen to print for another."""

from functools import cache
from itertools import permutations, product

import msgspec
import pytest

from quizprop.frameworks import KERAS, PYTORCH
from quizprop.papers.giveaways import Giveaways
from quizprop.papers.shown_answers import Print
from quizprop.questions.drawing import Recipe, draw
from quizprop.questions.limits import Limits, covers, statement_digest
from quizprop.questions.pool import EXAM_SIDE, PRACTICE_SIDE
from quizprop.questions.prose import fill
from quizprop.questions.shaping import shaped
from quizprop.questions.statements import statements_in
from tests.bundled import BANK, PYTORCH_BANK, TEMPLATES, for_each

POOLS = [template for template in TEMPLATES if not template.code]
BANKS = {bank.framework: bank for bank in (BANK, PYTORCH_BANK)}


def computed(framework):
    return [template for template in map(BANKS[framework].template, BANKS[framework].ids) if template.code]


@cache
def prints(template):
    return [Print(draw(Recipe(template, f"{template.id}{seed}"))) for seed in range(12)]


def statements(template, titles=PRACTICE_SIDE + EXAM_SIDE):
    sections = fill(template.prose, template.id, {"framework": template.framework})
    return [one for title in titles for one in statements_in(sections[title], template.framework)]


def pairs_in_print(framework):
    return {
        (giver.id, asker.id)
        for giver, asker in product(computed(framework), repeat=2)
        if any(prints(giver)[one].shows(prints(asker)[other]) for one, other in permutations(range(12), 2))
    }


@pytest.mark.parametrize(
    ("framework", "known"),
    [
        (KERAS, {("keras/prepare", "keras/full-script"), ("gradients/clipping", "keras/regularize")}),
        (PYTORCH, {("pytorch/find-the-bug", "pytorch/training-loop")}),
    ],
    ids=["keras", "pytorch"],
)
def test_every_pair_that_shows_in_print_is_listed(framework, known):
    giveaways, seen = Giveaways(BANKS[framework], ""), pairs_in_print(framework)
    assert known <= seen
    assert [
        (giver, asker) for giver, asker in sorted(seen) if asker not in giveaways.listed_with(giver)
    ] == []


@pytest.mark.parametrize("asker", ["backprop/shapes", "backprop/softmax-layer", "losses/from-logits"])
def test_the_formulas_of_a_listing_are_listed_too(asker):
    assert Giveaways(BANK, "").clashes(asker, ["backprop/numpy-blanks"])


@for_each(POOLS)
def test_a_statement_that_prints_the_answer_to_a_blank_says_so(template):
    unmarked = []
    for statement in (one for one in statements(template) if "`" in one.item.text):
        shown = Print(
            msgspec.structs.replace(
                prints(template)[0].question, text=statement.item.text, parts=[], given={}
            )
        )
        answered = [
            asker.id for asker in computed(template.framework) if any(map(shown.shows, prints(asker)))
        ]
        unmarked += [
            (statement.item.text[:50], asker)
            for asker in answered
            if not any(covers(name, asker) for name in statement.not_with)
        ]
    assert unmarked == []


@for_each(POOLS)
def test_a_pool_fills_two_parts_when_nothing_else_is_taught_and_one_on_any_exam(template):
    for title in (*PRACTICE_SIDE[:2], *EXAM_SIDE[:2]):
        assert sum(not one.needs for one in statements(template, [title])) >= 6, title
    for title in EXAM_SIDE[:2]:
        assert sum(not (one.needs or one.not_with) for one in statements(template, [title])) >= 3, title


@for_each(POOLS)
@pytest.mark.parametrize("times", [1, 2, 12])
def test_a_pool_can_be_asked_and_pinned_under_the_harshest_limits(template, times):
    used = frozenset(statement_digest(one.item.text) for one in statements(template))
    limits = Limits(
        taught=("nothing",), used=used, paper=(*[template.id] * times, *BANK.all_ids), place=times - 1
    )
    for exam in (False, True):
        question = draw(Recipe(template, "harsh", exam=exam, limits=limits))
        assert len(question.parts[0].options) >= 3
    recipe = shaped(Recipe(template, "harsh", exam=True, limits=limits), {"written": True}, [])
    assert draw(recipe).parts[-1].name == "explain"
