"""The questions on initialization, set on a teacher's own PyTorch model, against that model in real PyTorch."""

import pytest

from quizprop.frameworks import PYTORCH, using
from quizprop.questions.drawing import Recipe, draw
from tests.bank.pytorch_checks import initialization
from tests.bank.pytorch_checks.printed import run_listing
from tests.bank.test_keys import agrees
from tests.bank.test_own_model import network
from tests.bundled import PYTORCH_BANK
from tests.real_torch import torch

each_model = pytest.mark.parametrize("name", ["mlp", "one-hidden", "lenet"])


def asked(id, name, seed="own"):
    with using(PYTORCH):
        model = network(name)
    return draw(Recipe(PYTORCH_BANK.template(f"initialization/{id}"), seed, model=model))


def first_linear(question):
    layers = run_listing(question)["model"].modules()
    return next(layer for layer in layers if isinstance(layer, torch.nn.Linear))


@each_model
def test_each_scheme_and_the_default_give_pytorchs_spread(name):
    questions = [asked("schemes", name, str(seed)) for seed in range(16)]
    assert {question.given["scheme"] for question in questions} == {"default", "LeCun", "Glorot", "He"}
    for question in questions:
        expected = initialization.schemes(question)
        assert all(agrees(part, expected[part.name]) for part in question.parts), question.given


@each_model
@pytest.mark.parametrize(
    ("id", "given", "size"),
    [("depth", "width", "out_features"), ("preactivation-variance", "n", "in_features")],
)
def test_the_sizes_are_those_of_the_first_linear_layer(name, id, given, size):
    question = asked(id, name)
    assert question.given[given] == getattr(first_linear(question), size)
    assert "(Linear)" in question.text
