"""The standard that both sides of the bundled pools keep."""

import re
import statistics
from collections import defaultdict

import pytest

from quizprop.questions.bank import Bank
from quizprop.questions.drawing import Recipe, draw
from quizprop.questions.pool import EXAM_SIDE, PRACTICE_SIDE
from quizprop.questions.prose import fill
from quizprop.questions.statements import read_statements

BANK = Bank()
POOLS = {id: fill(BANK.template(id).prose, id, {}) for id in BANK.ids if not BANK.template(id).code}
# What a test-wise student looks for in a statement.
CUES = ["can|could|may", "cannot|impossible", "must|needs?|requires?|has to", "should", "because|since"]
CUES += ["always", "never", "only|alone", "every|all|any", "no|not|without", "exactly", "whatever"]
CUES += ["standard", "best", "usual", "usually|often|tends?|normally"]

each_pool = pytest.mark.parametrize("id", POOLS)
each_side = pytest.mark.parametrize("side", [PRACTICE_SIDE, EXAM_SIDE], ids=["practice", "exam"])


def texts(id, titles):
    return [one.item.text for title in titles for one in read_statements(POOLS[id][title])]


def words(text):
    return set(re.findall("[a-z]+", text.lower()))


@each_pool
@each_side
def test_a_side_is_large_and_length_gives_nothing_away(id, side):
    true, false = ([len(text) for text in texts(id, [title])] for title in side[:2])
    assert min(len(true), len(false)) >= 8
    assert 0.8 < statistics.mean(true) / statistics.mean(false) < 1.25
    written = [one.item for one in read_statements(POOLS[id][side[2]])]
    assert len(written) >= 2 and all(len(item.children) >= 3 for item in written)


def verdicts_by(words_of, side):
    """For each word, the verdicts of all the statements on this side of the bank that use it."""
    verdicts = defaultdict(list)
    for id in POOLS:
        for verdict, title in ((True, side[0]), (False, side[1])):
            for text in texts(id, [title]):
                for word in words_of(text.lower()):
                    verdicts[word].append(verdict)
    return verdicts


def lopsided(verdicts, fewest, share):
    counts = {word: (found.count(True), found.count(False)) for word, found in verdicts.items()}
    return {
        word: pair for word, pair in counts.items() if sum(pair) >= fewest and max(pair) > share * sum(pair)
    }


@each_side
def test_no_common_word_predicts_a_verdict(side):
    assert not lopsided(verdicts_by(words, side), fewest=8, share=0.75)


@each_side
def test_no_kind_of_hedge_or_absolute_predicts_a_verdict(side):
    verdicts = verdicts_by(lambda text: [cue for cue in CUES if re.search(rf"\b({cue})\b", text)], side)
    assert not lopsided(verdicts, fewest=4, share=2 / 3)


def test_no_statement_is_in_two_places():
    found = [text.lower() for id in POOLS for text in texts(id, PRACTICE_SIDE + EXAM_SIDE)]
    assert len(set(found)) == len(found)


@each_pool
def test_no_exam_statement_shares_half_its_words_with_a_practised_one(id):
    practised = [words(text) for other in POOLS for text in texts(other, PRACTICE_SIDE)]
    for text in texts(id, EXAM_SIDE):
        own = words(text)
        assert all(2 * len(own & other) < len(own | other) for other in practised), text


@each_pool
def test_each_side_draws_its_own_questions_for_the_same_points(id):
    for seed in map(str, range(20)):
        practice, exam = (draw(Recipe(BANK.template(id), seed, exam=exam)) for exam in (False, True))
        for question, side in ((practice, PRACTICE_SIDE), (exam, EXAM_SIDE)):
            asked = {text for part in question.parts for text in part.options or [part.prompt]}
            assert asked <= set(texts(id, side))
        assert [(p.name, p.points) for p in practice.parts] == [(p.name, p.points) for p in exam.parts]
