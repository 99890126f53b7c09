import numpy as np

from quizprop import Draft
from quizprop.engine.activations import ELEMENTWISE
from quizprop.locale import gettext
from quizprop.questions.figures import Panel, Plot, Series
from quizprop.questions.ranges import pinnable

RANGES = {"sigmoid": "unit", "tanh": "signed", "relu": "from-zero", "leaky_relu": "all", "elu": "above"}
# For each function, a mistake and the range that it leads to.
WRONG_RANGES = {
    "sigmoid": ("sigmoid-tanh-swapped", "signed"),
    "tanh": ("sigmoid-tanh-swapped", "unit"),
    "relu": ("zero-left-out", "positive"),
    "leaky_relu": ("plain-relu", "from-zero"),
    "elu": ("plain-relu", "from-zero"),
}
# Each function and the one that students take it for.
LOOKALIKES = {"sigmoid": "tanh", "tanh": "sigmoid", "relu": "leaky_relu", "leaky_relu": "relu"}
LOOKALIKES |= {"elu": "softplus", "softplus": "elu"}
# A point on each side of 0 draws a jump in the slope upright.
Z = np.array([*np.linspace(-4, -0.2, 20), -0.001, 0.001, *np.linspace(0.2, 4, 20)]).round(3)


@pinnable()
def build(q: Draft) -> None:
    curves = q.draw.sample(LOOKALIKES, 3)
    slopes = q.draw.shuffled(curves)
    named, derived, bounded = q.draw.shuffled([1, 2, 3])
    q.require(curves[bounded - 1] in RANGES, "a graph cannot show that softplus never reaches 0")
    q.given(named=named, derived=derived, bounded=bounded)
    q.show(curves=curves)

    heights = [ELEMENTWISE[name][0](Z) for name in curves] + [ELEMENTWISE[name][1](Z) for name in slopes]
    panels = []
    for number, y in enumerate(heights, 1):
        low, high = (float(y.min()), float(y.max())) if number <= len(curves) else (0, 1)
        margin = (high - low) / 10  # or a flat stretch would hide in the frame
        span = (round(low - margin, 2), round(high + margin, 2))
        curve = Series(Z.tolist(), (y.round(3) + 0.0).tolist())
        panels.append(Panel([curve], gettext("Graph {number}", number=number), "z", y_range=span))
    alt = gettext("Three activation functions, and below them three derivatives")
    q.figure("graphs", Plot(panels, alt))

    first, second, third = (curves[number - 1] for number in (named, derived, bounded))
    q.choice("name", first, shuffle=False)
    q.mistake("lookalike-function", LOOKALIKES[first])

    numbers = {name: str(number) for number, name in enumerate(slopes, 4)}
    q.choice("slope", numbers[second], shuffle=False)
    q.mistake("lookalike-slope", numbers.get(LOOKALIKES[second]))

    q.choice("outputs", RANGES[third], shuffle=False)
    q.mistake(*WRONG_RANGES[third])
