"""The command, on files as people save them."""

import json

import pytest
from click.testing import CliRunner

from quizprop.cli import quizprop

SCRIPT = "# Réseau à deux couches\nmodel = Sequential([Dense(16, input_dim=784), BatchNormalization(), Dense(10)])\n"


def notebook(*cells):
    code = [{"cell_type": "code", "source": cell.splitlines(keepends=True), "outputs": []} for cell in cells]
    return json.dumps(
        {"cells": [{"cell_type": "markdown", "source": "model.add(Dense(9))"}, *code], "nbformat": 4}
    )


def summary(path, content, *options):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return CliRunner().invoke(quizprop, ["summary", str(path), *options])


def test_table(tmp_path):
    output = summary(tmp_path / "m.py", SCRIPT).output
    assert "dense_1 (Dense)" in output
    assert "Total params: 12,794" in output


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_json_from_any_encoding(tmp_path, encoding):
    found = json.loads(
        summary(tmp_path / "m.py", SCRIPT.replace("\n", "\r\n").encode(encoding), "--json").output
    )
    assert (found["total"], found["trainable"], found["non_trainable"]) == (12794, 12762, 32)
    assert [layer["output_shape"] for layer in found["layers"]] == [[None, 16], [None, 16], [None, 10]]


def test_a_notebook_with_magics(tmp_path):
    cells = notebook(
        "!pip install keras \\\n  jax\n%matplotlib inline\nfiles = !ls\nunits = (7\n  % 4)",
        "pip install numpy",
        "%%bash\nunits=99",
        "%%time\nmodel = Sequential()\nmodel.add(Input((2,)))",
        "Dense?\n%time model.add(Dense(units))\n%timeit -n 3 model.predict(x)",
        "now we train it",
    )
    assert json.loads(summary(tmp_path / "m.IPYNB", cells, "--json").output)["total"] == 9


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("m.ipynb", notebook(SCRIPT, "!ls\nmodel.add(layers.PReLU())"), "cell 3, line 2: the layer PReLU"),
        ("m.ipynb", notebook(SCRIPT, "%%timeit\nmodel.add(Dense(1))"), "cell 3, line 2: the model cannot"),
        ("m.ipynb", notebook("x = 1", "y = 2\nz = (", SCRIPT), "cell 3, line 2: this is not valid Python"),
        ("m.ipynb", SCRIPT, "not a Jupyter notebook"),
        ("m.py", "", "no Keras or PyTorch model"),
        ("m.keras", bytes(range(256)) * 9, "a saved model"),
    ],
    ids=range(6),
)
def test_errors(tmp_path, name, content, words):
    result = summary(tmp_path / name, content)
    assert result.exit_code == 1
    assert words in result.stderr


def test_the_file_is_not_run(tmp_path):
    made = tmp_path / "made"
    assert summary(tmp_path / "m.py", f"open({str(made)!r}, 'w')\n{SCRIPT}").exit_code == 0
    assert not made.exists()
