import numpy as np

from quizprop import Draft
from quizprop.engine.data import one_hot
from quizprop.locale import gettext
from quizprop.questions.ranges import PROBABILITIES, pinnable, whole


@pinnable(p=PROBABILITIES.list(3, 6), y=whole(0, 5))
def build(q: Draft) -> None:
    examples, classes = 3, q.form.choice([3, 4])
    labels_as = q.form.choice(["one-hot", "integers"])
    p = np.array([q.draw.probabilities(classes) for _ in range(examples)])
    labels = q.draw.integers(0, classes - 1, size=examples, distinct=True)
    q.require(labels.max() < classes, "each label must be below the number of classes")
    q.prefer(len(set(p.argmax(axis=1))) > 1, "the model should not always predict one class")
    q.prefer(0 < np.sum(p.argmax(axis=1) == labels) < examples, "the model should be right only sometimes")
    q.given(p=p, y=one_hot(labels, classes) if labels_as == "one-hot" else labels, labels_as=labels_as)

    names = [gettext("example {number}", number=number) for number in (1, 2, 3)]
    q.array("p_true", p[range(examples), labels], decimals=2, names=names)
    q.mistake("predicted-for-true-class", p.max(axis=1))

    q.array("losses", "-ln(p_true)", decimals=3, unit=gettext("nats"), names=names)
    q.mistake("log-base-10", "-log10(p_true)")
    q.mistake("log-base-2", "-log2(p_true)")
    q.mistake("log-sign", "ln(p_true)")
    takes_logits = q.framework.takes_logits
    q.mistake("activation-twice", "ln(sum(exp(p), 1)) - p_true" if takes_logits else None)

    q.number("loss", "mean(losses)", decimals=3, unit=gettext("nats"))
    q.mistake("sum-for-mean", "sum(losses)")

    if takes_logits:
        q.number("twice", "ln(sum(exp(p[0]))) - p_true[0]", decimals=3, unit=gettext("nats"))
        q.mistake("loss-takes-probabilities", "-ln(p_true[0])")
