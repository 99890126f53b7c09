"""The standard that both sides of the bundled pools keep, as a course in either framework gets them."""

import re
import statistics
from collections import defaultdict

import pytest

from quizprop.frameworks import FRAMEWORKS
from quizprop.questions.bank import Bank
from quizprop.questions.drawing import Recipe, draw
from quizprop.questions.pool import EXAM_SIDE, PRACTICE_SIDE
from quizprop.questions.prose import fill
from quizprop.questions.statements import statements_in

BANKS = {framework: Bank(framework=framework.id) for framework in FRAMEWORKS.values()}
POOLS = {
    framework: {
        id: fill(bank.template(id).prose, id, {"framework": framework})
        for id in bank.ids
        if not bank.template(id).code
    }
    for framework, bank in BANKS.items()
}
# What a test-wise student looks for in a statement.
CUES = ["can|could|may", "cannot|impossible", "must|needs?|requires?|has to", "should", "because|since"]
CUES += ["always", "never", "only|alone", "every|all|any", "no|not|without", "exactly", "whatever"]
CUES += ["standard", "best", "usual", "usually|often|tends?|normally"]

each_framework = pytest.mark.parametrize("framework", POOLS, ids=str)
each_pool = pytest.mark.parametrize(
    ("framework", "id"), [(framework, id) for framework in POOLS for id in POOLS[framework]], ids=str
)
each_side = pytest.mark.parametrize("side", [PRACTICE_SIDE, EXAM_SIDE], ids=["practice", "exam"])


def items(framework, id, titles):
    return [one.item for title in titles for one in statements_in(POOLS[framework][id][title], framework)]


def texts(framework, id, titles):
    return [item.text for item in items(framework, id, titles)]


def words(text):
    return set(re.findall("[a-z]+", text.lower()))


@each_pool
@each_side
def test_a_side_is_large_and_length_gives_nothing_away(framework, id, side):
    true, false = ([len(text) for text in texts(framework, id, [title])] for title in side[:2])
    assert min(len(true), len(false)) >= 8
    assert 0.8 < statistics.mean(true) / statistics.mean(false) < 1.25
    written = items(framework, id, side[2:])
    assert len(written) >= 2 and all(len(item.children) >= 3 for item in written)


def verdicts_by(words_of, framework, side):
    """For each word, the verdicts of all the statements on this side of the bank that use it."""
    verdicts = defaultdict(list)
    for id in POOLS[framework]:
        for verdict, title in ((True, side[0]), (False, side[1])):
            for text in texts(framework, id, [title]):
                for word in words_of(text.lower()):
                    verdicts[word].append(verdict)
    return verdicts


def lopsided(verdicts, fewest, share):
    counts = {word: (found.count(True), found.count(False)) for word, found in verdicts.items()}
    return {
        word: pair for word, pair in counts.items() if sum(pair) >= fewest and max(pair) > share * sum(pair)
    }


@each_framework
@each_side
def test_no_common_word_predicts_a_verdict(framework, side):
    assert not lopsided(verdicts_by(words, framework, side), fewest=8, share=0.75)


@each_framework
@each_side
def test_no_kind_of_hedge_or_absolute_predicts_a_verdict(framework, side):
    verdicts = verdicts_by(
        lambda text: [cue for cue in CUES if re.search(rf"\b({cue})\b", text)], framework, side
    )
    assert not lopsided(verdicts, fewest=4, share=2 / 3)


@each_framework
def test_no_statement_is_in_two_places(framework):
    found = [
        text.lower() for id in POOLS[framework] for text in texts(framework, id, PRACTICE_SIDE + EXAM_SIDE)
    ]
    assert len(set(found)) == len(found)


@each_pool
def test_no_exam_statement_shares_half_its_words_with_a_practised_one(framework, id):
    practised = [words(text) for other in POOLS[framework] for text in texts(framework, other, PRACTICE_SIDE)]
    for text in texts(framework, id, EXAM_SIDE):
        own = words(text)
        assert all(2 * len(own & other) < len(own | other) for other in practised), text


@each_pool
def test_each_side_draws_its_own_questions_for_the_same_points(framework, id):
    for seed in map(str, range(20)):
        practice, exam = (
            draw(Recipe(BANKS[framework].template(id), seed, exam=exam)) for exam in (False, True)
        )
        for question, side in ((practice, PRACTICE_SIDE), (exam, EXAM_SIDE)):
            asked = {text for part in question.parts for text in part.options or [part.prompt]}
            assert asked <= set(texts(framework, id, side))
        assert [(p.name, p.points) for p in practice.parts] == [(p.name, p.points) for p in exam.parts]
