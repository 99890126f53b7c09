from quizprop import Draft


def build(q: Draft) -> None:
    channels, filters = q.draw.sample([8, 16, 24, 32, 48, 64], 2)
    q.given(size=q.draw.choice([28, 32, 40, 48, 56, 64, 96]), channels=channels, filters=filters)
    stride = q.form.choice([1, 2])
    q.given(kernel=q.draw.choice([3, 5]), stride=stride)
    q.given(batch=q.draw.choice([32, 50, 64, 100, 128]))
    q.let("side", "conv_size(size, kernel, stride)")

    q.integer("outputs", "side^2 * filters")
    q.mistake("shape-unchanged", "size^2 * filters")
    if stride > 1:
        q.mistake("stride-ignored", "conv_size(size, kernel)^2 * filters")

    q.integer("products", "outputs * conv_multiplications(1, 1, kernel, channels, 1)")
    q.mistake("forgot-channels", "outputs * kernel^2")
    q.mistake("needless-bias", "outputs * conv_params(kernel, channels, 1)")
    q.mistake("weights-once", "conv_params(kernel, channels, filters, False)")

    q.number("memory", "megabytes(batch * outputs)", unit="MB")
    q.mistake("one-byte", "megabytes(batch * outputs, 1)")
    q.mistake("one-example", "megabytes(outputs)")
