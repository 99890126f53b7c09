from quizprop import Draft
from quizprop.questions.ranges import POSITIVE, SHARE, above, pinnable, whole


@pinnable(factor=SHARE, times=whole(2, 200), bound=SHARE, growth=above(1, 10), start=POSITIVE)
def build(q: Draft) -> None:
    q.given(
        factor=q.draw.decimal(0.72, 0.93, step=0.01),
        times=q.draw.integer(6, 14),
        bound=q.draw.choice([0.005, 0.002, 0.001, 0.0001]),
        growth=q.draw.decimal(1.2, 1.8, step=0.05),
        start=q.draw.decimal(0.2, 0.9),
    )
    q.number("left", "chain_product(factor, times)")
    q.mistake("multiplied-for-power", "factor * times")
    q.mistake("one-step-short", "chain_product(factor, times - 1)")

    q.number("lost", "percent_lost(left)", decimals=1, unit="%")
    q.mistake("complement", "100 * left")

    crossing = q.let("crossing", "ln(bound) / ln(factor)")
    q.require(abs(crossing - round(crossing)) > 1e-6, "the gradient would land exactly on the bound")
    q.prefer(0.05 < crossing % 1 < 0.95, "rounded logarithms could change the depth")
    q.integer("depth", "depth_to_pass(factor, bound)")
    q.mistake("rounded-down", "floor(crossing)")

    q.number("grown", "chain_product(growth, times, start)")
    q.mistake("multiplied-for-power", "start * growth * times")
