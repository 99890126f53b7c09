"""Autoencoders, variational autoencoders and GANs."""

import numpy as np

from quizprop.engine.losses import binary_cross_entropy
from quizprop.engine.values import Values, floats

__all__ = [
    "compression_ratio",
    "discriminator_loss",
    "gaussian_kl",
    "gaussian_kl_each",
    "generator_loss",
    "minimax_generator_loss",
    "reparameterize",
    "std_from_log_variance",
]


def compression_ratio(inputs: Values, code: Values) -> Values:
    """Return the number of input values for each value of the code."""
    return floats(inputs) / floats(code)


def std_from_log_variance(log_variance: Values) -> Values:
    """Return σ = e^(ln σ² / 2)."""
    return np.exp(floats(log_variance) / 2)


def reparameterize(mean: Values, std: Values, noise: Values) -> Values:
    """Return z = μ + σε."""
    return floats(mean) + floats(std) * floats(noise)


def gaussian_kl_each(mean: Values, std: Values) -> Values:
    """Return ½(μ² + σ² - 1 - ln σ²) for each latent dimension."""
    variance = floats(std) ** 2
    return (floats(mean) ** 2 + variance - 1 - np.log(variance)) / 2


def gaussian_kl(mean: Values, std: Values) -> Values:
    """Return a VAE's KL term: the divergence of N(μ, σ²) from N(0, 1), summed over the dimensions."""
    return np.sum(gaussian_kl_each(mean, std))


def discriminator_loss(real: Values, fake: Values) -> Values:
    """Return -mean ln D(x) - mean ln(1 - D(G(z))): the two means are added, not averaged."""
    return binary_cross_entropy(1, real) + binary_cross_entropy(0, fake)


def generator_loss(fake: Values) -> Values:
    """Return -mean ln D(G(z)): the non-saturating loss."""
    return binary_cross_entropy(1, fake)


def minimax_generator_loss(fake: Values) -> Values:
    """Return mean ln(1 - D(G(z))): the original loss, which is flat while the fakes are poor."""
    return -binary_cross_entropy(0, fake)
