from quizprop import Draft
from quizprop.engine.neurons import dense
from quizprop.questions.figures import Column, Diagram


def build(q: Draft) -> None:
    task = q.form.choice(["regression", "classification"])
    x = q.draw.integers(-2, 3, 2, nonzero=True, distinct=True)
    w, b = q.draw.decimals(-1, 1, (2, 2), nonzero=True), q.draw.decimals(-0.5, 0.5, 2, nonzero=True)
    v = q.draw.decimals(-1.5, 1.5, 2, nonzero=True)
    q.require(dense(x, w, b).prod() < -0.05, "one hidden unit should be on and the other off")
    y = q.draw.integer(-2, 3) if task == "regression" else q.draw.integer(0, 1)
    q.given(task=task, x=x, w=w, b=b, v=v, c=q.draw.decimal(-0.5, 0.5, nonzero=True), y=y)

    slips = {"forgot-bias": "dense(x, w)"}
    q.array("z", "dense(x, w, b)", decimals=2, names=["$h_1$", "$h_2$"], mistakes=slips)
    q.array("h", "relu(z)", decimals=2, names=["$h_1$", "$h_2$"], mistakes={"absolute-value": "abs(z)"})
    slips = {"forgot-bias": "dense(h, v)", "relu-skipped": "dense(z, v, c)"}
    q.number("out", "dense(h, v, c)", decimals=2, mistakes=slips)
    if task == "regression":
        slips = {"halved": "squared_error(y, out) / 2"}
        q.number("loss", "squared_error(y, out)", decimals=3, mistakes=slips)
    else:
        q.number("p", "sigmoid(out)", decimals=3, mistakes={"sigmoid-sign": "sigmoid(-out)"})
        slips = {
            "other-label": "binary_cross_entropy(1 - y, p)",
            "log-base-10": "binary_cross_entropy(y, p) / ln(10)",
        }
        q.number("loss", "binary_cross_entropy(y, p)", decimals=3, unit="nats", mistakes=slips)

    into_hidden = [[f"{weight:g}".replace("-", "−") for weight in row] for row in w]
    into_output = [[f"{weight:g}".replace("-", "−")] for weight in v]
    columns = [
        Column(2, "input", ["x₁", "x₂"]),
        Column(2, "ReLU", ["h₁", "h₂"], into_hidden),
        Column(1, "linear" if task == "regression" else "sigmoid", ["ŷ"], into_output),
    ]
    alt = "Weights to the two hidden units: {} from x1, and {} from x2. From them to the output: {}"
    q.figure("diagram", Diagram(columns, alt.format(*(", ".join(map(str, row)) for row in (*w, v)))))
