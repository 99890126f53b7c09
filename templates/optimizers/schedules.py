from quizprop import Draft


def build(q: Draft) -> None:
    every = q.draw.choice([200, 500, 1000, 2000])
    q.given(rate=q.draw.choice([0.01, 0.02, 0.05, 0.1, 0.2]), factor=q.draw.choice([0.5, 0.6, 0.7, 0.8]))
    q.given(every=every, t=every * q.draw.integer(25, 58) // 10, decay=q.draw.choice([0.5, 1.5, 2, 3]))
    q.require(q.givens["t"] % every >= every / 2, "rounding to the nearest should differ from rounding down")
    # No power of a factor is one over these, so the rate never lands on the bound.
    q.given(fall=q.draw.choice([10, 20, 50, 100]))
    smooth = "exponential_decay(rate, factor, t, every)"
    q.number("stepped", "step_decay(rate, factor, t, every)")
    q.mistake("not-floored", smooth)
    q.mistake("rounded-up", "step_decay(rate, factor, t + every, every)")

    q.number("smooth", smooth)
    q.mistake("rounded-down", "step_decay(rate, factor, t, every)")

    q.number("inverse", "inverse_time_decay(rate, decay, t, every)")
    q.mistake("decay-without-one", "rate / (decay * t / every)")
    q.mistake("no-period", "inverse_time_decay(rate, decay, t)")

    q.let("cuts", "depth_to_pass(factor, 1 / fall)")
    q.integer("when", "cuts * every")
    q.mistake("cuts-for-updates", "cuts")
    q.mistake("one-step-short", "(cuts - 1) * every")
