from quizprop import Draft

# Each function's value and slope, and the mistakes in each.
SMOOTH = {
    "sigmoid": (
        "sigmoid(z)",
        "sigmoid_slope_from_output(a)",
        {"exponent-sign": "sigmoid(-z)"},
        {"z-for-output": "z * (1 - z)"},
    ),
    "tanh": (
        "tanh(z)",
        "tanh_slope_from_output(a)",
        {"sigmoid-for-tanh": "sigmoid(z)"},
        {"z-for-output": "1 - z^2"},
    ),
}
RECTIFIERS = {
    "ReLU": ("relu(z)", "relu_slope(z)", {"absolute-value": "abs(z)"}),
    "leaky ReLU": ("leaky_relu(z, alpha)", "leaky_relu_slope(z, alpha)", {"plain-relu": "relu(z)"}),
    "ELU": ("elu(z, alpha)", "elu_slope(z, alpha)", {"plain-relu": "relu(z)"}),
}


def build(q: Draft) -> None:
    smooth, rectifier = q.form.choice(SMOOTH), q.form.choice(RECTIFIERS)
    z = [q.draw.decimal(-2.5, -0.3), q.draw.decimal(0.2, 2.5), q.draw.decimal(-3, 3, nonzero=True)]
    q.require(len(set(z)) == len(z), "the inputs should differ")
    q.given(smooth=smooth, rectifier=rectifier, z=q.draw.shuffled(z))
    if rectifier != "ReLU":
        q.given(alpha=1 if rectifier == "ELU" else q.draw.choice([0.05, 0.1, 0.2, 0.3]))

    value, slope, slips, slope_slips = SMOOTH[smooth]
    q.array("a", value, decimals=3, mistakes=slips)
    q.array("slopes", slope, decimals=3, mistakes=slope_slips)
    value, slope, slips = RECTIFIERS[rectifier]
    q.array("r", value, decimals=3, mistakes=slips)
    slips = {"value-for-slope": f"where(z > 0, z, {slope})"}
    from_output = "where(z > 0, 1, r + alpha)" if rectifier == "ELU" else ""
    q.array("r_slopes", slope, decimals=3, follows=from_output, mistakes=slips)
