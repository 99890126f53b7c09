"""One step of each recurrent cell, their counts as Keras has them, and embeddings.

Inputs and states are numbers or row vectors; W acts on the input and U on the previous state.
"""

import numpy as np

from quizprop.engine.activations import sigmoid, tanh_slope_from_output
from quizprop.engine.data import one_hot
from quizprop.engine.gradients import chain_gradient
from quizprop.engine.neurons import dense
from quizprop.engine.values import Values, floats

__all__ = [
    "analogy",
    "cosine_similarity",
    "embed",
    "embedding_params",
    "gate",
    "gru_candidate",
    "gru_params",
    "gru_state",
    "lstm_cell",
    "lstm_output",
    "lstm_params",
    "rnn_gradient",
    "rnn_params",
    "rnn_step",
    "rnn_sum",
]


def rnn_sum(x: Values, h: Values, w: Values, u: Values, bias: Values = 0) -> Values:
    """Return xW + hU + b."""
    return dense(x, w, bias) + dense(h, u)


def rnn_step(x: Values, h: Values, w: Values, u: Values, bias: Values = 0) -> Values:
    """Return tanh(xW + hU + b): a simple RNN's next state, and an LSTM's candidate."""
    return np.tanh(rnn_sum(x, h, w, u, bias))


def rnn_gradient(states: Values, u: Values) -> Values:
    """Return Π u(1 - hₜ²) over one tanh unit's states: the last one's slope in the state before the first."""
    return chain_gradient(tanh_slope_from_output(states), u)


def gate(x: Values, h: Values, w: Values, u: Values, bias: Values = 0) -> Values:
    """Return σ(xW + hU + b)."""
    return sigmoid(rnn_sum(x, h, w, u, bias))


def lstm_cell(cell: Values, forget: Values, input_gate: Values, candidate: Values) -> Values:
    """Return f·c + i·c̃: the next cell state."""
    return floats(forget) * floats(cell) + floats(input_gate) * floats(candidate)


def lstm_output(cell: Values, output_gate: Values) -> Values:
    """Return o·tanh(c), from the new cell state."""
    return floats(output_gate) * np.tanh(cell)


def gru_candidate(x: Values, h: Values, reset: Values, w: Values, u: Values, bias: Values = 0) -> Values:
    """Return tanh(xW + (r·h)U + b): the textbook form, Keras's `reset_after=False`."""
    return rnn_step(x, floats(reset) * floats(h), w, u, bias)


def gru_state(h: Values, update: Values, candidate: Values) -> Values:
    """Return z·h + (1 - z)·h̃. As in Keras, z keeps the old state; some books have it the other way."""
    return floats(update) * floats(h) + (1 - floats(update)) * floats(candidate)


def rnn_params(inputs: Values, units: Values) -> Values:
    """Return h(d + h + 1)."""
    return units * (inputs + units + 1)


def lstm_params(inputs: Values, units: Values) -> Values:
    """Return 4h(d + h + 1)."""
    return 4 * rnn_params(inputs, units)


def gru_params(inputs: Values, units: Values, reset_after: bool = True) -> Values:
    """Return 3h(d + h + 2), or 3h(d + h + 1) without `reset_after`."""
    return 3 * (rnn_params(inputs, units) + bool(reset_after) * units)


def embedding_params(vocabulary: Values, width: Values) -> Values:
    """Count a vector for each token, and no bias."""
    return vocabulary * width


def embed(table: Values, tokens: Values) -> Values:
    """Return the table's row for each token; tokens count from 0."""
    return one_hot(tokens, len(table)) @ floats(table)


def cosine_similarity(a: Values, b: Values) -> Values:
    """Return a·b / (‖a‖‖b‖). Either may be a matrix, to compare each of its rows."""
    a, b = floats(a), floats(b)
    return np.sum(a * b, axis=-1) / (np.linalg.norm(a, axis=-1) * np.linalg.norm(b, axis=-1))


def analogy(a: Values, b: Values, c: Values) -> Values:
    """Return b - a + c: a is to b as c is to this."""
    return floats(b) - floats(a) + floats(c)
