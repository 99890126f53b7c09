from quizprop import Draft
from quizprop.helpers.own_model import first_dense
from quizprop.questions.ranges import COUNT, NUMBER, above, pinnable


@pinnable(n=COUNT, weight_sd=above(0, 100), bias=NUMBER, ones=COUNT, input_sd=above(0, 1000))
def build(q: Draft) -> None:
    n = q.draw.integer(100, 1000, step=50)
    if q.model:
        n = first_dense(q, q.model).input_shape[-1]
    q.given(inputs_are=q.form.choice(["binary", "random"]), n=n)
    q.given(weight_sd=q.draw.choice([0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.8]))
    q.given(bias=q.draw.decimal(-2, 2, nonzero=True))
    if q.givens["inputs_are"] == "binary":
        q.given(ones=q.draw.integer(20, n - 30, step=10) if n >= 50 else q.draw.integer(1, n))
        q.require(q.givens["ones"] <= n, "there cannot be more ones than inputs")
        terms, input_sd = "ones", "1"
    else:
        q.given(input_sd=q.draw.choice([0.5, 1.5, 2, 3]))
        terms, input_sd = "n", "input_sd"

    q.number("mu", "preactivation_mean(n, 0, bias=bias)", decimals=2)
    q.mistake("forgot-bias", 0)

    unsquared = f"{terms} * weight_sd * {input_sd}"
    variance = f"preactivation_variance({terms}, weight_sd^2, {input_sd}^2)"
    q.number("var", variance)
    q.mistake(
        "zero-inputs-counted" if terms == "ones" else "input-variance-ignored",
        "preactivation_variance(n, weight_sd^2)",
    )
    q.mistake("not-squared", unsquared)

    q.number("sd", "sqrt(var)")
    q.mistake("sds-added", unsquared)

    wanted = f"unit_weight_variance({terms}, {input_sd}^2)"
    q.number("wanted", wanted, follows="weight_sd^2 / var")
    q.mistake("sd-for-variance", f"sqrt({wanted})")
