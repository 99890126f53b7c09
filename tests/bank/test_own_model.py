"""The templates that can be set on a model, on models that they did not draw, against real Keras."""

import math
import re
from importlib import import_module
from itertools import pairwise

import pytest

from quizprop import QuizpropError, engine
from quizprop.answers.formulas import evaluate
from quizprop.answers.keras.model_source import read_model_text
from quizprop.engine import Network
from quizprop.marking.marks import mark_question
from quizprop.questions.bank import Bank
from quizprop.questions.drawing import Recipe, draw
from quizprop.questions.own_model import FOR_ANY_MODEL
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
LECTURES = {
    "mlp": "(28, 28), [Flatten(), Dense(16, activation='relu'), Dropout(0.2), Dense(16), ReLU(), Dense(10)]",
    "one-hidden": "(4,), [Dense(3, activation='tanh'), Dense(1, activation='sigmoid')]",
    "deep": "(30,), [Dense(n, activation='relu') for n in (9, 8, 7, 6, 5, 2)]",
    "lenet": """(32, 32, 3), [Conv2D(6, 5), AveragePooling2D(), Conv2D(16, 3, strides=2, padding='same'),
        BatchNormalization(), MaxPooling2D(), Flatten(), Dense(120), Dense(84), Dense(10)]""",
    "autoencoder": "(784,), [Dense(128), Dense(32), Dense(128), Dense(784, activation='sigmoid')]",
}
MODELS_SUITED = {
    "backprop/shapes": "mlp one-hidden deep lenet",
    "convolution/network-table": "lenet cnn",
    "convolution/operations": "lenet",
    "convolution/output-shape": "lenet cnn decoder",
    "convolution/parameters": "lenet",
    "convolution/receptive-field": "lenet",
    "generative/autoencoder": "autoencoder",
    "initialization/depth": "mlp lenet",
    "initialization/preactivation-variance": "mlp one-hidden lenet",
    "initialization/schemes": "mlp one-hidden lenet",
    "parameters/batch-norm": "lenet cnn",
    "parameters/dense": "mlp one-hidden deep autoencoder",
    "parameters/frozen": "frozen",
    "parameters/missing-width": "mlp",
    "recurrent/parameters": "text signal frozen",
    "recurrent/shapes": "text signal frozen",
}


def network(name):
    return eval(f"Network({(MODELS | LECTURES)[name]})", dict(vars(engine)))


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


def in_keras(question, source):
    """What each part must be, from the model in real Keras and the words of the prompts."""
    model, given, id = keras_model(source), question.given, question.template
    by_kind = {}
    for layer in model.layers:
        by_kind.setdefault(type(layer).__name__, []).append(layer)
    by_label = {
        row.name: layer for row, layer in zip(read_model_text(source).rows, model.layers, strict=True)
    }
    named = {
        part.name: by_label[found[1]]
        for part in question.parts
        if (found := re.search(r"`(\w+)` \(", part.prompt))
    }
    dense, convs = by_kind.get("Dense", []), by_kind.get("Conv2D", [])
    widths = [*(layer.input.shape[-1] for layer in dense[:1]), *(layer.units for layer in dense)]
    counts = {name: layer.count_params() for name, layer in named.items()} | {"total": model.count_params()}
    if id in ("convolution/output-shape", "recurrent/shapes"):
        return {name: layer.output.shape for name, layer in named.items()}
    if id == "recurrent/parameters":
        return counts
    if id == "parameters/frozen":
        counts["trainable"], counts["fixed"] = map(
            parameters.size, (model.trainable_weights, model.non_trainable_weights)
        )
        named["tuned"].trainable = True
        return counts | {"tuned": parameters.size(model.trainable_weights)}
    if id == "parameters/dense":
        *hidden, output = (layer.count_params() for layer in dense)
        return counts | dict(
            zip(["first", "second", "third", "fourth", "fifth"], hidden, strict=False), output=output
        )
    if id == "convolution/network-table":
        pool = next(layer for layer in model.layers if "Pooling" in type(layer).__name__)
        counts |= {"pooled": pool.output.shape, "flat": by_kind["Flatten"][0].output.shape[1]}
        return counts | dict(
            zip(["first", "second"], [layer.count_params() for layer in convs], strict=False)
        )
    if id == "convolution/operations":
        outputs = math.prod(convs[-1].output.shape[1:])
        products = outputs * math.prod(convs[-1].kernel.shape[:-1])
        return {"outputs": outputs, "products": products, "memory": given["batch"] * outputs * 4 / 2**20}

    # The other templates take sizes from the model, and their own checks go on from those.
    windows = [layer for layer in model.layers if hasattr(layer, "strides")][:4]
    sizes = {
        "backprop/shapes": lambda: {"n": widths},
        "convolution/parameters": lambda: dict(
            zip(
                ["side", "channels", "kernel", "filters"],
                [*convs[-1].input.shape[2:], *convs[-1].kernel.shape[::3]],
                strict=True,
            )
        ),
        "convolution/receptive-field": lambda: {
            "kernels": [(getattr(layer, "kernel_size", None) or layer.pool_size)[0] for layer in windows],
            "strides": [layer.strides[0] for layer in windows],
        },
        "generative/autoencoder": lambda: {"shape": widths[:1], "hidden": widths[1], "code": widths[2]},
        "initialization/depth": lambda: {"width": widths[1]},
        "initialization/preactivation-variance": lambda: {"n": widths[0]},
        "initialization/schemes": lambda: dict(zip(["inputs", "first", "second"], widths, strict=False)),
        "parameters/batch-norm": lambda: {"model": source},
        "parameters/missing-width": lambda: {
            "inputs": widths[0],
            "classes": widths[-1],
            "counts": [layer.count_params() for layer in dense[:2]],
        },
    }[id]()
    assert {name: given[name] for name in sizes} == sizes
    topic, name = id.replace("-", "_").split("/")
    return getattr(import_module(f"tests.bank.checks.{topic}"), name)(question)


