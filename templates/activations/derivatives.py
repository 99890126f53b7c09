from quizprop import Draft
from quizprop.engine.symbolic import derivative, expression
from quizprop.questions.ranges import between, pinnable, whole

CURVES = {"sigmoid": "sigmoid(u)", "tanh": "tanh(u)", "softplus": "ln(1 + exp(u))", "swish": "u * sigmoid(u)"}
# Each loss, and the derivative that students write when they miss the minus sign in front of p.
LOSSES = {
    "squared": ("{w} * (y - p)^2", "2 * {w} * (y - p)"),
    "cross-entropy": ("-{w} * y * ln(p) - (1 - y) * ln(1 - p)", "-{w} * y / p - (1 - y) / (1 - p)"),
}


@pinnable(
    height=whole(1, 20), gain=whole(1, 20), shift=whole(-20, 20), weight=whole(1, 20), at=between(-10, 10)
)
def build(q: Draft) -> None:
    curve, loss = q.form.choice(CURVES), q.form.choice(LOSSES)
    height, gain, weight = q.draw.integer(2, 6), q.draw.integer(2, 5), q.draw.integer(2, 9)
    shift = q.draw.integer(-3, 3, nonzero=True)
    q.given(curve=curve, loss=loss, height=height, gain=gain, shift=shift, weight=weight)
    at = round((q.draw.decimal(-0.6, 1.4) - shift) / gain, 1)  # where the curve is not yet flat
    q.given(at=q.pinned("at", at))

    outer, inner = f"{height} * {CURVES[curve]}", f"{gain} * z + {shift}"
    outer_slope = derivative(outer, "u")
    no_chain = expression(outer_slope.text, u=inner).text
    slope = derivative(outer, "z", u=inner).text
    printed = outer.replace("u", f"({inner})")
    q.formula("slope", slope, variables={"z": (-1, 1)}, allow=["sigmoid"], source=printed)
    q.mistake("inner-left-out", no_chain)

    q.number("value", "substitute(slope, z=at)")
    q.mistake("inner-left-out", no_chain.replace("z", "at"))

    error, without_sign = (text.format(w=weight) for text in LOSSES[loss])
    q.formula("gradient", derivative(error, "p").text, variables={"y": (0.1, 0.9), "p": (0.1, 0.9)})
    q.mistake("gradient-sign", without_sign)

    q.show(inner=expression(inner).latex, outer_slope=outer_slope.latex)
