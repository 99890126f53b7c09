from math import prod

from quizprop import Draft
from quizprop.engine import BatchNormalization, Dense, Layer, Network, ReLU
from quizprop.helpers.datasets import VECTORS
from quizprop.helpers.models import classifier, hidden_widths
from quizprop.helpers.own_model import ask_count, buffered_statistics, require_short_sum
from quizprop.helpers.working import layer_label
from quizprop.questions.ranges import pinnable, whole


@pinnable(widths=whole(1, 100_000).all_different())
def build(q: Draft) -> None:
    if q.model:
        ask_about_model(q, q.model)
        return
    head = q.form.choice(["plain", "batch-norm"])
    data = q.draw.choice(VECTORS)
    widths = q.pinned("widths", hidden_widths(q, 3))
    q.require(data.classes not in widths, "the prompts name layers by their widths")
    hidden: list[Layer] = [Dense(units, activation="relu", trainable=False) for units in widths[:2]]
    hidden.append(Dense(widths[2], use_bias=False))
    if head == "batch-norm":
        hidden.append(BatchNormalization())
    model = classifier(data, [*hidden, ReLU()])
    first, second, new = (row.params for row in model.rows[:3])
    statistics = model.non_trainable - first - second  # batch normalization's, if they are parameters
    buffered = buffered_statistics(model)
    q.given(model=model, widths=widths, head=head)
    q.show(data=data, statistics=statistics)

    q.integer("new", new)
    q.mistake("needless-bias", "dense_params(widths[1], widths[2])")

    q.integer("trainable", f"new + {model.trainable - new}")
    q.mistake("frozen-counted", model.total)
    if statistics:
        q.mistake("statistics-trained", model.trainable + statistics)
    if buffered:
        q.mistake("statistics-as-parameters", model.trainable + buffered)

    q.integer("fixed", model.non_trainable)
    q.mistake("biases-not-frozen", model.non_trainable - sum(widths[:2]))
    if statistics:
        q.mistake("statistics-trained", first + second)
    if buffered:
        q.mistake("statistics-as-parameters", model.non_trainable + buffered)

    q.integer("tuned", f"trainable + {second}")
    q.mistake("layer-left-out", second)


def ask_about_model(q: Draft, model: Network) -> None:
    frozen = [
        index for index, row in enumerate(model.rows) if row.params and not model.layers[index].trainable
    ]
    trained = [index for index, row in enumerate(model.rows) if row.trainable]
    q.require_model(frozen and trained, "in which some layers with parameters are frozen, and some are not")
    require_short_sum(q, model)
    q.given(model=model)
    new = ask_count(q, "new", model, trained[0])
    q.integer("trainable", f"new + {model.trainable - model.rows[trained[0]].params}")
    q.mistake("frozen-counted", model.total)
    q.integer("fixed", model.non_trainable)
    if buffered := buffered_statistics(model):
        q.mistake("statistics-as-parameters", model.non_trainable + buffered)

    layer, row = model.layers[frozen[-1]], model.rows[frozen[-1]]
    gained = sum(prod(shape) for weight, shape in row.weight_shapes.items() if weight not in layer.statistics)
    q.integer("tuned", f"trainable + {gained}")
    q.mistake("layer-left-out", gained)
    q.show(asks=[new], thawed=layer_label(row), gained=gained)
    q.show(rows=[(layer_label(row), row) for row in model.rows if row.params])
