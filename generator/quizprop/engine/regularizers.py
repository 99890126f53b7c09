"""Penalties that a layer adds to the loss through `kernel_regularizer`."""

from quizprop.engine.keras_call import KerasCall
from quizprop.engine.regularization import l1_gradient, l1_penalty, l2_gradient, l2_penalty
from quizprop.engine.values import Values


class Regularizer(KerasCall):
    """Adds `l1` times the weights' absolute values, and `l2` times their squares, to the loss."""

    l1 = l2 = 0.0

    def penalty(self, weights: Values) -> Values:
        return l1_penalty(weights, self.l1) + l2_penalty(weights, self.l2)

    def gradient(self, weights: Values) -> Values:
        return l1_gradient(weights, self.l1) + l2_gradient(weights, self.l2)


class L1(Regularizer):
    """Penalizes the weights' absolute values."""

    always_shown = ("l1",)

    def __init__(self, l1: float = 0.01) -> None:
        self.l1 = l1


class L2(Regularizer):
    """Penalizes the weights' squares."""

    always_shown = ("l2",)

    def __init__(self, l2: float = 0.01) -> None:
        self.l2 = l2


class L1L2(Regularizer):
    """Penalizes both the weights' absolute values and their squares."""

    def __init__(self, l1: float = 0.0, l2: float = 0.0) -> None:
        self.l1, self.l2 = l1, l2
