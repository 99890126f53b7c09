from quizprop import Draft
from quizprop.questions.ranges import NUMBER, SHARE, above, between, pinnable, whole


@pinnable(
    t=whole(1, 1000),
    beta1=SHARE,
    beta2=SHARE,
    m_old=NUMBER,
    v_old=between(0, 10_000),
    g=NUMBER,
    w=NUMBER,
    rate=above(0, 10),
)
def build(q: Draft) -> None:
    # With 0.999, five working digits would leave only three in 1 - beta2^t.
    t, beta1, beta2 = q.draw.integer(2, 5), q.draw.choice([0.8, 0.9]), q.draw.choice([0.98, 0.99])
    # The stored moments are about what earlier gradients of this size would have left.
    earlier = q.draw.choice([-1, 1]) * q.draw.decimal(1, 4)
    m_old = round(0.9 * earlier * (1 - beta1 ** (t - 1)), 2)
    v_old = float(f"{earlier**2 * (1 - beta2 ** (t - 1)):.2g}")
    g = q.draw.decimal(1, 5, step=0.5) * (1 if earlier > 0 else -1)
    m_old, v_old, g = q.pinned("m_old", m_old), q.pinned("v_old", v_old), q.pinned("g", g)
    q.require(t > 1 or m_old == v_old == 0, "before the first step both moments are 0")
    q.require(v_old or g, "the second moment cannot stay 0")
    q.given(t=t, beta1=beta1, beta2=beta2, m_old=m_old, v_old=v_old, g=g)
    q.given(w=q.draw.decimal(-2, 2, nonzero=True), rate=q.draw.choice([0.01, 0.02, 0.05]))

    q.number("m", "moving_average(m_old, g, beta1)", decimals=3)
    q.mistake("average-weights-swapped", "moving_average(g, m_old, beta1)")

    q.number("v", "squares_average(v_old, g, beta2)", digits=4)
    q.mistake("not-squared", "moving_average(v_old, g, beta2)")
    q.mistake("wrong-beta", "squares_average(v_old, g, beta1)")

    for name, beta in (("m", "beta1"), ("v", "beta2")):
        q.number(f"{name}_hat", f"bias_correct({name}, {beta}, t)", digits=3)
        q.mistake("correction-without-power", f"bias_correct({name}, {beta}, 1)")
        q.mistake("one-step-short", f"bias_correct({name}, {beta}, t - 1)")

    q.number("w_new", "adam_step(w, m_hat, v_hat, rate)", decimals=4)
    q.mistake("no-bias-correction", "adam_step(w, m, v, rate)")
    q.mistake("no-root", "adam_step(w, m_hat, v_hat^2, rate)")
    q.mistake("uphill", "adam_step(w, -m_hat, v_hat, rate)")
