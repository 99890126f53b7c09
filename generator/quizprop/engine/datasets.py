"""Small made-up data sets, enough for a real training run. Each gives (x, y) with its rows shuffled."""

from __future__ import annotations

import numpy as np

from quizprop.engine.values import Values


def circles(rows: int, random: np.random.RandomState, noise: float = 0.1) -> tuple[Values, Values]:
    """Make two concentric rings, which no line separates: class 0 at radius 1, and class 1 at radius 0.5."""
    labels = _balanced_labels(rows, 2, random)
    points = _on_circle(random.uniform(0, 2 * np.pi, rows)) * (1 - labels / 2)[:, None]
    return points + random.normal(0, noise, points.shape), labels


def blobs(
    rows: int, random: np.random.RandomState, classes: int = 3, noise: float = 0.4, features: int = 2
) -> tuple[Values, Values]:
    """Make a cloud for each class, around the unit circle. Features past the second are noise to overfit on."""
    labels = _balanced_labels(rows, classes, random)
    points = random.normal(0, noise, (rows, features))
    points[:, :2] += _on_circle(2 * np.pi * labels / classes)
    return points, labels


def noisy_sine(rows: int, random: np.random.RandomState, noise: float = 0.2) -> tuple[Values, Values]:
    """Make a regression task: y = sin(πx) plus noise, for x from -1 to 1. Both are columns."""
    x = random.uniform(-1, 1, (rows, 1))
    return x, np.sin(np.pi * x) + random.normal(0, noise, x.shape)


def _balanced_labels(rows: int, classes: int, random: np.random.RandomState) -> Values:
    return random.permutation(rows) % classes


def _on_circle(angles: Values) -> Values:
    return np.column_stack([np.cos(angles), np.sin(angles)])
