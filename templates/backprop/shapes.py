from quizprop import Draft
from quizprop.helpers.datasets import VECTORS, described
from quizprop.helpers.models import hidden_widths
from quizprop.helpers.own_model import dense_widths
from quizprop.helpers.working import bias_count
from quizprop.questions.ranges import pinnable, whole


@pinnable(n=whole(1, 100_000), batch=whole(1, 100_000))
def build(q: Draft) -> None:
    data, batch = q.draw.choice(VECTORS), q.draw.choice([16, 32, 64, 128, 256])
    n = q.pinned("n", [data.features, *hidden_widths(q, 2), data.classes])
    data = described(n[0], n[-1], data)
    if q.model:
        n = dense_widths(q, q.model, fewest=2)
        q.require_model(
            all(bias_count(row) for row in q.model.rows if row.kind == "Dense"),
            f"whose {q.framework.layer_name('Dense')} layers have biases",
        )
        q.given(model=q.model)
        q.require(batch not in n or "batch" in q.pins, "equal sizes would hide a swap of axes")
    q.prefer(len({batch, *n}) == 5, "equal sizes would hide a swap of axes")
    i, j, k = (2 * q.draw.shuffled(range(1, len(n))))[:3]
    q.given(n=n, batch=batch, layers=[i, j, k])
    q.show(data=data, i=i, j=j, k=k)

    kernel = q.shape("kernel", q.framework.weight_shape((n[i - 1], n[i])))
    q.mistake("transposed", kernel[::-1])

    q.shape("dz", (batch, n[j]))
    q.mistake("batch-last", (n[j], batch))
    q.mistake("no-batch-axis", (n[j],))

    dw = q.shape("dw", q.framework.weight_shape((n[k - 1], n[k])))
    q.mistake("transposed", dw[::-1])
    q.mistake("needless-batch-axis", (batch, *dw))

    q.shape("db", "(kernel[0],)" if q.framework.outputs_first else "(kernel[-1],)")
    q.mistake("needless-batch-axis", (batch, n[i]))

    q.choice("product", "plain" if q.framework.outputs_first else "right")
    q.mistake("kernel-for-input-gradient", "kernel")
    if q.framework.outputs_first:
        q.mistake("transposed", "right")
