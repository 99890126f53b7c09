"""The Keras listings really train, their mistakes really are mistakes, and other right spellings earn marks."""

from functools import cache
from importlib import import_module
from types import SimpleNamespace

import pytest

from quizprop.questions.bank import Bank
from quizprop.questions.drawing import Recipe, draw
from quizprop.questions.pinning import pin
from tests.bank.checks import filled_listing
from tests.bank.scripts import numbered_lines
from tests.oracle import run_on_jax

BANK = Bank()
BUGS = ["floor-division", "batch-axis", "class-not-layer", "no-activation", "keep-rate", "sigmoid-output"]
BUGS += ["lr", "label-format", "swapped"]

# Formatted with the question's givens.
SPELLINGS = {
    "keras/build": {
        "shape": ["{shape}"],
        "flatten": ["keras.layers.Flatten", "layers.Flatten"],
        "output": ['"softmax"', "keras.activations.softmax"],
    },
    "keras/compile-fit": {
        "optimizer": ["{optimizer}({rate})", "keras.optimizers.{optimizer}(learning_rate={rate:e})"],
        "metrics": ['["acc"]', "('accuracy',)"],
        "validation": ["validation_split = {split}"],
    },
    "keras/prepare": {
        "unpack": ["[{x}, {y}], [{x}_test, {y}_test]", "(({x},{y}),({x}_test,{y}_test))"],
        "reshape": ["{rows}, -1", "({rows}, -1)", "len({x}), -1", "{x}.shape[0], -1"],
        "scale": ["{x}/255.0", "{x} * (1 / 255)", "{x}.astype('float32') / 255"],
        "size": ["{share:.3f}"],
    },
    "keras/batch-norm-block": {
        "norm": ["layers.BatchNormalization()", "BatchNormalization(axis=-1)"],
        "activation": ['Activation(activation="{activation}")'],
        "dropout": ["Dropout(rate=1 - {keep})"],
    },
    "keras/regularize": {
        "penalty": [
            "l{power}({strength})",
            "keras.regularizers.l{power}({strength})",
            "L1L2(l{power}={strength})",
        ],
        "clip": ["clip{clipping} = {limit:g}"],
    },
    "keras/evaluate-predict": {
        "scores": ["(test_loss, test_acc)", "[test_loss, test_acc]"],
        "batch": ["x_test[{start}:{last} + 1]", "x_test[{start}:{last} + 1, :]"],
        "classes": [
            "probabilities.argmax(axis=-1)",
            "np.argmax(probabilities, 1)",
            "probabilities.argmax(1)",
        ],
    },
    "keras/callbacks": {
        "callbacks": ["[saver,stopper]"],
        "best": ["monitor='val_loss', save_best_only=True", "save_best_only=True, mode='min'"],
        "load": ['load_model("{file}")', "keras.saving.load_model('{file}')"],
    },
    "keras/full-script": {
        "scale": ["255.0"],
        "hidden": ["Dense(units={units}, activation='{activation}')", "Dense({units}, '{activation}')"],
        "optimizer": ["{optimizer}()", "'{optimizer}'"],
        "schedule": ["batch_size={batch}, epochs={epochs}", "{batch}, {epochs}"],
        "test": ["model.evaluate(x=x_test, y=y_test)", "model.evaluate(x_test, y_test, verbose=0)"],
    },
    "convolution/keras-blanks": {
        "kernel": ["({kernel}, {kernel})", "kernel_size={kernel}", "kernel_size=({kernel},{kernel})"],
        "pool": [
            "layers.{pooling}Pooling2D(2, 2)",
            "{pooling}Pooling2D((2, 2))",
            "{pooling}Pooling2D(pool_size=2, strides=2)",
        ],
        "stride": ["{stride}", "strides=({stride}, {stride})"],
    },
}


@cache
def question(id, seed):
    return draw(Recipe(BANK.template(id), f"listing-{seed}"))


def pinned(id, **pins):
    """Other givens stay as they are, so JAX meets few new shapes."""
    return draw(pin(Recipe(BANK.template(id), "trained"), pins))


ON_JAX = """
import jax
jax.config.update("jax_disable_most_optimizations", True)
from tests.bank.scripts import pixels, run
from unittest import mock

result = []
for source, shape in scripts:
    x, y = pixels(80, shape), np.arange(80) % 2
    data = dict(x=x, y=y, x_train=x / 255, y_train=y, x_test=x / 255, y_test=y, x_val=x / 255, y_val=y)
    if "Sequential" not in source:
        data["model"] = keras.Sequential([keras.Input(shape), keras.layers.Dense(2, "softmax")])
    try:
        model = run(source, plt=mock.Mock(), **data).model
        result.append(int(model.optimizer.iterations) > 0 and all(np.isfinite(w).all() for w in model.get_weights()))
    except ValueError:
        result.append("error")
"""


def test_scripts_train_and_planted_bugs_stop_them_when_the_key_says_so():
    scripts, expected = [], []
    for drawn in (
        pinned("keras/compile-fit", labels="binary"),
        pinned("keras/callbacks", watched="accuracy"),
        pinned("keras/full-script", labels="one-hot"),
        question("keras/evaluate-predict", 0),
    ):
        scripts.append((filled_listing(drawn.parts[0]), drawn.given.get("shape", [4])))
        expected.append(True)
    for bug in BUGS:
        drawn = pinned("keras/find-the-bug", bug=bug)
        scripts.append(("\n".join(numbered_lines(drawn)), drawn.given["shape"]))
        effect = drawn.parts[2]
        expected.append("error" if "error" in effect.options[effect.rule.right[0]] else True)
    scripts.append((filled_listing(drawn.parts[1]), drawn.given["shape"]))
    assert run_on_jax(ON_JAX, scripts=scripts) == [*expected, True]


@pytest.mark.parametrize("id", SPELLINGS)
def test_every_declared_mistake_fails_the_task(id):
    topic, name = id.replace("-", "_").split("/")
    does_task = getattr(import_module(f"tests.bank.checks.{topic}"), name).does_task
    drawn = question(id, 0)
    for part in drawn.parts:
        for mistake in part.mistakes:
            with pytest.raises((AssertionError, AttributeError, TypeError, ValueError)):
                does_task(part.rule.context.replace("___", mistake.answer), SimpleNamespace(**drawn.given))


@pytest.mark.parametrize("id", SPELLINGS)
def test_other_right_spellings_earn_the_marks(id):
    refused = []
    for seed in range(4):
        drawn = question(id, seed)
        for part in drawn.parts:
            typed = (spelling.format(**drawn.given) for spelling in SPELLINGS[id].get(part.name, []))
            refused += [
                (text, mark.verdict) for text in typed if (mark := part.rule.mark(text)).verdict != "right"
            ]
    assert not refused
