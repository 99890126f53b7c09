"""Optimizers as the framework in force has them: each applies a rule from `descent` and remembers its state."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from quizprop.engine import descent
from quizprop.engine.gradients import clip_by_norm, clip_by_value, clip_scale
from quizprop.engine.keras_call import KerasCall
from quizprop.engine.normalization import moving_average
from quizprop.engine.values import Values
from quizprop.frameworks import current

# What an optimizer remembers about one array of weights, by name.
State = dict[str, Values]


class Optimizer(KerasCall):
    """Changes weights by their gradients, which it may clip first."""

    def __init__(
        self,
        learning_rate: float | None,
        *,
        clipvalue: float | None = None,
        clipnorm: float | None = None,
        global_clipnorm: float | None = None,
    ) -> None:
        if [clipvalue, clipnorm, global_clipnorm].count(None) < 2:
            raise ValueError("Give only one of clipvalue, clipnorm and global_clipnorm.")
        self.framework = current()
        self.learning_rate = self.or_default("learning_rate", learning_rate)
        self.clipvalue, self.clipnorm, self.global_clipnorm = clipvalue, clipnorm, global_clipnorm
        self.iterations = 0
        self.states: dict[int, State] = defaultdict(dict)

    def apply(self, gradients: Sequence[Values], weights: Sequence[Values]) -> None:
        """Take one step, changing the weights in place. Pass them in the same order every time."""
        self.iterations += 1
        for index, (gradient, values) in enumerate(zip(self.clip(gradients), weights, strict=True)):
            values[...] = self.step(values, gradient, self.states[index])

    def clip(self, gradients: Sequence[Values]) -> Sequence[Values]:
        """Return the gradients, clipped as the optimizer was told to."""
        if self.clipvalue:
            return [clip_by_value(gradient, self.clipvalue) for gradient in gradients]
        if self.clipnorm:  # Each array by itself, so the overall direction can change.
            return [clip_by_norm(gradient, self.clipnorm) for gradient in gradients]
        if self.global_clipnorm:
            scale = clip_scale(math.hypot(*map(np.linalg.norm, gradients)), self.global_clipnorm)
            return [scale * np.asarray(gradient) for gradient in gradients]
        return gradients

    def step(self, w: Values, gradient: Values, state: State) -> Values:
        """Return one array's new weights, and bring its state up to date."""
        raise NotImplementedError

    def _adaptive_step(self, w: Values, gradient: Values, squares: Values, epsilon: float) -> Values:
        """Step by the gradient over the root of the squares, with ε where the framework puts it."""
        if self.framework.epsilon_in_root:
            return descent.adaptive_step(w, gradient, squares, self.learning_rate, epsilon)
        return descent.adam_step(w, gradient, squares, self.learning_rate, epsilon)


class SGD(Optimizer):
    """Descends with momentum. With none, the velocity is just -ηg: plain descent."""

    defaults_row = "sgd"

    def __init__(
        self, learning_rate: float | None = None, momentum: float = 0.0, nesterov: bool = False, **clip: Any
    ) -> None:
        super().__init__(learning_rate, **clip)
        self.momentum, self.nesterov = momentum, nesterov

    def step(self, w: Values, gradient: Values, state: State) -> Values:
        rate = self.learning_rate
        if not self.framework.rate_in_velocity:
            state["buffer"] = self.momentum * state.get("buffer", 0) + gradient
            ahead = gradient + self.momentum * state["buffer"]
            return descent.descent_step(w, ahead if self.nesterov else state["buffer"], rate)
        state["velocity"] = descent.momentum_velocity(state.get("velocity", 0), gradient, rate, self.momentum)
        if self.nesterov:
            return descent.nesterov_step(w, state["velocity"], gradient, rate, self.momentum)
        return descent.momentum_step(w, state["velocity"])


class Adagrad(Optimizer):
    """Divides each step by the root of the sum of the squared gradients so far."""

    defaults_row = "adagrad"

    def __init__(
        self,
        learning_rate: float | None = None,
        initial_accumulator_value: float | None = None,
        epsilon: float | None = None,
        **clip: Any,
    ) -> None:
        super().__init__(learning_rate, **clip)
        self.initial_accumulator_value = self.or_default(
            "initial_accumulator_value", initial_accumulator_value
        )
        self.epsilon = self.or_default("epsilon", epsilon)

    def step(self, w: Values, gradient: Values, state: State) -> Values:
        state["squares"] = descent.squares_sum(state.get("squares", self.initial_accumulator_value), gradient)
        return self._adaptive_step(w, gradient, state["squares"], self.epsilon)


class RMSprop(Optimizer):
    """Divides each step by the root of a moving average of the squared gradients."""

    defaults_row = "rmsprop"

    def __init__(
        self,
        learning_rate: float | None = None,
        rho: float | None = None,
        *,
        epsilon: float | None = None,
        **clip: Any,
    ) -> None:
        super().__init__(learning_rate, **clip)
        self.rho, self.epsilon = self.or_default("rho", rho), self.or_default("epsilon", epsilon)

    def step(self, w: Values, gradient: Values, state: State) -> Values:
        state["squares"] = descent.squares_average(state.get("squares", 0), gradient, self.rho)
        return self._adaptive_step(w, gradient, state["squares"], self.epsilon)


class Adam(Optimizer):
    """Steps by a moving average of the gradients, divided by the root of one of their squares."""

    defaults_row = "adam"

    def __init__(
        self,
        learning_rate: float | None = None,
        beta_1: float = 0.9,
        beta_2: float = 0.999,
        epsilon: float | None = None,
        **clip: Any,
    ) -> None:
        super().__init__(learning_rate, **clip)
        self.beta_1, self.beta_2, self.epsilon = beta_1, beta_2, self.or_default("epsilon", epsilon)

    def step(self, w: Values, gradient: Values, state: State) -> Values:
        state["m"] = moving_average(state.get("m", 0), gradient, self.beta_1)
        state["v"] = descent.squares_average(state.get("v", 0), gradient, self.beta_2)
        m_hat = descent.bias_correct(state["m"], self.beta_1, self.iterations)
        v_hat = descent.bias_correct(state["v"], self.beta_2, self.iterations)
        epsilon = self.epsilon
        if self.framework.corrects_epsilon:
            epsilon = math.sqrt(descent.bias_correct(epsilon**2, self.beta_2, self.iterations))
        return descent.adam_step(w, m_hat, v_hat, self.learning_rate, epsilon)
