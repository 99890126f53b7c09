from quizprop import Draft
from quizprop.questions.ranges import LABEL, NUMBER, SHARE, pinnable, whole


@pinnable(units=whole(1, 100_000), rate=SHARE, a=NUMBER.list(2, 10), mask=LABEL.list(2, 10))
def build(q: Draft) -> None:
    size = q.form.choice([5, 6])
    dropped = min(q.draw.integer(1, 3), size - 1)
    q.given(
        units=q.draw.integer(40, 400, step=20),
        rate=q.draw.choice([0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.6]),
        a=q.draw.decimals(0.2, 4, size, distinct=True),
        mask=q.draw.shuffled([0] * dropped + [1] * (size - dropped)),
    )

    units, rate = q.givens["units"], q.givens["rate"]
    q.require(units >= size, "the layer must have a unit for each output that is listed")
    # Drawn units come in twenties and drawn rates in twentieths, so this is the same on every paper.
    if units % 20 == 0 and round(20 * rate, 9) % 1 == 0:
        q.integer("kept", "units * keep_probability(rate)")
    else:
        q.number("kept", "units * keep_probability(rate)", decimals=2)
    q.mistake("keep-rate", "units * rate")

    q.number("scale", "dropout_scale(rate)", decimals=3, unit="×")
    q.mistake("keep-rate", "1 / rate")
    q.mistake("dropout-scaled-down", "keep_probability(rate)")

    q.array("training", "a * mask * scale", decimals=2)
    q.mistake("dropout-not-scaled", "a * mask")

    q.array("inference", "a", decimals=2)
    q.mistake("dropout-scaled-down", "a * keep_probability(rate)")
    q.mistake("dropout-at-inference", "a * scale")
