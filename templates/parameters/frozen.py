from quizprop import Draft
from quizprop.engine import BatchNormalization, Dense, Layer, ReLU
from quizprop.helpers.datasets import VECTORS
from quizprop.helpers.models import classifier, hidden_widths


def build(q: Draft) -> None:
    head = q.form.choice(["plain", "batch-norm"])
    data = q.draw.choice(VECTORS)
    widths = hidden_widths(q, 3)
    q.require(data.classes not in widths, "the prompts name layers by their widths")
    hidden: list[Layer] = [Dense(units, activation="relu", trainable=False) for units in widths[:2]]
    hidden.append(Dense(widths[2], use_bias=False))
    if head == "batch-norm":
        hidden.append(BatchNormalization())
    model = classifier(data, [*hidden, ReLU()])
    first, second, new = (row.params for row in model.rows[:3])
    statistics = model.non_trainable - first - second  # batch normalization's, if there is any
    q.given(model=model, widths=widths, head=head)
    q.show(data=data, statistics=statistics)

    q.integer("new", new)
    q.mistake("needless-bias", "dense_params(widths[1], widths[2])")

    q.integer("trainable", f"new + {model.trainable - new}")
    q.mistake("frozen-counted", model.total)
    if statistics:
        q.mistake("statistics-trained", model.trainable + statistics)

    q.integer("fixed", model.non_trainable)
    q.mistake("biases-not-frozen", model.non_trainable - sum(widths[:2]))
    if statistics:
        q.mistake("statistics-trained", first + second)

    q.integer("tuned", f"trainable + {second}")
    q.mistake("layer-left-out", second)
