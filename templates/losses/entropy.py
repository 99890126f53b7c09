from quizprop import Draft
from quizprop.locale import gettext
from quizprop.questions.ranges import PROBABILITIES, pinnable


@pinnable(p=PROBABILITIES.list(2, 8), q=PROBABILITIES.list(2, 8))
def build(q: Draft) -> None:
    classes = q.form.choice([3, 4])
    q.given(p=q.draw.probabilities(classes), q=q.draw.probabilities(classes, step=0.1))

    q.number("h", "entropy_bits(p)", decimals=3, unit=gettext("bits"))
    q.mistake("nats-for-bits", "entropy(p)")
    q.mistake("unweighted-surprise", "-sum(log2(p))")

    q.number("cross", "cross_entropy_bits(p, q)", decimals=3, unit=gettext("bits"))
    q.mistake("nats-for-bits", "cross_entropy(p, q)")
    q.mistake("distributions-swapped", "cross_entropy_bits(q, p)")

    q.number("gap", "cross - h", decimals=3, unit=gettext("bits"))
    q.mistake("subtracted-backwards", "h - cross")
