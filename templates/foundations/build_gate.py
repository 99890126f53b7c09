from quizprop import Draft
from quizprop.engine.neurons import dense, perceptron
from quizprop.helpers.logic_gates import GATES, PAIR_NAMES, binary_inputs, corner_unit


def build(q: Draft) -> None:
    triples, w = binary_inputs(3), q.draw.integers(-2, 2, 3, nonzero=True)
    sums = dense(triples, w)
    b = -0.5 - q.draw.integer(int(sums.min()), int(sums.max()) - 1)
    q.given(triples=triples, wanted=perceptron(triples, w, b))
    q.array(
        "unit",
        [*w, b],
        decimals=1,
        names=["$w_1$", "$w_2$", "$w_3$", "$b$"],
        accept="perceptron(triples, unit[:3], unit[3]) == wanted",
        weight=2,
    )

    # Two hidden units single out opposite corners, and the output unit joins them.
    pairs, corner = binary_inputs(2), tuple(q.draw.choices([0, 1], 2))
    fires = q.draw.choice([True, False])
    u, c = corner_unit(q, corner, fires)
    v, d = corner_unit(q, *GATES["or" if fires else "and"])
    other_u, other_c = corner_unit(q, (1 - corner[0], 1 - corner[1]), fires)
    is_xor = (corner[0] != corner[1]) == fires
    q.given(pairs=pairs, u=u, c=c, v=v, d=d, target=[0, 1, 1, 0] if is_xor else [1, 0, 0, 1])
    unbiased, outputs = perceptron(pairs, u, 0), perceptron(pairs, u, c)
    slips = {"reversed": 1 - outputs, "forgot-bias": unbiased if len(set(unbiased == outputs)) > 1 else None}
    q.array("h1", "perceptron(pairs, u, c)", whole=True, names=PAIR_NAMES, mistakes=slips)
    hidden = "stack(h1, perceptron(pairs, second[:2], second[2])).T"
    completes = f"perceptron({hidden}, v, d) == target"
    names = ["$u_p$", "$u_q$", "$c$"]
    q.array("second", [*other_u, other_c], decimals=1, names=names, accept=completes, weight=2)
    q.show(sums=sums, is_xor=is_xor, fires=fires, h2=perceptron(pairs, other_u, other_c))
