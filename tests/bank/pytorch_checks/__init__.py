"""Independent checks of the keys that a PyTorch course gets, by real PyTorch.

They are laid out as those of `tests.bank.checks` are. A template with none here must pass the one that it has there.
"""

from tests.real_torch import torch


def torch_model(source):
    """Run a printed model in real PyTorch."""
    names = {"torch": torch, "nn": torch.nn, "F": torch.nn.functional}
    exec(source, names)
    return names["model"]
