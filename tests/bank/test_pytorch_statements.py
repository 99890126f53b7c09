"""What the pools on the basics say of PyTorch alone, tried in real PyTorch."""

import math

import pytest

from quizprop.frameworks import PYTORCH
from quizprop.questions.bank import Bank
from quizprop.questions.prose import fill
from quizprop.questions.statements import statements_in
from tests.real_torch import torch

nn, BANK = torch.nn, Bank(framework="pytorch")
VERDICTS = {"True": True, "Exam true": True, "False": False, "Exam false": False}
Z, LABELS = torch.tensor([[1.0, -2.0], [0.5, 3.0], [2.0, 0.0]]), torch.tensor([0, 1, 1])


def is_near(value, expected):
    return math.isclose(float(value), float(expected), rel_tol=0.03)


def drawn_by(initializer, shape=(200, 800)):
    return initializer(torch.empty(shape))


def running_mean(trains=True, **options):
    layer = nn.BatchNorm1d(2, **options).requires_grad_(trains)
    layer(Z + 10)
    return layer.running_mean[0]


def trained(optimizer, **options):
    """A weight after two steps with the same gradient."""
    w = torch.ones(1)
    optimizer = optimizer([w], lr=0.1, **options)
    for _ in range(2):
        w.grad = torch.tensor([0.5])
        optimizer.step()
    return w.item()


def decays_bias():
    layer = nn.Linear(1, 1)
    before, layer.bias.grad = layer.bias.abs(), torch.zeros(1)
    torch.optim.SGD(layer.parameters(), lr=0.1, weight_decay=0.5).step()
    return layer.bias.abs() < before


def first_weights(activation):
    torch.manual_seed(0)
    return nn.Sequential(nn.Linear(8, 8), activation)[0].weight


def evaluated():
    layer = nn.BatchNorm1d(2)
    layer(Z)
    return layer.eval()


# By topic and a piece of the statement: whether it holds.
TRIALS = {
    "losses": {
        "a class number gives the same loss": lambda: is_near(
            nn.CrossEntropyLoss()(Z, LABELS), nn.CrossEntropyLoss()(Z, torch.eye(2)[LABELS])
        ),
        "with no sigmoid": lambda: is_near(
            nn.BCEWithLogitsLoss()(Z[:, 0], LABELS.float()), nn.BCELoss()(Z[:, 0].sigmoid(), LABELS.float())
        ),
        "already add up to 1": lambda: nn.CrossEntropyLoss()(torch.eye(2)[LABELS], LABELS) < 0.01,
        "base-2": lambda: is_near(nn.CrossEntropyLoss()(0 * Z, LABELS), 1),
        "roughly doubles": lambda: is_near(
            nn.CrossEntropyLoss()(Z.repeat(2, 1), LABELS.repeat(2)), 2 * nn.CrossEntropyLoss()(Z, LABELS)
        ),
    },
    "initialization": {
        "`xavier_uniform_`": lambda: is_near(
            drawn_by(nn.init.xavier_normal_).var(), drawn_by(nn.init.xavier_uniform_).var()
        ),
        "by its fan-in": lambda: is_near(drawn_by(nn.init.kaiming_normal_).var(), 2 / 800),
        "a smaller variance": lambda: is_near(6 * nn.Linear(800, 200).weight.var(), 2 / 800),
        "to suit the activation": lambda: not first_weights(nn.ReLU()).equal(first_weights(nn.Tanh())),
        "`kaiming_uniform_`": lambda: drawn_by(nn.init.kaiming_uniform_).var() == 0,
    },
    "normalization": {
        "follow new batches faster": lambda: running_mean(momentum=0.5) > running_mean(momentum=0.1),
        "updated by the optimizer": lambda: "running_mean" in dict(nn.BatchNorm1d(2).named_parameters()),
        "the batch that it is given": lambda: evaluated()(Z).mean().abs() < 1e-3,
        "skips batch normalization": lambda: evaluated()(Z).allclose(Z),
        "`nn.LayerNorm` keeps": lambda: list(nn.LayerNorm(2).buffers()),
        "with frozen parameters": lambda: running_mean(trains=False) == 0,
        "only a few training steps": lambda: running_mean() < 2,
    },
    "optimizers": {
        "`AdamW`": lambda: (
            trained(torch.optim.Adam, weight_decay=0.1) - trained(torch.optim.AdamW, weight_decay=0.1) > 0.01
        ),
        "a momentum of 0.9": lambda: trained(torch.optim.SGD) == trained(torch.optim.SGD, momentum=0.9),
    },
    "regularization": {
        "higher after `model.train()`": lambda: (
            nn.MSELoss()(nn.Dropout().train()(Z), Z) > nn.MSELoss()(nn.Dropout().eval()(Z), Z)
        ),
        "does not act on biases": lambda: not decays_bias(),
        "keeps about 20%": lambda: is_near(nn.Dropout(0.2)(torch.ones(50_000)).count_nonzero(), 10_000),
        "equals its input on average": lambda: is_near(nn.Dropout(0.3)(torch.ones(50_000)).mean(), 1),
    },
}


@pytest.mark.parametrize(("topic", "words"), [(topic, words) for topic in TRIALS for words in TRIALS[topic]])
def test_a_statement_has_the_verdict_that_pytorch_gives(topic, words):
    id = f"{topic}/concepts"
    sections = fill(BANK.template(id).prose, id, {"framework": PYTORCH})
    (verdict,) = (
        verdict
        for title, verdict in VERDICTS.items()
        for one in statements_in(sections[title], PYTORCH)
        if words in one.item.text
    )
    torch.manual_seed(0)
    with torch.no_grad():
        assert bool(TRIALS[topic][words]()) == verdict
