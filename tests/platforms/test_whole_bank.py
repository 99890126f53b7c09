"""The whole bank goes out both ways, is read by the separate readers, and comes back."""

import os
import re

import pytest

from quizprop import export, grade
from quizprop.platforms.page import convert, html_of
from quizprop.questions.drawing import Recipe, draw
from tests.bundled import TEMPLATES
from tests.platforms.canvas_reader import read_canvas
from tests.platforms.conftest import save_key
from tests.platforms.moodle_reader import read_moodle
from tests.platforms.student import (
    analysis,
    asked,
    download,
    is_made_choice,
    on_canvas,
    on_moodle,
    report,
    save_csv,
    typed,
)

FORMS = int(os.environ.get("QUIZPROP_EXPORT_FORMS", 1))  # raise it for a wider sweep


@pytest.fixture(scope="module", params=range(FORMS))
def course(request, tmp_path_factory):
    root = tmp_path_factory.mktemp("bank")
    recipes = [Recipe(one, f"{request.param}/{one.id}") for one in TEMPLATES]
    return root, save_key(root, [[draw(recipe, paper) for recipe in recipes] for paper in range(2)])


@pytest.fixture(scope="module")
def moodle(course):
    return read_moodle(export("exam", "moodle", root=course[0]).path)


@pytest.fixture(scope="module")
def canvas(course):
    return read_canvas(export("exam", "canvas", root=course[0]).path)[1]


def share_of(part, parts, markup, platform):
    """Moodle weighs a part by its points, and Canvas by its boxes."""

    def weight(part):
        if platform == "moodle":
            return part.points
        return 1 if is_made_choice(part) else len(typed(part, part.answer, markup))

    return weight(part) / sum(map(weight, parts))


@pytest.mark.parametrize(("platform", "answering"), [("moodle", on_moodle), ("canvas", on_canvas)])
def test_every_key_earns_full_marks_and_a_mistake_earns_nothing(course, request, platform, answering):
    key, marked, by_hand, mistakes = course[1], set(), set(), 0
    for variant in (variant for pool in request.getfixturevalue(platform).values() for variant in pool):
        question, parts = asked(key, variant.html)
        if variant.kind.startswith("essay"):
            by_hand |= {part.label for part in parts}
            continue
        marked |= {id(part) for part in parts}
        assert variant.grade(answering(key, variant)) == pytest.approx(1), question.template
        for part in parts:
            share = share_of(part, parts, variant.html, platform)
            for mistake in part.mistakes:
                earned = variant.grade(answering(key, variant, {part.letter: mistake.answer}))
                assert earned == pytest.approx(1 - share, abs=1e-3), (question.template, mistake.id)
                mistakes += 1
    parts = [part for paper in key.papers for part in paper.parts]
    assert by_hand == {part.label for part in parts if part.kind == "written"}
    assert marked == {id(part) for part in parts if part.kind != "written"}
    assert mistakes > 500


def test_the_pools_add_up_to_the_paper(course, moodle, canvas):
    for titles in (moodle, canvas):
        points = [float(re.search(r"\(([\d.]+) points?\)$", title)[1]) for title in titles]
        assert sum(points) == pytest.approx(course[1].papers[0].points)


def test_leaving_the_numbers_out_changes_no_html(course):
    for question in course[1].papers[1].questions:
        for text in (question.text, question.whole_solution, *(part.prompt for part in question.parts)):
            assert html_of(text) == convert(text)


@pytest.mark.parametrize("suffix", [".csv", ".html"])
def test_keys_and_mistakes_come_back_from_moodle(course, moodle, suffix):
    root, key = course
    drawn = [pool[index % len(pool)] for index, pool in enumerate(moodle.values())]
    slips = [{p.letter: p.mistakes[0].answer for p in asked(key, q.html)[1] if p.mistakes} for q in drawn]
    rows = report(
        [
            (1, "Finished", [(q, on_moodle(key, q)) for q in drawn]),
            (2, "Finished", [(q, on_moodle(key, q, slip)) for q, slip in zip(drawn, slips, strict=True)]),
        ]
    )
    (root / "answer_keys/exam/answers.jsonl").unlink(missing_ok=True)
    right, wrong = grade("exam", download(root / f"responses{suffix}", rows), root=root).scripts
    assert [s.id for s in right.parts if s.verdict != "right"] == [
        s.id for s in right.parts if s.part.kind == "written"
    ]
    assert len({score.paper for score in right.parts}) == 2
    for score in wrong.parts:
        if score.part.mistakes and not score.carried and "HTML table" not in score.reason:
            assert score.mistake == score.part.mistakes[0].id, (score.question.template, score.answer)


def test_keys_and_mistakes_come_back_from_canvas(course, canvas):
    root, key = course
    drawn = [pool[index % len(pool)] for index, pool in enumerate(canvas.values())]
    made = [{p.letter: p.mistakes[0].answer for p in asked(key, q.html)[1] if p.mistakes} for q in drawn]
    rows = analysis(
        [
            (1, [(q, on_canvas(key, q)) for q in drawn]),
            (2, [(q, on_canvas(key, q, mistakes)) for q, mistakes in zip(drawn, made, strict=True)]),
        ]
    )
    (root / "answer_keys/exam/answers.jsonl").unlink(missing_ok=True)
    right, wrong = grade("exam", save_csv(root / "analysis.csv", rows), root=root).scripts
    assert [s.id for s in right.parts if s.verdict != "right"] == [
        s.id for s in right.parts if s.part.kind == "written"
    ]
    for score in wrong.parts:
        if score.part.mistakes and not score.carried and "drops text" not in score.reason:
            assert score.mistake == score.part.mistakes[0].id, (score.question.template, score.answer)
