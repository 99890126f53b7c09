"""Splits, steps and updates. The last, smaller batch is always kept."""

import math

from quizprop.engine.values import Values

__all__ = [
    "batch_size_from_steps",
    "epochs_from_updates",
    "fewest_rows",
    "held_out_rows",
    "last_batch",
    "most_rows",
    "steps_per_epoch",
    "total_updates",
    "training_rows",
    "validation_rows",
]


def training_rows(rows: Values, split: float) -> int:
    """Return ⌊rows·(1 - split)⌋ in floats, as Keras's `validation_split`: 90 rows at 0.3 leave 62, not 63."""
    return math.floor(float(rows) * (1.0 - split))


def validation_rows(rows: Values, split: float) -> Values:
    """Return the rows that `validation_split` takes from the end."""
    return rows - training_rows(rows, split)


def held_out_rows(rows: Values, test_size: float) -> int:
    """Return ⌈rows·test_size⌉: the test rows of scikit-learn's `train_test_split`."""
    return math.ceil(float(rows) * test_size)


def steps_per_epoch(rows: Values, batch: Values) -> int:
    """Return ⌈rows / batch⌉."""
    return math.ceil(float(rows) / float(batch))


def last_batch(rows: Values, batch: Values) -> Values:
    """Return the size of an epoch's last batch."""
    return rows - (steps_per_epoch(rows, batch) - 1) * batch


def total_updates(rows: Values, batch: Values, epochs: Values) -> Values:
    """Count the updates of a whole run: one for each step of each epoch."""
    return steps_per_epoch(rows, batch) * epochs


def epochs_from_updates(updates: Values, steps: Values) -> Values:
    """Return updates / steps per epoch; not rounded."""
    return updates / steps


def batch_size_from_steps(rows: Values, steps: Values) -> int:
    """Return the smallest batch size that gets through the rows in so many steps."""
    return steps_per_epoch(rows, steps)


def fewest_rows(steps: Values, batch: Values) -> Values:
    """Return the fewest rows that take so many steps."""
    return (steps - 1) * batch + 1


def most_rows(steps: Values, batch: Values) -> Values:
    """Return the most rows that take so many steps."""
    return steps * batch
