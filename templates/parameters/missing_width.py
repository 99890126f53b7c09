from quizprop import Draft
from quizprop.engine.neurons import dense_params
from quizprop.helpers.datasets import VECTORS
from quizprop.helpers.models import hidden_widths


def build(q: Draft) -> None:
    data, (first, second) = q.draw.choice(VECTORS), hidden_widths(q, 2)
    counts = [dense_params(data.features, first), dense_params(first, second)]
    budget = q.draw.integer(10_000, 100_000, step=5_000)
    q.given(inputs=data.features, classes=data.classes, counts=counts, budget=budget)
    q.require(data.classes not in (first, second), "no width should be a printed number")
    q.show(data=data)

    unbiased = round(counts[0] / data.features)
    slips = {"forgot-bias": unbiased if unbiased != first else None}
    q.integer("first", "dense_units(counts[0], inputs)", mistakes=slips)
    q.integer("second", "dense_units(counts[1], first)")
    slips = {"incoming-only": "inputs + 1", "forgot-bias": "inputs + classes"}
    q.integer("each", "dense_params(inputs, 1) + classes", mistakes=slips)
    slips = {"rounded-up": "ceil((budget - classes) / each)"}
    q.integer("widest", "(budget - classes) // each", mistakes=slips)
