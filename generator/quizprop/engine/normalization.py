"""Batch and layer normalization, and the scaling of input features. Variances divide by n."""

import numpy as np

from quizprop.engine.values import Values, floats

__all__ = [
    "batch_mean",
    "batch_norm",
    "batch_norm_params",
    "batch_variance",
    "layer_mean",
    "layer_norm",
    "layer_norm_params",
    "layer_variance",
    "min_max",
    "moving_average",
    "moving_average_after",
    "normalize",
    "restoring_gamma",
    "scale_shift",
    "standardize",
]


def batch_mean(z: Values) -> Values:
    """Return each column's mean: one feature over the examples."""
    return np.mean(z, axis=0)


def batch_variance(z: Values) -> Values:
    """Return each column's variance."""
    return np.var(z, axis=0)


def layer_mean(z: Values) -> Values:
    """Return each row's mean: one example over its features."""
    return np.mean(z, axis=-1)


def layer_variance(z: Values) -> Values:
    """Return each row's variance."""
    return np.var(z, axis=-1)


def normalize(z: Values, mean: Values, variance: Values, epsilon: float = 0) -> Values:
    """Return (z - μ) / √(σ² + ε)."""
    return standardize(z, mean, np.sqrt(floats(variance) + epsilon))


def normalize_backward(gradient: Values, z_norm: Values, spread: Values, axes: tuple[int, ...]) -> Values:
    """Return the gradient at z, when μ and the spread √(σ² + ε) were themselves computed from z along `axes`."""
    through_mean = gradient.mean(axes, keepdims=True)
    through_variance = z_norm * (gradient * z_norm).mean(axes, keepdims=True)
    return (gradient - through_mean - through_variance) / spread


def scale_shift(z_norm: Values, gamma: Values, beta: Values) -> Values:
    """Return γẑ + β."""
    return floats(gamma) * floats(z_norm) + floats(beta)


def batch_norm(z: Values, gamma: Values = 1, beta: Values = 0, epsilon: float = 1e-3) -> Values:
    """Training-mode batch normalization of each column."""
    return scale_shift(normalize(z, batch_mean(z), batch_variance(z), epsilon), gamma, beta)


def layer_norm(z: Values, gamma: Values = 1, beta: Values = 0, epsilon: float = 1e-3) -> Values:
    """Return layer normalization of each row."""
    mean, variance = layer_mean(z)[..., None], layer_variance(z)[..., None]
    return scale_shift(normalize(z, mean, variance, epsilon), gamma, beta)


def restoring_gamma(variance: Values, epsilon: float = 0) -> Values:
    """Return √(σ² + ε): with β = μ, the γ that undoes the normalization."""
    return np.sqrt(floats(variance) + epsilon)


def moving_average(old: Values, new: Values, momentum: float) -> Values:
    """Return momentum·old + (1 - momentum)·new. As in Keras, the momentum weighs the old value."""
    return momentum * floats(old) + (1 - momentum) * floats(new)


def moving_average_after(start: Values, values: Values, momentum: float) -> Values:
    """Return the moving average once it has taken in each of the values in turn."""
    for value in values:
        start = moving_average(start, value, momentum)
    return start


def batch_norm_params(features: Values) -> Values:
    """Return 4n: γ and β, which are trained, and the moving mean and variance, which are not."""
    return 4 * features


def layer_norm_params(features: Values) -> Values:
    """Return 2n: γ and β."""
    return 2 * features


def standardize(x: Values, mean: Values, std: Values) -> Values:
    """Return the z-score (x - μ) / σ."""
    return (floats(x) - floats(mean)) / floats(std)


def min_max(x: Values, low: Values, high: Values) -> Values:
    """Return (x - low) / (high - low)."""
    return (floats(x) - floats(low)) / (floats(high) - floats(low))
