from quizprop import Draft


def build(q: Draft) -> None:
    size = q.form.choice([5, 6])
    dropped = q.draw.integer(1, 3)
    q.given(
        units=q.draw.integer(40, 400, step=20),
        rate=q.draw.choice([0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.6]),
        a=q.draw.decimals(0.2, 4, size, distinct=True),
        mask=q.draw.shuffled([0] * dropped + [1] * (size - dropped)),
    )

    q.integer("kept", "units * keep_probability(rate)")
    q.mistake("keep-rate", "units * rate")

    q.number("scale", "dropout_scale(rate)", decimals=3, unit="×")
    q.mistake("keep-rate", "1 / rate")
    q.mistake("dropout-scaled-down", "keep_probability(rate)")

    q.array("training", "a * mask * scale", decimals=2)
    q.mistake("dropout-not-scaled", "a * mask")

    q.array("inference", "a", decimals=2)
    q.mistake("dropout-scaled-down", "a * keep_probability(rate)")
    q.mistake("dropout-at-inference", "a * scale")
