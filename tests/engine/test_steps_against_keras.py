"""Losses, initializers, optimizer steps and callbacks, against Keras."""

import numpy as np
import pytest

from quizprop.engine import losses, optimizers
from quizprop.engine.initializers import INITIALIZERS, initial_weights
from quizprop.engine.regularization import restored_epoch, stopping_epoch
from tests.oracle import keras


@pytest.mark.parametrize("seed", range(5))
def test_losses(seed):
    random = np.random.RandomState(seed)
    p, labels = random.dirichlet(np.ones(4), size=6), random.randint(4, size=6)
    y = np.eye(4)[labels]
    for name, (loss, _) in losses.LOSSES.items():
        sparse = name.startswith("sparse")
        expected = np.mean(keras.losses.get(name)(labels if sparse else y, p))
        assert loss(y, p) == pytest.approx(expected, rel=1e-5), name
        assert not sparse or losses.sparse_cross_entropy(labels, p) == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("shape", [(300, 100), (3, 3, 40, 80)])
@pytest.mark.parametrize("name", INITIALIZERS)
def test_initializers_have_the_same_distribution(name, shape):
    ours = initial_weights(name, shape, np.random.RandomState(0))
    keras.utils.set_random_seed(0)
    theirs = keras.initializers.get(name)(shape).astype(float)
    levels = [0.005, 0.1, 0.3, 0.5, 0.7, 0.9, 0.995]
    assert ours.std() == pytest.approx(theirs.std(), rel=0.02)
    assert np.quantile(ours, levels) == pytest.approx(np.quantile(theirs, levels), abs=0.12 * theirs.std())


OPTIMIZERS = [
    *((kind, {}) for kind in ("SGD", "Adagrad", "RMSprop", "Adam")),
    ("SGD", {"learning_rate": 0.1, "momentum": 0.9}),
    ("SGD", {"learning_rate": 0.1, "momentum": 0.8, "nesterov": True}),
    ("Adagrad", {"learning_rate": 0.1, "initial_accumulator_value": 0.0, "epsilon": 0.01}),
    ("RMSprop", {"learning_rate": 0.1, "rho": 0.7, "epsilon": 0.01}),
    ("Adam", {"learning_rate": 0.1, "beta_1": 0.8, "beta_2": 0.9, "epsilon": 0.01}),
]


@pytest.mark.parametrize(
    "clip", [{}, {"clipvalue": 0.5}, {"clipnorm": 1.5}, {"global_clipnorm": 2.5}], ids=str
)
@pytest.mark.parametrize(("kind", "options"), OPTIMIZERS, ids=str)
def test_optimizer_steps(kind, options, clip):
    random = np.random.RandomState(0)
    ours, theirs = (getattr(home, kind)(**options, **clip) for home in (optimizers, keras.optimizers))
    weights = [np.zeros((3, 2)), np.zeros(2)]
    variables = [keras.Variable(values, dtype="float32") for values in weights]
    for _ in range(5):
        gradients = [random.normal(size=values.shape).astype("float32") for values in weights]
        ours.apply(gradients, weights)
        theirs.apply(gradients, variables)
        for values, variable in zip(weights, variables, strict=True):
            np.testing.assert_allclose(values, variable.numpy(), rtol=1e-4, atol=1e-7)


def test_two_kinds_of_clipping_are_refused():
    with pytest.raises(ValueError, match="only one"):
        optimizers.SGD(clipnorm=1, clipvalue=1)


class EpochRecorder:
    """Stands in for a model whose only weight is the number of the epoch."""

    stop_training, epoch = False, 0

    def get_weights(self):
        return self.epoch

    def set_weights(self, epoch):
        self.epoch = epoch


def test_early_stopping():
    random = np.random.RandomState(0)
    for _ in range(300):
        values = random.randint(1, 12, size=8) / 10
        patience, min_delta = random.randint(4), random.choice([0, 0.15, 0.1])
        model = EpochRecorder()
        callback = keras.callbacks.EarlyStopping(
            patience=patience, min_delta=min_delta, restore_best_weights=True, mode="min"
        )
        callback.set_model(model)
        callback.on_train_begin()
        while model.epoch < len(values) and not model.stop_training:
            model.epoch += 1
            callback.on_epoch_end(model.epoch - 1, {"val_loss": float(values[model.epoch - 1])})
        assert stopping_epoch(values, patience, min_delta) == model.epoch, (values, patience, min_delta)
        callback.on_train_end()
        assert restored_epoch(values, patience, min_delta) == model.epoch, (values, patience, min_delta)
