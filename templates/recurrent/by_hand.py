from quizprop import Draft
from quizprop.questions.ranges import NUMBER, between, pinnable


@pinnable(x=NUMBER, w=NUMBER, u=NUMBER, b=NUMBER, h0=between(-1, 1))
def build(q: Draft) -> None:
    x = q.draw.decimals(-2, 2, 3, step=0.5, nonzero=True)
    u = q.draw.decimal(0.5, 1.5)
    q.given(x=x, w=q.draw.decimal(-0.9, 0.9, nonzero=True), u=u, b=q.draw.decimal(-0.3, 0.3, nonzero=True))
    q.given(h0=q.draw.decimal(-0.5, 0.5, nonzero=True))
    states = []
    for t in (1, 2, 3):
        inputs = f"x[{t - 1}], h{t - 1}, w, u, b"

        states.append(q.number(f"h{t}", f"rnn_step({inputs})", decimals=3))
        q.mistake("history-lost", f"rnn_step(x[{t - 1}], 0, w, u, b)")
        if t == 1:
            q.mistake("no-activation", f"rnn_sum({inputs})")
        q.prefer(0.1 < abs(states[-1]) < 0.85, "the unit is idle or saturated")

    q.number("gradient", "rnn_gradient([h1, h2, h3], u)", decimals=3)
    q.mistake("slope-left-out", "u^3")
    if u != 1:
        q.mistake("weight-left-out", "u * rnn_gradient([h1, h2, h3], 1)")
    q.show(states=states)
