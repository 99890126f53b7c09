from math import log

from quizprop import Draft
from quizprop.questions.ranges import COUNT, POSITIVE, SHARE, above, pinnable


@pinnable(rate=above(0, 10), factor=SHARE, every=COUNT, t=COUNT, decay=POSITIVE, fall=above(1, 10_000))
def build(q: Draft) -> None:
    every = q.draw.choice([200, 500, 1000, 2000])
    q.given(rate=q.draw.choice([0.01, 0.02, 0.05, 0.1, 0.2]), factor=q.draw.choice([0.5, 0.6, 0.7, 0.8]))
    q.given(
        every=every,
        t=q.pinned("t", every * q.draw.integer(25, 58) // 10),
        decay=q.draw.choice([0.5, 1.5, 2, 3]),
    )
    q.prefer(q.givens["t"] % every >= every / 2, "rounding to the nearest should differ from rounding down")
    q.given(fall=q.draw.choice([10, 20, 50, 100]))
    crossing = -log(q.givens["fall"], q.givens["factor"])
    q.require(abs(crossing - round(crossing)) > 1e-6, "the rate would land exactly on the bound")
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
