from quizprop import Draft
from quizprop.helpers.own_model import first_dense
from quizprop.questions.ranges import POSITIVE, above, pinnable, whole


@pinnable(width=whole(1, 100_000), last=whole(3, 100), weight_var=above(0, 100), start=POSITIVE)
def build(q: Draft) -> None:
    relu = q.form.choice(["ReLU", "linear"]) == "ReLU"
    width = q.draw.choice([40, 50, 60, 80, 100, 120, 150, 200, 250, 300, 400, 500])
    if q.model:
        width = first_dense(q, q.model).output_shape[-1]
    rough_factor = q.draw.choice([0.5, 0.6, 0.7, 0.8, 1.2, 1.3, 1.4, 1.5, 1.6, 1.8])
    q.given(activation="ReLU" if relu else "linear", width=width, last=q.draw.integer(5, 12))
    weight_var = float(f"{rough_factor * (2 if relu else 1) / width:.2g}")
    q.given(weight_var=q.pinned("weight_var", weight_var), start=q.draw.integer(2, 9))

    right, wrong = "relu_variance_factor", "variance_factor"
    if not relu:
        right, wrong = wrong, right
    mistake = "no-relu-half" if relu else "needless-relu-half"
    q.number("factor", f"{right}(width, weight_var)", decimals=3, unit="×")
    q.mistake(mistake, f"{wrong}(width, weight_var)")

    q.number("end", "chain_product(factor, last - 1, start)")
    q.mistake("multiplied-for-power", "start * factor * (last - 1)")
    q.mistake("one-step-over", "chain_product(factor, last, start)")

    q.number("steady", f"1 / {right}(width, 1)", follows="weight_var / factor")
    q.mistake(mistake, f"1 / {wrong}(width, 1)")
