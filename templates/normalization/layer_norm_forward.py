from quizprop import Draft
from quizprop.questions.ranges import NUMBER, between, pinnable


@pinnable(z=NUMBER.list(2, 8), eps=between(0, 0.1), gamma=NUMBER.list(2, 8), beta=NUMBER.list(2, 8))
def build(q: Draft) -> None:
    size = q.form.choice([4, 5])
    q.given(z=q.draw.integers(-5, 10, size=(2, size), distinct=True))
    q.given(eps=q.pinned("eps", q.framework.defaults["normalization"]["epsilon"]))
    q.given(gamma=q.draw.decimals(0.5, 3, size, step=0.5), beta=q.draw.integers(-2, 2, size=size))

    q.let("x", "z[0]")

    q.number("mu", "layer_mean(x)", decimals=2)
    q.mistake("no-axis", "mean(z)")

    q.number("var", "mean((x - mu)^2)", decimals=2)
    q.mistake("n-minus-one", "sum((x - mu)^2) / (len(x) - 1)")
    q.mistake("sd-for-variance", "sqrt(mean((x - mu)^2))")

    q.array("z_norm", "normalize(x, mu, var, eps)", decimals=3)
    q.mistake("variance-for-sd", "(x - mu) / (var + eps)")

    q.array("out", "scale_shift(z_norm, gamma, beta)", decimals=2)
    q.mistake("gamma-beta-swapped", "scale_shift(z_norm, beta, gamma)")
