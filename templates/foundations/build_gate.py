from itertools import product

import numpy as np

from quizprop import Draft
from quizprop.engine.neurons import dense, perceptron
from quizprop.engine.values import Values
from quizprop.helpers.logic_gates import GATES, PAIR_NAMES, binary_inputs, corner_unit
from quizprop.questions.ranges import LABEL, pinnable


@pinnable(wanted=LABEL)
def build(q: Draft) -> None:
    ask_single_unit(q)
    ask_network(q)


def ask_single_unit(q: Draft) -> None:
    # The truth table is made by a unit, so there is always an answer.
    triples = binary_inputs(3)
    w = q.draw.integers(-2, 2, 3, nonzero=True)
    sums = dense(triples, w)
    b = -0.5 - q.draw.integer(int(sums.min()), int(sums.max()) - 1)
    wanted = q.pinned("wanted", perceptron(triples, w, b))
    if "wanted" in q.pins:
        w, b = unit_for(q, wanted)
    q.given(triples=triples, wanted=wanted)
    q.show(sums=dense(triples, w))

    computes = "perceptron(triples, unit[:3], unit[3]) == wanted"
    q.array("unit", [*w, b], decimals=1, names=["$w_1$", "$w_2$", "$w_3$", "$b$"], accept=computes, weight=2)


def unit_for(q: Draft, wanted: Values) -> tuple[Values, float]:
    """Find weights and a bias that compute a truth table. With three inputs, no weight need be beyond 2."""
    q.require(0 < sum(wanted) < len(wanted), "the truth table must have both outputs")
    weights = np.array(list(product([0, 1, -1, 2, -2], repeat=3)))
    sums = weights @ binary_inputs(3).T
    highest_off = sums[:, wanted == 0].max(axis=1)
    separates = sums[:, wanted == 1].min(axis=1) > highest_off
    q.require(separates.any(), "no single unit computes that truth table")
    return weights[separates.argmax()], -0.5 - highest_off[separates.argmax()]


def ask_network(q: Draft) -> None:
    # Two hidden units single out opposite corners, and the output unit joins them.
    pairs = binary_inputs(2)
    corner = tuple(q.draw.choices([0, 1], 2))
    fires = q.draw.choice([True, False])
    u, c = corner_unit(q, corner, fires)
    v, d = corner_unit(q, *GATES["or" if fires else "and"])
    other_u, other_c = corner_unit(q, (1 - corner[0], 1 - corner[1]), fires)
    is_xor = (corner[0] != corner[1]) == fires
    q.given(pairs=pairs, u=u, c=c, v=v, d=d, target=[0, 1, 1, 0] if is_xor else [1, 0, 0, 1])
    q.show(is_xor=is_xor, fires=fires, h2=perceptron(pairs, other_u, other_c))

    outputs = q.array("h1", "perceptron(pairs, u, c)", whole=True, names=PAIR_NAMES)
    q.mistake("threshold-reversed", 1 - outputs)
    unbiased = perceptron(pairs, u, 0)
    if 0 < sum(unbiased == outputs) < len(pairs):  # neither the key nor its reverse
        q.mistake("forgot-bias", unbiased)

    hidden = "stack(h1, perceptron(pairs, second[:2], second[2])).T"
    completes = f"perceptron({hidden}, v, d) == target"
    names = ["$u_p$", "$u_q$", "$c$"]
    q.array("second", [*other_u, other_c], decimals=1, names=names, accept=completes, weight=2)
