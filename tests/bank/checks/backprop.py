import math
import re

import numpy as np

from tests.oracle import keras

SEEDS = {"symbolic": 20, "numpy_blanks": 12}


def slopes(function, point, h=1e-6):
    """Central differences in every entry of an array."""
    point = np.array(point, dtype=float)
    nudges = h * np.eye(point.size).reshape(point.size, *point.shape)
    changes = [function(point + nudge) - function(point - nudge) for nudge in nudges]
    return np.reshape(changes, point.shape) / (2 * h)


def logistic(z):
    return 1 / (1 + np.exp(-z))


def softmax_loss(logits, labels):
    return np.mean(np.log(np.exp(logits).sum(axis=1)) - (logits * labels).sum(axis=1))


def keras_dense(x, kernel, bias, activation=None):
    layer = keras.layers.Dense(len(bias), activation=activation)
    layer.build(np.shape(x))
    layer.set_weights([np.array(kernel), np.array(bias)])
    return layer(np.array(x, dtype="float32"))


def forward(question):
    given = question.given
    # The weights are read from the diagram, as a student reads them.
    w, v = (
        [[float(label.replace("−", "-")) for label in row] for row in column.weights]
        for column in question.figures["diagram"].columns[1:]
    )
    h = keras_dense([given["x"]], w, given["b"], "relu")
    out, p = keras_dense(h, v, [given["c"]]), keras_dense(h, v, [given["c"]], "sigmoid")
    y = np.array([[given["y"]]], dtype="float32")
    if given["task"] == "regression":
        loss = keras.losses.mean_squared_error(y, out)
    else:
        loss = keras.losses.binary_crossentropy(y, out, from_logits=True)
    z = keras_dense([given["x"]], w, given["b"])
    return {"z": z[0], "h": h[0], "out": out[0, 0], "p": p[0, 0], "loss": loss[0]}


def two_neuron(question):
    given = question.given

    def outputs(parameters):
        w1, w2, b, v, c = parameters
        h = math.tanh(w1 * given["x"][0] + w2 * given["x"][1] + b)
        return h, logistic(v * h + c)

    old = [*given["w"], given["b"], given["v"], given["c"]]
    gradients = slopes(lambda parameters: (given["y"] - outputs(parameters)[1]) ** 2, old)
    h, y_hat = outputs(old)
    # Nudging a bias nudges its pre-activation by the same amount.
    deltas = {"delta_h": gradients[2], "delta_o": gradients[4]}
    return {"h": h, "y_hat": y_hat, "gradients": gradients, "new": old - given["rate"] * gradients} | deltas


def softmax_layer(question):
    h, w, p, y = (np.array(question.given[name]) for name in "hwpy")
    assert np.allclose(keras.ops.softmax(h @ w), p, atol=0.00501)
    a = np.where(h > 0, h, -1.0)

    def loss(a=a, kernel=w, shift=0):
        """At the printed values the logits are ln P exactly."""
        return softmax_loss(np.log(p) + np.maximum(a, 0) @ kernel - h @ w + shift, y)

    return {
        "dz": slopes(lambda shift: loss(shift=shift), np.zeros((2, 3))),
        "dw": slopes(lambda kernel: loss(kernel=kernel), w),
        "db": slopes(lambda shift: loss(shift=shift), np.zeros(3)),
        "da": slopes(loss, a),
    }


def symbolic(question):
    graph = question.given["graph"]

    def value(formula, **variables):
        functions = {"tanh": np.tanh, "sigmoid": logistic, "exp": np.exp, "ln": np.log}
        return eval(formula.replace("^", "**"), functions | variables)

    def whole_graph(w, x):
        return value(graph["L"], w=w, a=value(graph["a"], u=value(graph["u"], w=w, x=x)))

    def is_slope_of(function, name, **fixed):
        return lambda part: all(
            np.isclose(value(part.answer, **fixed, **{name: at}), slopes(function, at), rtol=1e-6, atol=1e-6)
            for at in (0.13, 0.41, 0.67)
        )

    return {
        "dl_da": is_slope_of(lambda a: value(graph["L"], a=a, w=0.3), "a"),
        "da_du": is_slope_of(lambda u: value(graph["a"], u=u), "u"),
        "dl_dw": is_slope_of(lambda w: whole_graph(w, 0.37), "w", x=0.37),
    }


