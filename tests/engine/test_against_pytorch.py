"""PyTorch runs the code that a network prints, so these tests hold the listing to the key as well."""

import pickle
from contextlib import suppress

import numpy as np
import pytest

from quizprop import engine as e
from quizprop.engine import optimizers
from quizprop.engine.initializers import INITIALIZERS
from quizprop.engine.training import backpropagate
from quizprop.frameworks import KERAS, PYTORCH, using
from tests.engine.random_networks import MAKERS, WITH_BACKWARD, Dice, scrambled
from tests.real_torch import torch

nn = torch.nn
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture(autouse=True)
def in_pytorch():
    with using(PYTORCH):
        yield


def numeric_padding(dice, kind):
    """The options that only PyTorch has."""
    rank = 1 if "1D" in kind else 2
    if "Pooling" in kind:
        return getattr(e, kind)(dice.sizes(rank, 2, 4), dice.sizes(rank, 1, 3), dice.sizes(rank, 0, 2))
    extra = (
        {"output_padding": dice.sizes(rank, 0, 1)} if "Transpose" in kind else {"groups": dice.randint(1, 2)}
    )
    window = dice.sizes(rank, 1, 4), dice.sizes(rank, 1, 3), dice.sizes(rank, 0, 2)
    return getattr(e, kind)(4, *window, dilation_rate=dice.randint(1, 2), **extra)


PADDED = [kind for kind in MAKERS if kind.startswith(("Conv", "MaxPooling", "AveragePooling"))]


def random_stack(dice, shape, kinds, depth, makers=MAKERS):
    """Random layers, each one kept if PyTorch has its options and it can follow those before."""
    layers = []
    for _ in range(500):
        kind = dice.choice(kinds)
        with suppress(ValueError):
            network = e.Network(shape, [*layers, makers[kind](dice, kind)])
            network.code()
            layers = network.layers
        if len(layers) == depth:
            return network
    raise AssertionError(f"PyTorch takes no {kinds}")


def real(network):
    code, names = network.code(), {"torch": torch, "nn": nn, "F": nn.functional}
    assert max(map(len, code.splitlines())) < 100
    exec(code, names)
    return names["model"].double()


def as_pytorch(layer):
    """A layer's weights and statistics, in the order and layout of a `state_dict`."""
    cell, weights = getattr(layer, "layer", layer), layer.weights
    if hasattr(cell, "blocks"):
        order = [1, 0, 2] if isinstance(cell, e.GRU) else range(cell.blocks)  # PyTorch's GRU resets first
        for name, values in weights.items():
            blocks = np.concatenate([np.split(values, cell.blocks, -1)[index] for index in order], -1)
            yield from blocks if name.endswith("bias") else [blocks.T]
    elif isinstance(layer, e.MultiHeadAttention):
        roles, width = ("query", "key", "value"), len(weights["query_kernel"])
        yield np.concatenate([weights[f"{role}_kernel"].reshape(width, width).T for role in roles])
        yield np.concatenate([weights[f"{role}_bias"].ravel() for role in roles])
        yield from (weights["output_kernel"].reshape(width, width).T, weights["output_bias"])
    else:
        for name, values in weights.items():
            if name == "depthwise_kernel" or (name == "kernel" and isinstance(layer, e.DepthwiseConv2D)):
                values = values.reshape(*values.shape[:-2], 1, -1)
            yield np.moveaxis(values, (-1, -2), (0, 1)) if name.endswith("kernel") else values


def states(model):
    return [values for name, values in model.state_dict().items() if "num_batches" not in name]


def with_same_weights(network):
    model = real(network)
    ours = [values for layer in network.layers for values in as_pytorch(layer)]
    for theirs, values in zip(states(model), ours, strict=True):
        assert theirs.shape == values.shape
        theirs.copy_(torch.tensor(values.copy()))
    return model


def assert_close(ours, theirs, note=""):
    assert np.shape(ours) == tuple(theirs.shape), note
    np.testing.assert_allclose(ours, theirs.detach().numpy(), rtol=1e-6, atol=1e-8, err_msg=note)


