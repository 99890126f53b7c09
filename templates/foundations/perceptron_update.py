import numpy as np

from quizprop import Draft
from quizprop.engine.neurons import dense, perceptron_update
from quizprop.locale import gettext
from quizprop.questions.ranges import LABEL, NUMBER, above, pinnable

POINTS = [(x1, x2) for x1 in (-2, -1, 1, 2, 3) for x2 in (-2, -1, 1, 2, 3)]
NAMES = ["$w_1$", "$w_2$", "$b$"]


@pinnable(x=NUMBER, t=LABEL, start=NUMBER, rate=above(0, 10))
def build(q: Draft) -> None:
    x = q.pinned("x", np.array(q.draw.sample(POINTS, 3)))
    start = q.draw.decimals(-1, 1, 3, nonzero=True)
    rate = q.draw.choice([0.1, 0.2, 0.5])
    already_right = q.draw.choice([1, 2])

    # The targets are chosen as the rule runs, so that every paper has two updates to make.
    inputs = np.column_stack([x, [1, 1, 1]])
    weights, steps = start, []
    for index, row in enumerate(inputs):
        z = round(float(dense(row, weights)), 9)
        output = int(z >= 0)
        target = q.pinned("t", [output if index == already_right else 1 - output] * 3)[index]
        steps.append({"x": row, "old": weights, "z": z, "output": output, "target": target})
        weights = perceptron_update(weights, row, target, output, rate).round(9)
    targets = [step["target"] for step in steps]
    final_z = list(dense(inputs, weights).round(9))
    sums = [step["z"] for step in steps] + final_z
    q.prefer(np.abs(sums).min() > 0.01, "an example lies on the boundary")
    q.prefer(len(set(targets)) == 2, "all the targets are the same")
    q.given(x=x, t=targets, start=start, rate=rate)
    q.show(steps=steps, final_z=final_z)

    for index, (old, new) in enumerate([("start", "first"), ("first", "second"), ("second", "third")]):
        example, wanted = f"concat(x[{index}], 1)", f"t[{index}]"
        guess = f"perceptron({example}, {old})"
        update = f"perceptron_update({old}, {example}, {wanted}, {guess}, rate)"
        steps[index]["new"] = q.array(new, update, decimals=2, whole=True, names=NAMES)
        if steps[index]["output"] == targets[index]:
            q.mistake("needless-update", f"perceptron_update({old}, {example}, {wanted}, 1 - {wanted}, rate)")
        else:
            q.mistake("uphill", f"perceptron_update({old}, {example}, {guess}, {wanted}, rate)")
            no_bias = f"concat(x[{index}], 0)"
            q.mistake("bias-unchanged", f"perceptron_update({old}, {no_bias}, {wanted}, {guess}, rate)")

    names = [gettext("example {number}", number=number) for number in (1, 2, 3)]
    q.array("outputs", "perceptron(x, third[:2], third[2])", whole=True, names=names)
