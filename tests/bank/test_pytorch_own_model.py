"""The templates that can be set on a model, on PyTorch models that they did not draw, against real PyTorch."""

import re

import pytest

from quizprop import QuizpropError, engine
from quizprop.frameworks import PYTORCH, using
from quizprop.questions.drawing import Recipe, draw
from tests.bank.pytorch_checks import parameters
from tests.bank.pytorch_checks.printed_models import (
    count,
    modules_of,
    named_module,
    nn,
    passed_on,
    printed_model,
    traced,
)
from tests.bank.test_keys import agrees, check_of
from tests.bank.test_language import english_left, texts
from tests.bank.test_own_model import LECTURES
from tests.bank.test_own_model import MODELS as KERAS_MODELS
from tests.bundled import PYTORCH_BANK

MODELS = LECTURES | {
    "cnn": KERAS_MODELS["cnn"],
    "decoder": KERAS_MODELS["decoder"],
    "padded": """(30, 30, 3), [Conv2D(8, 3, padding=1), MaxPooling2D(3, strides=2, padding=1), Dropout(0.1),
        Conv2D(12, 3, padding='same'), Conv2D(20, 5, strides=2, padding=1), Flatten(), Dense(4)]""",
    "frozen-head": """(12, 12, 1), [Conv2D(4, 3), MaxPooling2D(), Flatten(), BatchNormalization(trainable=False),
        Dense(6, kernel_initializer='he_normal', trainable=False), Dense(2)]""",
    "text": """(None,), [Embedding(500, 12), Bidirectional(LSTM(7, return_sequences=True)),
        Bidirectional(GRU(6)), Dense(1)]""",
    "signal": "(50, 2), [Conv1D(4, 5), MaxPooling1D(3, strides=2), SimpleRNN(3, use_bias=False), Dense(2)]",
    "frozen": """(20,), [Embedding(400, 8, trainable=False), LSTM(4, trainable=False),
        BatchNormalization(trainable=False), Dense(6), BatchNormalization(), Dense(2)]""",
}
MODELS_SUITED = {
    "backprop/shapes": "mlp one-hidden deep lenet",
    "convolution/network-table": "lenet cnn padded frozen-head",
    "convolution/operations": "lenet padded",
    "convolution/output-shape": "lenet cnn decoder padded",
    "convolution/parameters": "lenet padded",
    "convolution/receptive-field": "lenet padded",
    "generative/autoencoder": "autoencoder",
    "parameters/batch-norm": "lenet cnn",
    "parameters/dense": "mlp one-hidden deep autoencoder",
    "parameters/frozen": "frozen frozen-head",
    "parameters/missing-width": "mlp",
    "recurrent/parameters": "text signal frozen",
    "recurrent/shapes": "text signal frozen",
}
KERAS_WORDS = re.compile(
    r"Keras|Dense|Conv2D|SimpleRNN|BatchNormalization|None|summary\(\)|moving|on-trainable|use_bias"
)
each_pair = pytest.mark.parametrize(
    ("id", "name"), [(id, name) for id, names in MODELS_SUITED.items() for name in names.split()]
)


def recipe(id, name):
    with using(PYTORCH):
        return Recipe(
            PYTORCH_BANK.template(id), "own", model=eval(f"Network({MODELS[name]})", dict(vars(engine)))
        )


def sizes_of(id, model, seen):
    """The givens that a template must take from the model."""
    dense, convs = modules_of(model, nn.Linear), modules_of(model, nn.Conv2d)
    widths = [dense[0].in_features, *(layer.out_features for layer in dense)]
    if id == "convolution/parameters":
        _, channels, side, _ = seen[convs[-1]][0].shape
        kernel, filters = convs[-1].kernel_size[0], convs[-1].out_channels
        return {"side": side, "channels": channels, "kernel": kernel, "filters": filters}
    if id == "convolution/receptive-field":
        windows = modules_of(model, nn.Conv2d, nn.MaxPool2d, nn.AvgPool2d)[:4]
        pairs = [(one.kernel_size, one.stride) for one in windows]
        kernels, strides = zip(
            *([n[0] if isinstance(n, tuple) else n for n in pair] for pair in pairs), strict=True
        )
        return {"kernels": list(kernels), "strides": list(strides)}
    if id == "generative/autoencoder":
        return {"shape": widths[:1], "hidden": widths[1], "code": widths[2]}
    return {"n": widths} if id == "backprop/shapes" else {}


def in_pytorch(question):
    """What each part must be, from the printed model in real PyTorch and the words of the prompts."""
    id = question.template
    model = printed_model(question)
    seen = traced(question, model)
    named = {
        part.name: named_module(question, model, found[1])
        for part in question.parts
        if (found := re.search(r"`(\w+)` \(", part.prompt))
    }
    if id in ("convolution/output-shape", "recurrent/shapes"):
        return {name: passed_on(seen, module) for name, module in named.items()}
    if id == "recurrent/parameters":
        return {name: count(module) for name, module in named.items()} | {"total": count(model)}
    if id == "parameters/frozen":
        return parameters.frozen_counts(model, **named)
    if id == "convolution/operations":
        conv = modules_of(model, nn.Conv2d)[-1]
        batch = seen[conv][1]
        outputs = batch[0].numel()
        return {
            "outputs": outputs,
            "products": outputs * conv.weight[0].numel(),
            "memory": batch.nbytes / 2**20,
        }
    sizes = sizes_of(id, model, seen)
    assert {name: question.given[name] for name in sizes} == sizes
    return usual_check(question)


def usual_check(question):
    return check_of(PYTORCH_BANK.template(question.template)).solve(question)


@each_pair
def test_keys_agree_with_pytorch(id, name):
    question = draw(recipe(id, name))
    if id == "parameters/missing-width":  # it prints no model, since the widths are its answers
        assert [question.given[size] for size in ("inputs", "counts", "classes")] == [784, [12560, 272], 10]
        expected = usual_check(question)
    else:
        expected = in_pytorch(question)
    for part in question.parts:
        assert agrees(part, expected[part.name]), (part.name, part.answer, expected[part.name])
        assert part.working
        assert all(part.rule.mark(mistake.answer).verdict != "right" for mistake in part.mistakes)


@each_pair
def test_the_words_are_pytorchs_and_can_be_translated(id, name):
    assert KERAS_WORDS.findall(" ".join(texts(draw(recipe(id, name))))) == []
    assert english_left(recipe(id, name)) == set()


@pytest.mark.parametrize("name", MODELS)
def test_a_model_is_asked_about_or_refused_in_pytorchs_words(name):
    for id in MODELS_SUITED:
        try:
            draw(recipe(id, name))
        except QuizpropError as error:
            assert error.hint.startswith("It needs a model "), (id, str(error))
            assert not KERAS_WORDS.search(error.hint)


@pytest.mark.parametrize(("id", "name"), [("network-table", "flat"), ("operations", "outputs")])
def test_the_code_does_not_print_a_flattened_size_that_is_asked_for(id, name):
    question = draw(recipe(f"convolution/{id}", "padded"))
    assert {part.name: part.answer for part in question.parts}[name] == "980"
    assert "980" not in question.text
