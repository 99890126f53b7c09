import numpy as np

from quizprop import Draft
from quizprop.engine.activations import sigmoid
from quizprop.questions.ranges import above, between, pinnable


@pinnable(z=between(-20, 20).list(2, 8), shift=above(0, 100))
def build(q: Draft) -> None:
    classes = q.form.choice([3, 4])
    q.given(z=q.draw.decimals(-1, 2.5, classes, distinct=True), shift=q.draw.integer(2, 9))

    q.number("total", "sum(exp(z))", digits=4)
    q.mistake("exp-of-sum", "exp(sum(z))")

    q.array("p", "exp(z) / total", decimals=3)
    q.mistake("no-exponential", "z / total")

    q.number("shifted", "max(p)", decimals=3)
    q.mistake("one-logit-shifted", "max(softmax(z + shift * (z == max(z))))")

    added = q.number("sigmoids", "sum(sigmoid(z))", decimals=2)
    q.mistake("sigmoids-sum-to-one", 1)
    q.prefer(abs(added - round(added)) > 0.05, "a round sum would look like a rule")
    q.show(powers=np.exp(q.values["z"]), separate=sigmoid(q.values["z"]))
