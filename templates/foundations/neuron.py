from quizprop import Draft
from quizprop.helpers.logic_gates import GATES, PAIR_NAMES, TRUTH_TABLES, binary_inputs, corner_unit
from quizprop.locale import gettext
from quizprop.questions.ranges import NUMBER, pinnable

OPPOSITE = {"and": "nand", "nand": "and", "or": "nor", "nor": "or"}
GATE_IF = {gate: f"all(y == {outputs})" for gate, outputs in TRUTH_TABLES.items()}


@pinnable(w=NUMBER, b=NUMBER)
def build(q: Draft) -> None:
    name = q.draw.choice(GATES)
    w, b = corner_unit(q, *GATES[name])
    w, b = q.pinned("w", w), q.pinned("b", b)
    outputs = ((binary_inputs(2) @ w + b).round(9) >= 0).tolist()
    name = next((gate for gate in GATES if TRUTH_TABLES[gate] == outputs), "")
    q.require(name, "the unit must compute AND, OR, NAND or NOR")
    q.given(x=binary_inputs(2), w=w, b=b)

    q.array("z", "dense(x, w, b)", decimals=2, names=PAIR_NAMES)
    q.mistake("forgot-bias", "dense(x, w)")
    q.mistake("bias-as-threshold", "dense(x, w, -b)")

    q.array("y", "step(z)", whole=True, names=PAIR_NAMES)
    q.mistake("threshold-reversed", "1 - step(z)")

    q.choice("logic", name, follows=GATE_IF)
    q.mistake("threshold-reversed", OPPOSITE[name])
    q.mistake("xor-from-one-unit", "xor")

    names = [gettext("slope $m$"), gettext("intercept $c$")]
    q.array("line", "[-w[0] / w[1], -b / w[1]]", decimals=2, names=names)
    q.mistake("sign-when-moved", "[w[0] / w[1], b / w[1]]")
    q.mistake("solved-for-x1", "[-w[1] / w[0], -b / w[0]]")
