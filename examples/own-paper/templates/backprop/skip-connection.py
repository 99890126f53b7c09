from quizprop import Draft
from quizprop.questions.figures import Column, Diagram


def build(q: Draft) -> None:
    x = q.draw.integer(2, 5)
    u, v = q.draw.decimal(0.2, 0.9), q.draw.decimal(-0.9, 0.9, nonzero=True)
    q.given(x=x, u=u, v=v, y=q.draw.integer(1, 6))

    columns = [
        Column(1, "Input", names=["$x$"]),
        Column(1, "Hidden\n$h = \\mathrm{ReLU}(u x)$", names=["$h$"], weights=[[f"$u = {u}$"]]),
        Column(1, "Output\n$\\hat{y} = v h + x$", names=[r"$\hat{y}$"], weights=[[f"$v = {v}$"]]),
    ]
    q.figure(
        "block",
        Diagram(columns, f"A chain from x to h with the weight u = {u}, and on to the output with v = {v}"),
    )

    q.let("h", "u * x")
    out = q.number("out", "v * h + x", decimals=2)
    q.mistake("forgot-skip", "v * h")
    q.require(abs(out - q.givens["y"]) >= 0.5, "the output must miss the target")

    q.number("du", "(out - y) * v * x", digits=3)
    q.mistake("forgot-input", "(out - y) * v")
    q.mistake("error-reversed", "(y - out) * v * x")

    q.number("dx", "(out - y) * (v * u + 1)", digits=3)
    q.mistake("forgot-skip", "(out - y) * v * u")
