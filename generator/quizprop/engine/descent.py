"""One step of each descent rule, and learning-rate schedules. The optimizers are built from these."""

import numpy as np

from quizprop.engine.normalization import moving_average
from quizprop.engine.values import Values, floats

__all__ = [
    "adam_step",
    "adaptive_step",
    "bias_correct",
    "descent_step",
    "exponential_decay",
    "inverse_time_decay",
    "linear_gradient",
    "momentum_step",
    "momentum_velocity",
    "natural_decay",
    "nesterov_step",
    "quadratic_gradient",
    "rate_limit",
    "squares_average",
    "squares_sum",
    "step_decay",
]


def descent_step(w: Values, gradient: Values, rate: float) -> Values:
    """Return w - ηg."""
    return floats(w) - rate * floats(gradient)


def quadratic_gradient(w: Values, a: Values, minimum: Values = 0) -> Values:
    """Return 2a(w - m): the slope of a(w - m)²."""
    return 2 * floats(a) * (floats(w) - floats(minimum))


def rate_limit(a: Values) -> Values:
    """Return 1 / a: descent on a(w - m)² converges for rates below this."""
    return 1 / floats(a)


def linear_gradient(x: Values, errors: Values) -> Values:
    """Return the mean of error·x over a batch: with ŷ - y, the weight gradient of ½MSE or of logistic loss."""
    return floats(x).T @ floats(errors) / len(errors)


def momentum_velocity(velocity: Values, gradient: Values, rate: float, momentum: float) -> Values:
    """Return βv - ηg, as in Keras."""
    return descent_step(momentum * floats(velocity), gradient, rate)


def momentum_step(w: Values, velocity: Values) -> Values:
    """Return w + v, with the new velocity."""
    return floats(w) + floats(velocity)


def nesterov_step(w: Values, velocity: Values, gradient: Values, rate: float, momentum: float) -> Values:
    """Return w + βv - ηg, with the new velocity, as in Keras."""
    return momentum_step(w, momentum_velocity(velocity, gradient, rate, momentum))


def squares_sum(old: Values, gradient: Values) -> Values:
    """Return old + g²: AdaGrad's accumulator."""
    return floats(old) + floats(gradient) ** 2


def squares_average(old: Values, gradient: Values, rho: float) -> Values:
    """Return ρ·old + (1 - ρ)g²: RMSprop's average and Adam's second moment."""
    return moving_average(old, floats(gradient) ** 2, rho)


def adaptive_step(w: Values, gradient: Values, squares: Values, rate: float, epsilon: float = 0) -> Values:
    """Return w - ηg / √(squares + ε): the step of AdaGrad and RMSprop."""
    return descent_step(w, floats(gradient) / np.sqrt(floats(squares) + epsilon), rate)


def bias_correct(average: Values, beta: float, t: Values) -> Values:
    """Return average / (1 - β^t), for a moving average that started at 0; t counts from 1."""
    return floats(average) / (1 - floats(beta) ** t)


def adam_step(w: Values, m_hat: Values, v_hat: Values, rate: float, epsilon: float = 0) -> Values:
    """Return w - η·m̂ / (√v̂ + ε), from the corrected moments."""
    return descent_step(w, floats(m_hat) / (np.sqrt(v_hat) + epsilon), rate)


def step_decay(rate: float, factor: float, t: Values, every: Values = 1) -> Values:
    """Return η·factor^⌊t / every⌋."""
    return exponential_decay(rate, factor, floats(t) // every)


def exponential_decay(rate: float, factor: float, t: Values, every: Values = 1) -> Values:
    """Return η·factor^(t / every), as Keras's ExponentialDecay."""
    return rate * factor ** (floats(t) / every)


def natural_decay(rate: float, decay: float, t: Values) -> Values:
    """Return η·e^(-decay·t)."""
    return rate * np.exp(-decay * floats(t))


def inverse_time_decay(rate: float, decay: float, t: Values, every: Values = 1) -> Values:
    """Return η / (1 + decay·t / every)."""
    return rate / (1 + decay * floats(t) / every)
