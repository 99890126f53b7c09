"""Running a printed Keras script on small stand-in data, and noting how it called `fit`.

On JAX the script really trains, for two epochs. The NumPy backend cannot, so there `fit` only leaves behind what
later lines need: a history and any checkpoint file.
"""

import contextlib
import inspect
import re
import tempfile
import warnings
from types import SimpleNamespace
from unittest import mock

import numpy as np

from tests.bank.checks import filled_listing
from tests.oracle import keras

IMAGE_SHAPES = {"mnist": (28, 28), "fashion_mnist": (28, 28), "cifar10": (32, 32, 3)}
REAL_FIT = keras.Sequential.fit


def pixels(rows, shape):
    images = np.random.default_rng(rows).integers(0, 256, (rows, *shape), dtype="uint8")
    images.flat[:2] = 0, 255
    return images


def stand_in(module):
    """What `load_data` returns, with 100 training and 20 test examples."""
    label_shape = (-1, 1) if module == "cifar10" else (-1,)
    return tuple(
        (pixels(rows, IMAGE_SHAPES[module]), (np.arange(rows, dtype="uint8") % 10).reshape(label_shape))
        for rows in (100, 20)
    )


def run(source, **data):
    """The script's variables, with `fit` holding the arguments of that call."""
    names = {"keras": keras, "np": np, "Sequential": keras.Sequential, **data}
    for module in ("layers", "optimizers", "regularizers", "callbacks", "utils", "datasets"):
        names = vars(getattr(keras, module)) | names

    def fit(model, *args, **keywords):
        call = inspect.signature(keras.Model.fit).bind(model, *args, **keywords)
        call.apply_defaults()
        names["fit"] = SimpleNamespace(**call.arguments)
        if keras.backend.backend() != "numpy":
            return REAL_FIT(model, *args, **keywords | {"epochs": 2, "verbose": 0})
        for callback in names["fit"].callbacks or []:
            if isinstance(callback, keras.callbacks.ModelCheckpoint):
                model.save(callback.filepath)
        curves = ["loss", "accuracy", "val_loss", "val_accuracy"]
        return SimpleNamespace(history={curve: [number] for number, curve in enumerate(curves)})

    with contextlib.ExitStack() as stack:
        stack.enter_context(contextlib.chdir(stack.enter_context(tempfile.TemporaryDirectory())))
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        stack.enter_context(mock.patch.object(keras.Sequential, "fit", fit))
        for module in IMAGE_SHAPES:
            dataset = getattr(keras.datasets, module)
            stack.enter_context(mock.patch.object(dataset, "load_data", lambda name=module: stand_in(name)))
        exec(source, names)
    if "fit" in names:  # whatever the script called it
        names["model"] = names["fit"].self
    return SimpleNamespace(**names)


def listing_check(does_task):
    """A template's check, from a function of a script and the givens that fails unless the task is done."""

    def check(question):
        (source,) = {filled_listing(part) for part in question.parts}
        does_task(source, SimpleNamespace(**question.given))
        return {part.name: lambda part: filled_listing(part) == source for part in question.parts}

    check.does_task = does_task
    return check


def numbered_lines(question):
    return re.findall(r"^ ?\d+  (.*)", question.text, re.M)


def kinds(model):
    return [type(layer).__name__ for layer in model.layers]
