"""Trains the reader's networks, and writes their weights into the package. See README.md beside this file."""

import os
from pathlib import Path

import click
import numpy as np
from PIL import Image

from quizprop import engine
from quizprop.responses import scans
from quizprop.responses.scans.bubbles import bubble_network
from quizprop.responses.scans.characters import character_network
from training.examples import bubble_examples, comb_examples, gather
from training.writers import SHARES, training_glyphs

os.environ.setdefault("KERAS_BACKEND", "jax")
import keras

NETWORKS = {"characters": character_network, "bubbles": bubble_network}
# Each round simulates this many new examples, then trains on this many batches.
NEW_EXAMPLES, STEPS, BATCH = 20_000, 1_200, 128
# The batches also draw on the examples of this many earlier rounds.
EARLIER_ROUNDS = 4
# How far a warp moves the parts of a view, in pixels.
BEND = 1.0


@click.command()
@click.argument("name", type=click.Choice(list(NETWORKS)))
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("work", type=click.Path(file_okay=False, path_type=Path))
@click.option("--rounds", default=27, show_default=True, help="How many rounds the whole training has.")
@click.option("--stop-after", type=int, help="Stop after this round. The same command carries on from there.")
def main(name, data, work, rounds, stop_after):
    """Train a network on the handwriting in DATA, keeping its examples and its progress in WORK."""
    work = work / name
    work.mkdir(parents=True, exist_ok=True)
    checkpoint = work / "model.weights.h5"
    keras.utils.set_random_seed(0)
    model = keras_twin(NETWORKS[name](), rounds)
    model.optimizer.build(model.trainable_variables)
    if checkpoint.exists():
        model.load_weights(checkpoint)
    for number in range(int(model.optimizer.iterations) // STEPS, min(stop_after or rounds, rounds)):
        if not (work / f"{number}.npz").exists():
            views, labels = simulate(name, data, np.random.default_rng(number))
            np.savez(work / f"{number}.npz", views=views, labels=labels)
        print(f"Round {number + 1} of {rounds}")
        random = np.random.default_rng(number)
        views, labels = pool(work, number, random)
        right = model.predict(views / np.float32(255), BATCH, verbose=0)[np.arange(len(labels)), labels]
        model.fit(batches(views, labels, right, random), steps_per_epoch=STEPS, shuffle=False, verbose=2)
        model.save_weights(checkpoint)
    weights = [values.astype(np.float16) for values in folded_weights(model)]
    np.savez_compressed(Path(scans.__file__).parent / "weights" / f"{name}.npz", *weights)


def simulate(name, data, random):
    """Return a round's new views and their classes."""
    if name == "bubbles":
        return gather(lambda: bubble_examples(random), NEW_EXAMPLES)
    sets = training_glyphs(data)
    return gather(
        lambda: comb_examples(sets[random.choice(list(SHARES), p=list(SHARES.values()))], random),
        NEW_EXAMPLES,
    )


def batches(views, labels, right, random):
    """Yield weighted batches, given the probability that the network now gives to each example's class."""
    # Most examples have nothing left to teach. They are drawn less often, and count for more when they are.
    chances = np.sqrt(1.01 - right)
    chances /= chances.mean()
    for chosen in random.choice(len(labels), (STEPS + 8, BATCH), p=chances / chances.sum()):
        yield nudged(views[chosen], random), labels[chosen], 1 / chances[chosen]


def pool(work, number, random):
    """Return this round's examples and some from the rounds before, as views and classes."""
    earlier = random.permutation(number)[:EARLIER_ROUNDS]
    rounds = [np.load(work / f"{one}.npz") for one in (number, *earlier)]
    return (np.concatenate([saved[key] for saved in rounds]) for key in ("views", "labels"))


def nudged(views, random):
    """Move a batch by a pixel, bend half of it and vary its darkness, so that no example comes twice alike."""
    count, height, width, channels = views.shape
    padded = np.pad(views, [(0, 0), (1, 1), (1, 1), (0, 0)], "edge")
    top, left = random.integers(3, size=2)
    views = padded[:, top : top + height, left : left + width].astype(np.float32)
    for some in np.split(views[: count // 2], 2):
        some[:] = bent(some, random)
    return np.minimum(views * random.uniform(0.88, 1.12, (count, 1, 1, channels)).astype(np.float32) / 255, 1)


def bent(views, random):
    """Resample views through one smooth random warp."""
    height, width = views.shape[1:3]
    knots = random.normal(0, BEND, (2, 3, 3)).astype(np.float32)
    spots = np.indices((height, width)) + [Image.fromarray(one).resize((width, height)) for one in knots]
    spots = np.clip(spots, 0, np.reshape([height, width], (2, 1, 1)) - 1.001)
    (rows, columns), (down, across) = spots.astype(int), (spots % 1).astype(np.float32)[..., None, None]
    pixels = np.ascontiguousarray(views.transpose(1, 2, 0, 3))
    upper, lower = (
        pixels[row, columns] * (1 - across) + pixels[row, columns + 1] * across for row in (rows, rows + 1)
    )
    return (upper * (1 - down) + lower * down).transpose(2, 0, 1, 3)


def keras_twin(network, rounds):
    """Return the engine's network in Keras, with batch normalization in every hidden layer."""
    layers = [keras.Input(network.input_shape)]
    for layer in network.layers[:-1]:
        if isinstance(layer, engine.Flatten):
            layers.append(keras.layers.Flatten())
            continue
        if isinstance(layer, engine.Conv2D):
            layers.append(
                keras.layers.Conv2D(layer.filters, layer.window, layer.steps, layer.padding, use_bias=False)
            )
        else:
            layers.append(keras.layers.Dense(layer.units, use_bias=False))
        layers += [keras.layers.BatchNormalization(), keras.layers.ReLU()]
    model = keras.Sequential([*layers, keras.layers.Dense(network.output_shape[0], "softmax")])
    rate = keras.optimizers.schedules.CosineDecay(
        1e-4, rounds * STEPS - 200, 0.005, warmup_target=3e-3, warmup_steps=200
    )
    model.compile(
        keras.optimizers.AdamW(rate, weight_decay=0.05),
        "sparse_categorical_crossentropy",
        weighted_metrics=["accuracy"],
    )
    return model


def folded_weights(model):
    """Return the weights in the engine's order, with each batch normalization folded into the layer before."""
    weights = []
    for layer in model.layers:
        if isinstance(layer, keras.layers.BatchNormalization):
            gamma, beta, mean, variance = layer.get_weights()
            scale = gamma / np.sqrt(variance + layer.epsilon)
            weights[-1:] = weights[-1] * scale, beta - mean * scale
        else:
            weights += layer.get_weights()
    return weights


if __name__ == "__main__":
    main()
