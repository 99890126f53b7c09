import numpy as np

from quizprop import Draft
from quizprop.questions.ranges import NUMBER, above, pinnable


@pinnable(g=NUMBER.list(2, 8), limit=above(0, 1000))
def build(q: Draft) -> None:
    size, limit = q.form.choice([3, 4]), q.draw.choice([1.5, 2.0, 2.5, 3.0, 4.0, 5.0])
    reach = max(limit - 0.5, 0.5)
    inside = q.draw.decimals(-reach, reach, size - 2, step=0.5, nonzero=True)
    high, low = q.draw.decimals(limit + 0.5, limit + 7, 2, step=0.5)
    g = q.pinned("g", np.array(q.draw.shuffled([high, -low, *inside])))
    cut = g.clip(-limit, limit)
    q.require((cut != g).any(), "some component must be beyond the limit")
    turn = abs(cut - g * np.linalg.norm(cut) / np.linalg.norm(g)).max()
    q.require(turn > 0.002, "clipping by value must change the direction")
    q.given(g=g, limit=limit)

    q.array("by_value", "clip_by_value(g, limit)", decimals=1)
    q.mistake("clipped-one-side", "minimum(g, limit)")
    q.mistake("all-at-limit", "limit * sign(g)")

    q.number("length", "norm(g)", decimals=2)
    q.mistake("no-root", "sum(g^2)")
    q.mistake("absolute-sum-for-norm", "sum(abs(g))")

    q.array("by_norm", "g * clip_scale(length, limit)", decimals=2)
    q.mistake("clipped-to-unit-length", "g / length")

    aligned = "max(abs({0} - g * norm({0}) / norm(g))) < {1}"  # only the second vector is rounded
    value, norm = aligned.format("by_value", 0.001), aligned.format("by_norm", 0.03)
    cases = {"value": [1, 0], "norm": [0, 1], "both": [1, 1], "neither": [0, 0]}
    follows = {id: f"all([{value}, {norm}] == {case})" for id, case in cases.items()}
    q.choice("direction", "norm", follows=follows)
    q.mistake("value-clipping-keeps-direction", "both")
