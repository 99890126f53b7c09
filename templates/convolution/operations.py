from quizprop import Draft
from quizprop.helpers.own_model import square_convolution, square_padding
from quizprop.questions.ranges import pinnable, whole


@pinnable(
    size=whole(1, 4096),
    channels=whole(1, 4096),
    filters=whole(1, 4096),
    kernel=whole(1, 31),
    stride=whole(1, 8),
    batch=whole(1, 100_000),
)
def build(q: Draft) -> None:
    channels, filters = q.draw.sample([8, 16, 24, 32, 48, 64], 2)
    size, stride = q.draw.choice([28, 32, 40, 48, 56, 64, 96]), q.form.choice([1, 2])
    kernel, same, padding = q.draw.choice([3, 5]), False, 0
    if q.model:
        size, channels, filters, kernel, stride, same = square_convolution(q, q.model)
        padding = square_padding(q, q.model)
    q.require(same or kernel <= size + 2 * padding, "the kernel must fit inside the map")
    q.given(size=size, channels=channels, filters=filters, kernel=kernel, stride=stride)
    q.given(batch=q.draw.choice([32, 50, 64, 100, 128]))
    q.show(same=same)
    if padding:
        q.given(padding=padding)

    padded = "size + 2 * padding" if padding else "size"
    q.let("side", "same_size(size, stride)" if same else f"conv_size({padded}, kernel, stride)")
    q.integer("outputs", "side^2 * filters")
    q.mistake("shape-unchanged", "size^2 * filters")
    if stride > 1 and not same:
        q.mistake("stride-ignored", f"conv_size({padded}, kernel)^2 * filters")
    if padding and kernel <= size:
        q.mistake("no-padding", "conv_size(size, kernel, stride)^2 * filters")

    q.integer("products", "outputs * conv_multiplications(1, 1, kernel, channels, 1)")
    q.mistake("forgot-channels", "outputs * kernel^2")
    q.mistake("needless-bias", "outputs * conv_params(kernel, channels, 1)")
    q.mistake("weights-once", "conv_params(kernel, channels, filters, False)")

    q.number("memory", "megabytes(batch * outputs)", unit="MB")
    q.mistake("one-byte", "megabytes(batch * outputs, 1)")
    q.mistake("one-example", "megabytes(outputs)")
