import math
import re
from pathlib import Path

import numpy as np
import pytest

from quizprop.answers.formulas.functions import ELEMENTARY
from quizprop.engine.functions import FUNCTIONS, TOPICS

HERE = Path(__file__).parent
LINES = (HERE / "formula_cases.txt").read_text(encoding="utf-8").splitlines()
CASES = [line.split(" = ") for line in LINES if line and not line.startswith("#")]
NUMPY_NAMES = "mean sum var std min max clip norm len argmax ceil floor dot outer where all any sign round"


@pytest.mark.parametrize(("call", "value"), CASES, ids=[call for call, _ in CASES])
def test_value(call, value):
    found, expected = eval(call, vars(math) | FUNCTIONS), eval(value, dict(vars(math)))
    assert np.shape(found) == np.shape(expected)
    if isinstance(expected, str):
        assert found == expected
    else:
        np.testing.assert_allclose(found, expected, rtol=1e-9, atol=1e-12)


def test_every_function_has_a_case():
    assert set(FUNCTIONS) - {call.partition("(")[0] for call, _ in CASES} == set()


def test_every_function_is_in_the_manual():
    page = (HERE.parents[1] / "docs" / "engine.md").read_text(encoding="utf-8")
    assert set(FUNCTIONS) - set(re.findall(r"`(\w+)\(", page)) == set()


def test_each_name_has_one_meaning():
    assert len(FUNCTIONS) == sum(len(topic.__all__) for topic in TOPICS)
    assert not FUNCTIONS.keys() & {*NUMPY_NAMES.split(), *ELEMENTARY}


@pytest.mark.parametrize(
    "call",
    [
        "one_hot(3, 3)",
        "one_hot(-1, 3)",
        "one_hot(1.5, 3)",
        "one_hot(1, 1e12)",
        "zero_pad([[1]], 1e6)",
        "max_pool([[1, 2], [3, 4]], 1.5)",
        "convolve([[1]], [[1, 1], [1, 1]])",
        "positional_encoding(1, 1e12)",
        "broadcast_shape([3, 2], [3])",
        "scheme_variance('xavier', 1, 1)",
    ],
)
def test_meaningless_arguments_are_refused(call):
    with pytest.raises(ValueError):
        eval(call, dict(FUNCTIONS))
