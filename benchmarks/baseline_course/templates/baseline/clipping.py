from quizprop import Draft


def build(q: Draft) -> None:
    q.given(scale=q.draw.integer(2, 6), limit=q.draw.integer(1, 5))
    q.number("first", "0.6 * limit", decimals=2)