@pytest.mark.parametrize(
    ("id", "name"), [(id, name) for id, names in MODELS_SUITED.items() for name in names.split()]
)
def test_other_templates_agree_with_keras_on_models_that_suit_them(id, name):
    for question in questions(id, name, seeds=2):
        source = network(name).keras_code()
        assert (source in question.text) == (id != "parameters/missing-width")
        expected = in_keras(question, source)
        for part in question.parts:
            assert agrees(part, expected[part.name]), (part.name, part.answer, expected[part.name])
            assert part.working
            assert all(part.rule.mark(mistake.answer).verdict != "right" for mistake in part.mistakes)


def test_every_template_for_a_model_is_checked():
    assert {id for id in BANK.ids if BANK.template(id).front.own_model} == {*MODELS_SUITED, *FOR_ANY_MODEL}


@pytest.mark.parametrize("name", MODELS | LECTURES)
def test_a_model_is_asked_about_or_refused_with_what_is_needed(name):
    model = network(name)
    assert read_model_text(model.keras_code()).rows == model.rows  # an exam's key keeps it as this code
    for id in MODELS_SUITED:
        try:
            draw(Recipe(BANK.template(id), "1", model=model))
        except QuizpropError as error:
            assert error.hint.startswith("It needs a model "), (id, str(error))


@pytest.mark.parametrize(
    ("id", "name"),
    [
        ("parameters/dense", "lenet"),
        ("parameters/batch-norm", "mlp"),
        ("parameters/frozen", "mlp"),
        ("recurrent/shapes", "cnn"),
    ],
)
def test_a_model_that_would_make_the_text_untrue_is_refused(id, name):
    with pytest.raises(QuizpropError, match="cannot be set on this model"):
        questions(id, name)


@pytest.mark.parametrize(("count", "fixed"), [("10", "0"), ("24", "12")])
def test_the_non_trainable_count_follows_the_students_own_layer(count, fixed):
    model = Network((5,), [engine.BatchNormalization(), engine.Dense(3)])
    question = draw(Recipe(BANK.template("parameters/summary-table"), "1", model=model))
    labels = {part.name: part.label for part in question.parts}
    marks = mark_question(question, {labels["count_0"]: count, labels["fixed"]: fixed})
    assert (marks[labels["count_0"]].credit, marks[labels["fixed"]].credit) == (0, 1)


def test_a_shape_is_worked_out_from_the_input():
    (question,) = questions("convolution/network-table", "lenet", seeds=1)
    working = " ".join(part.working for part in question.parts[:2])
    assert all(f"becomes `(None, {shape})`" in working for shape in ("28, 28, 6", "7, 7, 16", "3, 3, 16"))
