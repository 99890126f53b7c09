from quizprop import Draft
from quizprop.locale import gettext
from quizprop.questions.ranges import NUMBER, pinnable, whole


@pinnable(units=whole(2, 1000), w=NUMBER, b=NUMBER, x=NUMBER, y=NUMBER)
def build(q: Draft) -> None:
    zero = q.form.choice(["zero", "equal"]) == "zero"
    q.given(start="zero" if zero else "equal", units=q.draw.integer(3, 8))
    q.given(w=0 if zero else q.draw.decimal(0.1, 0.5), b=q.draw.decimal(-0.9, 0.9, nonzero=True))
    q.given(x=q.draw.integers(-2, 3, size=2, distinct=True, nonzero=True), y=q.draw.integer(-4, 6))
    q.prefer(sum(q.givens["x"]) != 0, "the inputs should not cancel")

    q.number("h", "sigmoid(w * sum(x) + b)", decimals=3)
    q.mistake("no-activation", "w * sum(x) + b")

    prediction = q.number("y_hat", "units * w * h + b", decimals=3)
    if not zero:
        q.mistake("one-hidden-unit", "w * h + b")
    q.prefer(abs(prediction - q.givens["y"]) > 0.5, "the prediction should be clearly wrong")

    q.number("loss", "squared_error(y, y_hat)", decimals=2)

    q.let("delta", "squared_error_gradient(y, y_hat)")
    q.number("grad_out", "delta * h", decimals=2)
    q.mistake("factor-2", "delta * h / 2")

    names = [gettext("weight {number}", number=number) for number in (1, 2)]
    q.array("grad_in", "delta * w * sigmoid_slope_from_output(h) * x", decimals=3, names=names)
    q.mistake("weight-left-out", "delta * sigmoid_slope_from_output(h) * x")

    q.choice("later", "same")
    q.mistake("data-breaks-symmetry", "apart")
    q.mistake("nothing-moves", "frozen")
