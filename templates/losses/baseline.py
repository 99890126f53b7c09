from quizprop import Draft
from quizprop.locale import gettext
from quizprop.questions.ranges import above, between, pinnable, whole


@pinnable(classes=whole(2, 1_000_000), later=above(0, 7), rare=between(0.001, 0.999))
def build(q: Draft) -> None:
    classes = q.draw.choice([*range(5, 31), 36, 40, 43, 47, 50, 62, 80, 100, 120, 200, 1000])
    q.given(
        classes=classes,
        later=q.draw.decimal(0.15, 1.45, step=0.05),
        rare=q.draw.decimal(0.04, 0.3, step=0.01),
    )

    q.number("guess", "guessing_loss(classes)", decimals=3, unit=gettext("nats"))
    q.mistake("log-base-10", "log10(classes)")
    q.mistake("log-base-2", "log2(classes)")
    q.mistake("probability-for-loss", "1 / classes")

    q.number("p", "probability_from_loss(later)", decimals=3)
    q.mistake("power-of-10", "10^-later")
    q.mistake("complement", "1 - probability_from_loss(later)")

    q.number("prior", "binary_cross_entropy(rare, rare)", decimals=3, unit=gettext("nats"))
    q.mistake("even-guess", "guessing_loss(2)")
    q.mistake("zero-term-dropped", "-rare * ln(rare)")
