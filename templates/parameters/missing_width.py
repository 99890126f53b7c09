from quizprop import Draft
from quizprop.engine.neurons import dense_params
from quizprop.helpers.datasets import VECTORS
from quizprop.helpers.models import hidden_widths


def build(q: Draft) -> None:
    data = q.draw.choice(VECTORS)
    first, second = hidden_widths(q, 2)
    counts = [dense_params(data.features, first), dense_params(first, second)]
    budget = q.draw.integer(10_000, 100_000, step=5_000)
    q.given(inputs=data.features, classes=data.classes, counts=counts, budget=budget)
    q.require(data.classes not in (first, second), "no width should be a printed number")
    q.show(data=data)

    q.integer("first", "dense_units(counts[0], inputs)")
    unbiased = round(counts[0] / data.features)
    if unbiased != first:
        q.mistake("forgot-bias", unbiased)

    q.integer("second", "dense_units(counts[1], first)")

    q.integer("each", "dense_params(inputs, 1) + classes")
    q.mistake("incoming-only", "inputs + 1")
    q.mistake("forgot-bias", "inputs + classes")

    q.integer("widest", "(budget - classes) // each")
    q.mistake("rounded-up", "ceil((budget - classes) / each)")
