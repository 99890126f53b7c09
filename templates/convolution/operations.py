from quizprop import Draft


def build(q: Draft) -> None:
    channels, filters = q.draw.sample([8, 16, 24, 32, 48, 64], 2)
    q.given(size=q.draw.choice([28, 32, 40, 48, 56, 64, 96]), channels=channels, filters=filters)
    q.given(kernel=q.draw.choice([3, 5]), stride=(stride := q.form.choice([1, 2])))
    q.given(batch=q.draw.choice([32, 50, 64, 100, 128]))
    q.let("side", "conv_size(size, kernel, stride)")
    slips = {
        "input-size": "size^2 * filters",
        "stride-ignored": "conv_size(size, kernel)^2 * filters" if stride > 1 else None,
    }
    q.integer("outputs", "side^2 * filters", mistakes=slips)
    q.integer(
        "products",
        "outputs * conv_multiplications(1, 1, kernel, channels, 1)",
        mistakes={
            "forgot-channels": "outputs * kernel^2",
            "bias-counted": "outputs * conv_params(kernel, channels, 1)",
            "weights-once": "conv_params(kernel, channels, filters, False)",
        },
    )
    slips = {"one-byte": "megabytes(batch * outputs, 1)", "one-example": "megabytes(outputs)"}
    q.number("memory", "megabytes(batch * outputs)", unit="MB", mistakes=slips)
