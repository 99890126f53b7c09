from quizprop import Draft
from quizprop.questions.ranges import pinnable, whole


@pinnable(image=whole(-255, 255), kernel=whole(-20, 20), bias=whole(-255, 255))
def build(q: Draft) -> None:
    image = q.draw.integers(0, 4, (4, 4))
    kernel = q.draw.integers(-2, 2, (2, 2), nonzero=True)
    pooling = q.form.choice(["max", "average"])
    q.given(image=image, kernel=kernel, bias=q.draw.integer(-2, 2, nonzero=True), pooling=pooling)
    q.prefer(abs(kernel.sum()) <= 1, "the sums would nearly all have one sign")

    sums = q.array("sums", "convolve(image, kernel, 1, 0, bias)", weight=2)
    q.mistake("kernel-flipped", "convolve(image, kernel[::-1, ::-1], 1, 0, bias)")
    q.mistake("forgot-bias", "convolve(image, kernel)")
    q.prefer((sums < 0).sum() >= 2 and (sums > 0).sum() >= 4, "ReLU should cut some values and keep others")

    q.array("active", "relu(sums)")
    q.mistake("absolute-for-relu", "abs(sums)")
    if pooling == "max":
        q.array("pooled", "max_pool(active, 2, 1)")
        q.mistake("pooling-summed", "4 * average_pool(active, 2, 1)")
    else:
        q.array("pooled", "average_pool(active, 2, 1)", decimals=2)
        q.mistake("pooling-summed", "4 * average_pool(active, 2, 1)")
        q.mistake("no-activation", "average_pool(sums, 2, 1)")
    q.show(corner=list(zip(image[:2, :2].ravel(), kernel.ravel(), strict=True)))
