import numpy as np

from quizprop import Draft
from quizprop.engine.neurons import dense, perceptron, perceptron_update


def build(q: Draft) -> None:
    grid = [(x1, x2) for x1 in (-2, -1, 1, 2, 3) for x2 in (-2, -1, 1, 2, 3)]
    x, start = np.array(q.draw.sample(grid, 3)), q.draw.decimals(-1, 1, 3, nonzero=True)
    rate, already_right = q.draw.choice([0.1, 0.2, 0.5]), q.draw.choice([1, 2])
    # The targets are chosen as the rule runs, so that every paper has two updates to make.
    inputs, weights, steps = np.column_stack([x, [1, 1, 1]]), start, []
    for index, row in enumerate(inputs):
        output = int(perceptron(row, weights))
        target = output if index == already_right else 1 - output
        steps.append({"x": row, "old": weights, "z": dense(row, weights), "output": output, "target": target})
        weights = perceptron_update(weights, row, target, output, rate).round(1)
    sums = [*(step["z"] for step in steps), *dense(inputs, weights)]
    q.require(np.abs(sums).min() > 0.01 and len({step["target"] for step in steps}) == 2)
    q.given(x=x, t=[step["target"] for step in steps], start=start, rate=rate)

    for index, (old, new) in enumerate([("start", "first"), ("first", "second"), ("second", "third")]):
        shown, wanted = f"concat(x[{index}], 1)", f"t[{index}]"
        guess = f"perceptron({shown}, {old})"
        slips = {
            "sign": f"perceptron_update({old}, {shown}, {guess}, {wanted}, rate)",
            "bias-unchanged": f"perceptron_update({old}, concat(x[{index}], 0), {wanted}, {guess}, rate)",
        }
        if index == already_right:
            slips = {"needless-update": f"perceptron_update({old}, {shown}, {wanted}, 1 - {wanted}, rate)"}
        update = f"perceptron_update({old}, {shown}, {wanted}, {guess}, rate)"
        steps[index]["new"] = q.array(
            new, update, decimals=2, whole=True, names=["$w_1$", "$w_2$", "$b$"], mistakes=slips
        )
    names = ["example 1", "example 2", "example 3"]
    q.array("outputs", "perceptron(x, third[:2], third[2])", whole=True, names=names)
    q.show(steps=steps, final_z=sums[3:])
