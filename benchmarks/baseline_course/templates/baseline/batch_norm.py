from quizprop import Draft


def build(q: Draft) -> None:
    q.given(x=q.draw.integers(1, 12, 4, distinct=True), gamma=q.draw.integer(2, 3), beta=q.draw.integer(1, 4))
    q.number("mu", "mean(x)", decimals=2)
    q.number("variance", "mean((x - mu)^2)", decimals=2)
    q.number("output", "gamma * (x[3] - mu) / sqrt(variance) + beta", decimals=2)
