from quizprop import Draft
from quizprop.engine.neurons import dense_params
from quizprop.helpers.datasets import VECTORS, described
from quizprop.helpers.models import hidden_widths
from quizprop.helpers.own_model import plain_dense_widths
from quizprop.questions.ranges import pinnable, whole


@pinnable(inputs=whole(1, 100_000), classes=whole(2, 10_000), counts=whole(2, 10**9), budget=whole(10, 10**9))
def build(q: Draft) -> None:
    data = q.draw.choice(VECTORS)
    first, second = hidden_widths(q, 2)
    inputs, classes = q.pinned("inputs", data.features), q.pinned("classes", data.classes)
    if q.model:
        inputs, first, second, classes = plain_dense_widths(q, q.model, fewest=3, most=3)
    data = described(inputs, classes, None if q.model else data)
    counts = q.pinned("counts", [dense_params(inputs, first), dense_params(first, second)])
    first = counts[0] // (inputs + 1)
    second = counts[1] // (first + 1)
    q.require(
        counts == [dense_params(inputs, first), dense_params(first, second)], "no widths give those counts"
    )
    budget = q.pinned(
        "budget", q.draw.integer(10_000, 100_000, step=5_000) * max((inputs + classes) // 2000, 1)
    )
    q.require(budget > inputs + 2 * classes, "the budget must pay for one hidden unit")
    q.given(inputs=data.features, classes=data.classes, counts=counts, budget=budget)
    q.prefer(data.classes not in (first, second), "no width should be a printed number")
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