def shapes(question):
    (inputs, *widths), batch = question.given["n"], question.given["batch"]
    layers = [keras.layers.Dense(units, kernel_initializer="zeros") for units in widths]
    keras.Sequential([keras.Input((inputs,), batch_size=batch), *layers])
    prompts = {part.name: part.prompt for part in question.parts}

    def named_in(name):
        return layers[int(re.search(r"_(\d)", prompts[name])[1]) - 1]

    return {
        "kernel": named_in("kernel").kernel.shape,
        "dz": named_in("dz").output.shape,
        "dw": named_in("dw").kernel.shape,
        "db": named_in("db").bias.shape,
        "product": r"$\Delta_l W_l^\top$",
    }


def gradient_check(question):
    given = question.given
    loss, w, h = np.poly1d([given["a"], given["b"], 0, given["c"]]), given["w"], given["h"]
    return {
        "losses": loss([w + h, w - h]),
        "estimate": slopes(loss, w, h),
        "exact": loss.deriv()(w),
        "gap": abs(slopes(loss, w, h) - loss.deriv()(w)),
        "smaller": abs(slopes(loss, w, h / given["shrink"]) - loss.deriv()(w)),
    }


def run_epoch(source, given):
    """Run a listing on two full mini-batches and a short one; returns its variables before and after."""
    (inputs, units, classes), rng = given["sizes"], np.random.default_rng(0)
    rows = 2 * given["batch"] + 7
    sizes = {"X": (rows, inputs), "W1": (inputs, units), "b1": units, "W2": (units, classes), "b2": classes}
    before = {name: rng.normal(0, 0.2, size) for name, size in sizes.items()}
    before["y"] = rng.integers(classes, size=rows)
    # Labels that the network often gets right, so that a wrong accuracy cannot pass as 0.
    before["b2"][0] += 5
    before["y"][::2] = 0
    after = {"np": np, **before}
    exec(source, after)
    return before, after


def trains_as_described(source, given):
    activation = {"ReLU": lambda z: np.maximum(z, 0), "tanh": np.tanh, "sigmoid": logistic}[given["kind"]]
    try:
        before, after = run_epoch(source, given)
    except ValueError:  # shapes that do not fit
        return False

    # Undoing the last update gives the weights that the short last mini-batch saw.
    x, labels = before["X"][-7:], before["y"][-7:]
    seen = {name: after[name] + given["rate"] * after[f"d{name}"] for name in ("W1", "b1", "W2", "b2")}

    def logits(weights):
        return activation(x @ weights["W1"] + weights["b1"]) @ weights["W2"] + weights["b2"]

    def loss(weights):
        return softmax_loss(logits(weights), keras.utils.to_categorical(labels, given["sizes"][2]))

    def has_right_gradient(name):
        direction = np.random.default_rng(1).normal(size=seen[name].shape)
        along = slopes(lambda t: loss(seen | {name: seen[name] + t * direction}), 0, 1e-8)
        return np.isclose(np.sum(after[f"d{name}"] * direction), along, atol=1e-5)

    exponentials = after[re.search(r"(\w+) = np.exp", source)[1]]
    return (
        after["start"] == 2 * given["batch"]
        and np.all(exponentials.max(axis=1) == 1)
        and np.isclose(after["loss"], loss(seen))
        and after["accuracy"] == np.mean(logits(seen).argmax(axis=1) == labels)
        and all(map(has_right_gradient, seen))
    )


def numpy_blanks(question):
    def only_right_answers_work(part):
        def works(answer):
            return trains_as_described(part.rule.context.replace("___", answer), question.given)

        return all(map(works, [part.answer, *part.rule.also])) and not any(
            works(mistake.answer) for mistake in part.mistakes
        )

    return {part.name: only_right_answers_work for part in question.parts}
