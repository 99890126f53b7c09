"""How variance travels through a network, and the weight variances that keep it steady."""

import numpy as np

from quizprop.engine.activations import normal_below
from quizprop.engine.values import Values, floats

__all__ = [
    "glorot_variance",
    "he_variance",
    "lecun_variance",
    "normal_within",
    "preactivation_mean",
    "preactivation_variance",
    "relu_variance_factor",
    "scaled_variance",
    "scheme_variance",
    "sum_variance",
    "uniform_limit",
    "uniform_variance",
    "unit_weight_variance",
    "variance_factor",
]


def lecun_variance(fan_in: Values) -> Values:
    """Return 1 / fan_in."""
    return 1 / floats(fan_in)


def glorot_variance(fan_in: Values, fan_out: Values) -> Values:
    """Return 2 / (fan_in + fan_out)."""
    return 2 / (floats(fan_in) + floats(fan_out))


def he_variance(fan_in: Values) -> Values:
    """Return 2 / fan_in."""
    return 2 / floats(fan_in)


def scheme_variance(scheme: str, fan_in: Values, fan_out: Values) -> Values:
    """Return the weight variance of 'lecun', 'glorot' or 'he'; Keras names such as 'he_normal' will do."""
    match scheme.lower().partition("_")[0]:
        case "lecun":
            return lecun_variance(fan_in)
        case "glorot":
            return glorot_variance(fan_in, fan_out)
        case "he":
            return he_variance(fan_in)
    raise ValueError(f"Unknown scheme {scheme!r}: expected 'lecun', 'glorot' or 'he'.")


def uniform_limit(variance: Values) -> Values:
    """Return √(3·variance): the a for which U(-a, a) has this variance."""
    return np.sqrt(3 * floats(variance))


def uniform_variance(low: Values, high: Values) -> Values:
    """Return (high - low)² / 12."""
    return (floats(high) - floats(low)) ** 2 / 12


def scaled_variance(factor: Values, variance: Values) -> Values:
    """Return Var(aX) = a² Var(X)."""
    return floats(factor) ** 2 * floats(variance)


def sum_variance(factors: Values, variances: Values) -> Values:
    """Return Var(Σ aᵢXᵢ) = Σ aᵢ² Var(Xᵢ), for independent variables."""
    return np.sum(scaled_variance(factors, variances))


def normal_within(deviations: Values) -> Values:
    """Return the share of a normal distribution within so many standard deviations of its mean."""
    return 2 * normal_below(deviations) - 1


def preactivation_mean(
    inputs: Values, weight_mean: Values, input_mean: Values = 1, bias: Values = 0
) -> Values:
    """Return n·E[w]·E[x] + b."""
    return floats(inputs) * weight_mean * input_mean + bias


def preactivation_variance(inputs: Values, weight_variance: Values, mean_square: Values = 1) -> Values:
    """Return n·Var(w)·E[x²], for independent weights of mean 0 and a fixed bias."""
    return floats(inputs) * weight_variance * mean_square


def unit_weight_variance(inputs: Values, mean_square: Values = 1) -> Values:
    """Return 1 / (n·E[x²]): the weight variance that gives z a variance of 1."""
    return 1 / preactivation_variance(inputs, 1, mean_square)


def variance_factor(width: Values, weight_variance: Values) -> Values:
    """Return n·Var(w): what a linear layer multiplies the variance by."""
    return preactivation_variance(width, weight_variance)


def relu_variance_factor(width: Values, weight_variance: Values) -> Values:
    """Return n·Var(w) / 2, since ReLU zeroes half of the signal."""
    return preactivation_variance(width, weight_variance, 0.5)
