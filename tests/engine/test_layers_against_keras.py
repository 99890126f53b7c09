"""Keras runs the code that a network prints, so these tests hold the listing to the key as well."""

import re

import numpy as np
import pytest

from quizprop import engine
from quizprop.engine.activations import ACTIVATIONS, activate
from tests.engine.random_networks import MAKERS, Dice, scrambled, single_layer, stack
from tests.oracle import keras

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
NAMES = {
    "Sequential": keras.Sequential,
    **vars(keras.initializers),
    **vars(keras.regularizers),
    **vars(keras.layers),
}


def in_keras(network, *styles):
    keras.backend.clear_session(free_memory=False)
    code, names = network.keras_code(*styles), dict(NAMES)
    assert max(map(len, code.splitlines())) < 85
    exec(code, names)
    return names["model"]


def size(weights):
    return sum(int(np.prod(weight.shape)) for weight in weights)


def assert_same_rows(network, model):
    for row, layer in zip(network.rows, model.layers, strict=True):
        assert (row.name, row.kind) == (layer.name, type(layer).__name__)
        assert (None, *row.output_shape) == tuple(layer.output.shape)
        assert list(row.weight_shapes.values()) == [tuple(weight.shape) for weight in layer.weights]
        assert (row.trainable, row.non_trainable) == (
            size(layer.trainable_weights),
            size(layer.non_trainable_weights),
        )
    assert (network.total, network.trainable) == (model.count_params(), size(model.trainable_weights))


def assert_close(ours, theirs, note=""):
    assert np.shape(ours) == np.shape(theirs), note
    np.testing.assert_allclose(ours, theirs, rtol=1e-4, atol=1e-5, err_msg=note)


def test_every_layer_is_compared():
    layers = {name for name in engine.__all__ if issubclass(getattr(engine, name), engine.Layer)}
    assert layers == {*MAKERS, "Layer", "MultiHeadAttention"}


@pytest.mark.parametrize("kind", MAKERS)
def test_one_layer(kind):
    for seed in range(5):
        network = scrambled(single_layer(Dice(f"{kind}{seed}"), kind), seed)
        model, numbers = in_keras(network), np.random.RandomState(seed)
        assert_same_rows(network, model)
        model.set_weights(network.get_weights())
        shape = (2, *network.input_shape)
        x = (
            numbers.randint(5, size=shape)
            if kind == "Embedding"
            else numbers.normal(size=shape).astype("float32")
        )
        assert_close(network.forward(x), model(x), network.keras_code())


@pytest.mark.parametrize("seed", range(60))
def test_shapes_counts_and_names_of_a_stack(seed):
    dice = Dice(seed)
    shape = dice.choice([(20,), (16, 3), (17, 12, 3), (None, 4), (None, None, 3)])
    network = stack(dice, shape, [kind for kind in MAKERS if kind != "Embedding"], depth=6)
    styles = dice.choice(["list", "add"]), dice.choice(["Input", "input_shape"])
    assert_same_rows(network, in_keras(network, *styles))


@pytest.mark.parametrize("seed", range(20))
def test_training_and_inference_outputs_of_a_dense_stack(seed):
    kinds = ["Dense", "Dense", "BatchNormalization", "LayerNormalization", "Activation", "Flatten"]
    network = scrambled(stack(Dice(seed), (3, 4), kinds, depth=5), seed)
    model = in_keras(network)
    model.set_weights(network.get_weights())
    x = np.random.RandomState(seed).normal(size=(6, 3, 4)).astype("float32")
    for training in (True, True, False):
        assert_close(network.forward(x, training), model(x, training=training), network.keras_code())
    for ours, theirs in zip(network.get_weights(), model.get_weights(), strict=True):
        assert_close(ours, theirs)
    assert_close(network.penalty(), sum(model.losses))


@pytest.mark.parametrize("seed", range(8))
def test_attention(seed):
    dice = Dice(seed)
    sizes, causal = (dice.randint(1, 3), dice.randint(2, 5), dice.choice([None, 3])), seed % 2 == 1
    options = {"use_bias": dice.flag(), "trainable": dice.flag()}
    network = scrambled(engine.Network((4, 6), [engine.MultiHeadAttention(*sizes, **options)]), seed)
    layer = keras.layers.MultiHeadAttention(*sizes, **options)
    x = np.random.RandomState(seed).normal(size=(2, 4, 6)).astype("float32")
    layer(x, x)
    layer.trainable = options["trainable"]  # Keras's constructor does not reach the projections inside.
    layer.set_weights(network.get_weights())
    assert (network.total, network.trainable) == (layer.count_params(), size(layer.trainable_weights))
    assert_close(network.layers[0].forward(x, use_causal_mask=causal), layer(x, x, use_causal_mask=causal))


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_activation(name):
    z = np.linspace(-6, 6, 24, dtype="float32").reshape(4, 6)
    assert_close(activate(name, z), keras.activations.get(name)(z))


def test_summary_has_the_cells_and_totals_of_keras():
    layers = [
        engine.Flatten(),
        engine.Dense(400, name="wide"),
        engine.BatchNormalization(name="bn"),
        engine.Dense(10),
    ]
    network, printed = engine.Network((28, 28), layers), []
    in_keras(network).summary(print_fn=lambda text, **_: printed.append(text))

    def cells(text):
        rows = [re.split(r"\s{2,}", re.sub("[│┃]", "  ", line).strip()) for line in text.splitlines()]
        return [row for row in rows if re.search(r"\d|#", row[-1])]

    assert cells(network.summary()) == cells("\n".join(printed))
    assert len(cells(network.summary())) == 8
