from quizprop import Draft


def build(q: Draft) -> None:
    channels, filters = q.draw.sample([32, 40, 48, 64, 80, 96, 128], 2)
    q.given(side=q.draw.choice([6, 7, 8, 10, 12, 14]), kernel=q.draw.choice([3, 5]), channels=channels)
    q.given(filters=filters, narrow=q.draw.choice([4, 8, 12, 16]))

    q.integer("plain", "conv_params(kernel, channels, filters)")
    q.mistake("forgot-channels", "conv_params(kernel, 1, filters)")
    q.mistake("forgot-bias", "conv_params(kernel, channels, filters, False)")
    q.mistake("shared-weights-repeated", "side^2 * conv_params(kernel, channels, filters)")

    q.let("squeeze", "conv_params(1, channels, narrow)")
    q.let("expand", "conv_params(kernel, narrow, filters)")
    q.integer("bottleneck", "squeeze + expand")
    q.mistake("input-channels", "squeeze + plain")

    q.integer("separable", "separable_params(kernel, channels, filters)")
    q.mistake("needless-bias", "separable_params(kernel, channels, filters) + channels")

    q.integer("full", "dense_params(side^2 * channels, side^2 * filters)")
    q.mistake("few-units", "dense_params(side^2 * channels, filters)")
