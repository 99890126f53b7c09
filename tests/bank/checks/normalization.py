import statistics

import numpy as np

from tests.oracle import keras


def batch_norm_forward(question):
    given = question.given
    z = np.array(given["z"], dtype="float32")[:, None]

    def through_keras(gamma, beta):
        layer = keras.layers.BatchNormalization(epsilon=given["eps"])
        layer.build(z.shape)
        layer.gamma.assign([gamma])
        layer.beta.assign([beta])
        return layer(z, training=True)[:, 0]

    return {
        "mu": statistics.mean(given["z"]),
        "var": statistics.pvariance(given["z"]),
        "z_norm": through_keras(1, 0),
        "out": through_keras(given["gamma"], given["beta"]),
    }
