"""Choosing PyTorch or Keras, for a course, an exam or one command."""

import json
import re
from pathlib import Path

import pytest

from quizprop import QuizpropError, check, exam, grade, gradebook, quiz
from quizprop.questions.bank import BUNDLED, Bank
from quizprop.web.practice.bank import PracticeBank
from tests.course import CODE, PROSE, page_texts, run, snapshot, write_template

COUNT_PROSE = """\
+++
about = "A count"
practice = true
+++
In << framework >>:

<< model >>

## Parts
- total: How many parameters has it?

## Solution
<< key.total >>
"""
COUNT_CODE = """\
from quizprop.engine import BatchNormalization, Network

def build(q):
    width = q.draw.integer(100, 999)
    model = Network((width,), [BatchNormalization()])
    q.given(width=width, model=model)
    q.integer("total", model.total)
"""
POOL = """\
+++
about = "Statements"
practice = true
+++
## True
""" + "## False\n".join(
    "".join(
        f"- {side} {number} in {where}.\n  - Because.\n" + f"  - framework: {where}\n" * (where != "both")
        for number in range(3)
        for where in ("Keras", "PyTorch", "both")
    )
    for side in ("Truth", "Error")
)
EXAM = '[[questions]]\ntemplate = "own/count"\npoints = 2\n'
PER_FEATURE = {"keras": 4, "pytorch": 2}


@pytest.fixture(autouse=True)
def midterm(course):
    write_template(course, COUNT_PROSE, COUNT_CODE, "own/count")
    Path("midterm.toml").write_text(EXAM)


def set_course(framework):
    Path("course.toml").write_text(f'framework = "{framework}"\n')


def set_exam(framework):
    Path("midterm.toml").write_text(f'framework = "{framework}"\n{EXAM}')


def assert_in(framework, made):
    assert made.key.settings.framework == framework
    for paper in made.key.papers:
        question = paper.questions[0]
        assert question.parts[0].value == PER_FEATURE[framework] * question.given["width"]
        assert ("nn.BatchNorm1d" in question.text) == (framework == "pytorch")


def test_keras_is_the_default_and_the_nearest_choice_wins():
    assert_in("keras", exam("midterm.toml", draft=True, formats="md"))
    set_course("pytorch")
    assert_in("pytorch", exam("midterm.toml", draft=True, formats="md"))
    assert_in("pytorch", quiz("own/count", formats="md"))
    assert_in("keras", quiz("own/count", framework="keras", formats="md"))
    set_exam("keras")
    assert_in("keras", exam("midterm.toml", draft=True, formats="md"))


def test_workers_draw_in_the_framework_too():
    set_course("pytorch")
    assert_in("pytorch", exam("midterm.toml", variants=200, formats="md", cores=2))


@pytest.mark.parametrize("typed", ["PyTorch", "torch", "PYTORCH", " py-torch "])
def test_its_name_may_be_typed_in_any_way(typed):
    set_course(typed)
    assert_in("pytorch", quiz("own/count", formats="md"))


@pytest.mark.parametrize(("choose", "file"), [(set_course, "course.toml"), (set_exam, "midterm.toml")])
def test_an_unknown_one_is_refused_with_its_line(choose, file):
    choose("jax")
    with pytest.raises(QuizpropError, match=rf"{file}, line 1.*no framework 'jax'"):
        exam("midterm.toml", variants=1)


def test_printed_papers_keep_theirs_when_the_course_changes(course):
    first = exam("midterm.toml", variants=2, formats="md")
    set_course("pytorch")
    later = exam("midterm.toml", variants=3, formats="md")
    assert_in("keras", later)
    assert later.key.papers[:2] == first.key.papers
    assert any("They stay in Keras" in note for note in later.notes)
    assert_in("keras", exam("midterm.toml", variants=1, make_up=1, formats="md"))


def test_replacing_papers_takes_the_new_one():
    exam("midterm.toml", variants=2, formats="md")
    set_course("pytorch")
    assert_in("pytorch", exam("midterm.toml", variants=2, formats="md", replace=True))


@pytest.mark.parametrize("make_up", [0, 1])
def test_changing_it_in_the_exam_file_changes_no_saved_key(course, make_up):
    exam("midterm.toml", variants=2, formats="md")
    before = snapshot(course)
    set_exam("pytorch")
    with pytest.raises(QuizpropError, match="framework"):
        exam("midterm.toml", variants=2, make_up=make_up, formats="md")
    assert snapshot(course) == before


def listed(*options):
    return {one["id"] for one in json.loads(run("list", "--json", *options).stdout)}


def test_lists_and_practice_leave_out_the_other_frameworks_templates():
    assert "keras/build" in listed()
    assert not any("keras" in id for id in listed("--framework", "pytorch"))
    assert not any("pytorch" in id for id in listed())
    assert "keras" not in PracticeBank(Bank(framework="pytorch")).topics


