from quizprop import Draft


def build(q: Draft) -> None:
    q.given(p=q.draw.decimal(0.1, 0.8, step=0.01))
    q.number("loss", "-log(p)", decimals=3)
