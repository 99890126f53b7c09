import numpy as np

from quizprop import Draft


def build(q: Draft) -> None:
    size, limit = q.form.choice([3, 4]), q.draw.choice([1.5, 2.0, 2.5, 3.0, 4.0, 5.0])
    inside = q.draw.decimals(0.5 - limit, limit - 0.5, size - 2, step=0.5, nonzero=True)
    above, below = q.draw.decimals(limit + 0.5, limit + 7, 2, step=0.5)
    q.given(g=np.array(q.draw.shuffled([above, -below, *inside])), limit=limit)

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
