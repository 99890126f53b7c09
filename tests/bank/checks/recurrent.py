import math

import numpy as np
from sklearn.metrics.pairwise import cosine_similarity

from tests.bank.checks import keras_model
from tests.oracle import keras

SEEDS = {"parameters": 24, "shapes": 12}


def parameters(question):
    model = keras_model(question.given["model"])
    counts = [*(layer.count_params() for layer in model.layers), model.count_params()]
    return dict(zip(["table", "recurrent", "head", "total"], counts, strict=True))


def shapes(question):
    shape = (question.given["batch"], *(model := keras_model(question.given["model"])).input_shape[1:])
    found = {}
    for name, layer in zip(["embedded", "both", "stacked", "output"], model.layers, strict=True):
        found[name] = shape = layer.compute_output_shape(shape)
    return found


def by_hand(question):
    given = question.given
    layer = keras.layers.SimpleRNN(1, return_sequences=True, dtype="float64")
    layer.build((1, 3, 1))
    layer.set_weights([np.array([[given["w"]]]), np.array([[given["u"]]]), np.array([given["b"]])])

    def states(start):
        return np.ravel(layer(np.reshape(given["x"], (1, 3, 1)), initial_state=[np.array([[start]])]))

    h1, h2, h3 = states(given["h0"])
    slope = (states(given["h0"] + 0.003)[-1] - states(given["h0"] - 0.003)[-1]) / 0.006
    return {"h1": h1, "h2": h2, "h3": h3, "gradient": slope}


def gates(question):
    given = question.given
    lstm = given["cell"] == "LSTM"
    rows = dict(zip("fiog" if lstm else "zrg", given["weights"], strict=True))
    cell = keras.layers.LSTMCell(1) if lstm else keras.layers.GRUCell(1, reset_after=False)
    cell.build((1, 1))
    w, u, b = np.transpose([rows[name] for name in ("ifgo" if lstm else "zrg")])
    cell.set_weights([w[None], u[None], b])
    before = [np.array([[given[name]]], "float32") for name in ("hc" if lstm else "h")]
    _, after = cell(np.array([[given["x"]]], "float32"), before)

    # Keras does not show its gates, so those are worked out here.
    found = {}
    for name, (w, u, b) in rows.items():
        total = w * given["x"] + u * given["h"] * found.get("r", 1) + b
        found[name] = math.tanh(total) if name == "g" else 1 / (1 + math.exp(-total))
    return found | {"state": after[0].item(), "memory": after[-1].item()}


def embeddings(question):
    given = question.given
    layer = keras.layers.Embedding(4, 3, weights=[np.array(given["table"])])
    a, b, c, d = layer(np.array(given["ids"])).astype(float)
    return {
        "looked_up": layer(np.array(given["tokens"])),
        "similarity": cosine_similarity([a], [c]).item(),
        "guess": c + (b - a),
        "match": cosine_similarity([c + (b - a)], [d]).item(),
    }
