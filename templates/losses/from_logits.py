from quizprop import Draft
from quizprop.locale import gettext


def build(q: Draft) -> None:
    classes = q.form.choice([3, 4])
    q.given(z=q.draw.decimals(-1, 2, classes, distinct=True), label=q.draw.integer(0, classes - 1))

    q.let("y", "one_hot(label, len(z))")
    names = [gettext("class {number}", number=number) for number in range(classes)]
    q.array("p", "softmax(z)", decimals=3, names=names)
    q.mistake("sigmoid-for-softmax", "sigmoid(z)")

    q.number("loss", "sparse_cross_entropy(label, p)", decimals=2, unit=gettext("nats"))
    q.mistake("log-base-10", "-log10(p[label])")
    q.mistake("loss-over-all-classes", "-sum(ln(p))")

    q.array("gradient", "logits_gradient(y, p)", decimals=3, names=names)
    q.mistake("gradient-sign", "y - p")
    q.mistake("true-class-only", "y * (p - 1)")
