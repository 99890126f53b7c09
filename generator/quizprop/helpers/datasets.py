"""The data sets that questions tell their stories about."""

from math import prod
from typing import NamedTuple


class Dataset(NamedTuple):
    examples: str  # a plural that fits "classifies …"
    shape: tuple[int, ...]
    classes: int

    @property
    def features(self) -> int:
        return prod(self.shape)


IMAGES = [
    Dataset("28×28 greyscale images of handwritten digits", (28, 28), 10),
    Dataset("28×28 greyscale images of clothing", (28, 28), 10),
    Dataset("20×20 greyscale images of capital letters", (20, 20), 26),
    Dataset("48×48 greyscale images of facial expressions", (48, 48), 7),
    Dataset("32×32 colour images of road signs", (32, 32, 3), 43),
    Dataset("32×32 colour photographs of animals and vehicles", (32, 32, 3), 10),
    Dataset("64×64 colour satellite images of land", (64, 64, 3), 8),
]
VECTORS = [
    Dataset("handwritten digits, each flattened to 784 pixels", (784,), 10),
    Dataset("news articles, each given as 1000 word counts", (1000,), 20),
    Dataset("product reviews, each given as 500 word counts", (500,), 5),
    Dataset("movements, each given as 48 sensor readings", (48,), 6),
    Dataset("machine faults, each given as 24 vibration features", (24,), 4),
    Dataset("music clips, each given as 60 audio features", (60,), 8),
    Dataset("forest plots, each given as 54 measurements", (54,), 7),
    Dataset("heartbeats, each given as 180 voltage samples", (180,), 5),
]


class KerasDataset(NamedTuple):
    """A data set that `keras.datasets` loads. Each has 10 classes."""

    module: str
    examples: str
    rows: int
    shape: tuple[int, ...]


KERAS_DATASETS = [
    KerasDataset("mnist", "28×28 greyscale images of digits", 60_000, (28, 28)),
    KerasDataset("fashion_mnist", "28×28 greyscale images of clothing", 60_000, (28, 28)),
    KerasDataset("cifar10", "32×32 colour photographs", 50_000, (32, 32, 3)),
]


def with_channels(data: Dataset) -> tuple[int, ...]:
    """Return an image's shape as a convolution needs it: a greyscale image has one channel."""
    return (*data.shape, 1)[:3]
