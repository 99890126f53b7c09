import math
import re

import numpy as np

from tests.oracle import keras


def floats(values):
    return np.array(values, dtype="float32")


def cross_entropy(question):
    given = question.given
    name = re.search(r"`(\w+)`", question.text)[1]
    losses = keras.losses.get(name)(np.array(given["y"]), floats(given["p"]))
    model = keras.Sequential([keras.Input((len(given["p"][0]),)), keras.layers.Identity()])
    model.compile(loss=name)
    reported = model.test_on_batch(floats(given["p"]), np.array(given["y"]))
    return {"p_true": np.exp(-losses), "losses": losses, "loss": reported}


def binary_cross_entropy(question):
    y, p = (floats(question.given[name])[:, None] for name in "yp")
    losses = keras.losses.binary_crossentropy(y, p)
    loss = keras.losses.BinaryCrossentropy()(y, p)
    if "The one example on the wrong side" in question.whole_solution:
        assert keras.metrics.binary_accuracy(y, p).sum() == len(y) - 1
    return {"losses": losses, "loss": loss, "share": 100 * losses.max() / len(y) / loss}


def from_logits(question):
    z, label = np.array(question.given["z"]), question.given["label"]

    def loss(logits):
        return math.log(sum(map(math.exp, logits))) - logits[label]

    return {
        "p": keras.activations.softmax(floats([z]))[0],
        "loss": keras.losses.SparseCategoricalCrossentropy(from_logits=True)(np.array([label]), floats([z])),
        "gradient": [(loss(z + nudge) - loss(z - nudge)) / 2e-6 for nudge in 1e-6 * np.eye(len(z))],
    }


def baseline(question):
    given = question.given
    sparse, binary = keras.losses.SparseCategoricalCrossentropy(), keras.losses.BinaryCrossentropy()
    labels = floats(
        np.arange(1000) + 0.5 < 10 * float(re.search(r"([\d.]+)% of the", question.parts[2].prompt)[1])
    )

    def gives_the_loss(part):
        p = part.rule.value
        return math.isclose(sparse(np.array([0]), floats([[p, 1 - p]])), given["later"], abs_tol=1e-5)

    return {
        "guess": sparse(np.array([1]), keras.activations.softmax(np.zeros((1, given["classes"])))),
        "p": gives_the_loss,
        "prior": binary(labels, floats([given["rare"]] * 1000)),
    }


def entropy(question):
    p, q = floats(question.given["p"]), floats(question.given["q"])
    return {
        "h": keras.losses.categorical_crossentropy(p, p) / math.log(2),
        "cross": keras.losses.categorical_crossentropy(p, q) / math.log(2),
        "gap": keras.losses.kl_divergence(p, q) / math.log(2),
    }


def regression(question):
    given = question.given
    y, y_hat, mistyped = floats(given["y"]), floats(given["y_hat"]), floats([*given["y"][:-1], given["typo"]])
    mse, mae = keras.losses.MeanSquaredError(), keras.losses.MeanAbsoluteError()
    return {
        "squared": mse(y, y_hat),
        "absolute": mae(y, y_hat),
        "half": math.dist(y, y_hat) ** 2 / 2,
        "spoiled": [mse(mistyped, y_hat), mae(mistyped, y_hat)],
    }


def _task(story):
    """From a task's printed words: its units, activation and loss, a label, and the output that is perfect for it."""
    n = int(found[1]) if (found := re.search(r"(?:of|next|from 0 to) (\d+)", story)) else 1
    if "one integer" in story:
        return n + 1, "softmax", "sparse_categorical_crossentropy", n, np.eye(n + 1)[n]
    if "one-hot" in story:
        return n, "softmax", "categorical_crossentropy", np.eye(n)[1], np.eye(n)[1]
    if "tags" in story:
        return n, "sigmoid", "binary_crossentropy", np.arange(n) % 2, np.arange(n) % 2
    if "0 or 1" in story:
        return 1, "sigmoid", "binary_crossentropy", [1], [1]
    values = np.linspace(-3, 5, n) if "negative" in story else np.linspace(0, 40, n)
    return n, None if "negative" in story else "relu", "mse", values, values


def pairing(question):
    expected = {}
    for number, story in re.findall(r"\*\*Task (\d)\.\*\*\s+(.+(?:\n.+)*)", question.text):
        units, activation, loss, label, perfect = _task(" ".join(story.split()))
        # The pairing must be able to reach the label: some pre-activation brings Keras's loss to 0.
        p = np.clip(perfect, 1e-6, 1 - 1e-6)
        z = np.log(p / (1 - p)) if activation in ("sigmoid", "softmax") else perfect
        output = keras.activations.get(activation)(floats([z]))
        assert output.shape == (1, units)
        assert keras.losses.get(loss)(floats([label]), output) < 1e-4
        expected[f"units_{number}"] = units
        expected[f"activation_{number}"] = f"`{activation}`" if activation else "No activation"
        expected[f"loss_{number}"] = f"`{loss}`"
    return expected
