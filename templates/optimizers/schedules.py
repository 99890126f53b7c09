from quizprop import Draft


def build(q: Draft) -> None:
    every = q.draw.choice([200, 500, 1000, 2000])
    q.given(rate=q.draw.choice([0.01, 0.02, 0.05, 0.1, 0.2]), factor=q.draw.choice([0.5, 0.6, 0.7, 0.8]))
    q.given(every=every, t=every * q.draw.integer(25, 58) // 10, decay=q.draw.choice([0.5, 1.5, 2, 3]))
    q.require(q.givens["t"] % every >= every / 2, "rounding to the nearest should differ from rounding down")
    # No power of a factor is one over these, so the rate never lands on the bound.
    q.given(fall=q.draw.choice([10, 20, 50, 100]))
    smooth = "exponential_decay(rate, factor, t, every)"
    slips = {"not-floored": smooth, "rounded-up": "step_decay(rate, factor, t + every, every)"}
    q.number("stepped", "step_decay(rate, factor, t, every)", mistakes=slips)
    q.number("smooth", smooth, mistakes={"floored": "step_decay(rate, factor, t, every)"})
    slips = {"no-one": "rate / (decay * t / every)", "no-period": "inverse_time_decay(rate, decay, t)"}
    q.number("inverse", "inverse_time_decay(rate, decay, t, every)", mistakes=slips)
    q.let("cuts", "depth_to_pass(factor, 1 / fall)")
    q.integer("when", "cuts * every", mistakes={"cuts-only": "cuts", "one-cut-short": "(cuts - 1) * every"})
