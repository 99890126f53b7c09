from quizprop import Draft
from quizprop.questions.ranges import NUMBER, POSITIVE, between, pinnable


@pinnable(z=NUMBER, eps=between(0, 0.1), moving_mean=NUMBER, moving_var=POSITIVE, gamma=NUMBER, beta=NUMBER)
def build(q: Draft) -> None:
    q.given(z=q.draw.integers(-4, 12, size=3, distinct=True))
    q.given(eps=q.pinned("eps", q.framework.defaults["normalization"]["epsilon"]))
    q.given(moving_mean=q.draw.decimal(1, 6, step=0.5), moving_var=q.draw.integer(2, 16))
    q.given(gamma=q.draw.choice([0.5, 1.5, 2, 2.5, 3]), beta=q.draw.integer(-3, 3, nonzero=True))

    q.array("z_norm", "normalize(z, moving_mean, moving_var, eps)", decimals=3)
    q.mistake("batch-statistics", "batch_norm(z, 1, 0, eps)")
    q.mistake("variance-for-sd", "(z - moving_mean) / (moving_var + eps)")

    q.array("out", "scale_shift(z_norm, gamma, beta)", decimals=2)
    q.mistake("gamma-beta-swapped", "scale_shift(z_norm, beta, gamma)")

    q.number("slope", "gamma / sqrt(moving_var + eps)", decimals=3)
    q.mistake("variance-for-sd", "gamma / (moving_var + eps)")

    q.number("offset", "beta - slope * moving_mean", decimals=2)
    q.mistake("mean-unscaled", "beta - moving_mean")
