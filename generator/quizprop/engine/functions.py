"""The functions that a formula may call: whatever a topic module lists in its `__all__`.

Saved keys call these by name and with positional arguments. Add freely, but never rename one,
reorder its arguments or change what it means.
"""

from collections.abc import Callable
from typing import Any

from quizprop.engine import (
    activations,
    attention,
    batching,
    convolution,
    data,
    descent,
    generative,
    gradients,
    losses,
    metrics,
    neurons,
    normalization,
    recurrent,
    regularization,
    variances,
)

TOPICS = (
    neurons,
    activations,
    losses,
    normalization,
    variances,
    gradients,
    descent,
    regularization,
    batching,
    data,
    convolution,
    recurrent,
    attention,
    metrics,
    generative,
)

FUNCTIONS: dict[str, Callable[..., Any]] = {
    name: getattr(topic, name) for topic in TOPICS for name in topic.__all__
}
