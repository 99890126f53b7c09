import math
import re

from tests.bank.checks import keras_model
from tests.oracle import keras

SEEDS = {"batch_norm": 20, "summary_table": 20, "memory": 20, "missing_width": 15, "frozen": 20}


def size(weights):
    return sum(math.prod(weight.shape) for weight in weights)


def dense(question):
    model = keras_model(question.given["model"])
    assert [model.input_shape[1], *(layer.units for layer in model.layers)] == question.given["widths"]
    *hidden, output = (layer.count_params() for layer in model.layers)
    return dict(
        zip(["first", "second", "third"], hidden, strict=False), output=output, total=model.count_params()
    )


def batch_norm(question):
    model = keras_model(question.given["model"])
    first = next(layer for layer in model.layers if isinstance(layer, keras.layers.BatchNormalization))
    return {
        "first": first.count_params(),
        "total": model.count_params(),
        "fixed": size(model.non_trainable_weights),
        "trainable": size(model.trainable_weights),
    }


def summary_table(question):
    """Reads the printed table: every cell is Keras's value, withheld, or the blank of a part."""
    model = keras_model(question.given["model"])
    names = {f"**({part.letter})**": part.name for part in question.parts}
    rows = re.findall(r"^\| `.*\((\w+)\) \| (.+) \| (.+) \|$", question.text, re.M)
    expected = {"total": model.count_params(), "fixed": size(model.non_trainable_weights)}
    for layer, (kind, shape, params) in zip(model.layers, rows, strict=True):
        assert kind == type(layer).__name__
        if shape in names:
            expected[names[shape]] = layer.output.shape
        else:
            assert shape in ("…", f"`{layer.output.shape}`")
        if params in names:
            expected[names[params]] = layer.count_params()
        else:
            assert int(params.replace(",", "")) == layer.count_params()
    return expected


def memory(question):
    given = question.given
    model = keras_model(given["model"])
    assert given.get("params") in (None, model.count_params())
    unit = {"KB": 1024, "MB": 1024 * 1024}[given["unit"]]
    if given["change"] == "width":
        wider = re.sub(r"Dense\(\d+", f"Dense({given['units']}", given["model"], count=1)
        changed = keras_model(wider).get_weights()
    else:
        changed = [weight.astype(given["dtype"]) for weight in model.get_weights()]
    first = next((layer.count_params() for layer in model.layers if layer.weights), 0)
    return {
        "params": model.count_params(),
        "size": sum(weight.nbytes for weight in model.get_weights()) / unit,
        "first": first,
        "share": 100 * first / max(model.count_params(), 1),
        "changed": sum(weight.nbytes for weight in changed) / unit,
    }


def missing_width(question):
    given = question.given
    key = {part.name: part.rule.value for part in question.parts}

    def counts(*hidden):
        layers = [keras.layers.Dense(units) for units in (*hidden, given["classes"])]
        model = keras.Sequential([keras.Input((given["inputs"],)), *layers])
        return [layer.count_params() for layer in model.layers]

    first, second, _ = counts(key["first"], key["second"])
    widest, too_wide = sum(counts(key["widest"])), sum(counts(key["widest"] + 1))
    return {
        "first": lambda _: first == given["counts"][0],
        "second": lambda _: second == given["counts"][1],
        "each": too_wide - widest,
        "widest": lambda _: widest <= given["budget"] < too_wide,
    }


def frozen(question):
    model = keras_model(question.given["model"])
    by_units = {layer.units: layer for layer in model.layers if isinstance(layer, keras.layers.Dense)}
    asked = {
        part.name: int(units[1])
        for part in question.parts
        if (units := re.search(r"(\d+) units", part.prompt))
    }
    expected = {
        "new": by_units[asked["new"]].count_params(),
        "trainable": size(model.trainable_weights),
        "fixed": size(model.non_trainable_weights),
    }
    by_units[asked["tuned"]].trainable = True
    return expected | {"tuned": size(model.trainable_weights)}
