"""Running what a question prints, with the names that a PyTorch script usually imports."""

import re

from tests.real_torch import torch

NAMES = {"torch": torch, "nn": torch.nn, "F": torch.nn.functional, "optim": torch.optim}
NAMES |= {name: getattr(torch.utils.data, name) for name in torch.utils.data.__all__}
NAMES |= {name: getattr(torch.nn.utils, name) for name in ("clip_grad_norm_", "clip_grad_value_")}


def tensor(values, **options):
    return torch.tensor(values, dtype=torch.float64, **options)


def run_listing(question, **names):
    """Run the block of code in a question's text, and return the names that it leaves."""
    names = NAMES | names
    exec(re.search(r"```python\n(.*?)```", question.text, re.S)[1], names)
    return names


def value_in(text, **names):
    """The value of the first call that is printed within a line of this text."""
    return eval(re.search(r"`([\w.]+\(.*?\))`", text)[1], NAMES | names)
