from quizprop import Draft


def build(q: Draft) -> None:
    q.given(z=q.draw.integers(-1, 2, 3, distinct=True), place=q.draw.integer(1, 3))
    q.number("p", "softmax(z)[place - 1]", decimals=3)
