import numpy as np

from quizprop import Draft
from quizprop.engine.activations import softmax
from quizprop.engine.data import one_hot
from quizprop.engine.neurons import dense
from quizprop.questions.ranges import between, pinnable


@pinnable(h=between(0, 10), w=between(-10, 10))
def build(q: Draft) -> None:
    h = np.reshape(q.draw.shuffled([0, *q.draw.sample([0.5, 1, 1.5, 2, 3], 3)]), (2, 2))
    w = q.draw.decimals(-0.8, 0.8, (2, 3), nonzero=True)
    p = softmax(dense(h, w)).round(2)
    q.require(abs(p.sum(axis=1) - 1).max() < 1e-9 and p.min() > 0.02, "the rounded rows should sum to 1")
    q.prefer((p[0] != p[1]).any(), "equal rows would look like a misprint")
    q.given(h=h, w=w, p=p, y=one_hot(q.draw.integers(0, 2, 2), 3))

    q.array("dz", "logits_gradient(y, p)", decimals=3)
    q.mistake("sum-for-mean", "p - y")
    q.mistake("gradient-sign", "-logits_gradient(y, p)")

    q.array("dw", "kernel_gradient(h, dz)", decimals=3)
    q.mistake("mean-for-sum", "kernel_gradient(h, dz) / len(h)")
    q.mistake("no-transpose", "h @ dz")

    q.array("db", "bias_gradient(dz)", decimals=3)
    q.mistake("mean-for-sum", "bias_gradient(dz) / len(h)")

    q.array("da", "input_gradient(dz, w) * (h > 0)", decimals=3)
    q.mistake("slope-left-out", "input_gradient(dz, w)")
    q.mistake("value-for-slope", "input_gradient(dz, w) * h")
