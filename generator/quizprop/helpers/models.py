"""Drawing networks that someone might really build."""

from quizprop import Draft
from quizprop.engine import Dense, Flatten, Layer, Network
from quizprop.helpers.datasets import Dataset

WIDTHS = [16, 20, 24, 32, 40, 48, 50, 64, 80, 96, 100, 128, 200, 256]


def hidden_widths(q: Draft, depth: int) -> list[int]:
    """Narrowing towards the output."""
    return sorted(q.draw.sample(WIDTHS, depth), reverse=True)


def classifier(data: Dataset, hidden: list[Layer]) -> Network:
    """The hidden layers between a Flatten, if the data needs one, and a softmax layer."""
    flatten = [Flatten()] if len(data.shape) > 1 else []
    return Network(data.shape, [*flatten, *hidden, Dense(data.classes, activation="softmax")])
