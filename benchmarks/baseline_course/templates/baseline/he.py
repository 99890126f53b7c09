from quizprop import Draft


def build(q: Draft) -> None:
    q.given(fan_in=q.draw.choice([20, 25, 40, 50, 80, 100]))
    q.number("variance", "2 / fan_in", decimals=3)
