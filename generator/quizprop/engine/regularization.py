"""Weight penalties, dropout and early stopping, by Keras's rules. Epochs count from 1."""

import math

import numpy as np

from quizprop.engine.descent import descent_step
from quizprop.engine.values import Values, floats

__all__ = [
    "best_epoch",
    "checkpoints_written",
    "dropout",
    "dropout_scale",
    "keep_probability",
    "l1_gradient",
    "l1_penalty",
    "l2_gradient",
    "l2_penalty",
    "l2_step",
    "restored_epoch",
    "stopping_epoch",
]


def l1_penalty(weights: Values, factor: float) -> Values:
    """Return λ Σ|w|."""
    return factor * np.sum(np.abs(floats(weights)))


def l1_gradient(weights: Values, factor: float) -> Values:
    """Return λ·sign(w)."""
    return factor * np.sign(floats(weights))


def l2_penalty(weights: Values, factor: float) -> Values:
    """Return λ Σw², with no ½."""
    return factor * np.sum(floats(weights) ** 2)


def l2_gradient(weights: Values, factor: float) -> Values:
    """Return 2λw."""
    return 2 * factor * floats(weights)


def l2_step(weights: Values, gradient: Values, rate: float, factor: float) -> Values:
    """Return w - η(g + 2λw): a descent step that also decays the weight."""
    return descent_step(weights, floats(gradient) + l2_gradient(weights, factor), rate)


def keep_probability(rate: Values) -> Values:
    """Return 1 - rate: the rate is the share that is dropped."""
    return 1 - floats(rate)


def dropout_scale(rate: Values) -> Values:
    """Return 1 / (1 - rate), which keeps the expected output unchanged."""
    return 1 / keep_probability(rate)


def dropout(a: Values, mask: Values, rate: float) -> Values:
    """Return the training output under a mask in which 1 means kept."""
    return floats(a) * floats(mask) * dropout_scale(rate)


def best_epoch(losses: Values) -> int:
    """Return the first epoch with the lowest loss."""
    return int(np.argmin(losses)) + 1


def watch(losses: Values, patience: float, min_delta: float = 0) -> tuple[list[int], int | None]:
    """Follow EarlyStopping: the epochs that set a new best, and the one it stops after, if any."""
    best, records = math.inf, [0]
    for epoch, loss in enumerate(losses, start=1):
        if loss + min_delta < best:
            best = loss
            records.append(epoch)
        elif epoch - records[-1] >= patience and epoch > 1:
            return records[1:], epoch
    return records[1:], None


def stopping_epoch(losses: Values, patience: float, min_delta: float = 0) -> int:
    """Return the last epoch that runs under EarlyStopping."""
    return watch(losses, patience, min_delta)[1] or len(losses)


def restored_epoch(losses: Values, patience: float, min_delta: float = 0) -> int:
    """Return the epoch whose weights `restore_best_weights=True` brings back."""
    return max(watch(losses, patience, min_delta)[0], default=1)


def checkpoints_written(losses: Values) -> int:
    """Return how often `save_best_only=True` saves over these epochs."""
    return len(watch(losses, math.inf)[0])
