from quizprop import Draft


def build(q: Draft) -> None:
    zero = q.form.choice(["zero", "equal"]) == "zero"
    q.given(start="zero" if zero else "equal", units=q.draw.integer(3, 8))
    q.given(w=0 if zero else q.draw.decimal(0.1, 0.5), b=q.draw.decimal(-0.9, 0.9, nonzero=True))
    q.given(x=q.draw.integers(-2, 3, size=2, distinct=True, nonzero=True), y=q.draw.integer(-4, 6))
    q.require(sum(q.givens["x"]) != 0, "the inputs should not cancel")

    q.number("h", "sigmoid(w * sum(x) + b)", decimals=3, mistakes={"no-activation": "w * sum(x) + b"})
    prediction = q.number(
        "y_hat", "units * w * h + b", decimals=3, mistakes={"one-unit": "w * h + b"} if not zero else {}
    )
    q.require(abs(prediction - q.givens["y"]) > 0.5, "the prediction should be clearly wrong")
    q.number("loss", "squared_error(y, y_hat)", decimals=2)
    q.let("delta", "squared_error_gradient(y, y_hat)")
    q.number("grad_out", "delta * h", decimals=2, mistakes={"factor-2": "delta * h / 2"})
    slips = {"weight-left-out": "delta * sigmoid_slope_from_output(h) * x"}
    q.array(
        "grad_in",
        "delta * w * sigmoid_slope_from_output(h) * x",
        decimals=3,
        names=["weight 1", "weight 2"],
        mistakes=slips,
    )
    q.choice("later", "same", mistakes={"data-breaks-symmetry": "apart", "nothing-moves": "frozen"})
