"""Ways to write a classifier with two hidden ReLU layers, and ways to miss it."""

from quizprop.engine import Activation, Dense, Layer, Network, Softmax
from quizprop.helpers.datasets import Dataset

# The kinds that build the classifier, and the kinds that build something else.
SAME = ["plain", "activation-layer", "softmax-layer"]
DIFFERENT = ["linear", "swapped", "input-as-layer", "early-activation"]


def lookalike(kind: str, data: Dataset, widths: list[int]) -> Network:
    """Make the network of one of those kinds, for a classifier with these two hidden widths."""
    first, second = (Dense(units, activation="relu") for units in widths)
    output = Dense(data.classes, activation="softmax")
    layers: dict[str, list[Layer]] = {
        "plain": [first, second, output],
        "activation-layer": [first, Dense(second.units), Activation("relu"), output],
        "softmax-layer": [first, second, Dense(data.classes), Softmax()],
        "linear": [first, Dense(second.units), output],
        "swapped": [second, first, output],
        "input-as-layer": [Dense(data.features, activation="relu"), first, second, output],
        "early-activation": [first, Activation("relu"), Dense(second.units), output],
    }
    return Network(data.shape, layers[kind])
