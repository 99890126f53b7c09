from quizprop import Draft
from quizprop.engine.neurons import dense
from quizprop.locale import gettext
from quizprop.questions.figures import Column, Diagram
from quizprop.questions.ranges import NUMBER, pinnable


@pinnable(x=NUMBER, w=NUMBER, b=NUMBER, v=NUMBER, c=NUMBER, y=NUMBER)
def build(q: Draft) -> None:
    task = q.form.choice(["regression", "classification"])
    x = q.draw.integers(-2, 3, 2, nonzero=True, distinct=True)
    w, b = q.draw.decimals(-1, 1, (2, 2), nonzero=True), q.draw.decimals(-0.5, 0.5, 2, nonzero=True)
    v = q.draw.decimals(-1.5, 1.5, 2, nonzero=True)
    q.prefer(dense(x, w, b).prod() < -0.05, "one hidden unit should be on and the other off")
    y = q.draw.integer(-2, 3) if task == "regression" else q.draw.integer(0, 1)
    q.require(task == "regression" or y in (0, 1), "a class label is 0 or 1")
    q.given(task=task, x=x, w=w, b=b, v=v, c=q.draw.decimal(-0.5, 0.5, nonzero=True), y=y)

    q.array("z", "dense(x, w, b)", decimals=2, names=["$h_1$", "$h_2$"])
    q.mistake("forgot-bias", "dense(x, w)")

    q.array("h", "relu(z)", decimals=2, names=["$h_1$", "$h_2$"])
    q.mistake("absolute-for-relu", "abs(z)")

    q.number("out", "dense(h, v, c)", decimals=2)
    q.mistake("forgot-bias", "dense(h, v)")
    q.mistake("no-activation", "dense(z, v, c)")

    if task == "regression":
        q.number("loss", "squared_error(y, out)", decimals=3)
        q.mistake("needless-half", "squared_error(y, out) / 2")
    else:
        q.require(abs(q.values["out"]) < 10, "the sigmoid would be saturated")
        q.number("p", "sigmoid(out)", decimals=3)
        q.mistake("sign-of-exponent", "sigmoid(-out)")

        q.number("loss", "binary_cross_entropy(y, p)", decimals=3, unit=gettext("nats"))
        q.mistake("other-label", "binary_cross_entropy(1 - y, p)")
        q.mistake("log-base-10", "binary_cross_entropy(y, p) / ln(10)")

    into_hidden = [[f"{weight:.7g}".replace("-", "−") for weight in row] for row in w]
    into_output = [[f"{weight:.7g}".replace("-", "−")] for weight in v]
    columns = [
        Column(2, gettext("input"), ["x₁", "x₂"]),
        Column(2, "ReLU", ["h₁", "h₂"], into_hidden),
        Column(1, gettext("linear") if task == "regression" else gettext("sigmoid"), ["ŷ"], into_output),
    ]
    first, second, last = (", ".join(map(str, row)) for row in (*w, v))
    alt = gettext(
        "Weights to the two hidden units: {first} from x1, and {second} from x2. From them to the output: {last}",
        first=first,
        second=second,
        last=last,
    )
    q.figure("diagram", Diagram(columns, alt))
