from quizprop import Draft
from quizprop.locale import gettext
from quizprop.questions.ranges import NUMBER, above, pinnable


@pinnable(x=NUMBER, y=NUMBER, w=NUMBER, b=NUMBER, rate=above(0, 10))
def build(q: Draft) -> None:
    model = q.form.choice(["linear", "logistic"])
    linear = model == "linear"
    q.given(
        model=model,
        x=q.draw.integers(-2, 3, (3, 2), nonzero=True),
        y=q.draw.integers(-3, 5, 3) if linear else q.draw.shuffled([0, 1, q.draw.integer(0, 1)]),
        w=q.draw.decimals(-0.8, 0.8, 2, nonzero=True),
        b=q.draw.decimal(-0.5, 0.5, nonzero=True),
        rate=q.draw.choice([0.05, 0.1, 0.2] if linear else [0.2, 0.3, 0.5]),
    )
    q.require(linear or set(q.givens["y"]) <= {0, 1}, "a class label is 0 or 1")
    q.prefer(len({tuple(row) for row in q.givens["x"]}) == 3, "the examples should differ")
    q.let("z", "dense(x, w, b)")

    names = [gettext("example {number}", number=number) for number in (1, 2, 3)]
    if linear:
        q.array("y_hat", "z", decimals=2, names=names)
        q.mistake("forgot-bias", "z - b")
    else:
        q.array("y_hat", "sigmoid(z)", decimals=3, names=names)
        q.mistake("forgot-bias", "sigmoid(z - b)")

    dw, db = "linear_gradient(x, y_hat - y)", "mean(y_hat - y)"
    names = [r"$\partial L / \partial w_1$", r"$\partial L / \partial w_2$"]
    q.array("dw", dw, decimals=3, names=names)
    q.mistake("sum-for-mean", f"len(y) * {dw}")
    q.mistake("gradient-sign", f"-{dw}")

    q.number("db", db, decimals=3)
    q.mistake("sum-for-mean", f"len(y) * {db}")
    q.mistake("gradient-sign", f"-{db}")

    q.array(
        "new", "descent_step(concat(w, b), concat(dw, db), rate)", decimals=3, names=["$w_1$", "$w_2$", "$b$"]
    )
    q.mistake("uphill", "descent_step(concat(w, b), -concat(dw, db), rate)")
