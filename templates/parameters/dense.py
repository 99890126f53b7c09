from itertools import pairwise

from quizprop import Draft
from quizprop.helpers.datasets import VECTORS, described
from quizprop.helpers.models import hidden_widths, relu_classifier
from quizprop.helpers.own_model import plain_dense_widths
from quizprop.locale import gettext
from quizprop.questions.ranges import pinnable, whole


@pinnable(widths=whole(1, 100_000).list(3, 7))
def build(q: Draft) -> None:
    data = q.draw.choice(VECTORS)
    hidden = hidden_widths(q, q.form.choice([2, 3]))
    shown_as = q.form.choice(["code", "diagram"])
    widths = q.pinned("widths", [data.features, *hidden, data.classes])
    if q.model:
        widths, shown_as = plain_dense_widths(q, q.model, fewest=2, most=6), "code"
    q.require(q.model or widths[-1] > 1, "a softmax layer needs at least 2 units")
    data, hidden = described(widths[0], widths[-1], data), widths[1:-1]
    model = q.model or relu_classifier(data, hidden)
    q.given(model=model, widths=widths, shown_as=shown_as)
    if shown_as == "diagram":
        q.figure("diagram", model)

    names = [*["first", "second", "third", "fourth", "fifth"][: len(hidden)], "output"]
    titles = {
        "first": gettext("first hidden layer"),
        "second": gettext("second hidden layer"),
        "third": gettext("third hidden layer"),
        "fourth": gettext("fourth hidden layer"),
        "fifth": gettext("fifth hidden layer"),
        "output": gettext("output layer"),
    }
    layers = []
    for name, (inputs, units) in zip(names, pairwise(widths), strict=True):
        params = q.integer(name, f"dense_params({inputs}, {units})")
        q.mistake("forgot-bias", inputs * units)
        q.mistake("one-bias-per-layer", inputs * units + 1)
        title = titles[name]
        layers.append({"name": name, "title": title, "inputs": inputs, "units": units, "params": params})
    q.show(data=data, is_own=bool(q.model), layers=layers)

    total = " + ".join(names)
    q.integer("total", total)
    q.mistake("forgot-bias", model.total - sum(hidden) - data.classes)
    q.mistake("input-as-layer", f"{total} + widths[0]")
