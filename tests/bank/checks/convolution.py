import itertools
import math

import numpy as np

from tests.bank.checks import keras_model
from tests.bank.scripts import kinds, listing_check, run
from tests.oracle import keras

layers = keras.layers
SEEDS = dict.fromkeys(["by_hand", "keras_blanks", "network_table", "output_shape", "parameters"], 20)
SEEDS["operations"] = 8


def stack(shape, *stacked):
    return keras.Sequential([keras.Input(shape), *stacked])


def output_shape(question):
    given = question.given
    model = stack(
        (given["height"], given["width"], given["channels"]),
        layers.ZeroPadding2D(given["padding"]),
        layers.Conv2D(given["filters"], given["kernel"], given["stride"]),
        layers.MaxPooling2D(given["window"], 2),
        layers.Conv2DTranspose(given["up_filters"], given["up_kernel"], 2),
    )
    return dict(zip(["conv", "pool", "up"], [one.output.shape[1:] for one in model.layers[1:]], strict=True))


def parameters(question):
    side, kernel, channels, filters, narrow = map(
        question.given.get, ["side", "kernel", "channels", "filters", "narrow"]
    )
    shape = (side, side, channels)
    # The whole dense layer would take gigabytes, so Keras counts one of its units.
    unit = stack(shape, layers.Flatten(), layers.Dense(1))
    plain = stack(shape, layers.Conv2D(filters, kernel, padding="same"))
    return {
        "plain": plain.count_params(),
        "bottleneck": stack(shape, layers.Conv2D(narrow, 1), layers.Conv2D(filters, kernel)).count_params(),
        "separable": stack(shape, layers.SeparableConv2D(filters, kernel)).count_params(),
        "full": unit.count_params() * math.prod(plain.output_shape[1:]),
    }


def network_table(question):
    model = keras_model(question.given["model"])
    first, pool, second, _, flatten, _ = model.layers
    return {
        "pooled": pool.output.shape,
        "flat": flatten.output.shape[1],
        "first": first.count_params(),
        "second": second.count_params(),
        "total": model.count_params(),
    }


def by_hand(question):
    given = question.given
    pooling = layers.MaxPooling2D if given["pooling"] == "max" else layers.AveragePooling2D
    model = stack((4, 4, 1), layers.Conv2D(1, 2), layers.ReLU(), pooling(2, 1))
    model.set_weights([np.reshape(given["kernel"], (2, 2, 1, 1)), np.array([given["bias"]])])
    x, found = np.reshape(given["image"], (1, 4, 4, 1)).astype("float32"), {}
    for name, layer in zip(["sums", "active", "pooled"], model.layers, strict=True):
        x = layer(x)
        found[name] = x[0, ..., 0]
    return found


def padding(question):
    given = question.given
    size = given["size"]

    def fewest_zeros(wanted, **options):
        conv = layers.Conv1D(1, given["kernel"], **options)
        lengths = itertools.count(size, 2)
        span = conv.dilation_rate[0] * (given["kernel"] - 1)
        length = next(n for n in lengths if n > span and conv.compute_output_shape((1, n, 1))[1] == wanted)
        return (length - size) // 2

    (stride,) = (s for s in range(1, size) if len(range(0, size - given["kernel"] + 1, s)) == given["small"])
    return {
        "same": fewest_zeros(size),
        "dilated": fewest_zeros(size, dilation_rate=given["dilation"]),
        "padding": fewest_zeros(given["wanted"], strides=given["step"]),
        "stride": stride,
    }


def receptive_field(question):
    given = question.given
    windows = list(zip(given["kernels"], given["strides"], strict=True))

    def pixels_seen(stacked):
        """Follow one unit's connections back to the image."""
        seen = {0}
        for kernel, stride in reversed(stacked):
            seen = {unit * stride + offset for unit in seen for offset in range(kernel)}
        return len(seen)

    return {
        "second": pixels_seen(windows[:2]),
        "third": pixels_seen(windows[:3]),
        "fourth": pixels_seen(windows),
        "more": next(n for n in itertools.count() if pixels_seen(windows + [(3, 1)] * n) >= given["target"]),
    }


def operations(question):
    given = question.given
    shape = (given["size"], given["size"], given["channels"])
    conv = layers.Conv2D(given["filters"], given["kernel"], given["stride"], kernel_initializer="ones")
    outputs = np.asarray(conv(np.ones((1, *shape), "float32")))  # each product is 1, so the sums count them
    return {
        "outputs": outputs.size,
        "products": outputs.astype(int).sum(),
        "memory": given["batch"] * outputs.nbytes / 2**20,
    }


@listing_check
def keras_blanks(source, given):
    model = run(source).model
    first, pool, second, head, _ = model.layers
    height, width, _ = given.shape
    assert model.input_shape == (None, *given.shape) and model.output_shape == (None, given.classes)
    assert first.output.shape == (None, height, width, given.filters)
    assert first.kernel_size == (given.kernel,) * 2 and second.strides == (given.stride,) * 2
    assert pool.output.shape[1:3] == (height // 2, width // 2) and pool.pool_size == (2, 2)
    assert kinds(model)[1] == f"{given.pooling}Pooling2D" and type(head).__name__ == given.head
