from quizprop import Draft
from quizprop.engine import Activation, BatchNormalization, Dense, Layer
from quizprop.helpers.datasets import IMAGES, VECTORS
from quizprop.helpers.models import classifier, hidden_widths
from quizprop.helpers.working import count_sum


def build(q: Draft) -> None:
    placement = q.form.choice(["before", "after", "input"])
    use_bias = q.form.choice([True, False]) or placement != "before"
    data, activation = q.draw.choice(VECTORS + IMAGES), q.draw.choice(["relu", "elu", "tanh"])
    hidden: list[Layer] = [BatchNormalization()] if placement == "input" else []
    for units in hidden_widths(q, 2):
        if placement == "before":
            hidden += [Dense(units, use_bias=use_bias), BatchNormalization(), Activation(activation)]
        else:
            hidden += [Dense(units, activation=activation), BatchNormalization()]
    model = classifier(data, hidden)
    q.given(model=model, placement=placement, use_bias=use_bias)

    features = [row.input_shape[-1] for row in model.rows if row.non_trainable]
    layers = zip(model.layers, model.rows, strict=True)
    counts = [(row.kind, count_sum(layer, row), row.params) for layer, row in layers if row.params]
    q.show(data=data, features=features, counts=counts)
    slips = {"two-per-feature": 2 * features[0], "four-per-layer": 4}
    first = q.integer("first", f"batch_norm_params({features[0]})", mistakes=slips)
    slips = {"two-per-feature": model.trainable, "no-normalization": model.trainable - model.non_trainable}
    q.integer("total", f"first + {model.total - first}", mistakes=slips)
    slips = {"all-trainable": 0, "none-trainable": 4 * sum(features)}
    q.integer("fixed", f"first / 2 + {model.non_trainable - first // 2}", mistakes=slips)
    q.integer("trainable", "total - fixed", mistakes={"all-trainable": "total"})
