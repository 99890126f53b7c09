"""The message catalogue's entry points."""

import pickle

import pytest

from quizprop.locale import gettext, message, ngettext, nmessage, sentences, translated
from quizprop.workers import Workers
from tests.pseudo_language import disguised, english_in, pseudo_language


@pytest.mark.parametrize(("count", "said"), [(0, "0 points"), (1, "1 point"), (1.5, "1.5 points")])
def test_only_exactly_one_is_singular(count, said):
    assert ngettext("{count} point", "{count} points", count) == said
    assert nmessage("{count} point", "{count} points", count) == said


def test_a_value_is_neither_translated_nor_read_as_a_pattern():
    with pseudo_language():
        assert gettext("Name: {name}", name="Ann {x}") == f"{disguised('Name:')} Ann {{x}}"


def test_a_message_is_english_until_it_is_shown():
    with pseudo_language():
        inner = nmessage("{count} digit", "{count} digits", 3)
        reason = sentences(message("Give {precision}.", precision=inner), "", message("Try again."))
        assert reason == "Give 3 digits. Try again."
        shown = translated(pickle.loads(pickle.dumps(reason)))  # as a worker process gets it
    assert shown == disguised(reason) and not english_in(shown)
    assert translated(reason) == reason


def test_a_teachers_own_words_are_left_alone():
    with pseudo_language():
        assert translated(sentences(message("Met."), "Too {vague}")) == f"{disguised('Met.')} Too {{vague}}"


def test_worker_processes_speak_the_language_of_their_caller():
    with pseudo_language(), Workers(size=100, cores=2) as workers:
        assert list(workers.map(gettext, ["Name", "Paper"])) == [disguised("Name"), disguised("Paper")]
