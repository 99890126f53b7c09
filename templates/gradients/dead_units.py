import numpy as np

from quizprop import Draft
from quizprop.locale import gettext
from quizprop.questions.ranges import NUMBER, pinnable, whole

UNITS = 3


@pinnable(x=NUMBER, w=NUMBER, b=NUMBER, outputs=whole(1, 100_000), upstream=whole(-100, 100))
def build(q: Draft) -> None:
    x, w = q.draw.integers(0, 3, (3, 2)), q.draw.integers(-2, 2, (2, UNITS), nonzero=True)
    q.prefer(len({tuple(row) for row in x}) == len(x), "two examples coincide")
    dead = q.draw.integer(0, UNITS - 1)
    # Each unit's largest pre-activation. The half keeps every z off ReLU's corner.
    peaks = (q.draw.integers(0, 2, UNITS) + 0.5) * np.where(np.arange(UNITS) == dead, -1, 1)
    b = q.pinned("b", peaks - (x @ w).max(axis=0))
    z = (x @ w + b).round(9)
    is_dead = z.max(axis=0) < 0
    q.require(is_dead.sum() == 1 and z.all(), "exactly one unit must be dead, and no pre-activation 0")
    dead = int(is_dead.argmax())
    q.given(x=x, w=w, b=b, outputs=q.draw.integer(4, 12))
    q.given(upstream=q.draw.integers(-4, 4, (3, UNITS), nonzero=True))

    q.array("z", "dense(x, w, b)", decimals=1, weight=2)
    q.mistake("forgot-bias", "x @ w")
    q.mistake("output-for-preactivation", "relu(dense(x, w, b))")

    never_on = {str(unit): f"all(z[:, {unit}] <= 0)" for unit in range(UNITS)}
    q.choice("unit", str(dead), shuffle=False, follows=never_on)

    q.let("delta", "upstream * relu_slope(z)")
    names = [gettext("unit {number}", number=number) for number in range(1, UNITS + 1)]
    bias = q.array("bias", "bias_gradient(delta)", names=names)
    q.mistake("slope-left-out", "bias_gradient(upstream)")
    q.prefer(np.count_nonzero(bias) == UNITS - 1, "a live unit's gradient cancels, so it looks dead too")

    q.integer("stuck", "dense_params(2, 1) + outputs")
    q.mistake("incoming-only", "dense_params(2, 1)")

    q.show(dead=dead)
