from quizprop import Draft
from quizprop.helpers.datasets import VECTORS
from quizprop.helpers.models import hidden_widths


def build(q: Draft) -> None:
    data, batch = q.draw.choice(VECTORS), q.draw.choice([16, 32, 64, 128, 256])
    n = [data.features, *hidden_widths(q, 2), data.classes]
    q.require(len({batch, *n}) == 5, "equal sizes would hide a swap of axes")
    i, j, k = q.draw.shuffled([1, 2, 3])
    q.given(n=n, batch=batch, layers=[i, j, k])
    q.show(data=data, i=i, j=j, k=k)

    q.shape("kernel", (n[i - 1], n[i]))
    q.mistake("transposed", (n[i], n[i - 1]))

    q.shape("dz", (batch, n[j]))
    q.mistake("batch-last", (n[j], batch))
    q.mistake("no-batch-axis", (n[j],))

    q.shape("dw", (n[k - 1], n[k]))
    q.mistake("transposed", (n[k], n[k - 1]))
    q.mistake("needless-batch-axis", (batch, n[k - 1], n[k]))

    q.shape("db", "(kernel[-1],)")
    q.mistake("needless-batch-axis", (batch, n[i]))

    q.choice("product", "right")
    q.mistake("kernel-for-input-gradient", "kernel")
