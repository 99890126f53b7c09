from quizprop import Draft


def build(q: Draft) -> None:
    q.given(inputs=q.draw.choice([64, 100, 256, 784]), hidden=q.draw.choice([16, 32, 64, 128]))
    q.given(outputs=q.draw.integer(3, 10))
    q.let("first", "(inputs + 1) * hidden")
    q.let("second", "(hidden + 1) * outputs")
    q.integer("total", "first + second")
