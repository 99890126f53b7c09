"""Each listing runs in real Keras, and what it made is compared with the task's givens."""

import math
from types import SimpleNamespace
from unittest import mock

import numpy as np
from pytest import approx

from tests.bank.checks import filled_listing
from tests.bank.scripts import kinds, listing_check, numbered_lines, pixels, run, stand_in
from tests.oracle import keras

SEEDS = dict.fromkeys(["callbacks", "evaluate_predict", "full_script", "workflow"], 6)
SEEDS["find_the_bug"] = 20
SEEDS |= dict.fromkeys(["batch_norm_block", "build", "compile_fit", "prepare", "regularize"], 10)


def vectors(rows, shape):
    return np.random.default_rng(rows).normal(size=(rows, *shape)).astype("float32")


def described(layer):
    return layer.units, layer.activation.__name__


def assert_cross_entropy(model, x, y, right):
    """The compiled loss is the mean of -ln p, where `right` says which output is p."""
    outputs = np.asarray(model(x))
    outputs = np.hstack([1 - outputs, outputs]) if outputs.shape[1] == 1 else outputs
    expected = -np.log(outputs[np.arange(len(x)), np.ravel(right)].clip(1e-7)).mean()
    assert float(model.compute_loss(x, y, model(x))) == approx(expected, rel=0.02)


@listing_check
def build(source, given):
    model = run(source).model
    assert model.input_shape == (None, *given.shape) and kinds(model)[0] == "Flatten"
    hidden = zip(given.widths, given.activations, strict=True)
    assert list(map(described, model.layers[1:])) == [*hidden, (given.classes, "softmax")]
    assert np.sum(model(vectors(2, given.shape)), axis=1) == approx([1, 1], abs=1e-5)


@listing_check
def compile_fit(source, given):
    x, classes = vectors(20, given.shape), np.arange(20) % given.classes
    y = {"integer": classes, "one-hot": np.eye(given.classes)[classes], "binary": classes[:, None]}[
        given.labels
    ]
    script = run(source, x_train=x, y_train=y)
    model, fit = script.model, script.fit
    assert type(model.optimizer).__name__ == given.optimizer
    assert float(model.optimizer.learning_rate) == approx(given.rate)
    assert (fit.epochs, fit.batch_size, fit.validation_split) == (given.epochs, given.batch, given.split)
    assert_cross_entropy(model, x, y, classes)
    outputs = np.asarray(model(x))
    guesses = outputs[:, 0] > 0.5 if given.labels == "binary" else outputs.argmax(axis=1)
    assert model.evaluate(x, y, verbose=0)[1] == approx(np.mean(guesses == classes))


@listing_check
def prepare(source, given):
    script, ((images, labels), test) = vars(run(source)), stand_in(given.module)
    x, y = given.x, given.y
    assert images.shape[1:] == tuple(given.shape)
    assert np.allclose(script[x] * 255, [image.ravel() for image in images])
    assert np.array_equal(script[y], np.eye(10)[labels.ravel()])
    assert np.array_equal(script[f"{x}_test"], test[0]) and np.array_equal(script[f"{y}_test"], test[1])
    assert len(script[f"{x}_val"]) == len(script[f"{y}_val"]) == math.ceil(round(100 * given.share, 9))
    assert math.ceil(given.rows * given.share) == round(given.rows * given.share)


@listing_check
def batch_norm_block(source, given):
    model = run(source).model
    pair = ["BatchNormalization", "Activation"][:: 1 if given.place == "before" else -1]
    assert kinds(model) == ["Dense", *pair, "Dropout", "Dense"]
    dense, first, second, dropout, _ = model.layers
    assert described(dense) == (given.units, "linear") and 1 - dropout.rate == approx(given.keep)
    assert model.layers[1 + pair.index("Activation")].activation.__name__ == given.activation
    sums = dense(vectors(8, model.input_shape[1:]))
    plain, shifted = (second(first(sums + bias, training=True), training=True) for bias in (0, 0.5))
    assert dense.use_bias != np.allclose(plain, shifted, atol=1e-3)


@listing_check
def regularize(source, given):
    model = run(source).model
    hidden, dropout, _ = model.layers
    variance = {"he": 2 / 100, "lecun": 1 / 100, "glorot": 2 / (100 + 300)}[given.scheme]
    sample = np.asarray(hidden.kernel_initializer((100, 300)))
    assert sample.var() == approx(variance, rel=0.1)
    assert (np.abs(sample).max() < 2 * sample.std()) == (given.spread == "uniform")
    penalty = given.strength * np.sum(np.abs(hidden.kernel.numpy()) ** given.power)
    assert float(sum(model.losses)) == approx(penalty, rel=1e-3) and 1 - dropout.rate == approx(given.keep)

    weights, gradients = (
        [keras.Variable(np.zeros(2, "float32")) for _ in "ab"],
        np.array([[30, -40], [0.1, 0.2]]),
    )
    model.optimizer.apply([keras.ops.convert_to_tensor(row, "float32") for row in gradients], weights)
    clipped = [[1, -1] if given.clipping == "value" else [0.6, -0.8]] * np.array(given.limit)
    assert np.allclose([-weight.numpy() / given.step for weight in weights], [*clipped, gradients[1]])


