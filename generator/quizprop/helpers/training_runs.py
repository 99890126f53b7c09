"""Real training runs, each set up to go wrong in one way."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from quizprop.engine import Dense, Network
from quizprop.engine.datasets import blobs
from quizprop.engine.optimizers import SGD, Adam
from quizprop.engine.training import fit
from quizprop.engine.values import Values
from quizprop.frameworks import KERAS, using
from quizprop.locale import gettext
from quizprop.questions.figures import Panel, Plot, Series

EPOCHS, CLASSES, FEATURES, HELD_OUT = 24, 5, 6, 200
RUNS = 20  # of each fault. A class shares them, in different combinations, so that few have to be trained


class Run(NamedTuple):
    """The training and validation loss after each epoch."""

    loss: Values
    val_loss: Values


@cache
def faulty_run(fault: str, seed: int) -> Run:
    """Train from this seed until a run shows the fault: "overfits", "too-small", "rate-low" or "rate-high"."""
    random = np.random.RandomState(seed)
    with using(KERAS):  # the settings are tuned to its defaults, and the curves show no framework
        while not _shows_clearly(fault, run := _train(fault, random)):
            continue
    return run


def plot_runs(runs: Mapping[str, Run], alt: str) -> Plot:
    """Plot each run's losses in a panel of its own. `runs` maps titles to runs."""
    return Plot([_panel(run, title) for title, run in runs.items()], alt)


def _panel(run: Run, title: str) -> Panel:
    epochs = [float(epoch) for epoch in range(1, EPOCHS + 1)]
    series = [
        Series(epochs, run.loss.tolist(), gettext("training")),
        Series(epochs, run.val_loss.tolist(), gettext("validation")),
    ]
    top = round(max(2.0, 1.1 * float(max(*run.loss, *run.val_loss))), 1)
    return Panel(series, title, gettext("Epoch"), gettext("Loss"), y_range=(0, top))


def _train(fault: str, random: np.random.RandomState) -> Run:
    rows, hidden, optimizer = {
        "overfits": (50, Dense(64, "relu"), Adam(random.uniform(0.03, 0.06))),
        "too-small": (400, Dense(1, "tanh"), Adam(0.4)),
        "rate-low": (120, Dense(16, "tanh"), Adam(0.003)),
        "rate-high": (120, Dense(16, "tanh"), SGD(10)),
    }[fault]
    x, y = blobs(rows + HELD_OUT, random, classes=CLASSES, noise=0.45, features=FEATURES)
    history = fit(
        Network((FEATURES,), [hidden, Dense(CLASSES, "softmax")]),
        x[:rows],
        y[:rows],
        loss="sparse_categorical_crossentropy",
        optimizer=optimizer,
        random=random,
        epochs=EPOCHS,
        batch_size=rows,
        validation_data=(x[rows:], y[rows:]),
    )
    return Run(np.round(history["loss"], 3), np.round(history["val_loss"], 3))


def _shows_clearly(fault: str, run: Run) -> bool:
    loss, val_loss = run
    rises, late_gain, gap = np.diff(loss), loss[-9] - loss[-1], val_loss[-1] - loss[-1]
    if fault == "rate-high":
        return bool(np.sum(rises > 0.3) >= 5)
    if rises.max() > 0.05:
        return False
    if fault == "overfits":
        return bool(loss[-1] < 0.2 and val_loss[-1] > val_loss.min() + 0.4 and 4 <= val_loss.argmin() <= 10)
    if fault == "too-small":
        return bool(loss[-1] > 0.9 and loss[0] - loss[-1] > 0.4 and late_gain < 0.05 and abs(gap) < 0.15)
    return bool(loss[-1] > 1 and late_gain > 0.08 and abs(gap) < 0.15)
