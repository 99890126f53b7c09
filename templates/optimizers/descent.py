from quizprop import Draft
from quizprop.questions.ranges import NUMBER, POSITIVE, above, pinnable


@pinnable(a=POSITIVE, best=NUMBER, floor_loss=NUMBER, w0=NUMBER, rate=above(0, 10))
def build(q: Draft) -> None:
    a, rate = q.draw.choice([1.5, 2, 2.5, 3, 4, 5]), q.draw.choice([0.05, 0.1, 0.15, 0.2, 0.3])
    best, w0 = q.draw.sample([number for number in range(-5, 9) if number], 2)
    q.prefer(a * rate < 1 and a * rate != 0.5, "the steps should converge, but not at once")
    q.given(a=a, best=best, floor_loss=q.draw.integer(1, 5), w0=w0, rate=rate)

    slope = "quadratic_gradient(w0, a, best)"
    q.number("g0", slope, decimals=1)
    q.mistake("factor-2", f"{slope} / 2")

    q.number("w1", "descent_step(w0, g0, rate)", decimals=2)
    q.mistake("uphill", "descent_step(w0, -g0, rate)")

    q.number("w2", "descent_step(w1, quadratic_gradient(w1, a, best), rate)", decimals=3)
    q.mistake("old-gradient", "descent_step(w1, g0, rate)")
    q.mistake("uphill", "descent_step(w1, -quadratic_gradient(w1, a, best), rate)")

    q.number("limit", "rate_limit(a)", decimals=3)
    q.mistake("no-overshoot", "rate_limit(a) / 2")
    q.mistake("factor-2", "2 * rate_limit(a)")
