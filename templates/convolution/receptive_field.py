from quizprop import Draft
from quizprop.locale import gettext


def build(q: Draft) -> None:
    kernels = [q.draw.choice([3, 5, 7, 9, 11]), q.draw.choice([2, 3]), *q.draw.choices([3, 5, 7], 2)]
    strides = [q.draw.choice([1, 2, 3]), 2, q.draw.choice([1, 2]), 1]
    target = q.draw.choice([128, 160, 192, 224, 256, 320])
    q.given(kernels=kernels, strides=strides, target=target)

    fields = [kernels[0]]
    for layer, before, name in (1, "kernels[0]", "second"), (2, "second", "third"), (3, "third", "fourth"):
        inputs = f"{before}, kernels[{layer}]"
        field = f"receptive_field_step({inputs}, prod(strides[:{layer}]))"
        fields.append(q.integer(name, field, unit=gettext("pixels"), square=True))
        if layer > 1:
            q.mistake("stride-ignored", f"receptive_field_step({inputs})")
        if strides[layer] > 1:
            q.mistake("own-stride", f"receptive_field_step({inputs}, prod(strides[:{layer + 1}]))")
    q.require(fields[-1] < target, "the field is wide enough already")
    gain = q.let("gain", "receptive_field_step(0, 3, prod(strides))")
    q.show(fields=fields, jumps=[strides[0], strides[0] * strides[1], gain // 2])

    q.integer("more", "ceil((target - fourth) / gain)")
    if (target - fields[-1]) % gain:
        q.mistake("rounded-down", "(target - fourth) // gain")
