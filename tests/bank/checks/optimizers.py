from itertools import count

import numpy as np

from tests.bank.checks.backprop import logistic, slopes
from tests.oracle import keras


def stepped(optimizer, weight, gradient):
    """One update by real Keras; returns the new value."""
    optimizer.apply([np.array(gradient, dtype="float32")], [weight])
    return weight.numpy()


def variable(value):
    return keras.Variable(np.array(value, dtype="float32"))


def descent(question):
    given = question.given

    def path(rate, steps):
        points = [given["w0"]]
        for _ in range(steps):
            points.append(points[-1] - rate * slope(points[-1]))
        return np.array(points)

    def slope(w):
        return slopes(lambda w: given["a"] * (w - given["best"]) ** 2 + given["floor_loss"], w, h=0.01)

    def is_the_limit(part):
        below, above = (abs(path(part.rule.value * scale, 10) - given["best"]) for scale in (0.999, 1.001))
        return below[-1] < below[0] < above[-1]

    _, w1, w2 = path(given["rate"], 2)
    return {"g0": slope(given["w0"]), "w1": w1, "w2": w2, "limit": is_the_limit}


def minibatch_step(question):
    given = question.given
    x, y, old = np.array(given["x"]), np.array(given["y"]), [*given["w"], given["b"]]
    linear = given["model"] == "linear"

    def predict(parameters):
        z = x @ parameters[:2] + parameters[2]
        return z if linear else logistic(z)

    def loss(parameters):
        p = predict(parameters)
        return np.mean((p - y) ** 2 / 2 if linear else -np.log(np.where(y, p, 1 - p)))

    gradient = slopes(loss, old)
    new = stepped(keras.optimizers.SGD(given["rate"]), variable(old), gradient)
    return {"y_hat": predict(old), "dw": gradient[:2], "db": gradient[2], "new": new}


def momentum(question):
    given, answers = question.given, {}
    if given["rule"] == "average":
        shares = given["beta"] ** np.array([2, 1, 0])
        for t in (1, 2, 3):
            answers[f"v{t}"] = (1 - given["beta"]) * shares[-t:] @ given["g"][:t]
        return answers | {"corrected": np.average(given["g"], weights=shares)}
    optimizer, weight = keras.optimizers.SGD(given["rate"], momentum=given["beta"]), variable(given["w0"])
    for t, gradient in enumerate(given["g"], 1):
        answers[f"w{t}"] = stepped(optimizer, weight, gradient)
        answers[f"v{t}"] = optimizer.momentums[0].numpy()
    return answers


def adaptive(question):
    given, answers = question.given, {}
    if given["method"] == "AdaGrad":
        optimizer = keras.optimizers.Adagrad(given["rate"], initial_accumulator_value=0, epsilon=1e-12)
    else:
        optimizer = keras.optimizers.RMSprop(given["rate"], rho=given["rho"], epsilon=1e-12)
    weight = variable(given["w0"])
    for t in (1, 2):
        answers[f"w{t}"] = stepped(optimizer, weight, given[f"g{t}"])
        answers[f"s{t}"] = optimizer.variables[-1].numpy()
    return answers


def adam(question):
    given = question.given
    optimizer = keras.optimizers.Adam(given["rate"], given["beta1"], given["beta2"], epsilon=1e-12)
    weight = variable(given["w"])
    optimizer.build([weight])
    steps, _, m, v = optimizer.variables
    for state, value in ((steps, given["t"] - 1), (m, given["m_old"]), (v, given["v_old"])):
        state.assign(value)
    answers = {"w_new": stepped(optimizer, weight, given["g"]), "m": m.numpy(), "v": v.numpy()}
    for name, beta in (("m", given["beta1"]), ("v", given["beta2"])):
        # The correction divides by the total weight that the gradients so far have had.
        answers[f"{name}_hat"] = answers[name] / sum((1 - beta) * beta**age for age in range(given["t"]))
    return answers


def schedules(question):
    given, library = question.given, keras.optimizers.schedules
    rate, every, t = given["rate"], given["every"], given["t"]
    stairs = library.ExponentialDecay(rate, every, given["factor"], staircase=True)
    when = next(step for step in count(0, every) if stairs(step) < rate / given["fall"])
    assert stairs(when - 1) > rate / given["fall"]
    return {
        "stepped": stairs(t),
        "smooth": library.ExponentialDecay(rate, every, given["factor"])(t),
        "inverse": library.InverseTimeDecay(rate, every, given["decay"])(t),
        "when": when,
    }
