"""`summary`, `quiz --model` and `model =` on a teacher's PyTorch file."""

import json
import pickle
import textwrap
from pathlib import Path

import pytest
from click.testing import CliRunner

from quizprop.answers.keras.model_source import read_model_text
from quizprop.cli import quizprop
from quizprop.papers.key import read_key
from quizprop.questions.drawing import Recipe, draw
from quizprop.questions.own_model import FOR_ANY_MODEL
from tests.bank.pytorch_checks import parameters
from tests.bank.test_keys import agrees
from tests.bank.test_language import english_left, texts
from tests.bank.test_pytorch_own_model import KERAS_WORDS
from tests.bundled import PYTORCH_BANK
from tests.keras_source import test_functional
from tests.keras_source.test_summary import notebook
from tests.pytorch_source.sources import CHAINS, IMPORTS
from tests.pytorch_source.test_counts import SOURCES

LENET = IMPORTS + SOURCES["a pool used twice, and a training loop"]
LENET_TOTAL = (3 * 25 + 1) * 6 + (6 * 25 + 1) * 16 + 401 * 12 + 13 * 4
EXAM = """framework = "pytorch"
[[questions]]
template = "convolution/network-table"
model = "net.py"
input = "3x32x32"
[[questions]]
template = "parameters/memory"
model = "resnet.py"
"""


def run(line):
    return CliRunner().invoke(quizprop, line.split(), catch_exceptions=False)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("net.py").write_text(LENET)
    Path("resnet.py").write_text(IMPORTS + SOURCES["residual"])
    Path("old.py").write_text("model = Sequential([Input((4,)), Dense(3), Dense(2)])")
    Path("final.toml").write_text(EXAM)


def test_a_summary_without_shapes_says_so():
    output = run("summary net.py").output
    assert f"Total params: {LENET_TOTAL:,}" in output
    assert "Output Shape" not in output
    assert "--input 3x32x32" in output
    assert "not a plain chain here (line 22)" in run("summary resnet.py --input 3x8x8").output


@pytest.mark.parametrize("shape", ["3x32x32", "3,32,32", "(3,32,32)", "3×32×32"])
def test_a_notebook_with_shapes(shape):
    Path("net.ipynb").write_text(notebook("!pip install torch", LENET, "model"))
    found = json.loads(run(f"summary net.ipynb --json --input {shape}").output)
    assert (found["total"], found["input_shape"]) == (LENET_TOTAL, [None, 3, 32, 32])
    assert [(layer["name"], layer["output_shape"][1:]) for layer in found["layers"]][:5] == [
        ("conv1", [6, 28, 28]),
        ("pool", [6, 14, 14]),
        ("conv2", [16, 10, 10]),
        ("pool", [16, 5, 5]),
        ("forward", [400]),
    ]


def test_a_worksheet_takes_the_models_framework_unless_another_is_chosen():
    assert run("quiz --model resnet.py --format md").exit_code == 0
    key = read_key(Path("answer_keys/quiz/key.json"))
    assert (key.settings.framework, len(key.papers[0].questions)) == ("pytorch", 2)
    assert "are to be in Keras" in run("quiz --model net.py --framework keras").stderr
    assert "are to be in PyTorch" in run("quiz --model old.py --framework pytorch").stderr


def test_a_template_that_needs_shapes_says_so():
    assert "--input 3x32x32" in run("show convolution/network-table --model net.py").stderr
    assert "plain chain" in run("show parameters/batch-norm --model resnet.py --input 3x8x8").stderr
    assert f"{LENET_TOTAL:,}" in run("show convolution/network-table --model net.py --input 3x32x32").output


def test_an_exam_outlives_the_files():
    assert run("exam final.toml --format md --variants 2").exit_code == 0
    before = Path("answer_keys/final/key.json").read_text()
    assert f"{LENET_TOTAL:,}" in before
    Path("final.toml").write_text(EXAM.replace("3x32x32", "3x33x33"))
    assert "'input' of" in run("exam final.toml --format md --variants 2").output
    Path("final.toml").write_text(EXAM)
    Path("net.py").unlink()
    assert "net.py has changed or gone" in run("exam final.toml --format md --variants 2").output
    assert Path("answer_keys/final/key.json").read_text() == before


def test_an_exam_in_another_framework():
    Path("final.toml").write_text(EXAM.replace("resnet.py", "old.py"))
    assert "old.py builds a Keras model" in run("exam final.toml --format md --variants 2").stderr
    Path("final.toml").write_text(EXAM.partition("\n")[2])
    assert 'write framework = "pytorch"' in run("exam final.toml --format md --variants 2").output


@pytest.mark.parametrize("id", FOR_ANY_MODEL)
@pytest.mark.parametrize("name", SOURCES)
def test_keys_agree_with_pytorch(id, name):
    shape = CHAINS[name][0] if name in CHAINS else None
    model = pickle.loads(
        pickle.dumps(read_model_text(IMPORTS + SOURCES[name], input=shape))
    )  # as a worker gets it
    recipe = Recipe(PYTORCH_BANK.template(id), "own", model=model)
    question = draw(recipe)
    expected = (parameters.memory if "memory" in id else parameters.summary_table)(question)
    for part in question.parts:
        assert agrees(part, expected[part.name]), part.name
    assert KERAS_WORDS.findall(" ".join(texts(question))) == []
    assert all(any(word in row.type_name for row in model.rows) for word in english_left(recipe))


def test_a_branched_keras_model_is_asked_about_or_refused():
    Path("res.py").write_text(test_functional.HEAD + textwrap.dedent(test_functional.SOURCES["residual"]))
    total = json.loads(run("summary res.py --json").output)["total"]
    for id in FOR_ANY_MODEL:
        output = run(f"show {id} --model res.py").output
        assert "Add(" in output
        assert f"{total:,}" in output or str(total) in output
    assert "plain chain" in run("show convolution/network-table --model res.py").stderr
