import numpy as np

from quizprop import Draft
from quizprop.engine.activations import sigmoid


def build(q: Draft) -> None:
    classes = q.form.choice([3, 4])
    q.given(z=q.draw.decimals(-1, 2.5, classes, distinct=True), shift=q.draw.integer(2, 9))

    q.number("total", "sum(exp(z))", decimals=3, mistakes={"exp-of-sum": "exp(sum(z))"})
    q.array("p", "exp(z) / total", decimals=3, mistakes={"no-exponential": "z / total"})
    q.number(
        "shifted",
        "max(p)",
        decimals=3,
        mistakes={"one-logit-shifted": "max(softmax(z + shift * (z == max(z))))"},
    )
    q.number("sigmoids", "sum(sigmoid(z))", decimals=2, mistakes={"sum-to-one": 1})
    q.show(powers=np.exp(q.values["z"]), separate=sigmoid(q.values["z"]))
