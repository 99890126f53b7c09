from quizprop import Draft
from quizprop.questions.ranges import NUMBER, POSITIVE, pinnable, whole


@pinnable(z=NUMBER.list(2, 5), row=whole(1, 5), gamma=POSITIVE.list(2, 5), beta=NUMBER.list(2, 5))
def build(q: Draft) -> None:
    size = q.form.choice([3, 4])  # square, so that an answer's length does not give its axis away
    q.given(z=q.draw.integers(-3, 9, size=(size, size)), row=q.draw.integer(1, size))
    q.given(
        gamma=q.draw.integers(2, 4, size=size), beta=q.draw.decimals(-2, 2, size, step=0.5, distinct=True)
    )

    q.require(q.givens["row"] <= size, "there is no such row")
    q.array("batch_means", "batch_mean(z)", decimals=2)
    q.mistake("layer-for-batch-norm", "layer_mean(z)")

    q.array("layer_means", "layer_mean(z)", decimals=2)
    q.mistake("batch-for-layer-norm", "batch_mean(z)")

    q.array("alone", "batch_norm([z[row - 1]], gamma, beta)[0]", decimals=1)
    q.mistake("shift-forgotten", "0 * beta")
    q.mistake("across-features", "layer_norm(z[row - 1], gamma, beta)")

    q.choice("affected", "batch", shuffle=False)
    q.mistake("batch-for-layer-norm", "both")
    q.mistake("layer-for-batch-norm", "neither")
