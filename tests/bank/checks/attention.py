import math
import re

import numpy as np

from tests.oracle import keras

SEEDS = {"parameters": 15, "shapes": 10}


def by_hand(question):
    given = question.given
    keys, values = (np.array([given[name]], dtype="float32") for name in ("keys", "values"))
    scores = [sum(q * k for q, k in zip(given["query"], key, strict=True)) for key in given["keys"]]
    # Every token gets the printed query, and the asked token's row is read off.
    root = math.sqrt(len(given["query"]))
    queries = np.broadcast_to(given["query"], keys.shape).astype("float32") / root
    out, weights = keras.layers.Attention()(
        [queries, values, keys], use_causal_mask=given["causal"], return_attention_scores=True
    )
    row = given["token"] - 1
    return {
        "scores": scores,
        "scaled": np.divide(scores, root),
        "weights": weights[0, row],
        "out": out[0, row],
    }


def parameters(question):
    names = dict(vars(keras.layers))
    exec(re.search(r"```python\n(.*?)```", question.text, re.S)[1], names)
    block = keras.Model(names["x"], names["y"])
    attention = block.layers[1]
    dense = [layer for layer in block.layers if isinstance(layer, keras.layers.Dense)]
    return {
        "query": attention.query_dense.count_params(),
        "attention": attention.count_params(),
        "dense_pair": sum(layer.count_params() for layer in dense),
        "block": block.count_params(),
    }


def shapes(question):
    given = question.given
    layer = keras.layers.MultiHeadAttention(given["heads"], given["width"] // given["heads"])

    def traced(length):
        x = keras.Input((length, given["width"]), batch_size=given["batch"])
        return x, *layer(x, x, return_attention_scores=True)

    x, out, weights = traced(given["length"])
    _, tokens, _, features = layer.query_dense(np.zeros((1, *x.shape[1:]))).shape
    return {
        "queries": (tokens, features),
        "weights": weights.shape[2:],
        "count": math.prod(weights.shape),
        "joined": out.shape,
        "growth": math.prod(traced(given["longer"])[2].shape) / math.prod(weights.shape),
    }


def positions(question):
    width, position, index = (question.given[name] for name in ("width", "position", "index"))
    frequencies = np.geomspace(1, 1e-4, width // 2 + 1)[:-1]
    vector = [wave(position * frequency) for frequency in frequencies for wave in (math.sin, math.cos)]
    return {
        "angle": position * frequencies[index // 2],
        "entries": vector[index : index + 2],
        "period": math.tau / frequencies[index // 2],
        "size": math.hypot(*vector),
    }


def decoding(question):
    given = question.given
    logits = np.array(given["logits"]) / given["temperature"]
    cut = np.where(logits >= sorted(logits)[-given["k"]], logits, -np.inf)
    p = np.array([[chance, 1 - chance] for chance in given["true_p"]])
    return {
        "p": keras.ops.softmax(logits),
        "kept": keras.ops.softmax(cut),
        "loss": keras.losses.SparseCategoricalCrossentropy()(np.zeros(3), p),
        "score": math.prod(given["true_p"]) ** (-1 / 3),
    }
