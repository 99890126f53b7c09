import itertools
import math

import numpy as np

from tests.oracle import keras

H = 1e-5


def slope(function, at):
    return (function(at + H) - function(at - H)) / (2 * H)


def chain_product(question):
    given = question.given
    left = math.prod([given["factor"]] * given["times"])
    return {
        "left": left,
        "lost": 100 - 100 * left,
        "depth": next(n for n in itertools.count() if given["factor"] ** n < given["bound"]),
        "grown": math.prod([given["growth"]] * given["times"], start=given["start"]),
    }


def saturation(question):
    given = question.given
    activation = math.tanh if given["activation"] == "tanh" else lambda z: 1 / (1 + math.exp(-z))

    def chain_slope(zs):
        """Through a chain whose biases give these pre-activations for an input of 0."""
        inputs = [0, *map(activation, zs)]

        def output(a):
            for w, z, usual in zip(given["w"], zs, inputs, strict=False):
                a = activation(w * a + z - w * usual)
            return a

        return slope(output, 0)

    return {
        "slopes": [slope(activation, z) for z in given["z"]],
        "gradient": chain_slope(given["z"]),
        "bound": max(map(chain_slope, itertools.product([-1, -0.1, 0, 0.1, 1], repeat=3))),
    }


def clipping(question):
    g, limit = np.array(question.given["g"], "float32"), question.given["limit"]

    def clipped(**option):
        weights = keras.Variable(np.zeros_like(g))
        keras.optimizers.SGD(1.0, **option).apply([g], [weights])
        return -weights.numpy()

    by_value, by_norm = clipped(clipvalue=limit), clipped(clipnorm=limit)
    parallel = tuple(np.allclose(vector / g, vector[0] / g[0]) for vector in (by_value, by_norm))
    return {
        "by_value": by_value,
        "length": math.hypot(*g),
        "by_norm": by_norm,
        "direction": {(False, True): "Only the one clipped by norm"}[parallel],
    }


def dead_units(question):
    x, w, b, upstream = (np.array(question.given[name], float) for name in ("x", "w", "b", "upstream"))
    (dead,) = np.flatnonzero(~np.maximum(x @ w + b, 0).any(axis=0))
    random = np.random.default_rng(0)
    outputs = question.given["outputs"]
    weights = [w, b, random.normal(size=(3, outputs)), random.normal(size=outputs)]

    def ignored(which, index):
        """Whether nudging a parameter leaves every output as it is."""

        def run(nudge):
            moved = [values.copy() for values in weights]
            moved[which][index] += nudge
            return np.maximum(x @ moved[0] + moved[1], 0) @ moved[2] + moved[3]

        return not slope(run, 0).any()

    of_unit = [(0, (0, dead)), (0, (1, dead)), (1, dead), *((2, (dead, k)) for k in range(outputs))]
    return {
        "z": x @ w + b,
        "unit": ["The first", "The second", "The third"][dead],
        "bias": [
            round(slope(lambda t, unit=unit: (upstream * np.maximum(x @ w + b + t * unit, 0)).sum(), 0), 4)
            for unit in np.eye(3)
        ],
        "stuck": sum(ignored(*parameter) for parameter in of_unit),
    }
