"""PyTorch's signatures, aliases and lists of names, held to the real library."""

import inspect
from operator import attrgetter

import pytest

from quizprop.answers.pytorch.functions import FUNCTIONS
from quizprop.answers.pytorch.library import LIBRARY
from quizprop.answers.pytorch.members import members
from quizprop.answers.pytorch.names import ALIASES, USUAL_IMPORTS
from quizprop.answers.pytorch.signatures import DATA, LAYERS, LOSSES, OPTIMIZERS, SCHEDULERS
from tests.real_torch import torch

# These take any arguments, or hide theirs behind `*args`.
UNDECLARED = {"Sequential", "Identity", "TensorDataset", "RNN", "GRU", "LSTM"}
UNDECLARED |= {"Sigmoid", "Tanh", "LogSigmoid", "Softsign"}
CLASSES = [*LAYERS, *LOSSES, *OPTIMIZERS, *SCHEDULERS, *DATA]


def real(path):
    return attrgetter(path.removeprefix("torch."))(torch)


@pytest.mark.parametrize("path", [path for path in CLASSES if path.rpartition(".")[2] not in UNDECLARED])
def test_a_signature_has_the_real_order_and_defaults(path):
    ours, theirs = LIBRARY.signatures[path], inspect.signature(real(path)).parameters
    assert ours.names == theirs.keys()
    assert list(ours.positional) == [name for name, one in theirs.items() if one.kind != one.KEYWORD_ONLY]
    defaults = {name: one.default for name, one in theirs.items() if one.default is not one.empty}
    stand_ins = {torch.nn.functional.relu: "relu", torch.default_generator: None}
    assert ours.defaults == {name: stand_ins.get(value, value) for name, value in defaults.items()}


@pytest.mark.parametrize("name", ["RNN", "GRU", "LSTM"])
def test_a_recurrent_layer_takes_its_arguments_in_the_real_order(name):
    ours = LIBRARY.signatures[f"torch.nn.{name}"]
    values = {"input_size": 3, "hidden_size": 5, "num_layers": 2, "nonlinearity": "relu", "bias": False}
    values |= {"batch_first": True, "dropout": 0.25, "bidirectional": True, "proj_size": 4}
    given = {parameter: values[parameter] for parameter in ours.positional if parameter in values}
    layer, plain = getattr(torch.nn, name)(*given.values()), getattr(torch.nn, name)(3, 5)
    assert {parameter: getattr(layer, parameter) for parameter in given} == given
    defaults = {parameter: value for parameter, value in ours.defaults.items() if parameter in values}
    assert {parameter: getattr(plain, parameter) for parameter in defaults} == defaults


@pytest.mark.parametrize(("alias", "path"), ALIASES.items())
def test_an_alias_is_the_same_thing(alias, path):
    if inspect.ismodule(module := real(alias)):
        shared = [name for name in module.__all__ if hasattr(real(path), name)]
        assert shared and all(getattr(module, name) is getattr(real(path), name) for name in shared)
    else:
        assert inspect.unwrap(real(alias)) is inspect.unwrap(real(path))


def test_the_usual_imports_exist():
    assert all(real(path) for path in USUAL_IMPORTS.values() if path.startswith("torch."))


@pytest.mark.parametrize("owner", members())
def test_no_real_name_is_taken_for_an_error(owner):
    found = torch if owner == "torch" else real(owner)
    # Which of its own modules PyTorch has loaded depends on what ran before.
    public = {name for name in dir(found) if name[0] != "_" and not inspect.ismodule(getattr(found, name))}
    assert public - members()[owner] == set()


def test_no_function_is_worked_out_that_pytorch_lacks():
    """Methods without a function form share the table, and the lists of names keep them from being called so."""
    for path in FUNCTIONS:
        owner, _, name = path.rpartition(".")
        if not owner or name in members().get(owner, [name]):
            assert hasattr(torch if owner == "torch" else real(owner or "torch.Tensor"), name), path
