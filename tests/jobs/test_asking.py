"""Pins, parts and a model in an exam file, before and after printing."""

from pathlib import Path

import pytest

from quizprop.papers.key import read_key
from tests.course import run

MODEL = "model = Sequential([Input((784,)), Dense(16, 'relu'), Dense(16, 'relu'), Dense(10, 'softmax')])"
EXAM = """\
[[questions]]
template = "parameters/dense"
model = 'lectures\\four.py'
parts = ["first", "total"]

[[questions]]
template = "normalization/batch-norm-forward"
pin = { z = [2, 4, 6, 8], gamma = 1 }
parts = ["a", "d"]
multiple_choice = true
"""


def exam(*options):
    return run("exam", "midterm.toml", "--format", "md", *options)


def key(name="midterm"):
    return read_key(Path("answer_keys", name, "key.json"))


def totals(name="midterm"):
    return {paper.questions[0].parts[1].answer for paper in key(name).papers}


@pytest.fixture(autouse=True)
def printed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("lectures").mkdir()
    Path("lectures/four.py").write_text(MODEL, encoding="utf-8")
    Path("midterm.toml").write_text(EXAM, encoding="utf-8")
    result = exam("--variants", 2)
    assert result.exit_code == 0, result.output


@pytest.mark.parametrize("change", [Path.unlink, lambda path: path.write_text(MODEL.replace("16", "32"))])
def test_reprints_late_students_and_make_ups_keep_the_printed_model(change):
    papers = key().papers
    change(Path("lectures/four.py"))
    result = exam("--variants", 3)
    assert "has changed or gone" in result.output and "Templates have changed" not in result.output
    assert key().papers[:2] == papers and len(key().papers) == 3
    assert exam("--variants", 1, "--make-up").exit_code == 0
    assert totals() == totals("midterm-makeup") == {"13,002"}


def test_replacing_takes_up_a_changed_model():
    Path("lectures/four.py").write_text(MODEL.replace("16", "32"), encoding="utf-8")
    assert exam("--replace").exit_code == 0
    assert totals() == {"26,506"}


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ('"first"', '"second"', "'parts' of question 1"),
        ("four", "five", "'model' of question 1"),
        ("8]", "9]", "'pin' of question 2"),
    ],
)
def test_an_edit_after_printing_is_refused(old, new, reason):
    Path("lectures/five.py").write_text(MODEL.replace("16", "32"), encoding="utf-8")
    Path("midterm.toml").write_text(EXAM.replace(old, new), encoding="utf-8")
    before = key()
    assert reason in exam().output
    assert key() == before


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("four", "six", "line 3"),
        ("parameters/dense", "parameters/batch-norm", "It needs a model with a BatchNormalization layer"),
        ("parameters/dense", "losses/entropy", "not a question that can be set on a model"),
    ],
)
def test_a_model_that_will_not_do_is_refused(old, new, reason):
    Path("final.toml").write_text(EXAM.replace(old, new), encoding="utf-8")
    assert reason in run("exam", "final.toml", "--draft").output


@pytest.mark.parametrize("options", [["--draft"], ["--variants", 1]])
def test_parts_that_the_whole_class_shares_are_named(options):
    Path("final.toml").write_text(EXAM, encoding="utf-8")
    said = " ".join(run("exam", "final.toml", *options).output.split())
    assert "(parameters/dense) on your model has the same answer on every paper in (a), (b)." in said
    assert "forward) with those pins has the same answer on every paper in (a)." in said  # beta still varies


def test_quoted_pins_and_parts_in_one_string_mean_the_same():
    loose = EXAM.replace("[2, 4, 6, 8], gamma = 1", '"[2, 4, 6, 8]", gamma = "1"').replace(
        '["a", "d"]', '"a, d"'
    )
    Path("final.toml").write_text(loose, encoding="utf-8")
    assert run("exam", "final.toml", "--variants", 1, "--format", "md").exit_code == 0
    question = key("final").papers[0].questions[1]
    assert (question.given["z"], question.given["gamma"]) == ([2, 4, 6, 8], 1)
    assert [part.name for part in question.parts] == ["mu", "out"]


def test_a_decimal_without_its_zero_is_explained():
    Path("final.toml").write_text(EXAM.replace("gamma = 1", "gamma = .5"), encoding="utf-8")
    assert "Write 0.5, not .5." in run("exam", "final.toml", "--draft").output
