import statistics

import numpy as np
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from tests.oracle import keras

BatchNorm, LayerNorm = keras.layers.BatchNormalization, keras.layers.LayerNormalization


def column(values):
    return np.array(values, dtype="float32")[:, None]


def built(layer, features, **weights):
    layer.build((None, features))
    for name, value in weights.items():
        getattr(layer, name).assign(np.broadcast_to(value, features).astype("float32"))
    return layer


def batch_with(mean, variance):
    return column([mean - variance**0.5, mean + variance**0.5])


def batch_norm_forward(question):
    given = question.given

    def through_keras(gamma, beta):
        layer = built(BatchNorm(epsilon=given["eps"]), 1, gamma=gamma, beta=beta)
        return layer(column(given["z"]), training=True)[:, 0]

    return {
        "mu": statistics.mean(given["z"]),
        "var": statistics.pvariance(given["z"]),
        "z_norm": through_keras(1, 0),
        "out": through_keras(given["gamma"], given["beta"]),
    }


def moving_average(question):
    given, expected = question.given, {}
    layer = BatchNorm(momentum=given["momentum"])
    if given["start"] != [0, 1]:  # Keras's own
        built(layer, 1, moving_mean=given["start"][0], moving_variance=given["start"][1])
    for name, batch in zip(["first", "second", "third"], given["batches"], strict=True):
        layer(batch_with(*batch), training=True)
        expected[name] = [layer.moving_mean.numpy()[0], layer.moving_variance.numpy()[0]]
    # Batches with no variance leave only what remains of the starting 1.
    layer = BatchNorm(momentum=given["momentum"])
    for _ in range(given["updates"]):
        layer(batch_with(0, 0), training=True)
    return expected | {"left": 100 * layer.moving_variance.numpy()[0]}


def inference(question):
    given = question.given

    def through_keras(z, gamma, beta):
        moving = {"moving_mean": given["moving_mean"], "moving_variance": given["moving_var"]}
        layer = built(BatchNorm(epsilon=given["eps"]), 1, gamma=gamma, beta=beta, **moving)
        return layer(column(z), training=False)[:, 0]

    at_0, at_1 = through_keras([0, 1], given["gamma"], given["beta"])
    return {
        "z_norm": through_keras(given["z"], 1, 0),
        "out": through_keras(given["z"], given["gamma"], given["beta"]),
        "slope": at_1 - at_0,
        "offset": at_0,
    }


def batch_vs_layer(question):
    given = question.given
    z, row = np.array(given["z"], dtype="float32"), given["row"] - 1
    batch = built(BatchNorm(momentum=0), len(z), gamma=given["gamma"], beta=given["beta"])
    layer = built(LayerNorm(), len(z), gamma=given["gamma"], beta=given["beta"])
    other = z.copy()
    other[row - 1] += 10 * np.arange(1, len(z) + 1)
    assert not np.allclose(batch(other, training=True)[row], batch(z, training=True)[row])
    batch_means = batch.moving_mean.numpy()  # with no momentum, those of the last batch
    assert np.allclose(layer(other)[row], layer(z)[row])
    # A huge epsilon swamps the variance, which leaves the deviations from the mean to be read off.
    deviations = 1e6 * LayerNorm(epsilon=1e12)(z)
    return {
        "batch_means": batch_means,
        "layer_means": (z - deviations)[:, 0],
        "alone": batch(z[[row]], training=True)[0],
        "affected": "Only those of batch normalization",
    }


def layer_norm_forward(question):
    given = question.given
    z = np.array(given["z"], dtype="float32")

    def through_keras(gamma, beta):
        return built(LayerNorm(epsilon=given["eps"]), z.shape[1], gamma=gamma, beta=beta)(z)[0]

    return {
        "mu": statistics.mean(given["z"][0]),
        "var": statistics.pvariance(given["z"][0]),
        "z_norm": through_keras(1, 0),
        "out": through_keras(given["gamma"], given["beta"]),
    }


def undo(question):
    given = question.given
    z = batch_with(given["mu"], given["var"])
    z_norm = BatchNorm(epsilon=1e-12)(z, training=True)[:, 0]
    wanted = batch_with(given["new_mean"], given["new_var"])[:, 0]
    return {
        "restore": np.polyfit(z_norm, z[:, 0], 1),
        "reach": np.polyfit(z_norm, wanted, 1),
        "zero": np.roots(np.polyfit(z[:, 0], wanted, 1))[0],
    }


def standardize(question):
    train, test = column(question.given["train"]), column(question.given["test"])
    scaler = StandardScaler().fit(train)
    return {
        "mu": scaler.mean_[0],
        "sd": scaler.scale_[0],
        "scores": scaler.transform(test)[:, 0],
        "scaled": MinMaxScaler().fit(train).transform(test)[:, 0],
        "why": "The loss contours become rounder, so one learning rate suits both weights.",
    }
