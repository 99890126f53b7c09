"""Exams draw from a pool's exam side, and everything else from its practice side."""

import re

import pytest

from quizprop import check, exam, export, quiz
from quizprop.jobs.init import STARTERS
from quizprop.questions.bank import Bank
from quizprop.questions.drawing import draw
from quizprop.web.practice.bank import PracticeBank
from tests.course import recipe, run, write_template

POOL = (STARTERS / "pool.md").read_text(encoding="utf-8").replace("+++\n", "+++\npractice = true\n", 1)
UNSPLIT = POOL.partition("## Exam true")[0]
PRACTISED = set(re.findall(r"^- (.*)", UNSPLIT, re.M))
EXAMINED = set(re.findall(r"^- (.*)", POOL, re.M)) - PRACTISED


def shown(anything):
    return {text for text in PRACTISED | EXAMINED if text in str(anything)}


def set_exam(course, prose, pins="written = true", **options):
    write_template(course, prose, "", "own/pool")
    text = f'[[questions]]\ntemplate = "own/pool"\npin = {{ {pins} }}'
    (course / "final.toml").write_text(text, encoding="utf-8")
    return exam("final.toml", variants=20, formats="md", **options).key


def test_exams_make_ups_and_exports_have_only_the_exam_side(course):
    assert shown(set_exam(course, POOL)) == EXAMINED
    assert shown(set_exam(course, POOL, make_up=1)) == EXAMINED
    assert shown(export("final", "moodle").path.read_text(encoding="utf-8")) == EXAMINED


def test_quiz_practice_and_show_have_only_the_practice_side(course):
    set_exam(course, POOL)
    practice_bank = PracticeBank(Bank())
    assert shown(quiz("own/pool", count=30, seed=1, formats="md").key) == PRACTISED
    assert shown([practice_bank.question("own/pool", str(seed)) for seed in range(30)]) == PRACTISED
    assert shown([run("show", "own/pool", "--seed", seed).stdout for seed in range(30)]) == PRACTISED
    assert shown([run("show", "own/pool", "--seed", seed, "--exam").stdout for seed in range(30)]) == EXAMINED


def test_a_pool_without_an_exam_side_sets_exams_from_its_statements(course):
    assert shown(set_exam(course, UNSPLIT)) == PRACTISED


def test_an_exam_side_never_borrows_a_written_question(tmp_path):
    prose = POOL.partition("## Exam written")[0]
    questions = [draw(recipe(tmp_path, prose, "", seed=str(seed), exam=True)) for seed in range(20)]
    assert shown(questions) < EXAMINED


def test_adding_an_exam_side_leaves_practice_as_it_was(tmp_path):
    for seed in map(str, range(10)):
        assert draw(recipe(tmp_path, POOL, "", seed)) == draw(recipe(tmp_path, UNSPLIT, "", seed))


@pytest.mark.parametrize("style", ["select-all", "which-is", "which-is-not"])
def test_the_exam_side_is_keyed_rightly(course, style):
    true = POOL.partition("## Exam false")[0]
    for paper in set_exam(course, POOL, f'style = "{style}"').papers:
        part = paper.parts[0]
        wanted = [i for i, option in enumerate(part.options) if (option in true) != (style == "which-is-not")]
        assert part.rule.right == wanted
        for option in part.options:
            assert f"{option} **{option in true}.**" in paper.questions[0].whole_solution


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("more memory.", r"$\prodd$ memory.", "Cannot typeset"),
        ("  - Each epoch has ten batches.\n", "", "needs its reason"),
        (POOL[POOL.index("## Exam false") :], "", "both '## Exam true' and '## Exam false'"),
        ("A larger batch takes more memory.", "An epoch is one pass over the training set.", "exam side too"),
        (
            "A larger batch takes more memory.",
            "An **epoch** is one pass over the training set",
            "exam side too",
        ),
    ],
)
def test_check_finds_a_fault_on_the_exam_side(course, old, new, fault):
    write_template(course, POOL.replace(old, new), "", "own/pool")
    (found,) = check(draws=20).faults
    assert fault in found.message


def test_the_reported_command_shows_the_exam_side(course):
    write_template(course, POOL.replace("  - Each epoch has ten batches.\n", ""), "", "own/pool")
    command = re.search(r"quizprop (show .*)", run("check", "--draws", 20).stderr)[1]
    assert "needs its reason" in run(*command.split()).stderr
