from quizprop import Draft
from quizprop.engine import Conv2D, Dense, Flatten, MaxPooling2D, Network
from quizprop.helpers.datasets import IMAGES, with_channels
from quizprop.helpers.models import output_activation
from quizprop.helpers.own_model import (
    Ask,
    ask_count,
    ask_shape,
    ask_total,
    layers_of,
    shape_working,
    with_channels_last,
)
from quizprop.helpers.working import explain_count
from quizprop.locale import gettext
from quizprop.questions.ranges import pinnable, whole


@pinnable(kernels=whole(1, 11), filters=whole(1, 1024))
def build(q: Draft) -> None:
    if q.model:
        ask_about_model(q, q.model)
        return
    data = q.draw.choice(IMAGES)
    padding = q.form.choice(["valid", "same"])
    shape = with_channels(data)
    kernels = [q.draw.choice([3, 5, 7]), q.draw.choice([3, 5])]
    filters = q.pinned("filters", sorted(q.draw.sample([6, 8, 10, 12, 16, 20, 24, 32, 48, 64], 2)))
    layers = [
        Conv2D(filters[0], kernels[0], padding=padding, activation="relu"),
        MaxPooling2D(2),
        Conv2D(filters[1], kernels[1], activation="relu"),
        MaxPooling2D(2),
    ]
    model = Network(shape, [*layers, Flatten(), Dense(data.classes, activation=output_activation("softmax"))])
    q.given(model=model, padding=padding, kernels=kernels, filters=filters, classes=data.classes)
    q.show(data=data, shape=shape, rows=model.rows, counts=list(map(explain_count, layers, model.rows)))

    axes = q.framework.shape((gettext("height"), gettext("width"), gettext("channels")))
    q.shape("pooled", model.rows[1].batch_output, names=[gettext("batch"), *axes], batch=q.framework.batch)
    if padding == "valid":
        halved = q.framework.shape((shape[0] // 2, shape[1] // 2, filters[0]))
        q.mistake("shape-unchanged", (q.framework.batch, *halved))
    q.mistake("channels-last", with_channels_last(model.rows[1]))

    height, channels = (
        ("pooled[2]", "pooled[1]") if q.framework.channels_first else ("pooled[1]", "pooled[-1]")
    )
    q.let("side", f"pool_size(conv_size({height}, kernels[1]), 2)")
    q.integer("flat", "side^2 * filters[1]")
    q.mistake("shape-unchanged", f"pool_size({height}, 2)^2 * filters[1]")

    q.integer("first", model.rows[0].params)
    q.mistake("forgot-bias", model.rows[0].params - filters[0])

    q.integer("second", f"conv_params(kernels[1], {channels}, filters[1])")
    q.mistake("forgot-channels", "conv_params(kernels[1], 1, filters[1])")
    q.mistake("forgot-bias", "conv_params(kernels[1], filters[0], filters[1], False)")

    q.integer("total", "first + second + dense_params(flat, classes)")
    q.mistake("layer-left-out", "first + second")


def ask_about_model(q: Draft, model: Network) -> None:
    convolutions, pools = layers_of(model, "Conv2D"), layers_of(model, "MaxPooling2D", "AveragePooling2D")
    flattens = layers_of(model, "Flatten")
    conv = q.framework.layer_name("Conv2D")
    q.require_model(
        convolutions and pools and len(flattens) == 1, f"with {conv}, 2-D pooling and one Flatten"
    )
    q.require_model(None not in model.input_shape, "whose images have a known size")
    others = [row.kind for row in model.rows if "Conv" in row.kind and row.kind != "Conv2D"]
    q.require_model(not others, f"whose convolutions are all {conv}")
    q.given(model=model)
    asks = [ask_shape(q, "pooled", model, pools[0])]
    q.mistake("channels-last", with_channels_last(model.rows[pools[0]]))
    flatten = model.rows[flattens[0]]
    q.integer("flat", flatten.output_shape[0])
    known = pools[0] + 1 if q.asks("pooled") else 0
    asks.append(Ask("flat", "", shape_working(model, flattens[0], first=known)))
    counted = dict(zip(["first", "second"], convolutions, strict=False))
    asks += [ask_count(q, name, model, index) for name, index in counted.items()]
    q.show(asks=[*asks, ask_total(q, model, counted)])
