"""All that a student reads on a platform goes through the catalogue, and Moodle's responses still come back."""

import re
from contextlib import nullcontext
from html import unescape

import pytest

from quizprop import export, grade
from quizprop.platforms.pools import TAG
from tests.platforms.canvas_reader import read_canvas
from tests.platforms.conftest import save_key
from tests.platforms.moodle_reader import read_moodle
from tests.platforms.student import download, on_moodle, report
from tests.pseudo_language import english_in, pseudo_language
from tests.render.every_kind import questions


def english_shown(*texts):
    html = TAG.sub("", " ".join(texts))
    return english_in(unescape(re.sub(r"<code>.*?</code>|<[^<>]+>|\\\(.*?\\\)|\[box_\w+\]", " ", html)))


def test_no_english_is_left_on_moodle(tmp_path):
    save_key(tmp_path, [questions()])
    with pseudo_language():
        pools = read_moodle(export("exam", "moodle", root=tmp_path).path)
    for (one,) in pools.values():
        feedback = [alternative.feedback for blank in one.blanks for alternative in blank.alternatives]
        assert english_shown(one.visible, one.feedback, *feedback) == set()


def test_no_english_is_left_on_canvas(tmp_path):
    save_key(tmp_path, [questions()])
    with pseudo_language():
        groups = read_canvas(export("exam", "canvas", root=tmp_path).path)[1]
    for (item,) in groups.values():
        assert english_shown(item.html, item.feedback) == set()


@pytest.mark.parametrize(
    ("exporting", "grading"), [(pseudo_language, nullcontext), (nullcontext, pseudo_language)]
)
def test_responses_are_graded_in_another_language_than_the_export(tmp_path, exporting, grading):
    key = save_key(tmp_path, [questions()])
    with exporting():
        pools = read_moodle(export("exam", "moodle", root=tmp_path).path)
    attempt = (1, "Finished", [(one, on_moodle(key, one)) for (one,) in pools.values()])
    with grading():
        (script,) = grade("exam", download(tmp_path / "r.html", report([attempt])), root=tmp_path).scripts
    assert len(script.parts) == len(key.papers[0].parts)
    assert {score.id: score.verdict for score in script.parts if score.verdict != "right"} == {"5b": "review"}