def assert_same_network(network, seed):
    model, numbers = with_same_weights(scrambled(network, seed)), np.random.RandomState(seed)
    parameters, code = list(model.parameters()), network.code()
    assert network.total == sum(one.numel() for one in parameters), code
    assert network.trainable == sum(one.numel() for one in parameters if one.requires_grad), code
    assert network.buffers == sum(one.numel() for one in model.buffers()), code
    shape = (3, *network.input_shape)
    x = numbers.randint(5, size=shape) if network.rows[0].kind == "Embedding" else numbers.normal(size=shape)
    output = model.eval()(torch.tensor(x))
    assert_close(network.forward(x), output, code)
    assert network.output_shape == output.shape[1:], code
    return model


def input_for(dice, kind):
    sequential = "1D" in kind or kind in ("SimpleRNN", "GRU", "LSTM", "Bidirectional")
    rank = 2 if "2D" in kind else 1 if sequential else dice.randint(0, 2)
    return (*(dice.randint(7, 10) for _ in range(rank)), dice.choice([2, 4]))


@pytest.mark.parametrize("kind", MAKERS)
def test_one_layer(kind):
    for seed in range(12):
        dice = Dice(f"{kind}{seed}")
        network = random_stack(dice, input_for(dice, kind), [kind], 1)
        model, [row] = assert_same_network(network, seed), network.rows
        assert row.type_name in {type(module).__name__ for module in model.modules()}
        shapes = [shape for name, shape in row.weight_shapes.items() if not name.endswith("bias")]
        assert (
            shapes == [one.shape for name, one in model.named_parameters() if "bias" not in name]
            or "Norm" in kind
        )


@pytest.mark.parametrize("kind", PADDED)
def test_paddings_that_are_numbers(kind):
    for seed in range(25):
        dice = Dice(f"{kind}{seed}")
        assert_same_network(
            random_stack(dice, input_for(dice, kind), [kind], 1, {kind: numeric_padding}), seed
        )


@pytest.mark.parametrize("seed", range(150))
def test_a_random_network(seed):
    dice = Dice(seed)
    shape = dice.choice([(12, 11, 3), (14, 3), (6,)])
    kinds = [kind for kind in MAKERS if kind != "Embedding"]
    assert_same_network(random_stack(dice, shape, kinds, dice.randint(2, 6)), seed)


def test_tokens_through_attention_and_a_convolution():
    layers = [
        e.Embedding(7, 6),
        e.MultiHeadAttention(2, 3),
        e.Conv1D(4, 3),
        e.GlobalMaxPooling1D(),
        e.Dense(2),
    ]
    network = e.Network((9,), layers)
    assert_same_network(network, 0)
    assert [row.output_shape for row in network.rows] == [(9, 6), (9, 6), (4, 7), (4,), (2,)]
    with pytest.raises(e.ShapeError, match="share the width"):
        e.Network((9, 6), [e.MultiHeadAttention(2, 6)])


def test_a_hidden_flat_size_is_found_by_pytorch():
    layers = [e.Conv2D(4, 3), e.Flatten(), e.BatchNormalization(), e.Dense(7), e.Dense(2)]
    network = e.Network((8, 8, 1), layers).hiding_flat_size()
    assert "144" not in network.code() and "nn.Linear(7, 2)" in network.code()
    model = real(network)
    model(torch.zeros(2, 1, 8, 8).double())
    assert sum(one.numel() for one in model.parameters()) == network.total


OPTIMIZERS = {
    "sgd": (lambda: optimizers.SGD(), torch.optim.SGD, {}),
    "momentum": (lambda: optimizers.SGD(0.1, 0.9), torch.optim.SGD, {"lr": 0.1, "momentum": 0.9}),
    "nesterov": (
        lambda: optimizers.SGD(0.1, 0.8, nesterov=True),
        torch.optim.SGD,
        {"lr": 0.1, "momentum": 0.8, "nesterov": True},
    ),
    "adagrad": (optimizers.Adagrad, torch.optim.Adagrad, {}),
    "adagrad-epsilon": (lambda: optimizers.Adagrad(epsilon=0.1), torch.optim.Adagrad, {"eps": 0.1}),
    "rmsprop": (optimizers.RMSprop, torch.optim.RMSprop, {}),
    "rmsprop-epsilon": (lambda: optimizers.RMSprop(epsilon=0.1), torch.optim.RMSprop, {"eps": 0.1}),
    "adam": (optimizers.Adam, torch.optim.Adam, {}),
    "adam-epsilon": (lambda: optimizers.Adam(epsilon=0.1), torch.optim.Adam, {"eps": 0.1}),
}


