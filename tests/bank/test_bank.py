"""The standard that the bundled bank keeps."""

import re
import statistics
from collections import defaultdict

import pytest

from quizprop import check
from quizprop.questions.bank import Bank
from quizprop.questions.drawing import Recipe, draw
from quizprop.questions.prose import fill, items

BANK = Bank()
TEMPLATES = [BANK.template(id) for id in BANK.ids]
POOLS = [template for template in TEMPLATES if not template.code]
# What a test-wise student looks for in a statement.
CUES = ["can|could|may", "cannot|impossible", "must|needs?|requires?|has to", "should", "because|since"]
CUES += ["always", "never", "only|alone", "every|all|any", "no|not|without", "exactly", "whatever"]
CUES += ["standard", "best", "usual", "usually|often|tends?|normally"]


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


def verdicts_by(words_of):
    """For each word, the verdicts of all the bank's statements that use it."""
    verdicts = defaultdict(list)
    for pool in POOLS:
        sections = fill(pool.prose, pool.id, {})
        for title in ("True", "False"):
            for item in items(sections[title]):
                for word in set(words_of(item.text.lower())):
                    verdicts[word].append(title)
    return verdicts


def lopsided(verdicts, fewest, share):
    counts = {word: (titles.count("True"), titles.count("False")) for word, titles in verdicts.items()}
    return {
        word: pair for word, pair in counts.items() if sum(pair) >= fewest and max(pair) > share * sum(pair)
    }


def test_no_common_word_predicts_a_verdict():
    assert not lopsided(verdicts_by(re.compile("[a-z]+").findall), fewest=8, share=0.75)


def test_no_kind_of_hedge_or_absolute_predicts_a_verdict():
    verdicts = verdicts_by(lambda text: [cue for cue in CUES if re.search(rf"\b({cue})\b", text)])
    assert not lopsided(verdicts, fewest=4, share=2 / 3)


def test_no_statement_is_in_two_pools():
    assert all(len(titles) == 1 for titles in verdicts_by(lambda text: [text]).values())


def test_a_key_is_right_with_its_unit():
    for template in TEMPLATES:
        for paper in range(3):
            for part in draw(Recipe(template, f"units-{paper}")).parts:
                unit = getattr(part.rule, "unit", "")
                if unit not in ("", "%"):
                    assert part.rule.mark(f"{part.answer} {unit}").verdict == "right", (
                        template.id,
                        part.name,
                    )
                if named := re.search(r"\bin (nats|bits|KB|MB|pixels|positions)\b", part.prompt):
                    assert unit == named[1], (template.id, part.name)


def test_every_computed_template_teaches():
    for template in TEMPLATES:
        question = draw(Recipe(template, "teaches"))
        assert len(question.parts) > 1, template.id
        assert question.solution, template.id
        assert not template.code or "## Mistakes" in template.prose, template.id


def test_every_template_can_be_set_as_multiple_choice():
    for template in TEMPLATES:
        questions = [draw(Recipe(template, "choice", multiple_choice=True), paper) for paper in range(8)]
        for part in (part for question in questions for part in question.parts if part.option_values):
            assert len(set(part.options)) == 4, template.id


def test_the_median_template_is_short():
    lines = [(t.prose + t.code).count("\n") for t in TEMPLATES if t.code]
    assert statistics.median(lines) < 60
