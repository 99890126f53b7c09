from quizprop import Draft
from quizprop.locale import gettext
from quizprop.questions.ranges import between, pinnable, whole


@pinnable(z=between(-20, 20).list(2, 8), label=whole(0, 7))
def build(q: Draft) -> None:
    classes = q.form.choice([3, 4])
    q.given(z=q.draw.decimals(-1, 2, classes, distinct=True), label=q.draw.integer(0, classes - 1))

    q.require(q.givens["label"] < classes, "the label must be below the number of logits")
    q.let("y", "one_hot(label, len(z))")
    names = [gettext("class {number}", number=number) for number in range(classes)]
    p = q.array("p", "softmax(z)", decimals=3, names=names)
    q.require(p[q.givens["label"]] > 1e-6, "the true class's probability is too near 0")
    q.mistake("sigmoid-for-softmax", "sigmoid(z)")

    q.number("loss", "sparse_cross_entropy(label, p)", decimals=2, unit=gettext("nats"))
    q.mistake("log-base-10", "-log10(p[label])")
    q.mistake("loss-over-all-classes", "-sum(ln(p))")

    q.array("gradient", "logits_gradient(y, p)", decimals=3, names=names)
    q.mistake("gradient-sign", "y - p")
    q.mistake("true-class-only", "y * (p - 1)")
