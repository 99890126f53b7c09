from itertools import accumulate
from operator import le, mul

from quizprop import Draft
from quizprop.engine import Network
from quizprop.helpers.working import layer_label
from quizprop.locale import gettext
from quizprop.questions.ranges import pinnable, whole


@pinnable(kernels=whole(1, 31), strides=whole(1, 8), target=whole(2, 100_000))
def build(q: Draft) -> None:
    kernels = [q.draw.choice([3, 5, 7, 9, 11]), q.draw.choice([2, 3]), *q.draw.choices([3, 5, 7], 2)]
    strides = q.pinned("strides", [q.draw.choice([1, 2, 3]), 2, q.draw.choice([1, 2]), 1])
    if q.model:
        kernels, strides = first_windows(q, q.model)
    q.require(all(map(le, strides, kernels)), "a stride beyond its window would leave gaps in the field")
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
    q.show(fields=fields, jumps=list(accumulate(strides, mul)))

    q.integer("more", "ceil((target - fourth) / gain)")
    if (target - fields[-1]) % gain:
        q.mistake("rounded-down", "(target - fourth) // gain")


def first_windows(q: Draft, model: Network) -> tuple[list[int], list[int]]:
    """Return the window sizes and strides of the model's first four convolution and pooling layers."""
    # Any other layer that changes the height or width would change the field too.
    pairs = zip(model.layers, model.rows, strict=True)
    windowed = [
        (vars(layer), row)
        for layer, row in pairs
        if hasattr(layer, "window") or row.input_channels_last[:2] != row.output_channels_last[:2]
    ][:4]
    kinds = {"Conv2D", "SeparableConv2D", "DepthwiseConv2D", "MaxPooling2D", "AveragePooling2D"}
    q.require_model(
        len(windowed) == 4 and all(row.kind in kinds for _, row in windowed),
        "that begins with four 2-D convolution or pooling layers",
    )
    for options, _ in windowed:
        is_square = len(set(options["window"])) == len(set(options["steps"])) == 1
        q.require_model(
            is_square and max(options.get("gaps", [1])) == 1, "with square windows and no dilation"
        )
        q.require_model(
            options["steps"][0] <= options["window"][0], "whose strides are no longer than its windows"
        )
    q.given(model=model)
    q.show(labels=[layer_label(row) for _, row in windowed])
    return [options["window"][0] for options, _ in windowed], [options["steps"][0] for options, _ in windowed]