@pytest.mark.parametrize("name", ["keras", "keras/workflow", "convolution/keras-blanks"])
def test_the_other_frameworks_template_is_refused_by_name(name):
    set_course("pytorch")
    with pytest.raises(QuizpropError, match="is written for Keras, and the framework here is PyTorch"):
        quiz(name)


@pytest.mark.parametrize(
    ("words", "suits"),
    [
        ("", True),
        ("In Keras,", False),
        ("After `model.fit(x, y)`,", False),
        ("With `lstm_params(a, b)`,", False),
        ("After `scaler.fit(x)`,", True),
        ("After `torch.compile(model)`,", True),
        ("Unlike Keras, PyTorch has buffers.", True),
        ("In << framework >>, and not only in Keras,", True),
    ],
)
def test_a_courses_template_that_shows_keras_alone_is_for_keras(course, words, suits):
    write_template(course, PROSE.replace("Take", f"{words} Take"))
    assert ("own/product" in Bank(framework="pytorch").ids) == suits
    assert "own/product" in Bank().ids


def test_the_front_matter_overrules_that(course):
    prose = PROSE.replace("Take", "As in Keras, take")
    write_template(course, prose)
    with pytest.raises(QuizpropError) as refusal:
        check("own/product", framework="pytorch")
    line = re.search(r'framework = "\w+"', refusal.value.hint)[0]
    write_template(course, prose.replace("+++\n", f"+++\n{line}\n", 1), CODE)
    assert check("own/product", framework="pytorch", draws=20).faults == []
    assert "own/product" not in Bank().ids


def test_a_rewording_that_knows_only_keras_never_gets_pytorchs_keys(course):
    write_template(course, PROSE, "", "normalization/moving-average")
    assert "framework" in (BUNDLED / "normalization/moving_average.md").read_text(encoding="utf-8")
    assert "normalization/moving-average" not in Bank(framework="pytorch").ids


@pytest.mark.parametrize(("framework", "other"), [("Keras", "PyTorch"), ("PyTorch", "Keras")])
def test_a_pool_asks_only_its_frameworks_statements(course, framework, other):
    write_template(course, POOL, "", "own/pool")
    shown = "".join(
        run("show", "own/pool", "--seed", seed, "--framework", framework).stdout for seed in range(10)
    )
    assert f"in {framework}." in shown
    assert "in both." in shown
    assert other not in shown


def test_feedback_and_revision_follow_an_exams_own_choice(course):
    Path("midterm.toml").write_text('framework = "pytorch"\n' + EXAM)
    Path("roster.csv").write_text("id\n001\n")
    (paper,) = exam("midterm.toml", roster="roster.csv", formats="md").key.papers
    Path("answers.csv").write_text(f"paper,1a\n{paper.id},7\n")
    grade("midterm", "answers.csv", feedback=True)
    (feedback,) = Path("answer_keys/midterm/feedback").glob("*.pdf")
    assert "quizprop quiz own/count -n 3 --framework pytorch" in page_texts(feedback)[0]
    assert_in("pytorch", gradebook(worksheets=True, formats="md").worksheets)


def test_init_starts_a_course_in_either(tmp_path_factory):
    root = tmp_path_factory.mktemp("new")
    assert run("init", root, "--framework", "pytorch").exit_code == 0
    made = exam(root / "midterm.toml", draft=True, formats="md", root=root)
    assert "pytorch/build" in [question.template for question in made.key.papers[0].questions]
    assert "its course uses PyTorch" in run("init", root, "--framework", "keras").stderr


def test_a_refusal_names_the_counterpart():
    assert "Its counterpart is pytorch/build" in run("show", "keras/build", "--framework", "pytorch").stderr


@pytest.mark.parametrize(("framework", "shows_none"), [("keras", True), ("pytorch", False)])
def test_the_answer_sheet_shows_a_shape_as_the_framework_writes_it(framework, shows_none):
    Path("midterm.toml").write_text(f'framework = "{framework}"\nanswer_sheet = true\n{EXAM}')
    sheet = page_texts(exam("midterm.toml", variants=1).folders.out / "print.pdf")
    assert ("(None," in "".join(sheet)) == shows_none


def test_a_batch_size_that_is_only_an_example_may_be_left_open():
    made = quiz("convolution/network-table", framework="pytorch", formats="md", seed=1)
    part = made.key.papers[0].questions[0].parts[0]
    batch, channels, height, width = part.rule.value
    texts = [f"({size}, {channels}, {height}, {width})" for size in (batch, "N", "None", batch + 1)]
    assert [part.rule.mark(text).verdict for text in texts] == ["right", "right", "right", "wrong"]
    (last,) = (mistake for mistake in part.mistakes if mistake.id == "channels-last")
    assert part.rule.means(f"(None, {height}, {width}, {channels})", last.answer)
