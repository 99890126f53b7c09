from quizprop import Draft
from quizprop.helpers.own_model import dense_widths
from quizprop.questions.ranges import COUNT, pinnable, whole

# Each scheme's variance, and what students write in its place.
RULES = {
    "LeCun": (
        "lecun_variance({n})",
        {"fan-out": "lecun_variance({m})", "needless-relu-half": "he_variance({n})"},
    ),
    "Glorot": (
        "glorot_variance({n}, {m})",
        {"one-fan": "lecun_variance({n})", "fans-added": "1 / ({n} + {m})"},
    ),
    "He": ("he_variance({n})", {"fan-out": "he_variance({m})", "no-relu-half": "lecun_variance({n})"}),
}
# What a layer starts with by default, where that is none of them: uniform between ±1/√n.
FAN_IN_UNIFORM = (
    "1 / (3 * {n})",
    {"fan-out": "1 / (3 * {m})", "limit-for-sd": "1 / {n}", "other-scheme": "glorot_variance({n}, {m})"},
)


@pinnable(inputs=COUNT, first=whole(1, 100_000), second=whole(1, 100_000))
def build(q: Draft) -> None:
    default = q.framework.defaults["kernel"]["kernel_initializer"]
    rules = RULES | ({"default": FAN_IN_UNIFORM} if default == "fan_in_uniform" else {})
    scheme = q.form.choice(rules)
    inputs = q.draw.integer(140, 900, step=4)
    first, second = q.draw.integer(56, 128, step=8), q.draw.integer(16, 48, step=4)
    if q.model:
        inputs, first, second = dense_widths(q, q.model, fewest=2)[:3]
        q.given(model=q.model)
    q.given(scheme=scheme, inputs=inputs, first=first, second=second)
    rule, wrong_rules = rules[scheme]
    fans, next_fans = {"n": "inputs", "m": "first"}, {"n": "first", "m": "second"}

    q.number("var", rule.format(**fans))
    for mistake, wrong in wrong_rules.items():
        q.mistake(mistake, wrong.format(**fans))

    q.number("sd", "sqrt(var)")
    q.mistake("variance-for-sd", "var")

    q.number("limit", "uniform_limit(var)")
    q.mistake("no-root", "3 * var")
    q.mistake("sd-for-limit", "sqrt(var)")

    next_var = rule.format(**next_fans)
    q.number("next_sd", f"sqrt({next_var})")
    for mistake, wrong in wrong_rules.items():
        q.mistake(mistake, f"sqrt({wrong.format(**next_fans)})")
    q.mistake("variance-for-sd", next_var)
