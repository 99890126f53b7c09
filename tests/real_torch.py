"""Real PyTorch, the oracle for everything that a PyTorch course is told.

The test extra leaves it out, since its usual build is several gigabytes. A module that imports this one is skipped
without it, except under CI.
"""

import os

import pytest

if os.environ.get("CI"):
    import torch
else:
    torch = pytest.importorskip("torch")

torch.set_num_threads(1)  # the tests already run one process to a core
