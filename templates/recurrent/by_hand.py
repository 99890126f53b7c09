from quizprop import Draft


def build(q: Draft) -> None:
    x, u = q.draw.decimals(-2, 2, 3, step=0.5, nonzero=True), q.draw.decimal(0.5, 1.5)
    q.given(x=x, w=q.draw.decimal(-0.9, 0.9, nonzero=True), u=u, b=q.draw.decimal(-0.3, 0.3, nonzero=True))
    q.given(h0=q.draw.decimal(-0.5, 0.5, nonzero=True))
    states = []
    for t in (1, 2, 3):
        inputs = f"x[{t - 1}], h{t - 1}, w, u, b"
        slips = {
            "no-memory": f"rnn_step(x[{t - 1}], 0, w, u, b)",
            "no-tanh": f"rnn_sum({inputs})" if t == 1 else None,
        }
        states.append(q.number(f"h{t}", f"rnn_step({inputs})", decimals=3, mistakes=slips))
        q.require(0.1 < abs(states[-1]) < 0.85, "the unit is idle or saturated")
    slips = {"no-slopes": "u^3", "weight-once": "u * rnn_gradient([h1, h2, h3], 1)" if u != 1 else None}
    q.number("gradient", "rnn_gradient([h1, h2, h3], u)", decimals=3, mistakes=slips)
    q.show(states=states)
