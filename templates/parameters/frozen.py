from quizprop import Draft
from quizprop.engine import BatchNormalization, Dense, Layer, ReLU
from quizprop.helpers.datasets import VECTORS
from quizprop.helpers.models import classifier, hidden_widths


def build(q: Draft) -> None:
    head = q.form.choice(["plain", "batch-norm"])
    data, widths = q.draw.choice(VECTORS), hidden_widths(q, 3)
    q.require(data.classes not in widths, "the prompts name layers by their widths")
    hidden: list[Layer] = [Dense(units, activation="relu", trainable=False) for units in widths[:2]]
    hidden += [Dense(widths[2], use_bias=False), *([BatchNormalization()] if head != "plain" else []), ReLU()]
    model = classifier(data, hidden)
    first, second, new = (row.params for row in model.rows[:3])
    statistics = model.non_trainable - first - second
    q.given(model=model, widths=widths, head=head)
    q.show(data=data, statistics=statistics)

    q.integer("new", new, mistakes={"with-bias": "dense_params(widths[1], widths[2])"})
    slips = {
        "frozen-counted": model.total,
        "statistics-trained": model.trainable + statistics if statistics else None,
    }
    q.integer("trainable", f"new + {model.trainable - new}", mistakes=slips)
    slips = {"biases-free": model.non_trainable - sum(widths[:2])}
    slips["statistics-trained"] = first + second if statistics else None
    q.integer("fixed", model.non_trainable, mistakes=slips)
    q.integer("tuned", f"trainable + {second}", mistakes={"layer-alone": second})
