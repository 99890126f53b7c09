from quizprop import Draft
from quizprop.engine.symbolic import derivative, expression

MIDDLES = ["tanh(u)", "sigmoid(u)", "exp(-u)", "ln(1 + u^2)", "u^3"]
SMALL = (0.1, 0.7)  # keeps the activation away from saturation, where wrong formulas would agree


def build(q: Draft) -> None:
    middle = q.form.choice(MIDDLES)
    u = f"{q.draw.integer(2, 5)}*w*x + {q.draw.integer(-3, 3, nonzero=True)}"
    a = f"{q.draw.integer(2, 5)}*{middle}"
    error, penalty = f"(a - {q.draw.integer(1, 9)})^2", f"{q.draw.integer(2, 6)}*w^2"
    loss = f"{error} + {penalty}"
    q.given(middle=middle, graph={"u": u, "a": a, "L": loss})

    by_a, by_u, by_w = derivative(loss, "a"), derivative(a, "u"), derivative(u, "w")
    q.formula("dl_da", by_a.text, variables={"a": (-2, 2)}, source=error)
    q.mistake("factor-2", f"({by_a.text}) / 2")

    q.formula("da_du", by_u.text, variables={"u": (-2, 2)}, allow=["sigmoid"], source=a)

    # The factors stay apart, as a student would write them.
    outer = f"({expression(by_a.text, a=a, u=u).text})"
    inner = f"({expression(by_u.text, u=u).text})"
    path, direct = f"{outer} * {inner} * {by_w.text}", derivative(penalty, "w")
    links = f"substitute(dl_da, a={a.replace('u', f'({u})')}) * substitute(da_du, u={u})"
    q.formula(
        "dl_dw",
        f"{path} + {direct.text}",
        variables={"w": SMALL, "x": SMALL},
        allow=["sigmoid"],
        follows=f"{links} * {by_w.text} + {direct.text}",
        weight=2,
    )
    q.mistake("one-path", path)
    q.mistake("inner-left-out", f"{outer} * {inner} + {direct.text}")
    q.mistake("slope-left-out", f"{outer} * {by_w.text} + {direct.text}")

    q.show(u=expression(u), a=expression(a), error=expression(error), penalty=expression(penalty))
    q.show(by_a=by_a, by_u=by_u, by_w=by_w, direct=direct)
