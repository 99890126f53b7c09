from quizprop import Draft
from quizprop.questions.ranges import NUMBER, POSITIVE, pinnable


@pinnable(var_x=POSITIVE, var_y=POSITIVE, a=NUMBER, b=POSITIVE, c=NUMBER, limit=POSITIVE)
def build(q: Draft) -> None:
    q.given(var_x=q.draw.decimal(1.5, 6, step=0.5), var_y=q.draw.decimal(0.5, 4, step=0.5))
    q.given(a=q.draw.integer(2, 6), b=q.draw.integer(2, 5), c=q.draw.integer(1, 9))
    q.given(limit=q.draw.decimal(0.04, 0.6, step=0.02))

    q.number("scaled", "scaled_variance(a, var_x)", decimals=1)
    q.mistake("not-squared", "a * var_x")
    q.mistake("constant-added", "scaled_variance(a, var_x) + c")

    q.number("difference", "sum_variance([1, -b], [var_x, var_y])", decimals=1)
    q.mistake("variances-subtracted", "var_x - scaled_variance(b, var_y)")
    q.mistake("not-squared", "var_x + b * var_y")

    q.number("uniform", "uniform_variance(-limit, limit)")
    q.mistake("half-range", "uniform_variance(0, limit)")

    q.number("reach", "2 * sqrt(uniform)")
    q.mistake("variance-for-sd", "2 * uniform")
    q.mistake("one-sd", "sqrt(uniform)")
