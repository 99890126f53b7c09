"""NumPy's tables."""

import math
from typing import Any

import numpy as np

from quizprop.answers.numpy.functions import DTYPES, FUNCTIONS, dtype_of
from quizprop.answers.numpy.random import RANDOM_FUNCTIONS
from quizprop.source.arrays import shape_of
from quizprop.source.evaluator import Evaluator
from quizprop.source.library import Library, Trait
from quizprop.source.parsing import tokens
from quizprop.source.signatures import Signatures
from quizprop.source.values import DIFFERENT, SAME, UNSURE, Call, LibraryName, Likeness, words

_METHODS = [name for name in dir(np.ndarray) if callable(getattr(np.ndarray, name))]
_FOLLOWED_METHODS = words(
    "sum mean max min argmax argmin std var prod any all round clip dot reshape ravel flatten transpose "
    "squeeze swapaxes astype copy argsort"
)


class NumPy(Library):
    def result(self, call: Call, evaluator: Evaluator) -> Any:
        """Take a generator for the module `np.random`, which has the same functions."""
        return LibraryName("numpy.random") if call.name == "default_rng" else call

    def compare_wording(self, before: list[str], key: str, typed: str) -> Likeness:
        """Compare the dtypes in a blank that asks for one, since arrays of two dtypes can hold equal values."""
        if not {"astype", "dtype"} & {*before[-4:]} or (wanted := _dtype_in(key)) is None:
            return SAME
        if (given := _dtype_in(typed)) == wanted:
            return SAME
        return UNSURE if given is None or given.kind == wanted.kind else DIFFERENT


def _dtype_in(text: str) -> Any:
    return next((dtype_of(word) for word in tokens(text) if word in DTYPES), None)


LIBRARY = NumPy(
    usual_imports={"np": "numpy"},
    constants={"numpy.newaxis": None, "numpy.pi": math.pi, "numpy.e": math.e, "numpy.inf": math.inf},
    signatures=Signatures({"numpy.random.default_rng": "seed=None"}),
    functions={**FUNCTIONS, **RANDOM_FUNCTIONS},
    array_methods=dict.fromkeys(_METHODS) | {name: f"numpy.{name}" for name in _FOLLOWED_METHODS},
    array_attributes={
        **{name: None for name in dir(np.ndarray) if name not in _METHODS},
        "T": FUNCTIONS[".transpose"],
        "shape": shape_of,
        "size": lambda array: math.prod(shape_of(array)),
        "ndim": lambda array: len(shape_of(array)),
    },
    traits={
        Trait.ALWAYS_IMPORTED: ["np"],  # anyone who is given arrays takes it for granted
        Trait.NEVER_A_VARIABLE: ["float32"],
        Trait.PLAIN_RESULT: words("values to_numpy numpy"),
        Trait.OPEN_ENDED: ["numpy"],
        Trait.RANDOM: RANDOM_FUNCTIONS.keys(),
        Trait.THRESHOLD: words("numpy.minimum numpy.maximum numpy.clip numpy.greater numpy.less"),
        Trait.EQUALITY: words("numpy.equal numpy.not_equal"),
        Trait.MATRIX_PRODUCT: words("numpy.dot numpy.matmul"),
        Trait.RESHAPE: ["numpy.reshape"],
        Trait.ZEROS: words("numpy.zeros numpy.zeros_like"),
        Trait.SIZE: words("numpy.shape numpy.size"),
        Trait.AXIS: ["axis"],
    },
    rewrites=[
        (r"axis=1", "axis=-1"),
        (r"axis=-1", "axis=1"),
        (r"\[:", "[0:"),
        (r"\[0:", "[:"),
        (r"([\w.]+) @ ([\w.]+)", r"np.dot(\1, \2)"),
        (r"([\w.]+) @ ([\w.]+)", r"\1.dot(\2)"),
        (r"([\w.]+) @ ([\w.]+)", r"np.matmul(\1, \2)"),
        (r"np\.(?:dot|matmul)\(([\w.]+), ([\w.]+)\)", r"\1 @ \2"),
        (r"np\.(\w+)\((\w+)(?:, |(?=\)))", r"\2.\1("),
        (r"\b(?!np\b)(\w+)\.(\w+)\((?!\))", r"np.\2(\1, "),
        (r"'(float32|float64)'", r"np.\1"),
        (r"len\((\w+)\)", r"\1.shape[0]"),
        (r"(\w+)\.shape\[0\]", r"len(\1)"),
    ],
)
