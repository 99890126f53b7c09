from quizprop import Draft
from quizprop.questions.ranges import above, between, pinnable

# Each rectifier's value and slope.
RECTIFIERS = {
    "ReLU": ("relu(z)", "relu_slope(z)"),
    "leaky ReLU": ("leaky_relu(z, alpha)", "leaky_relu_slope(z, alpha)"),
    "ELU": ("elu(z, alpha)", "elu_slope(z, alpha)"),
}


@pinnable(z=between(-10, 10), alpha=above(0, 2))
def build(q: Draft) -> None:
    smooth, rectifier = q.form.choice(["sigmoid", "tanh"]), q.form.choice(RECTIFIERS)
    z = [q.draw.decimal(-2.5, -0.3), q.draw.decimal(0.2, 2.5), q.draw.decimal(-3, 3, nonzero=True)]
    q.prefer(len(set(z)) == len(z), "the inputs should differ")
    q.given(smooth=smooth, rectifier=rectifier, z=q.draw.shuffled(z))
    q.require(0 not in q.givens["z"], "a rectifier has no slope at 0")
    if rectifier != "ReLU":
        q.given(alpha=q.pinned("alpha", 1 if rectifier == "ELU" else q.draw.choice([0.05, 0.1, 0.2, 0.3])))

    q.array("a", f"{smooth}(z)", decimals=3)
    if smooth == "sigmoid":
        q.mistake("sign-of-exponent", "sigmoid(-z)")
    else:
        q.mistake("sigmoid-tanh-swapped", "sigmoid(z)")

    q.array("slopes", f"{smooth}_slope_from_output(a)", decimals=3)
    q.mistake("z-for-output", "z * (1 - z)" if smooth == "sigmoid" else "1 - z^2")

    value, slope = RECTIFIERS[rectifier]
    q.array("r", value, decimals=3)
    if rectifier == "ReLU":
        q.mistake("absolute-for-relu", "abs(z)")
    else:
        q.mistake("plain-relu", "relu(z)")

    from_output = "where(z > 0, 1, r + alpha)" if rectifier == "ELU" else ""
    q.array("r_slopes", slope, decimals=3, follows=from_output)
    q.mistake("value-for-slope", f"where(z > 0, z, {slope})")
