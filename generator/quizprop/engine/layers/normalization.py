"""Batch and layer normalization: the same arithmetic, along different axes."""

from typing import Any

import numpy as np

from quizprop.engine.initializers import Initializer
from quizprop.engine.layers.base import Layer, feature_count
from quizprop.engine.normalization import moving_average, normalize, normalize_backward, scale_shift
from quizprop.engine.values import Shape, Values


class _Normalization(Layer):
    """What both normalizations share: a γ and a β for each feature on the last axis."""

    defaults_row = "normalization"

    def __init__(
        self, *, epsilon: float | None = None, center: bool = True, scale: bool = True, **common: Any
    ) -> None:
        super().__init__(**common)
        self.epsilon, self.center, self.scale = self.or_default("epsilon", epsilon), center, scale

    def weight_shapes(self, shape: Shape) -> dict[str, Shape]:
        learned = [weight for weight, used in (("gamma", self.scale), ("beta", self.center)) if used]
        return dict.fromkeys([*learned, *self.statistics], (feature_count(shape),))

    def initializer(self, weight: str) -> Initializer:
        return "ones" if weight in ("gamma", "moving_variance") else "zeros"

    def _normalize(self, x: Values, mean: Values, variance: Values, axes: tuple[int, ...]) -> Values:
        """Normalize, scale and shift x. The statistics were taken from x along `axes`, or stored if it is empty."""
        self.axes, self.spread = axes, np.sqrt(variance + self.epsilon)
        self.x_norm = normalize(x, mean, variance, self.epsilon)
        return scale_shift(self.x_norm, self.weights.get("gamma", 1), self.weights.get("beta", 0))

    def backward(self, gradient: Values) -> Values:
        others = tuple(range(gradient.ndim - 1))
        self.gradients = {"gamma": (gradient * self.x_norm).sum(others), "beta": gradient.sum(others)}
        gradient = gradient * self.weights.get("gamma", 1)
        if not self.axes:
            return gradient / self.spread
        return normalize_backward(gradient, self.x_norm, self.spread, self.axes)


class BatchNormalization(_Normalization):
    """Normalizes each feature by the batch's statistics, or by moving ones at inference."""

    statistics = ("moving_mean", "moving_variance")
    channels_first = True

    def __init__(self, *, momentum: float | None = None, **options: Any) -> None:
        super().__init__(**options)
        self.momentum = self.or_default("momentum", momentum)  # the old value's share, in any framework

    def forward(self, x: Values, training: bool = False) -> Values:
        if not training or (self.framework.freezes_statistics and not self.trainable):
            return self._normalize(x, self.weights["moving_mean"], self.weights["moving_variance"], ())
        axes = tuple(range(x.ndim - 1))
        mean, variance = x.mean(axes), x.var(axes)
        stored = x.var(axes, ddof=1) if self.framework.unbiased_moving_variance else variance
        for weight, value in zip(self.statistics, (mean, stored), strict=True):
            self.weights[weight] = moving_average(self.weights[weight], value, self.momentum)
        return self._normalize(x, mean, variance, axes)


class LayerNormalization(_Normalization):
    """Normalizes each example by its own statistics, so training and inference agree."""

    channels_first = False

    def forward(self, x: Values, training: bool = False) -> Values:
        return self._normalize(x, x.mean(-1, keepdims=True), x.var(-1, keepdims=True), (-1,))
