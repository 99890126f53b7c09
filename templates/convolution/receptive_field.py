from quizprop import Draft


def build(q: Draft) -> None:
    kernels = [q.draw.choice([3, 5, 7, 9, 11]), q.draw.choice([2, 3]), *q.draw.choices([3, 5, 7], 2)]
    strides = [q.draw.choice([1, 2, 3]), 2, q.draw.choice([1, 2]), 1]
    q.given(kernels=kernels, strides=strides, target=q.draw.choice([128, 160, 192, 224, 256, 320]))
    fields = [kernels[0]]
    for layer, (name, before) in enumerate(
        [("second", "kernels[0]"), ("third", "second"), ("fourth", "third")], 1
    ):
        grown = f"receptive_field_step({before}, kernels[{layer}]"
        slips = {
            "strides-ignored": f"{grown})" if layer > 1 else None,
            "own-stride": f"{grown}, prod(strides[:{layer + 1}]))" if strides[layer] > 1 else None,
        }
        fields.append(
            q.integer(name, f"{grown}, prod(strides[:{layer}]))", unit="pixels", square=True, mistakes=slips)
        )
    q.require(fields[-1] < q.givens["target"])
    gain = q.let("gain", "receptive_field_step(0, 3, prod(strides))")
    rounded_down = "(target - fourth) // gain" if (q.givens["target"] - fields[-1]) % gain else None
    q.integer("more", "ceil((target - fourth) / gain)", mistakes={"rounded-down": rounded_down})
    q.show(fields=fields, jumps=[strides[0], strides[0] * strides[1], gain // 2])