@listing_check
def evaluate_predict(source, given):
    x, y, plt = vectors(100, given.shape), np.arange(100) % given.classes, mock.Mock()
    script = run(source, x_train=x[:20], y_train=y[:20], x_test=x, y_test=y, plt=plt)
    outputs = np.asarray(script.model(x))
    assert script.test_acc == approx(np.mean(outputs.argmax(axis=1) == y))
    assert script.test_loss == approx(-np.log(outputs[range(100), y]).mean(), rel=0.05)
    assert list(script.classes) == [outputs[row].argmax() for row in range(given.start, given.last + 1)]
    plt.plot.assert_called_once_with(script.history.history[f"val_{given.curve}"])


@listing_check
def callbacks(source, given):
    x, y = vectors(8, [4]), np.arange(8) % 3
    model = keras.Sequential([keras.Input((4,)), keras.layers.Dense(3, "softmax")])
    script = run(source, model=model, x_train=x, y_train=y, x_val=x, y_val=(y + 1) % 3)
    stopper, saver = script.stopper, script.saver
    assert set(script.fit.callbacks) == {stopper, saver}
    assert (saver.monitor, saver.save_best_only, saver.filepath) == ("val_loss", True, given.file)
    assert script.saved is not model and script.saved.count_params() == model.count_params()

    # The record is set in epoch 3, while the three other curves go on improving.
    model.evaluate(x, y, verbose=0)  # Keras learns from the built metric that more accuracy is better
    stopper.set_model(model)
    stopper.best, model.stop_training, epoch = None, False, 0
    stopper.on_train_begin()
    while not model.stop_training and epoch < 30:
        epoch += 1
        model.layers[0].bias.assign([epoch] * 3)
        logs = {"loss": -epoch, "val_loss": -epoch, "accuracy": epoch, "val_accuracy": epoch}
        logs[f"val_{given.watched}"] = abs(epoch - 3) * (1 if given.watched == "loss" else -1)
        stopper.on_epoch_end(epoch - 1, logs)
    stopper.on_train_end()
    assert epoch == 3 + given.patience and model.layers[0].bias.numpy()[0] == 3


@listing_check
def full_script(source, given):
    script, ((images, labels), (test_images, _)) = run(source), stand_in(given.module)
    model, fit = script.model, script.fit
    assert model.input_shape == (None, *images.shape[1:]) == (None, *given.shape)
    assert np.allclose(fit.x * 255, images) and np.allclose(script.x_test * 255, test_images)
    assert list(map(described, model.layers[1:])) == [(given.units, given.activation), (10, "softmax")]
    assert model.optimizer.get_config() | {"name": ""} == getattr(
        keras.optimizers, given.optimizer
    )().get_config() | {"name": ""}
    assert (fit.epochs, fit.batch_size) == (given.epochs, given.batch)
    assert_cross_entropy(model, fit.x.astype("float32"), fit.y, labels)
    assert [script.loss, script.accuracy] == approx(model.evaluate(script.x_test, script.y_test, verbose=0))


def bug_effect(source, given):
    """What running the script leads to, or None if it does what was asked."""
    x, y = pixels(6, given.shape), np.arange(6) % given.classes
    try:
        script = run(source, x=x, y=y)
        script.model.evaluate(script.fit.x, y, verbose=0)  # meets the faults that `fit` would
    except ValueError:
        return "error"
    model, fit = script.model, script.fit
    _, hidden, dropout, output = model.layers
    done = [
        np.allclose(fit.x * given.top, x),
        (described(hidden), dropout.rate) == ((given.units, given.activation), given.rate),
        type(model.optimizer).__name__ == given.optimizer,
        output.units == given.classes and np.allclose(np.sum(model(fit.x), axis=1), 1),
        float(model.optimizer.learning_rate) == approx(given.step),
        (fit.epochs, fit.batch_size) == (given.epochs, given.batch),
    ]
    return None if all(done) else "silent"


def find_the_bug(question):
    given, fix = SimpleNamespace(**question.given), question.parts[1]
    printed, mended = numbered_lines(question), filled_listing(fix).splitlines()
    (line,) = (
        number for number, pair in enumerate(zip(printed, mended, strict=True), 1) if len(set(pair)) > 1
    )
    effects = {
        "error": "It stops with an error.",
        "silent": "It runs to the end, but does not do what was asked.",
    }
    return {
        "line": line,
        "fix": lambda part: part.answer == mended[line - 1] and bug_effect("\n".join(mended), given) is None,
        "effect": effects[bug_effect("\n".join(printed), given)],
    }


def builds_the_network(source, given):
    """Whether the listing, on the same weights, gives the outputs of the network as described."""
    model, x = run(source).model, vectors(4, [given.features])
    weights = model.get_weights()
    if [len(bias) for bias in weights[1::2]] != [*given.widths, given.classes]:
        return False
    scores = np.exp(np.maximum(np.maximum(x @ weights[0], 0) @ weights[2], 0) @ weights[4])
    return np.allclose(model(x), scores / scores.sum(axis=1, keepdims=True), atol=1e-5)


def workflow(question):
    given = SimpleNamespace(**question.given)
    listings = enumerate(given.listings, 1)
    stages = ["import", "load_data", "/ 255", "Sequential", "compile", "fit", "evaluate"]
    steps = [next(line for line in question.parts[1].options if stage in line) for stage in stages]
    run("\n".join(line.strip("`") for line in steps))
    return {
        "same": {f"Listing {number}" for number, source in listings if builds_the_network(source, given)},
        "steps": steps,
    }
