import math

import numpy as np

from tests.oracle import keras

SEEDS = {"autoencoder": 20}


def autoencoder(question):
    given = question.given

    def dense(*widths):
        return [keras.layers.Dense(units, kernel_initializer="zeros") for units in widths]

    images, flatten = keras.Input(tuple(given["shape"]), batch_size=given["batch"]), keras.layers.Flatten()
    encoder = keras.Sequential([images, flatten, *dense(given["hidden"], given["code"])])
    values = flatten.output.shape[1]
    decoder = keras.Sequential([keras.Input(encoder.output_shape[1:]), *dense(given["hidden"], values)])
    return {
        "codes": encoder.output_shape,
        "ratio": values / encoder.output_shape[1],
        "encoder": encoder.count_params(),
        "decoder": decoder.count_params(),
        "loss": keras.losses.mean_squared_error(np.array(given["x"]), np.array(given["x_hat"])),
    }


def vae(question):
    given = question.given
    sigma = [math.sqrt(math.exp(log_var)) for log_var in given["log_var"]]
    grid, spacing = np.linspace(-12, 12, 2401, retstep=True)

    def log_density(mean, std):
        return -(((grid - mean) / std) ** 2) / 2 - math.log(std * math.sqrt(math.tau))

    # The divergence by its definition, as an integral.
    logs = [log_density(mean, std) for mean, std in zip(given["mu"], sigma, strict=True)]
    kl = sum(np.sum(np.exp(log) * (log - log_density(0, 1))) * spacing for log in logs)
    z = given["mu"] + np.multiply(sigma, given["noise"])
    return {"sigma": sigma, "z": z, "kl": kl, "loss": given["reconstruction"] + kl}


def gan_losses(question):
    def loss(label, outputs):
        outputs = np.array(question.given[outputs])[:, None]
        return keras.losses.BinaryCrossentropy()(np.full_like(outputs, label), outputs)

    on_real, on_fake = loss(1, "real"), loss(0, "fake")
    return {"on_real": on_real, "on_fake": on_fake, "d_loss": on_real + on_fake, "g_loss": loss(1, "fake")}
