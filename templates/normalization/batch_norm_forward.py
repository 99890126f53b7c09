from quizprop import Draft
from quizprop.questions.ranges import NUMBER, POSITIVE, between, pinnable


@pinnable(z=NUMBER.list(2, 10), gamma=POSITIVE, beta=NUMBER, eps=between(0, 0.1))
def build(q: Draft) -> None:
    size = q.form.choice([4, 5])
    q.given(
        z=q.draw.integers(-6, 12, size=size, distinct=True),
        gamma=q.draw.choice([0.5, 1.5, 2, 3]),
        beta=q.draw.integer(-3, 3, nonzero=True),
        eps=q.pinned("eps", q.framework.defaults["normalization"]["epsilon"]),
    )

    q.number("mu", "mean(z)", decimals=2)

    var = q.number("var", "mean((z - mu)^2)", decimals=2)
    q.require(var > 10 * q.givens["eps"], "the values must vary by much more than epsilon")
    q.mistake("n-minus-one", "sum((z - mu)^2) / (len(z) - 1)")
    q.mistake("sd-for-variance", "sqrt(mean((z - mu)^2))")

    q.array("z_norm", "normalize(z, mu, var, eps)", decimals=3)
    q.mistake("variance-for-sd", "(z - mu) / (var + eps)")

    q.array("out", "scale_shift(z_norm, gamma, beta)", decimals=2)
    q.mistake("gamma-beta-swapped", "scale_shift(z_norm, beta, gamma)")
