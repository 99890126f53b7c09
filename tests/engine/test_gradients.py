"""Every backward pass against finite differences."""

import numpy as np
import pytest

from quizprop.engine import Conv1D, Dense, Dropout, Network
from quizprop.engine.activations import ACTIVATIONS, activate, activate_backward
from quizprop.engine.gradients import numerical_gradient
from quizprop.engine.losses import LOSSES
from quizprop.engine.training import backpropagate
from tests.engine.random_networks import WITH_BACKWARD, Dice, scrambled, stack


def assert_gradient(gradient, loss, values):
    np.testing.assert_allclose(gradient, numerical_gradient(loss, values), rtol=1e-5, atol=1e-7)


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_activation(name):
    z, upstream = np.random.RandomState(0).normal(0, 2, size=(2, 3, 4))
    assert_gradient(activate_backward(name, z, upstream), lambda: np.sum(upstream * activate(name, z)), z)


@pytest.mark.parametrize("training", [True, False])
@pytest.mark.parametrize("kind", WITH_BACKWARD)
@pytest.mark.parametrize("seed", range(3))
def test_layer_inside_a_network(kind, seed, training):
    dice, random = Dice(f"{kind}{seed}"), np.random.RandomState(seed)
    shape = dice.choice([(4,), (2, 3)])
    after = stack(dice, shape, ["Dense", "BatchNormalization", "LayerNormalization"], depth=2).layers
    network = scrambled(Network(shape, [Dense(3, "tanh"), WITH_BACKWARD[kind](dice, kind), *after]), seed)
    x, upstream = random.normal(size=(5, *shape)), random.normal(size=(5, *network.output_shape))

    def loss():
        if kind == "Dropout":
            network.layers[1].random.seed(0)  # the same mask each time
        return np.sum(upstream * network.forward(x, training)) + network.penalty()

    loss()
    assert_gradient(network.backward(upstream), loss, x)
    for gradient, weights in zip(network.gradients(), network.trainable_weights(), strict=True):
        assert_gradient(gradient, loss, weights)


@pytest.mark.parametrize("name", LOSSES)
def test_loss_through_a_network(name):
    random = np.random.RandomState(1)
    last = "softmax" if "categorical" in name else "sigmoid"
    network = Network((4,), [Dense(5, "tanh"), Dense(3, last)]).build(random)
    x, labels = random.normal(size=(6, 4)), random.randint(3, size=6)
    y = labels if name.startswith("sparse") else np.eye(3)[labels]
    backpropagate(network, x, y, name)
    for gradient, weights in zip(network.gradients(), network.trainable_weights(), strict=True):
        assert_gradient(gradient, lambda: backpropagate(network, x, y, name)["loss"], weights)


def test_the_check_notices_a_missing_factor():
    w = np.array([1.0, -2.0])
    with pytest.raises(AssertionError):
        assert_gradient(w, lambda: np.sum(w**2), w)


def test_dropout_drops_its_rate_and_keeps_the_mean():
    output = (
        Network((10_000,), [Dropout(0.2)]).build(np.random.RandomState(0)).forward(np.ones((1, 10_000)), True)
    )
    assert set(output.flat) == {0, 1.25}
    assert np.mean(output == 0) == pytest.approx(0.2, abs=0.015)


def test_a_layer_with_no_backward_pass_says_so():
    with pytest.raises(NotImplementedError, match="Conv1D has a forward pass only"):
        Network((5, 1), [Conv1D(1, 2)]).backward(np.ones((1, 4, 1)))
