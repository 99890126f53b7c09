"""Ways to write a classifier with two hidden ReLU layers, and ways to miss it."""

from quizprop.engine import Activation, Dense, Layer, Network, Softmax
from quizprop.helpers.datasets import Dataset

SAME = ["plain", "activation-layer", "softmax-layer"]
DIFFERENT = ["linear", "swapped", "input-as-layer", "early-activation"]


def variant(kind: str, data: Dataset, widths: list[int]) -> Network:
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
