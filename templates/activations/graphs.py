import numpy as np

from quizprop import Draft
from quizprop.engine.activations import ELEMENTWISE
from quizprop.questions.figures import Panel, Plot, Series

RANGES = {"sigmoid": "unit", "tanh": "signed", "relu": "from-zero", "leaky_relu": "all", "elu": "above"}
RANGES["softplus"] = "positive"
# A point on each side of 0 draws a jump in the slope upright.
Z = np.array([*np.linspace(-4, -0.2, 20), -0.001, 0.001, *np.linspace(0.2, 4, 20)]).round(3)


def build(q: Draft) -> None:
    curves = q.draw.sample(RANGES, 3)
    slopes = q.draw.shuffled(curves)
    named, derived, bounded = q.draw.shuffled([1, 2, 3])
    q.given(named=named, derived=derived, bounded=bounded)
    q.show(curves=curves)

    heights = [ELEMENTWISE[name][0](Z) for name in curves] + [ELEMENTWISE[name][1](Z) for name in slopes]
    panels = []
    for number, y in enumerate(heights, 1):
        low, high = (float(y.min()), float(y.max())) if number <= len(curves) else (0, 1)
        margin = (high - low) / 10  # or a flat stretch would hide in the frame
        span = (round(low - margin, 2), round(high + margin, 2))
        curve = Series(Z.tolist(), (y.round(3) + 0.0).tolist())
        panels.append(Panel([curve], f"Graph {number}", "z", y_range=span))
    q.figure("graphs", Plot(panels, "Three activation functions, and below them three derivatives"))
    q.choice("name", curves[named - 1], shuffle=False)
    q.choice("slope", str(4 + slopes.index(curves[derived - 1])), shuffle=False)
    q.choice("outputs", RANGES[curves[bounded - 1]], shuffle=False)
