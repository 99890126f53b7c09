"""What each PyTorch listing's task demands, as a function of a script and the givens.

Each runs the script in real PyTorch on stand-in data, fails unless the task is done, and returns its variables.
"""

import contextlib
import copy
import tempfile
import warnings
from types import SimpleNamespace

from tests.real_torch import torch

nn, F, optim = torch.nn, torch.nn.functional, torch.optim


def imports():
    names = {name: getattr(torch.utils.data, name) for name in torch.utils.data.__all__}
    return names | {"torch": torch, "nn": nn, "F": F, "optim": optim, "copy": copy}


def run(source, **data):
    """The script's variables, with `printed` holding what it printed."""
    printed = []
    names = imports() | data | {"printed": printed, "print": lambda value: printed.append(float(value))}
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),
        warnings.catch_warnings(action="ignore"),
    ):
        torch.manual_seed(0)
        exec(source, names)
    return SimpleNamespace(**names)


def close(first, second):
    return first.shape == second.shape and torch.allclose(first, second, rtol=1e-4, atol=1e-6)
