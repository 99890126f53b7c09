from quizprop import Draft


def build(q: Draft) -> None:
    q.given(x=q.draw.integer(1, 3), w=q.draw.decimal(0.5, 1.5), y=q.draw.integer(0, 1))
    q.given(rate=q.draw.choice([0.1, 0.2, 0.5]))
    q.let("output", "sigmoid(w * x)")
    q.let("gradient", "(output - y) * x")
    q.number("stepped", "w - rate * gradient", decimals=3)
