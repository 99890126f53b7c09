import numpy as np

from quizprop import Draft
from quizprop.locale import gettext
from quizprop.questions.ranges import LABEL, between, pinnable


@pinnable(y=LABEL.list(2, 8), p=between(0.0001, 0.9999).list(2, 8))
def build(q: Draft) -> None:
    size = q.form.choice([4, 5])
    y = np.array(q.draw.shuffled([0, 0, 1, 1, q.draw.integer(0, 1), 0, 1, 0][:size]))
    # One prediction is on the wrong side of 0.5, so that its share of the loss stands out.
    p_true = q.draw.shuffled(
        [*q.draw.decimals(0.55, 0.95, size - 1, step=0.05), q.draw.decimal(0.05, 0.4, step=0.05)]
    )
    p = q.pinned("p", np.where(y, p_true, 1 - np.array(p_true)))
    q.given(task=q.draw.choice(["spam", "review", "fault"]), y=y, p=p)

    names = [gettext("example {number}", number=number) for number in range(1, size + 1)]
    q.array("losses", "binary_cross_entropy_each(y, p)", decimals=3, unit=gettext("nats"), names=names)
    q.mistake("zero-term-dropped", "-y * ln(p)")
    q.mistake("other-label", "-ln(p)")
    q.mistake("log-base-10", "binary_cross_entropy_each(y, p) / ln(10)")
    q.mistake("log-sign", "-binary_cross_entropy_each(y, p)")
    if q.framework.takes_logits:
        q.mistake("activation-twice", "binary_cross_entropy_each(y, sigmoid(p))")

    q.number("loss", "mean(losses)", decimals=3, unit=gettext("nats"))
    q.mistake("sum-for-mean", "sum(losses)")

    q.number("share", "percent(max(losses), sum(losses))", decimals=0, unit="%")
