"""The data sets that questions tell their stories about. No data is loaded."""

from math import floor, prod
from typing import NamedTuple

from quizprop import Draft
from quizprop.frameworks import PYTORCH
from quizprop.locale import message, nmessage, translated


class Dataset(NamedTuple):
    """A classification task: what its examples are, the shape of one, and the number of classes."""

    description: str
    shape: tuple[int, ...]
    classes: int

    @property
    def examples(self) -> str:
        """The description in the reader's language. It completes "This network classifies …"."""
        return translated(self.description)

    @property
    def features(self) -> int:
        """The number of values in one example."""
        return prod(self.shape)


class KerasDataset(NamedTuple):
    """A data set that `keras.datasets` loads. Each has 10 classes."""

    module: str
    description: str
    rows: int
    shape: tuple[int, ...]

    @property
    def examples(self) -> str:
        """The description in the reader's language."""
        return translated(self.description)


# Translators: these name the examples of a data set, as in "This network classifies …".
IMAGES = [
    Dataset(message("28×28 greyscale images of handwritten digits"), (28, 28), 10),
    Dataset(message("28×28 greyscale images of clothing"), (28, 28), 10),
    Dataset(message("20×20 greyscale images of capital letters"), (20, 20), 26),
    Dataset(message("48×48 greyscale images of facial expressions"), (48, 48), 7),
    Dataset(message("32×32 colour images of road signs"), (32, 32, 3), 43),
    Dataset(message("32×32 colour photographs of animals and vehicles"), (32, 32, 3), 10),
    Dataset(message("64×64 colour satellite images of land"), (64, 64, 3), 8),
]
VECTORS = [
    Dataset(message("handwritten digits, each flattened to 784 pixels"), (784,), 10),
    Dataset(message("news articles, each given as 1000 word counts"), (1000,), 20),
    Dataset(message("product reviews, each given as 500 word counts"), (500,), 5),
    Dataset(message("movements, each given as 48 sensor readings"), (48,), 6),
    Dataset(message("machine faults, each given as 24 vibration features"), (24,), 4),
    Dataset(message("music clips, each given as 60 audio features"), (60,), 8),
    Dataset(message("forest plots, each given as 54 measurements"), (54,), 7),
    Dataset(message("heartbeats, each given as 180 voltage samples"), (180,), 5),
]
KERAS_DATASETS = [
    KerasDataset("mnist", message("28×28 greyscale images of digits"), 60_000, (28, 28)),
    KerasDataset("fashion_mnist", message("28×28 greyscale images of clothing"), 60_000, (28, 28)),
    KerasDataset("cifar10", message("32×32 colour photographs"), 50_000, (32, 32, 3)),
]
_TEXT_KINDS = [
    message("film reviews"),
    message("news headlines"),
    message("support messages"),
    message("forum posts"),
]
_IMAGE_KINDS = [
    message("images of handwritten symbols"),
    message("images of faces"),
    message("images of machine parts"),
    message("spectrograms"),
]


def described(features: int, classes: int, drawn: Dataset | None = None) -> Dataset:
    """Return the drawn data set if it has these sizes, and else one that claims nothing more than them."""
    if drawn and (drawn.features, drawn.classes) == (features, classes):
        return drawn
    description = nmessage(
        "examples, each given as {count} number", "examples, each given as {count} numbers", features
    )
    return Dataset(description, (features,), classes)


def require_exact_split(q: Draft, rows: int, exact: float) -> None:
    """Draw again unless a library's count of rows is the one that exact arithmetic gives."""
    q.require(abs(rows - exact) < 1e-6, "the split must give whole numbers of rows, in floating point too")


def require_exact_shares(q: Draft, rows: int, share: float) -> None:
    """In PyTorch, draw again unless `random_split` with `[1 - share, share]` holds out exactly that share."""
    if q.framework is PYTORCH:
        # It rounds both counts down, and hands out what is left over, starting with the first.
        kept, held = floor(rows * round(1 - share, 9)), floor(rows * share)
        require_exact_split(q, held + (rows - kept - held) // 2, rows * share)


def text_kind(q: Draft) -> str:
    """Draw the name of a kind of text, such as "film reviews", in the reader's language."""
    return translated(q.draw.choice(_TEXT_KINDS))


def image_kind(q: Draft) -> str:
    """Draw the name of a kind of image of any size, such as "spectrograms", in the reader's language."""
    return translated(q.draw.choice(_IMAGE_KINDS))


def with_channels(data: Dataset) -> tuple[int, ...]:
    """Return an image's shape as a convolution needs it: a greyscale image has one channel."""
    return (*data.shape, 1)[:3]
