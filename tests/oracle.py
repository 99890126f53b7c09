"""Real Keras, as the oracle of the whole suite: `from tests.oracle import keras`.

Keras fixes its backend when it is imported. The NumPy backend builds a new model in milliseconds,
but it has no `fit` and no gradients, so those checks run on JAX in a second process.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

os.environ["KERAS_BACKEND"] = "numpy"

import keras

__all__ = ["keras", "run_on_jax"]

RUNNER = """
import contextlib, json, sys
import keras
import numpy as np

source, given = json.load(sys.stdin)
names = {"keras": keras, "np": np, **given}
with contextlib.redirect_stdout(sys.stderr):
    exec(compile(source, "<run_on_jax>", "exec"), names)
json.dump(names.get("result"), sys.stdout, default=lambda value: np.asarray(value).tolist())
"""


def run_on_jax(source, **given):
    """Run Python source on the JAX backend, and return what it assigns to `result`.

    The source sees `keras`, `np` and the keyword arguments. Values travel as JSON, so arrays arrive
    as lists. Each call costs seconds: put many checks in one.
    """
    done = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", RUNNER],
        input=json.dumps([source, given], default=lambda value: value.tolist()),
        env={**os.environ, "KERAS_BACKEND": "jax", "JAX_PLATFORMS": "cpu"},
        cwd=Path(__file__).parent.parent,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
