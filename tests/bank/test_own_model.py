"""The templates of `quiz --model`, on models that they did not draw, against real Keras."""

import re
from itertools import pairwise

import pytest

from quizprop import engine
from quizprop.answers.formulas import evaluate
from quizprop.engine import Network
from quizprop.questions.bank import Bank
from quizprop.questions.drawing import Recipe, draw
from tests.bank.checks import keras_model, parameters
from tests.bank.test_keys import agrees

BANK = Bank()
MODELS = {
    "one-layer": "(3,), [Dense(1)]",
    "no-weights": "(4, 4), [Flatten(), Dropout(0.5)]",
    "one-weightless-layer": "(4,), [Softmax()]",
    "dense-on-last-axis": "(7, 5), [Dense(5), Dense(3, use_bias=False), Flatten(), Dense(2)]",
    "cnn": """(28, 20, 3), [Conv2D(8, (3, 5)), BatchNormalization(), ReLU(), MaxPooling2D(), Dropout(0.2),
        Conv2D(16, 3, strides=2, padding='same'), Flatten(), Dense(10, activation='softmax')]""",
    "any-image-size": """(None, None, 3), [ZeroPadding2D(2), Conv2D(4, 3, dilation_rate=2), AveragePooling2D(3),
        SeparableConv2D(6, 3, depth_multiplier=2), DepthwiseConv2D(3), GlobalMaxPooling2D(), Dense(2)]""",
    "decoder": """(8,), [Dense(48), Reshape((4, 4, 3)), Conv2DTranspose(5, 3, strides=2), UpSampling2D(),
        Conv2DTranspose(1, 4, strides=2, padding='same', use_bias=False)]""",
    "text": """(None,), [Embedding(500, 12), Bidirectional(LSTM(7, return_sequences=True)),
        GRU(6, return_sequences=True), LayerNormalization(center=False), SimpleRNN(5), Dense(1)]""",
    "signal": """(50, 2), [Conv1D(4, 5, padding='causal'), MaxPooling1D(3, strides=2),
        GRU(3, reset_after=False, return_sequences=True), Bidirectional(GRU(4, use_bias=False), merge_mode='sum')]""",
    "frozen": """(20,), [Embedding(40000, 8, trainable=False), LSTM(4, trainable=False),
        BatchNormalization(trainable=False), Dense(6), BatchNormalization(scale=False), Dense(2)]""",
    "awkward-names": "(6,), [Dense(4, name='a|b`c'), Dense(3, name='$x$ *y*')]",
    "sixty-layers": "(9,), [layer for n in range(20) for layer in (Dense(4 + n % 3), BatchNormalization(), ReLU())]",
}


def network(name):
    return eval(f"Network({MODELS[name]})", dict(vars(engine)))


def questions(template, name, seeds=4):
    return [
        draw(Recipe(BANK.template(template), f"own-{seed}", model=network(name))) for seed in range(seeds)
    ]


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("check", [parameters.summary_table, parameters.memory])
def test_keys_agree_with_keras(check, name):
    for question in questions(f"parameters/{check.__name__.replace('_', '-')}", name):
        assert question.given["model"] == network(name).keras_code()
        assert 2 <= len(question.parts) <= 8
        expected = check(question)
        for part in question.parts:
            assert agrees(part, expected[part.name]), (part.name, part.answer, expected[part.name])
            assert part.working and part.working in question.whole_solution
            assert all(part.rule.mark(mistake.answer).verdict != "right" for mistake in part.mistakes)


@pytest.mark.parametrize("name", MODELS)
def test_the_working_of_every_count_adds_up(name):
    for question in questions("parameters/summary-table", name, seeds=12):
        for working, result in re.findall(
            r"\$([\d{},()+ ]+(?:\\times[\d{},()+ ]+)*) = ([\d{},]+)\$", question.whole_solution
        ):
            working, result = (text.replace("{,}", "").replace(r"\times", "*") for text in (working, result))
            assert eval(working) == int(result)


@pytest.mark.parametrize("name", MODELS)
def test_no_printed_cell_repeats_the_blank_shape_above_it(name):
    for question in questions("parameters/summary-table", name):
        shapes = {f"**({part.letter})**": f"`{part.answer}`" for part in question.parts}
        cells = re.findall(r"^\| `.*\) \| (.+) \| .+ \|$", question.text, re.M)
        cells = [cell for cell in cells if cell != "…"]
        assert cells
        assert all(shapes.get(above) != below for above, below in pairwise(cells))


@pytest.mark.parametrize("name", MODELS)
def test_memory_does_not_print_the_total_that_the_table_asks_for(name):
    (table,), (memory,) = (questions(f"parameters/{id}", name, seeds=1) for id in ("summary-table", "memory"))
    assert "params" not in memory.given or "total" not in [part.name for part in table.parts]


def test_a_count_follows_the_students_own_shape():
    model = Network((6, 5), [engine.Flatten(), engine.Dense(4)])
    drawn = (draw(Recipe(BANK.template("parameters/summary-table"), str(n), model=model)) for n in range(20))
    question = next(question for question in drawn if question.parts[0].name == "shape_0")
    count = next(part for part in question.parts if part.name == "count_1")
    theirs = keras_model("model = Sequential([Input((11,)), Dense(4)])")
    assert evaluate(count.formula, {"shape_0": (None, 11)}) == theirs.count_params()
