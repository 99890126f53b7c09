from quizprop import Draft
from quizprop.engine import Dense
from quizprop.helpers.datasets import VECTORS
from quizprop.helpers.models import classifier, hidden_widths

HIDDEN = ["first", "second", "third"]


def build(q: Draft) -> None:
    data = q.draw.choice(VECTORS)
    widths = [data.features, *hidden_widths(q, q.form.choice([2, 3])), data.classes]
    model = classifier(data, [Dense(units, activation="relu") for units in widths[1:-1]])
    q.given(model=model, widths=widths, shown_as=q.form.choice(["code", "diagram"]))
    if q.givens["shown_as"] == "diagram":
        q.figure("diagram", model)

    names = [*HIDDEN[: len(widths) - 2], "output"]
    layers = []
    for name, inputs, units in zip(names, widths, widths[1:], strict=False):
        slips = {"forgot-bias": inputs * units, "one-bias-per-layer": inputs * units + 1}
        params = q.integer(name, f"dense_params({inputs}, {units})", mistakes=slips)
        title = "output layer" if name == "output" else f"{name} hidden layer"
        layers.append({"name": name, "title": title, "inputs": inputs, "units": units, "params": params})
    total = " + ".join(names)
    slips_in_total = {"forgot-bias": model.total - sum(widths[1:]), "input-as-layer": f"{total} + widths[0]"}
    q.integer("total", total, mistakes=slips_in_total)
    q.show(data=data, layers=layers)
