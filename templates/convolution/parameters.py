from quizprop import Draft
from quizprop.helpers.own_model import square_convolution
from quizprop.questions.ranges import pinnable, whole


@pinnable(
    side=whole(1, 4096),
    kernel=whole(1, 31),
    channels=whole(1, 4096),
    filters=whole(1, 4096),
    narrow=whole(1, 4096),
)
def build(q: Draft) -> None:
    channels, filters = q.draw.sample([32, 40, 48, 64, 80, 96, 128], 2)
    side, kernel = q.draw.choice([6, 7, 8, 10, 12, 14]), q.draw.choice([3, 5])
    if q.model:
        side, channels, filters, kernel, *_ = square_convolution(q, q.model)
    q.given(side=side, kernel=kernel, channels=channels)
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
