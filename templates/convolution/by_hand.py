from quizprop import Draft


def build(q: Draft) -> None:
    image, kernel = q.draw.integers(0, 4, (4, 4)), q.draw.integers(-2, 2, (2, 2), nonzero=True)
    pooling = q.form.choice(["max", "average"])
    q.given(image=image, kernel=kernel, bias=q.draw.integer(-2, 2, nonzero=True), pooling=pooling)
    q.require(abs(kernel.sum()) <= 1, "the sums would nearly all have one sign")
    slips = {
        "flipped": "convolve(image, kernel[::-1, ::-1], 1, 0, bias)",
        "forgot-bias": "convolve(image, kernel)",
    }
    sums = q.array("sums", "convolve(image, kernel, 1, 0, bias)", mistakes=slips, weight=2)
    q.require((sums < 0).sum() >= 2 and (sums > 0).sum() >= 4, "ReLU should cut some values and keep others")
    q.array("active", "relu(sums)", mistakes={"absolute": "abs(sums)"})
    if pooling == "max":
        q.array("pooled", "max_pool(active, 2, 1)", mistakes={"summed": "4 * average_pool(active, 2, 1)"})
    else:
        slips = {"summed": "4 * average_pool(active, 2, 1)", "before-relu": "average_pool(sums, 2, 1)"}
        q.array("pooled", "average_pool(active, 2, 1)", decimals=2, mistakes=slips)
    q.show(corner=list(zip(image[:2, :2].ravel(), kernel.ravel(), strict=True)))
