"""Lets real PyTorch decide whether two ways to fill a blank do the same."""

import copy
import io
import math
import warnings
from contextlib import redirect_stdout

import numpy as np

from tests.real_torch import torch

nn = torch.nn
NAMES = {"torch": torch, "nn": nn, "F": nn.functional, "optim": torch.optim, "init": nn.init}
NAMES |= {"np": np, "math": math, "copy": copy, "lr_scheduler": torch.optim.lr_scheduler}
NAMES |= {name: getattr(torch.utils.data, name) for name in ("DataLoader", "TensorDataset", "random_split")}
NAMES |= {name: one for name, one in vars(torch.optim.lr_scheduler).items() if "LR" in name}


def outcome(listing, text, seed):
    """Run the listing with this text in its blank. Return what it leaves in `out`, or None if it fails."""
    source = "\n".join(
        [listing.get("before", ""), listing["code"].replace("___", text), listing.get("after", "")]
    )
    torch.manual_seed(seed)
    scope = dict(NAMES)
    try:
        with warnings.catch_warnings(action="ignore"), redirect_stdout(io.StringIO()), torch.enable_grad():
            exec(source, scope)
        return [scope["out"]]
    except Exception:
        return None


def does_the_same(listing, text):
    for seed in range(3):
        wanted = outcome(listing, listing["key"], seed)
        assert wanted is not None, listing["code"]
        if not are_equal(wanted, outcome(listing, text, seed)):
            return False
    return True


def are_equal(wanted, given):
    if isinstance(wanted, np.ndarray):
        return isinstance(given, np.ndarray) and are_equal(torch.tensor(wanted), torch.tensor(given))
    if isinstance(wanted, torch.Tensor):
        traits = (wanted.shape, wanted.dtype, wanted.requires_grad)
        if not isinstance(given, torch.Tensor) or traits != (given.shape, given.dtype, given.requires_grad):
            return False
        return torch.allclose(wanted.double(), given.double(), rtol=1e-4, atol=2e-6)
    if isinstance(wanted, tuple | list):
        is_alike = isinstance(given, tuple | list) and len(wanted) == len(given)
        return is_alike and all(map(are_equal, wanted, given))
    if isinstance(wanted, int | float):
        return isinstance(given, int | float) and math.isclose(wanted, given, rel_tol=1e-5)
    return type(wanted) is type(given) and wanted == given
