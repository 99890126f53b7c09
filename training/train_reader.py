"""Trains the reader's networks, and writes their weights into the package. See README.md beside this file."""

import os
from pathlib import Path

import click
import numpy as np

from quizprop import engine
from quizprop.responses import scans
from quizprop.responses.scans.bubbles import bubble_network
from quizprop.responses.scans.characters import character_network
from training.examples import bubble_examples, comb_examples, gather
from training.writers import SHARES, training_glyphs

os.environ.setdefault("KERAS_BACKEND", "jax")
import keras

NETWORKS = {"characters": character_network, "bubbles": bubble_network}
# Each round simulates this many new examples, then trains on this many batches drawn from all so far.
NEW_EXAMPLES, STEPS, BATCH = 20_000, 1_200, 128


@click.command()
@click.argument("name", type=click.Choice(list(NETWORKS)))
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("work", type=click.Path(file_okay=False, path_type=Path))
@click.option("--rounds", default=12, show_default=True, help="How many rounds the whole training has.")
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
        model.fit(batches(work, number), steps_per_epoch=STEPS, shuffle=False, verbose=2)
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


def batches(work, number):
    """Yield batches from the examples of this round and all before it, nudged so that none comes twice alike."""
    random = np.random.default_rng(number)
    rounds = [np.load(work / f"{earlier}.npz") for earlier in range(number + 1)]
    views, labels = (np.concatenate([saved[key] for saved in rounds]) for key in ("views", "labels"))
    height, width = views.shape[1:3]
    # Newer examples have been seen less often, so they are drawn more often.
    chances = np.linspace(1, 3, len(labels))
    for chosen in random.choice(len(labels), (STEPS + 8, BATCH), p=chances / chances.sum()):
        padded = np.pad(views[chosen], [(0, 0), (1, 1), (1, 1), (0, 0)], "edge")
        top, left = random.integers(3, size=2)
        gains = random.uniform(0.88, 1.12, (BATCH, 1, 1, views.shape[-1])).astype(np.float32) / 255
        yield np.minimum(padded[:, top : top + height, left : left + width] * gains, 1), labels[chosen]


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
        metrics=["accuracy"],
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
