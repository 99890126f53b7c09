from quizprop import Draft


def build(q: Draft) -> None:
    q.given(training=q.draw.integer(97, 99), validation=q.draw.integer(65, 80))
    q.choice("remedy", "dropout")
