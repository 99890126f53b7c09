"""Losses, each beside its gradient with respect to the prediction. Targets come first, as in Keras.

Logarithms are natural, and a loss is the mean over the batch, unless the name says otherwise.
"""

from collections.abc import Callable

import numpy as np

from quizprop.engine.data import one_hot
from quizprop.engine.values import Values, floats

__all__ = [
    "binary_cross_entropy",
    "binary_cross_entropy_each",
    "binary_cross_entropy_gradient",
    "cross_entropy",
    "cross_entropy_bits",
    "cross_entropy_each",
    "cross_entropy_gradient",
    "entropy",
    "entropy_bits",
    "guessing_loss",
    "half_squared_error",
    "kl_divergence",
    "logits_gradient",
    "mae",
    "mae_gradient",
    "mse",
    "mse_gradient",
    "probability_from_loss",
    "sparse_cross_entropy",
    "sparse_cross_entropy_each",
    "squared_error",
    "squared_error_gradient",
]

# Keras keeps probabilities this far from 0 and 1, so that a loss is never infinite.
EPSILON = 1e-7


def _clipped(p: Values) -> Values:
    return np.minimum(np.maximum(floats(p), EPSILON), 1 - EPSILON)


def _like(y: Values, prediction: Values) -> Values:
    """Return targets in the prediction's shape: NumPy would pair (n,) with (n, 1) in n² ways."""
    y, shape = floats(y), floats(prediction).shape
    return y.reshape(shape) if shape == (*y.shape, 1) else y


def _mean(values: Values) -> Values:
    """Return what `np.mean` gives, in a third of the time on a few values."""
    return np.add.reduce(values, axis=None) / values.size


def _examples(p: Values) -> int:
    return int(np.size(p) // np.shape(p)[-1])


def squared_error(y: Values, prediction: Values) -> Values:
    """Return (y - ŷ)² for each value."""
    return (_like(y, prediction) - floats(prediction)) ** 2


def squared_error_gradient(y: Values, prediction: Values) -> Values:
    """Return 2(ŷ - y) for each value."""
    return 2 * (floats(prediction) - _like(y, prediction))


def half_squared_error(y: Values, prediction: Values) -> Values:
    """Return ½ Σ (y - ŷ)²."""
    return np.sum(squared_error(y, prediction)) / 2


def mse(y: Values, prediction: Values) -> Values:
    """Return the mean of (y - ŷ)² over examples and outputs."""
    return _mean(squared_error(y, prediction))


def mse_gradient(y: Values, prediction: Values) -> Values:
    """Return 2(ŷ - y) / n."""
    return squared_error_gradient(y, prediction) / np.size(prediction)


def mae(y: Values, prediction: Values) -> Values:
    """Return the mean of |y - ŷ| over examples and outputs."""
    return _mean(np.abs(_like(y, prediction) - floats(prediction)))


def mae_gradient(y: Values, prediction: Values) -> Values:
    """Return sign(ŷ - y) / n."""
    return np.sign(floats(prediction) - _like(y, prediction)) / np.size(prediction)


def binary_cross_entropy_each(y: Values, p: Values) -> Values:
    """Return -(y ln p + (1 - y) ln(1 - p)) for each value."""
    y, p = _like(y, p), _clipped(p)
    return -(y * np.log(p) + (1 - y) * np.log(1 - p))


def binary_cross_entropy(y: Values, p: Values) -> Values:
    """Return the mean binary cross-entropy over examples and outputs."""
    return _mean(binary_cross_entropy_each(y, p))


def binary_cross_entropy_gradient(y: Values, p: Values) -> Values:
    """Return (p - y) / (p(1 - p)n)."""
    p = _clipped(p)
    return (p - _like(y, p)) / (p * (1 - p) * np.size(p))


def cross_entropy_each(y: Values, p: Values) -> Values:
    """Return -Σ y ln p for each row. p is taken as it stands: Keras would first rescale it to sum to 1."""
    return -np.sum(floats(y) * np.log(_clipped(p)), axis=-1)


def cross_entropy(y: Values, p: Values) -> Values:
    """Return the mean of -Σ y ln p over the rows; y is one-hot or a distribution."""
    return _mean(cross_entropy_each(y, p))


def cross_entropy_gradient(y: Values, p: Values) -> Values:
    """Return -y / (p·rows)."""
    return -floats(y) / _clipped(p) / _examples(p)


def logits_gradient(y: Values, p: Values) -> Values:
    """Return (p - y) / rows: the mean cross-entropy's gradient at the logits of a softmax or of one sigmoid."""
    return (floats(p) - _like(y, p)) / _examples(np.atleast_1d(p))


def sparse_cross_entropy_each(labels: Values, p: Values) -> Values:
    """Return -ln p[label] for each row; labels count from 0."""
    return cross_entropy_each(one_hot(np.reshape(labels, np.shape(p)[:-1]), np.shape(p)[-1]), p)


def sparse_cross_entropy(labels: Values, p: Values) -> Values:
    """Return the mean of -ln p[label] over the rows."""
    return _mean(sparse_cross_entropy_each(labels, p))


def guessing_loss(classes: Values) -> Values:
    """Return ln K: the cross-entropy of giving each of K classes the same probability."""
    return np.log(floats(classes))


def probability_from_loss(loss: Values) -> Values:
    """Return e^-loss: the probability that was given to the true class."""
    return np.exp(-floats(loss))


def _surprise(p: Values, q: Values) -> Values:
    """Return -Σ p ln q with no clipping, where an outcome that never happens adds nothing."""
    return 0 - np.sum(floats(p) * np.log(np.where(floats(p) == 0, 1, q)), axis=-1)


def entropy(p: Values) -> Values:
    """Return -Σ p ln p, in nats."""
    return _surprise(p, p)


def entropy_bits(p: Values) -> Values:
    """Return -Σ p log₂ p."""
    return cross_entropy_bits(p, p)


def cross_entropy_bits(p: Values, q: Values) -> Values:
    """Return -Σ p log₂ q."""
    return _surprise(p, q) / np.log(2)


def kl_divergence(p: Values, q: Values) -> Values:
    """Return Σ p ln(p / q), in nats."""
    return _surprise(p, q) - entropy(p)


Measure = Callable[[Values, Values], Values]

# Keras's name: (loss, gradient). Training turns sparse labels into one-hot rows first.
LOSSES: dict[str, tuple[Measure, Measure]] = {
    "mse": (mse, mse_gradient),
    "mean_squared_error": (mse, mse_gradient),
    "mae": (mae, mae_gradient),
    "mean_absolute_error": (mae, mae_gradient),
    "binary_crossentropy": (binary_cross_entropy, binary_cross_entropy_gradient),
    "categorical_crossentropy": (cross_entropy, cross_entropy_gradient),
    "sparse_categorical_crossentropy": (cross_entropy, cross_entropy_gradient),
}
