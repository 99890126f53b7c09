from quizprop import Draft
from quizprop.helpers.logic_gates import GATES, PAIR_NAMES, TRUTH_TABLES, binary_inputs, corner_unit

OPPOSITE = {"and": "nand", "nand": "and", "or": "nor", "nor": "or"}
GATE_IF = {gate: f"all(y == {outputs})" for gate, outputs in TRUTH_TABLES.items()}


def build(q: Draft) -> None:
    name = q.draw.choice(GATES)
    w, b = corner_unit(q, *GATES[name])
    q.given(x=binary_inputs(2), w=w, b=b)
    slips = {"forgot-bias": "dense(x, w)", "bias-as-threshold": "dense(x, w, -b)"}
    q.array("z", "dense(x, w, b)", decimals=2, names=PAIR_NAMES, mistakes=slips)
    q.array("y", "step(z)", whole=True, names=PAIR_NAMES, mistakes={"reversed": "1 - step(z)"})
    q.choice("logic", name, follows=GATE_IF, mistakes={"reversed": OPPOSITE[name], "xor": "xor"})
    slips = {"signs": "[w[0] / w[1], b / w[1]]", "solved-for-x1": "[-w[1] / w[0], -b / w[0]]"}
    names = ["slope $m$", "intercept $c$"]
    q.array("line", "[-w[0] / w[1], -b / w[1]]", decimals=2, names=names, mistakes=slips)
