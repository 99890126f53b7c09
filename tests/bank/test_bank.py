"""The standard that the bundled bank keeps."""

import statistics

import pytest

from quizprop import check
from quizprop.questions.bank import Bank
from quizprop.questions.drawing import Recipe, draw
from quizprop.questions.prose import fill, items

BANK = Bank()
TEMPLATES = [BANK.template(id) for id in BANK.ids]
POOLS = [template for template in TEMPLATES if not template.code]


@pytest.mark.parametrize("id", BANK.ids)
def test_check_finds_no_fault(id):
    assert check(id, draws=40).faults == []


@pytest.mark.parametrize("pool", POOLS, ids=lambda pool: pool.id)
def test_a_pool_is_large_and_length_gives_nothing_away(pool):
    sections = fill(pool.prose, pool.id, {})
    true, false = ([len(item.text) for item in items(sections[title])] for title in ("True", "False"))
    assert min(len(true), len(false)) >= 8
    assert 0.8 < statistics.mean(true) / statistics.mean(false) < 1.25
    assert all(len(item.children) >= 3 for item in items(sections["Written"]))


def test_every_computed_template_teaches():
    for template in TEMPLATES:
        question = draw(Recipe(template, "teaches"))
        assert len(question.parts) > 1, template.id
        assert question.solution, template.id
        assert not template.code or "## Mistakes" in template.prose, template.id


def test_the_median_template_is_short():
    lines = [(t.prose + t.code).count("\n") for t in TEMPLATES if t.code]
    assert statistics.median(lines) < 60
