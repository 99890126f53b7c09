import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from quizprop import engine as e


def test_code_in_both_styles():
    network = e.Network((np.int64(4),), [e.Dense(np.int64(3), np.str_("relu")), e.Dropout(np.float64(0.2))])
    assert network.keras_code().splitlines() == [
        "model = Sequential([",
        "    Input(shape=(4,)),",
        "    Dense(3, activation='relu'),",
        "    Dropout(0.2),",
        "])",
    ]
    assert network.keras_code("add", "input_shape").splitlines() == [
        "model = Sequential()",
        "model.add(Dense(3, activation='relu', input_shape=(4,)))",
        "model.add(Dropout(0.2))",
    ]


def test_code_leaves_out_defaults_except_those_a_reader_needs():
    assert repr(e.Conv2D(8, (3, 3), strides=(1, 1), padding="VALID")) == "Conv2D(8, (3, 3))"
    assert repr(e.GRU(4)) == "GRU(4, reset_after=True)"
    assert repr(e.LeakyReLU()) == "LeakyReLU(negative_slope=0.3)"


def test_the_diagram_follows_activations_that_stand_alone():
    layers = [e.Flatten(), e.Dense(5), e.BatchNormalization(), e.ReLU(), e.Dense(4, "tanh"), e.Dense(1)]
    assert e.Network((2, 3), layers).diagram() == [(6, "input"), (5, "relu"), (4, "tanh"), (1, "linear")]


def test_a_huge_network_is_counted_without_weights():
    assert e.Network((np.int32(10**6),), [e.Dense(np.int32(10**6))]).total == 10**12 + 10**6


@pytest.mark.parametrize(
    ("shape", "layer", "message"),
    [
        ((28, 28), e.Conv2D(4, 3), "(height, width, channels)"),
        ((4, 4, 1), e.Conv2D(4, 3, dilation_rate=2), "a window of 5 does not fit in a length of 4"),
        ((1, 1, 8), e.MaxPooling2D(), "a window of 2"),
        ((10,), e.LSTM(4), "(steps, features)"),
        ((10,), e.Reshape((3, -1)), "10 values"),
        ((10,), e.Reshape((20,)), "10 values"),
        ((None,), e.Dense(4), "length is known"),
        ((10,), e.GlobalAveragePooling1D(), "(steps, features)"),
    ],
)
def test_an_impossible_shape_names_its_layer(shape, layer, message):
    with pytest.raises(ValueError, match=re.escape(message)) as caught:
        e.Network(shape, [e.Dropout(0.1), layer])
    assert repr(layer) in str(caught.value)
    assert caught.value.index == 1


@pytest.mark.parametrize(
    "source",
    [
        "Dense(16.0)",
        "Dense(0)",
        "Dense(4, 'ReLU')",
        "Dense(4, kernel_initializer='xavier')",
        "Dropout(1)",
        "Conv2D(4, (3, 3, 3))",
        "Conv2D(4, 3, padding='causal')",
        "Conv2D(4, 3, 2, dilation_rate=2)",
        "Reshape((-1, -1))",
        "Bidirectional(Dense(4))",
        "Bidirectional(LSTM(4), trainable=False)",
        "Network(784, [])",
        "Network((4, 4), [MultiHeadAttention(2, 2)]).keras_code()",
        "Network((4,), [Dense(2)]).forward([[1, 2, 3, 4]])",
        "Network((4,), [Dense(2)]).build(random).forward([1, 2, 3, 4])",
        "Network((1,), [Dense(1)]).build(random).set_weights([[1], [1]])",
        "Network((4,), [Dense(4)] * 2).build(random)",
    ],
)
def test_misuse_is_refused(source):
    with pytest.raises(ValueError):
        eval(source, vars(e) | {"random": np.random.RandomState(0)})


def test_importing_the_engine_loads_nothing_heavy():
    source = "import sys, quizprop.engine.functions; print({'sympy', 'numpy.random'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", source], encoding="utf-8").strip() == "set()"


def test_the_manual_s_examples_run(capsys):
    page, names = (Path(__file__).parents[2] / "docs" / "engine.md").read_text(encoding="utf-8"), {}
    for example in re.findall(r"```python\n(.*?)```", page, flags=re.DOTALL):
        exec(example, names)
    assert re.search(r"```text\n(.*?)```", page, flags=re.DOTALL)[1] in capsys.readouterr().out
    assert names["history"]["val_accuracy"][-1] >= 0.95
