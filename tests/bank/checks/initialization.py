import itertools
import math
import re
import statistics

import numpy as np

from tests.oracle import keras

SEEDS = {"histograms": 12}


def keras_limit(scheme, fan_in, fan_out):
    """Keras's uniform limit: its weights, over the draws from [-1, 1] that the same seed gives."""
    shape = (fan_in, fan_out)
    weights = keras.initializers.get(f"{scheme.lower()}_uniform").__class__(seed=1)(shape)
    return float(np.abs(weights).max() / np.abs(keras.random.uniform(shape, -1, 1, seed=1)).max())


def uniform_variance(limit):
    return np.var(limit * np.linspace(-1, 1, 20_001)[1::2])


def two_point(sd):
    """Equally likely values with mean 0 and this standard deviation."""
    return [-sd, sd]


def schemes(question):
    given = question.given
    limit = keras_limit(given["scheme"], given["inputs"], given["first"])
    next_limit = keras_limit(given["scheme"], given["first"], given["second"])
    variance = uniform_variance(limit)
    return {
        "var": variance,
        "sd": variance**0.5,
        "limit": limit,
        "next_sd": uniform_variance(next_limit) ** 0.5,
    }


def preactivation_variance(question):
    given = question.given
    # Each term is ±size with equal chance, so the sum's exact distribution is binomial.
    terms = given.get("ones", given["n"])
    size = given["weight_sd"] * given.get("input_sd", 1)
    chances = np.array([math.comb(terms, k) / 2**terms for k in range(terms + 1)])
    z = given["bias"] + size * (2 * np.arange(terms + 1) - terms)
    mean = chances @ z
    variance = chances @ (z - mean) ** 2
    return {"mu": mean, "var": variance, "sd": variance**0.5, "wanted": given["weight_sd"] ** 2 / variance}


def depth(question):
    given = question.given
    activation = keras.activations.get(given["activation"].lower())
    points, chances = np.polynomial.hermite_e.hermegauss(10)

    def next_variance(variance):
        mean_square = np.average(np.asarray(activation(points * variance**0.5)) ** 2, weights=chances)
        return given["width"] * given["weight_var"] * mean_square

    variances = {1: given["start"]}
    for layer in range(2, given["last"] + 1):
        variances[layer] = next_variance(variances[layer - 1])
    factor = variances[2] / variances[1]
    return {"factor": factor, "end": variances[given["last"]], "steady": given["weight_var"] / factor}


def variance_rules(question):
    given = question.given
    xs, ys = two_point(given["var_x"] ** 0.5), two_point(given["var_y"] ** 0.5)
    uniform = uniform_variance(given["limit"])
    return {
        "scaled": statistics.pvariance([given["a"] * x + given["c"] for x in xs]),
        "difference": statistics.pvariance([x - given["b"] * y for x, y in itertools.product(xs, ys)]),
        "uniform": uniform,
        "reach": statistics.NormalDist(0, uniform**0.5).inv_cdf(statistics.NormalDist().cdf(2)),
    }


def symmetry(question):
    given = question.given
    # One row for each hidden unit: two incoming weights, its bias and its outgoing weight.
    start = np.tile([given["w"], given["w"], given["b"], given["w"]], (given["units"], 1)).astype(float)

    def forward(units, x):
        h = 1 / (1 + np.exp(-(units[:, :2] @ x + units[:, 2])))
        return h, h @ units[:, 3] + given["b"]

    def gradient(units, x, y):
        nudges = 1e-5 * np.eye(units.size).reshape(-1, *units.shape)
        rises = [(y - forward(units + d, x)[1]) ** 2 - (y - forward(units - d, x)[1]) ** 2 for d in nudges]
        return np.reshape(rises, units.shape) / 2e-5

    trained = start
    for x, y in [([1, 2], 3), ([-2, 1], -2), ([0.5, -1], 2)]:
        trained = trained - 0.1 * gradient(trained, x, y)
    assert np.allclose(trained, trained[0], atol=1e-7)
    assert (trained != start).all()

    h, y_hat = forward(start, given["x"])
    first = gradient(start, given["x"], given["y"])[0]
    return {
        "h": h[0],
        "y_hat": y_hat,
        "loss": (given["y"] - y_hat) ** 2,
        "grad_out": first[3],
        "grad_in": first[:2],
        "later": "The weights change, but the hidden units stay copies of one another.",
    }


def histograms(question):
    """Run each printed option in Keras, and take the one whose histograms are nearest to the figure's."""
    given, panels = question.given, question.figures["histograms"].panels
    width, scheme = given["width"], given["scheme"]
    middles = np.array(panels[0].series[0].x)

    def simulated(option):
        outputs, shares = np.random.default_rng(0).normal(size=(50, width)), []
        for seed in range(5):
            if sd := re.search(r"deviation ([\d.]+)", option):
                start = keras.initializers.RandomNormal(stddev=float(sd[1]), seed=seed)
            else:
                start = getattr(keras.initializers, f"{scheme}Normal")(seed=seed)
            outputs = keras.layers.Dense(width, given["activation"], kernel_initializer=start)(outputs)
            nearest = np.abs(np.reshape(outputs, (-1, 1)) - middles).argmin(axis=1)
            shares.append(100 * np.bincount(nearest, minlength=len(middles)) / nearest.size)
        return np.array(shares[::2])

    runs = {option: simulated(option) for option in question.parts[0].options}

    def nearest_to(network):
        shown = [panel.series[0].y for panel in panels if panel.title.startswith(network)]
        return min(runs, key=lambda option: np.abs(runs[option] - shown).sum())

    sd = uniform_variance(keras_limit(scheme, width, width)) ** 0.5
    assert given["small"] < sd < given["large"]
    sd = uniform_variance(keras_limit(scheme, given["inputs"], width)) ** 0.5
    return {"first": nearest_to("Network 1"), "second": nearest_to("Network 2"), "sd": sd}
