import math

import numpy as np

from tests.oracle import keras

SEEDS = {"derivatives": 24}
GRAPHED = {
    "Sigmoid": keras.activations.sigmoid,
    "Tanh": keras.activations.tanh,
    "ReLU": keras.activations.relu,
    "Leaky ReLU": keras.activations.leaky_relu,
    "ELU": keras.activations.elu,
    "Softplus": keras.activations.softplus,
}


def slope(function, z, h=1e-6):
    return (function(z + h) - function(z - h)) / (2 * h)


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def values(question):
    given = question.given
    z, alpha = np.array(given["z"], dtype=float), given.get("alpha", 0)
    smooth = keras.activations.get(given["smooth"])
    rectifier = keras.activations.elu if given["rectifier"] == "ELU" else keras.activations.leaky_relu
    # Keras computes in float32, so the step must be a wide one.
    return {
        "a": smooth(z),
        "slopes": slope(smooth, z, h=0.005),
        "r": rectifier(z, alpha),
        "r_slopes": slope(lambda z: rectifier(z, alpha), z, h=1 / 128),
    }


def softmax(question):
    z = np.array([question.given["z"]], dtype="float32")
    return {
        "total": np.exp(keras.ops.logsumexp(z)),
        "p": keras.activations.softmax(z)[0],
        "shifted": keras.activations.softmax(z + question.given["shift"]).max(),
        "sigmoids": keras.activations.sigmoid(z).sum(),
    }


def derivatives(question):
    given = question.given
    curve = {
        "sigmoid": sigmoid,
        "tanh": math.tanh,
        "softplus": lambda u: math.log1p(math.exp(u)),
        "swish": lambda u: u * sigmoid(u),
    }[given["curve"]]

    def f(z):
        return given["height"] * curve(given["gain"] * z + given["shift"])

    def loss(p, y):
        if given["loss"] == "squared":
            return given["weight"] * (y - p) ** 2
        return -given["weight"] * y * math.log(p) - (1 - y) * math.log(1 - p)

    def gives(part, expected, **point):
        known = {"sigmoid": sigmoid, "tanh": math.tanh, "exp": math.exp}
        return math.isclose(eval(part.answer.replace("^", "**"), known, point), expected, abs_tol=1e-6)

    return {
        "slope": lambda part: all(gives(part, slope(f, z), z=z) for z in (-0.7, 0.1, 0.6)),
        "value": slope(f, given["at"]),
        "gradient": lambda part: all(
            gives(part, slope(lambda p, y=y: loss(p, y), p), p=p, y=y)
            for p, y in [(0.2, 1), (0.7, 0), (0.4, 0.3)]
        ),
    }


def graphs(question):
    given = question.given
    drawn = {int(panel.title[-1]): panel.series[0] for panel in question.figures["graphs"].panels}
    z = np.array(drawn[1].x)

    def name_of(number):
        (name,) = (
            name for name, curve in GRAPHED.items() if np.allclose(curve(z), drawn[number].y, atol=1e-3)
        )
        return name

    slopes = slope(GRAPHED[name_of(given["derived"])], z, h=0.0009)
    (derivative,) = (number for number in (4, 5, 6) if np.allclose(drawn[number].y, slopes, atol=5e-3))

    far_left, left, far_right = GRAPHED[name_of(given["bounded"])](np.array([-80.0, -5.0, 80.0]))
    low = r"-\infty" if far_left < -10 else round(float(far_left))
    high = r"\infty" if far_right > 10 else round(float(far_right))
    outputs = f"${'[' if left == low else '('}{low}, {high})$"
    return {"name": name_of(given["named"]), "slope": f"Graph {derivative}", "outputs": outputs}
