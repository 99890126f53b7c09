from quizprop import Draft
from quizprop.engine import Conv2D, Dense, Flatten, MaxPooling2D, Network
from quizprop.helpers.datasets import IMAGES, with_channels
from quizprop.helpers.working import explain_count


def build(q: Draft) -> None:
    data, padding = q.draw.choice(IMAGES), q.form.choice(["valid", "same"])
    shape, kernels = with_channels(data), [q.draw.choice([3, 5, 7]), q.draw.choice([3, 5])]
    filters = sorted(q.draw.sample([6, 8, 10, 12, 16, 20, 24, 32, 48, 64], 2))
    layers = [
        Conv2D(filters[0], kernels[0], padding=padding, activation="relu"),
        MaxPooling2D(2),
        Conv2D(filters[1], kernels[1], activation="relu"),
        MaxPooling2D(2),
    ]
    model = Network(shape, [*layers, Flatten(), Dense(data.classes, activation="softmax")])
    q.given(model=model, padding=padding, kernels=kernels, filters=filters, classes=data.classes)
    q.show(data=data, shape=shape, rows=model.rows, counts=list(map(explain_count, layers, model.rows)))

    kept = (None, shape[0] // 2, shape[1] // 2, filters[0]) if padding == "valid" else None
    names = ["batch", "height", "width", "channels"]
    q.shape("pooled", (None, *model.rows[1].output_shape), names=names, mistakes={"size-kept": kept})
    q.let("side", "pool_size(conv_size(pooled[1], kernels[1]), 2)")
    q.integer("flat", "side^2 * filters[1]", mistakes={"size-kept": "pool_size(pooled[1], 2)^2 * filters[1]"})
    q.integer("first", model.rows[0].params, mistakes={"forgot-bias": model.rows[0].params - filters[0]})
    slips = {
        "forgot-channels": "conv_params(kernels[1], 1, filters[1])",
        "forgot-bias": "conv_params(kernels[1], filters[0], filters[1], False)",
    }
    q.integer("second", "conv_params(kernels[1], pooled[-1], filters[1])", mistakes=slips)
    q.integer("total", "first + second + dense_params(flat, classes)", mistakes={"no-head": "first + second"})
