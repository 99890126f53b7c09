from quizprop import Draft
from quizprop.helpers.datasets import VECTORS
from quizprop.helpers.models import hidden_widths, relu_classifier
from quizprop.locale import gettext


def build(q: Draft) -> None:
    data = q.draw.choice(VECTORS)
    hidden = hidden_widths(q, q.form.choice([2, 3]))
    shown_as = q.form.choice(["code", "diagram"])
    model = relu_classifier(data, hidden)
    q.given(model=model, widths=[data.features, *hidden, data.classes], shown_as=shown_as)
    if shown_as == "diagram":
        q.figure("diagram", model)

    names = [*["first", "second", "third"][: len(hidden)], "output"]
    titles = {
        "first": gettext("first hidden layer"),
        "second": gettext("second hidden layer"),
        "third": gettext("third hidden layer"),
        "output": gettext("output layer"),
    }
    layers = []
    for name, row in zip(names, model.rows, strict=True):
        inputs, units = row.input_shape[0], row.output_shape[0]
        params = q.integer(name, f"dense_params({inputs}, {units})")
        q.mistake("forgot-bias", inputs * units)
        q.mistake("one-bias-per-layer", inputs * units + 1)
        title = titles[name]
        layers.append({"name": name, "title": title, "inputs": inputs, "units": units, "params": params})
    q.show(data=data, layers=layers)

    total = " + ".join(names)
    q.integer("total", total)
    q.mistake("forgot-bias", model.total - sum(hidden) - data.classes)
    q.mistake("input-as-layer", f"{total} + widths[0]")
