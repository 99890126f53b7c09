from quizprop import Draft
from quizprop.questions.ranges import NUMBER, above, between, pinnable

PARAMETERS = ["w_1", "w_2", "b", "v", "c"]


@pinnable(x=NUMBER, y=between(0, 1), w=NUMBER, b=NUMBER, v=NUMBER, c=NUMBER, rate=above(0, 10))
def build(q: Draft) -> None:
    q.given(
        x=q.draw.sample([-2, -1, 0.5, 1.5, 2], 2),
        y=q.draw.integer(0, 1),
        w=q.draw.decimals(-0.5, 0.5, 2, nonzero=True),
        b=q.draw.decimal(-0.4, 0.4, nonzero=True),
        v=q.draw.choice([-1.5, -1.2, -0.8, -0.6, -0.5, 0.5, 0.6, 0.8, 1.2, 1.5]),
        c=q.draw.decimal(-0.5, 0.5, nonzero=True),
        rate=q.draw.choice([0.1, 0.2, 0.5]),
    )
    q.prefer(0.15 < abs(q.let("z_h", "dense(x, w, b)")) < 1.3, "tanh should be neither linear nor saturated")
    q.number("h", "tanh(z_h)", decimals=4)
    q.mistake("forgot-bias", "tanh(dense(x, w))")

    q.number("y_hat", "sigmoid(v * h + c)", decimals=4)
    q.mistake("forgot-bias", "sigmoid(v * h)")

    error = "squared_error_gradient(y, y_hat)"
    delta = f"{error} * sigmoid_slope_from_output(y_hat)"
    q.number("delta_o", delta, decimals=4)
    q.mistake("factor-2", f"{delta} / 2")
    q.mistake("slope-left-out", error)
    q.mistake("gradient-sign", f"-{delta}")

    q.number("delta_h", "delta_o * v * tanh_slope_from_output(h)", decimals=4)
    q.mistake("slope-left-out", "delta_o * v")
    q.mistake("weight-left-out", "delta_o * tanh_slope_from_output(h)")

    names = [rf"$\partial L / \partial {name}$" for name in PARAMETERS]
    q.array("gradients", "concat(delta_h * x, delta_h, delta_o * h, delta_o)", decimals=4, names=names)
    q.mistake("weight-for-input", "concat(delta_h * w, delta_h, delta_o * v, delta_o)")

    q.let("old", "concat(w, b, v, c)")
    names = [f"${name}$" for name in PARAMETERS]
    q.array("new", "descent_step(old, gradients, rate)", decimals=4, names=names)
    q.mistake("uphill", "descent_step(old, -gradients, rate)")
