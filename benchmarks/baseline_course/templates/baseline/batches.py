from quizprop import Draft


def build(q: Draft) -> None:
    q.given(rows=q.draw.integer(10_000, 60_000, step=1000), batch=q.draw.choice([32, 64, 128]))
    q.integer("steps", "ceil(rows / batch)")
