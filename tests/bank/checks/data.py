"""The printed NumPy is run as it stands."""

import re

import numpy as np

from tests.oracle import keras


def printed_code(question, names):
    """The value of the last code in each prompt that has any."""
    found = {part.name: re.findall(r"`(.+?)`", part.prompt) for part in question.parts}
    return {name: eval(code[-1], {"np": np, **names}) for name, code in found.items() if code}


def shapes(question):
    given = question.given
    image = np.arange(given["height"] * given["width"]).reshape(given["height"], given["width"])
    x = np.broadcast_to(image, (given["rows"], *image.shape))
    names = {"x": x, "y": np.arange(len(x)) % given["classes"], "to_categorical": keras.utils.to_categorical}
    exec(re.search(r"```python\n(.*?)```", question.text, re.S)[1], names)
    values = printed_code(question, names)
    (index,) = np.flatnonzero(names["flat"][0] == values.pop("index"))
    return {name: array.shape for name, array in values.items()} | {"index": index}


def encoding(question):
    given = question.given
    multi_hot = keras.layers.CategoryEncoding(given["size"], output_mode="multi_hot")
    stored = np.broadcast_to(np.float32(0), (given["reviews"], given["vocabulary"]))
    return {
        "scaled": np.array(given["pixels"]) / np.iinfo(np.uint8).max,
        "hot": keras.utils.to_categorical(given["label"], given["classes"]),
        "bag": multi_hot(np.array(given["words"])),
        "memory": stored.nbytes / 2**20,
    }


def predictions(question):
    p, y = np.array(question.given["p"]), np.array(question.given["y"])
    right = np.sum(keras.metrics.sparse_categorical_accuracy(y, p))
    return printed_code(question, {"p": p}) | {"right": 100 * int(right) / len(y)}


def broadcasting(question):
    names = {name: np.ones(shape) for name, shape in question.given.items()}

    def fails(option):
        try:
            eval(option.strip("`"), dict(names))
        except ValueError:
            return True
        return False

    expected = {name: array.shape for name, array in printed_code(question, names).items()}
    return expected | {"refused": set(filter(fails, question.parts[-1].options))}
