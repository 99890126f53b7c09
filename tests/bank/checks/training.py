"""Batches are counted by walking through the rows. tests/bank/test_fit_calls.py runs the printed calls."""

import re

import numpy as np
from sklearn.model_selection import train_test_split

from tests.oracle import keras

SEEDS = {"learning_curves": 12}


def keras_split(rows, split):
    """The row numbers that `fit` trains on, and those that it validates on."""
    slicing = keras.src.trainers.data_adapters.array_slicing
    (train,), (held,) = slicing.train_validation_split((np.arange(rows),), split)
    return train, held


def batches(rows, size):
    return [range(rows)[start : start + size] for start in range(0, rows, size)]


def steps_per_epoch(question):
    given = question.given
    train, _ = keras_split(given["rows"], given["split"])
    epoch = batches(len(train), given["batch"])
    return {"train": len(train), "steps": len(epoch), "last": len(epoch[-1])}


def total_updates(question):
    rows, batch, epochs, updates = (question.given[name] for name in ("rows", "batch", "epochs", "updates"))
    steps = len(batches(rows, batch))
    return {
        "full": epochs * len(batches(rows, rows)),
        "online": epochs * len(batches(rows, 1)),
        "steps": steps,
        "mini": epochs * steps,
        "completed": len(range(steps, updates + 1, steps)),
    }


def read_log(question):
    given = question.given
    log = re.findall(r"Epoch (\d+)/\d+\n(\d+)/\d+ - loss: \S+ - val_loss: (\S+)", question.text)
    steps = int(log[0][1])
    lowest, runner_up, *_ = sorted((float(loss), int(epoch)) for epoch, _, loss in log)
    assert lowest[0] < runner_up[0]
    expected = {"best": lowest[1], "test_steps": len(batches(given["test_rows"], 32))}
    if given["unknown"] == "batch":
        train = len(keras_split(given["rows"], given["split"])[0])
        (batch,) = (size for size in range(1, 1000) if size * steps == train)
        return expected | {"train": train, "batch": batch}
    train = steps * given["batch"]
    return expected | {
        "train": train,
        "rows": lambda part: len(keras_split(part.rule.value, given["split"])[0]) == train,
    }


def splits(question):
    given = question.given
    x, y = np.zeros((given["rows"], given["features"])), np.repeat([0, 1, 2], given["counts"])
    _, held = keras_split(len(x), given["split"])
    names = {"x": x, "y": y, "train_test_split": train_test_split}
    exec(re.search(r"^p, q, r, s = .*", question.text, re.M)[0], names)
    by_class = np.bincount(y[held], minlength=3)
    return {"held": len(held), "by_class": by_class, "second": names["q"].shape, "third": names["r"].shape}


def learning_curves(question):
    """Diagnoses each panel by comparing it with the others."""
    runs = {
        panel.title: {series.label: np.array(series.y) for series in panel.series}
        for panel in question.figures["curves"].panels
    }
    kept = {}

    def take(score):
        title = max(runs, key=lambda title: score(**runs[title]))
        kept[title] = runs.pop(title)
        return title

    found = {
        "rate-high": take(lambda training, validation: np.diff(training).clip(0).sum()),
        "overfits": take(lambda training, validation: validation[-1] - training[-1]),
        "rate-low": take(lambda training, validation: training[-6] - training[-1]),
        "too-small": take(lambda training, validation: 0),
    }
    prompts = {part.name: part.prompt for part in question.parts}
    asked = {"too small": "too-small", "too low": "rate-low", "too high": "rate-high"}
    remedies = {
        found["too-small"]: "Add more hidden units",
        found["rate-low"]: "Raise the learning rate",
        found["rate-high"]: "Lower the learning rate",
    }
    return {
        "overfit": found["overfits"],
        "other": found[asked[re.search(r"too \w+", prompts["other"])[0]]],
        "keep": f"Epoch {kept[found['overfits']]['validation'].argmin() + 1}",
        "remedy": remedies[re.search(r"run \d", prompts["remedy"])[0].capitalize()],
    }
