from quizprop import Draft

# Each scheme's variance, and what students write in its place.
RULES = {
    "LeCun": ("lecun_variance({n})", {"fan-out": "lecun_variance({m})", "he-for-lecun": "he_variance({n})"}),
    "Glorot": (
        "glorot_variance({n}, {m})",
        {"one-fan": "lecun_variance({n})", "fans-added": "1 / ({n} + {m})"},
    ),
    "He": ("he_variance({n})", {"fan-out": "he_variance({m})", "lecun-for-he": "lecun_variance({n})"}),
}


def build(q: Draft) -> None:
    scheme = q.form.choice(RULES)
    q.given(scheme=scheme, inputs=q.draw.integer(140, 900, step=4))
    q.given(first=q.draw.integer(56, 128, step=8), second=q.draw.integer(16, 48, step=4))
    rule, slips = RULES[scheme]
    fans, next_fans = {"n": "inputs", "m": "first"}, {"n": "first", "m": "second"}

    q.number("var", rule.format(**fans), mistakes={id: slip.format(**fans) for id, slip in slips.items()})
    q.number("sd", "sqrt(var)", mistakes={"variance-for-sd": "var"})
    q.number("limit", "uniform_limit(var)", mistakes={"no-root": "3 * var", "sd-for-limit": "sqrt(var)"})
    next_slips = {id: f"sqrt({slip.format(**next_fans)})" for id, slip in slips.items()}
    next_var = rule.format(**next_fans)
    q.number("next_sd", f"sqrt({next_var})", mistakes=next_slips | {"variance-for-sd": next_var})