@pytest.mark.parametrize("name", OPTIMIZERS)
@pytest.mark.parametrize("seed", range(6))
def test_training_steps_on_logits_with_a_changing_rate(name, seed):
    dice, numbers = Dice(f"{name}{seed}"), np.random.RandomState(seed)
    hidden = random_stack(dice, (3, 4, 2), [kind for kind in WITH_BACKWARD if kind != "Dropout"], 3).layers
    network = scrambled(
        e.Network((3, 4, 2), [*hidden, e.BatchNormalization(), e.Flatten(), e.Dense(3)]), seed
    )
    model, (make, real_class, options) = with_same_weights(network), OPTIMIZERS[name]
    ours, theirs = make(), real_class(model.parameters(), **options)
    for _ in range(3):
        x, y = numbers.normal(size=(6, *network.input_shape)), numbers.randint(3, size=6)
        scores = backpropagate(network, x, y, "sparse_categorical_crossentropy")
        ours.apply(network.gradients(), network.trainable_weights())
        theirs.zero_grad()
        loss = nn.CrossEntropyLoss()(model(torch.tensor(x)), torch.tensor(y))
        loss.backward()
        theirs.step()
        assert scores["loss"] == pytest.approx(loss.item(), rel=1e-4)
        ours.learning_rate = theirs.param_groups[0]["lr"] = ours.learning_rate / 2
    trained = [values for layer in network.layers for values in as_pytorch(layer)]
    for values, state in zip(trained, states(model), strict=True):
        # A gradient that is zero but for rounding is scaled up by the adaptive rules.
        np.testing.assert_allclose(values, state.numpy(), atol=1e-5, err_msg=network.code())


def test_binary_cross_entropy_takes_logits():
    network, x = scrambled(e.Network((3,), [e.Dense(1)]), 0), np.random.RandomState(0).normal(size=(4, 3))
    y = np.array([[0.0], [1], [1], [0]])
    loss = nn.BCEWithLogitsLoss()(with_same_weights(network)(torch.tensor(x)), torch.tensor(y))
    assert backpropagate(network, x, y, "binary_crossentropy")["loss"] == pytest.approx(loss.item())


STARTED = [
    ((90,), lambda: e.Dense(2000)),
    ((8, 8, 5), lambda: e.Conv2D(2000, 3)),
    ((8, 8, 5), lambda: e.Conv2DTranspose(2000, 3)),
    ((8, 8, 2000), lambda: e.SeparableConv2D(2000, 3)),
    ((8, 8, 2000), lambda: e.DepthwiseConv2D(3)),
    ((4, 9), lambda: e.LSTM(500)),
    ((4,), lambda: e.Embedding(100, 40)),
    *(((90,), lambda name=name: e.Dense(2000, kernel_initializer=name)) for name in INITIALIZERS),
]


@pytest.mark.parametrize(("shape", "layer"), STARTED)
def test_weights_start_from_the_same_distribution(shape, layer):
    torch.manual_seed(0)
    network = e.Network(shape, [layer()]).build(np.random.RandomState(0))
    for ours, theirs in zip(as_pytorch(network.layers[0]), states(real(network)), strict=True):
        shares = [0.01, 0.25, 0.5, 0.75, 0.99]
        expected = np.quantile(theirs.numpy(), shares)
        np.testing.assert_allclose(np.quantile(ours, shares), expected, atol=0.08 * abs(expected).max())


def test_a_network_keeps_its_framework_outside_the_block_and_in_a_worker():
    network = e.Network((4,), [e.BatchNormalization()])
    with using(KERAS):
        copy = pickle.loads(pickle.dumps(network))
        assert copy.framework is PYTORCH and (copy.total, copy.buffers) == (8, 9)
        assert "nn.BatchNorm1d(4)" in copy.code()
        with pytest.raises(ValueError, match="was made for PyTorch"):
            e.Network((4,), network.layers)
