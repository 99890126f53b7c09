"""Settings and pieces of PyTorch source for listings with blanks."""

from quizprop import Draft
from quizprop.helpers.datasets import Dataset, with_channels

# The class in `nn` of each activation, and its proper name.
ACTIVATIONS = {"ReLU": "ReLU", "Tanh": "tanh", "ELU": "ELU", "SELU": "SELU"}
_NAMES = {
    "model": ["model", "net", "network", "classifier"],
    "optimizer": ["optimizer", "opt"],
    "criterion": ["criterion", "loss_fn"],
}


def variable_names(q: Draft, *roles: str) -> dict[str, str]:
    """Draw what a script calls its "model", "optimizer" or "criterion", so that papers differ in their answers."""
    return {role: q.draw.choice(_NAMES[role]) for role in roles}


def channels_first(data: Dataset) -> tuple[int, int, int]:
    """Return an image's channels, height and width."""
    height, width, channels = with_channels(data)
    return channels, height, width
