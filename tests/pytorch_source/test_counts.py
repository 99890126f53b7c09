"""Scripts that can be read, each also run in real PyTorch for its counts and shapes."""

import textwrap

import pytest

from quizprop.answers.keras.model_source import read_model_text, read_shape
from tests.pytorch_source.oracle import counts, in_pytorch, run_on
from tests.pytorch_source.sources import CHAINS, IMPORTS, OTHERS

SOURCES = {
    name: textwrap.dedent(text) for name, text in ({n: row[2] for n, row in CHAINS.items()} | OTHERS).items()
}


@pytest.mark.parametrize("name", [name for name in SOURCES if name != "lazy"])
def test_counts_need_no_input(name):
    table, model = read_model_text(IMPORTS + SOURCES[name], as_written=True), in_pytorch(SOURCES[name])
    assert (table.total, table.trainable) == counts(model)
    assert table.buffers == sum(one.numel() for one in model.buffers())
    assert not any(row.has_shapes for row in table.rows)
    real = [(name, one.numel()) for name, one in model.named_parameters()]
    for row in table.rows:
        assert row.params == sum(size for name, size in real if f"{name}.".startswith(f"{row.name}."))


@pytest.mark.parametrize("name", CHAINS)
def test_a_chain_has_the_shapes_of_pytorch(name):
    shape, model = CHAINS[name][0], in_pytorch(SOURCES[name])
    table = read_model_text(IMPORTS + SOURCES[name], input=shape, as_written=True)
    output, seen = run_on(model, read_shape(shape))
    rows = [row for row in table.rows if row.has_shapes]
    assert [(row.name, row.output_shape) for row in rows if row.name != "forward"] == seen
    assert (rows[-1].output_shape, (table.total, table.trainable)) == (output, counts(model))


@pytest.mark.parametrize("name", SOURCES)
def test_the_code_that_a_key_keeps_is_the_same_model(name):
    shape, is_chain, _ = CHAINS.get(name, (None, False, ""))
    network, model = read_model_text(IMPORTS + SOURCES[name], input=shape), in_pytorch(SOURCES[name])
    again, reprinted = read_model_text(network.code()), in_pytorch(network.code())
    assert network.is_chain == is_chain
    assert (again.code(), again.rows) == (network.code(), network.rows)
    if is_chain:
        outputs = [run_on(one, read_shape(shape))[0] for one in (model, reprinted)]
        assert outputs == [network.output_shape] * 2
    elif shape:
        run_on(model, read_shape(shape))
    assert (network.total, network.trainable) == counts(model) == counts(reprinted)


def test_a_branch_gives_counts_and_says_why_there_are_no_shapes():
    table = read_model_text(SOURCES["residual"], input="3x8x8", as_written=True)
    assert table.total == counts(in_pytorch(SOURCES["residual"]))[0]
    assert not any(row.has_shapes for row in table.rows)
    assert table.no_chain == "forward is not a plain chain here (line 16)"


def test_a_question_on_linear_layers_needs_no_input():
    assert read_model_text(SOURCES["a list of modules"]).input_shape == (7,)
    assert not read_model_text(SOURCES["layers from a table"]).is_chain


CLASS = "class {}(nn.Module):\n    def __init__(self, n=2):\n        super().__init__()\n        {}\n"
NET = CLASS.format("Net", "self.fc = nn.Linear(n, 3)")
WHOLE = CLASS.format("Whole", "self.a, self.b = Net(), Net(1)")


@pytest.mark.parametrize(
    ("source", "total"),
    [
        (NET, 9),
        (NET + NET, 9),
        (NET + "class Agent:\n    def __init__(self):\n        self.policy = Net()", 9),
        (
            NET
            + "import engine\nm = Net()\nengine.fit(m, opt=optim.Adam(m.parameters()))\nengine.plot(m.fc)",
            9,
        ),
        (NET + "kept = []\nfor fold in folds:\n    kept.append(Net())", 9),
        (NET + WHOLE, 15),
        (NET + WHOLE + "Net(7)", 15),
        (NET + "def main():\n    Net(4)", 15),
        (
            "import pytorch_lightning as pl\n"
            + NET.replace("nn.Module", "pl.LightningModule")
            + "pl.Trainer().fit(Net(), loader)",
            9,
        ),
        (NET + "for fold in folds:\n    model = Net().cuda()\n    model(x)", 9),
        (
            NET + "model = Net()\nif gpus:\n    model = nn.DataParallel(model)\nmodel = torch.compile(model)",
            9,
        ),
        (
            NET
            + "model = Net()\nfor x in data:\n    x.requires_grad = True\n    model = model.to(d)\n    model(x)",
            9,
        ),
        (
            NET
            + "model = Net()\nfor step in range(900):\n    for p in model.parameters():\n        p -= p.grad",
            9,
        ),
        ("import torch\nmodel = torch.nn.Linear(1, 1)\nloss = torch.nn.MSELoss()", 2),
        ("import keras, torch\nkeras.Sequential([keras.Input((2,)), keras.layers.Dense(1)])", 3),
        ("from tensorflow.keras.datasets import mnist\n" + NET, 9),
    ],
)
def test_sources_that_cannot_be_run_here(source, total):
    assert read_model_text(source).total == total
