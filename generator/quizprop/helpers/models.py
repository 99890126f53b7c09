"""Sizes and layers for networks that someone might really build."""

from quizprop import Draft
from quizprop.engine import GRU, LSTM, Dense, Flatten, Layer, Network, Row, SimpleRNN
from quizprop.engine.layers.recurrent import Recurrent
from quizprop.frameworks import current
from quizprop.helpers.datasets import Dataset

WIDTHS = [16, 20, 24, 32, 40, 48, 50, 64, 80, 96, 100, 128, 200, 256]
RECURRENT_WIDTHS = [8, 10, 12, 16, 20, 24, 32, 40, 48, 50, 64]
RECURRENT_LAYERS: dict[str, type[Recurrent]] = {"SimpleRNN": SimpleRNN, "GRU": GRU, "LSTM": LSTM}


def hidden_widths(q: Draft, depth: int) -> list[int]:
    """Draw the widths of so many hidden layers, each narrower than the one before."""
    return sorted(q.draw.sample(WIDTHS, depth), reverse=True)


def classifier(data: Dataset, hidden: list[Layer]) -> Network:
    """Put the hidden layers between a Flatten, if the data needs one, and the output layer.

    That has a softmax, unless the framework's loss applies it.
    """
    flatten = [Flatten()] if len(data.shape) > 1 else []
    return Network(
        data.shape, [*flatten, *hidden, Dense(data.classes, activation=output_activation("softmax"))]
    )


def output_activation(name: str) -> str | None:
    """Return a classifier's last activation, or None if the framework's loss takes logits."""
    return None if current().takes_logits else name


def relu_classifier(data: Dataset, widths: list[int]) -> Network:
    """Make a classifier whose hidden layers are Dense, with ReLU and these widths."""
    return classifier(data, [Dense(units, activation="relu") for units in widths])


def weighted_layers(model: Network) -> list[tuple[Layer, Row]]:
    """List the layers that have parameters, each with its row of the summary."""
    return [(layer, row) for layer, row in zip(model.layers, model.rows, strict=True) if row.params]
