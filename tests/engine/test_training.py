import numpy as np
import pytest
from sklearn.datasets import load_digits

from quizprop.engine import L2, BatchNormalization, Dense, Dropout, Network, ReLU
from quizprop.engine.datasets import blobs, circles, noisy_sine
from quizprop.engine.optimizers import SGD, Adam, RMSprop
from quizprop.engine.training import EarlyStopping, evaluate, fit
from tests.oracle import run_on_jax

SPARSE, BINARY = "sparse_categorical_crossentropy", "binary_crossentropy"


def test_it_reads_real_digits():
    random, digits = np.random.RandomState(0), load_digits()
    train, test = np.split(random.permutation(len(digits.data)), [1400])
    x, y = digits.data / 16, digits.target
    network = Network((64,), [Dense(64), BatchNormalization(), ReLU(), Dropout(0.1), Dense(10, "softmax")])
    fit(network, x[train], y[train], loss=SPARSE, optimizer=Adam(0.01), random=random, epochs=15)
    assert evaluate(network, x[test], y[test], SPARSE)["accuracy"] >= 0.95


def on_circles(initializer, seed=0):
    random = np.random.RandomState(seed)
    layers = [
        Dense(units, name, kernel_initializer=initializer)
        for units, name in [(10, "relu")] * 3 + [(1, "sigmoid")]
    ]
    options = {"epochs": 25, "validation_data": circles(400, random)}
    return fit(
        Network((2,), layers),
        *circles(400, random),
        loss=BINARY,
        optimizer=Adam(0.01),
        random=random,
        **options,
    )


def test_it_separates_circles():
    assert on_circles("he_normal")["val_accuracy"][-1] >= 0.95


def test_zero_weights_stay_at_ln_2():
    assert on_circles("zeros")["val_loss"] == pytest.approx([np.log(2)] * 25, abs=2e-3)


def test_a_run_depends_on_its_own_generator_alone():
    np.random.seed(1)
    first = on_circles("he_normal")
    assert np.random.rand() == np.random.RandomState(1).rand()
    assert first == on_circles("he_normal") != on_circles("he_normal", seed=1)


def test_it_fits_a_noisy_sine_down_to_the_noise():
    random = np.random.RandomState(0)
    network, (x, y) = Network((1,), [Dense(16, "tanh"), Dense(1)]), noisy_sine(1000, random, noise=0.2)
    options = {"epochs": 150, "batch_size": 250, "validation_split": 0.25}
    history = fit(network, x, y[:, 0], loss="mse", optimizer=Adam(0.03), random=random, **options)
    assert list(history) == ["loss", "val_loss"]
    true_curve_loss = np.mean((y - np.sin(np.pi * x))[-250:] ** 2)
    assert min(history["val_loss"]) == pytest.approx(true_curve_loss, rel=0.15)


IN_KERAS = """
from keras import Input, Sequential
from keras.layers import *
from keras.optimizers import *
from keras.regularizers import L2

result = []
for code, optimizer, loss, weights, x, y in runs:
    exec(code)
    model.set_weights([np.array(values) for values in weights])
    model.compile(eval(optimizer), loss, metrics=["accuracy"])
    stop = keras.callbacks.EarlyStopping(patience=2, restore_best_weights=True)
    history = model.fit(np.array(x), np.array(y), callbacks=[stop], verbose=0, **options).history
    result.append([history, model.get_weights()])
"""


def test_a_whole_run_follows_keras():
    """The same start and batches give the same history, the same stop and the same final weights."""
    random = np.random.RandomState(0)
    hidden = [
        Dense(8, use_bias=False, kernel_regularizer=L2(0.002)),
        BatchNormalization(momentum=0.8),
        ReLU(),
    ]
    runs = [
        (Network((12,), [*hidden, Dense(3, "softmax")]), Adam(0.05), SPARSE, 3),
        (Network((12,), [Dense(6, "tanh", trainable=False), Dense(1, "sigmoid")]), RMSprop(0.2), BINARY, 2),
    ]
    # The split leaves 62 rows, not 63, and the last batch is a small one.
    options = {"epochs": 30, "batch_size": 16, "validation_split": 0.3, "shuffle": False}
    sent, ours = [], []
    for network, optimizer, loss, classes in runs:
        x, y = blobs(90, random, classes, noise=0.9, features=12)
        sent.append([network.keras_code(), repr(optimizer), loss, network.build(random).get_weights(), x, y])
        stop = EarlyStopping(patience=2, restore_best_weights=True)
        history = fit(
            network, x, y, loss=loss, optimizer=optimizer, random=random, early_stopping=stop, **options
        )
        assert len(history["loss"]) < 30
        ours.append([history, network.get_weights()])
    theirs = run_on_jax(IN_KERAS, runs=sent, options=options)
    for (history, weights), (keras_history, keras_weights) in zip(ours, theirs, strict=True):
        assert history == {name: pytest.approx(values, rel=1e-4) for name, values in keras_history.items()}
        for values, expected in zip(weights, keras_weights, strict=True):
            np.testing.assert_allclose(values, expected, atol=1e-4)


@pytest.mark.parametrize(
    ("y", "options", "message"),
    [
        ([0, 1], {"loss": "categorical_crossentropy"}, "targets of shape"),
        ([[1, 0], [0, 1]], {"loss": SPARSE}, "one integer label"),
        ([0, 2], {"loss": SPARSE}, "from 0 to 1"),
        ([0], {"loss": SPARSE}, "2 rows but y has 1"),
        ([0, 1], {"loss": "hinge"}, "loss must be one of"),
        ([0, 1], {"loss": SPARSE, "validation_split": 0.9}, "empty"),
        ([0, 1], {"loss": SPARSE, "batch_size": 0}, "batch_size"),
        ([0, 1], {"loss": SPARSE, "early_stopping": EarlyStopping()}, "needs validation"),
    ],
)
def test_a_run_that_makes_no_sense_is_refused(y, options, message):
    network = Network((1,), [Dense(2, "softmax")])
    with pytest.raises(ValueError, match=message):
        fit(network, [[0], [1]], y, optimizer=SGD(), random=np.random.RandomState(0), **options)
