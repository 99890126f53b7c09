from quizprop import Draft
from quizprop.engine import Activation, BatchNormalization, Dense, Layer, Network
from quizprop.helpers.datasets import IMAGES, VECTORS
from quizprop.helpers.models import classifier, hidden_widths, weighted_layers
from quizprop.helpers.own_model import layers_of, require_short_sum
from quizprop.helpers.working import count_sum


def build(q: Draft) -> None:
    placement = q.form.choice(["before", "after", "input"])
    # Only a bias that goes straight into batch normalization is ever left out.
    use_bias = q.form.choice([True, False]) or placement != "before"
    data = q.draw.choice(VECTORS + IMAGES)
    activation = q.draw.choice(["relu", "elu", "tanh"])
    hidden: list[Layer] = [BatchNormalization()] if placement == "input" else []
    for units in hidden_widths(q, 2):
        if placement == "before":
            hidden += [Dense(units, use_bias=use_bias), BatchNormalization(), Activation(activation)]
        else:
            hidden += [Dense(units, activation=activation), BatchNormalization()]
    model = classifier(data, hidden)
    if q.model:
        model = suitable(q, q.model)
        q.given(model=model)
    else:
        q.given(model=model, placement=placement, use_bias=use_bias)

    features = [model.rows[index].features for index in layers_of(model, "BatchNormalization")]
    counts = [(row.type_name, count_sum(layer, row), row.params) for layer, row in weighted_layers(model)]
    q.show(data=data, features=features, counts=counts)
    if q.framework.counts_statistics:
        ask_with_statistics(q, model, features)
    else:
        ask_with_buffers(q, model, features)


def ask_with_statistics(q: Draft, model: Network, features: list[int]) -> None:
    """Declare the parts for a framework in which the statistics are parameters that are not trained."""
    first = q.integer("first", f"batch_norm_params({features[0]})")
    q.mistake("no-moving-statistics", 2 * features[0])
    q.mistake("four-per-layer", 4)

    # The next two are written with `first` in them, so that they follow through from a wrong count.
    q.integer("total", f"first + {model.total - first}")
    q.mistake("no-moving-statistics", model.trainable)
    q.mistake("no-normalization", model.trainable - model.non_trainable)

    q.integer("fixed", f"first / 2 + {model.non_trainable - first // 2}")
    q.mistake("statistics-trained", 0)
    q.mistake("none-trainable", 4 * sum(features))

    q.integer("trainable", "total - fixed")
    q.mistake("statistics-trained", "total")


def ask_with_buffers(q: Draft, model: Network, features: list[int]) -> None:
    """Declare the parts for a framework in which the statistics are not parameters."""
    first = q.integer("first", 2 * features[0])
    q.mistake("statistics-as-parameters", 4 * features[0])
    q.mistake("four-per-layer", 2)

    q.integer("total", f"first + {model.total - first}")
    q.mistake("statistics-as-parameters", model.total + 2 * sum(features))
    q.mistake("no-normalization", model.total - 2 * sum(features))

    q.integer("buffered", 2 * sum(features))
    q.mistake("parameters-as-buffers", 4 * sum(features))

    q.integer("saved", "total + buffered")
    q.mistake("buffers-not-saved", "total")


def suitable(q: Draft, model: Network) -> Network:
    norms = [model.rows[index] for index in layers_of(model, "BatchNormalization")]
    q.require_model(norms, f"with a {q.framework.layer_name('BatchNormalization')} layer")
    q.require_model(
        all({"gamma", "beta"} <= row.weight_shapes.keys() for row in norms),
        "whose batch normalization both scales and shifts",
    )
    q.require_model(
        all(row.buffers or row.non_trainable for row in norms), "whose batch normalization keeps statistics"
    )
    q.require_model(all(layer.trainable for layer, _ in weighted_layers(model)), "with no frozen layer")
    require_short_sum(q, model)
    return model
