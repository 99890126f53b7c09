from quizprop import Draft
from quizprop.locale import gettext


def shape(rule: str, channels: str, source: str) -> str:
    """Write the formula of a shape whose height and width follow one rule, with `{}` for the old length."""
    return f"({rule.format(source + '[0]')}, {rule.format(source + '[1]')}, {channels})"


def build(q: Draft) -> None:
    height, width = q.draw.integers(28, 96, 2, step=2, distinct=True)
    kernel = q.draw.choice([3, 5, 7])
    filters = q.draw.choice([16, 24, 32, 64])
    q.given(height=height, width=width, channels=q.draw.choice([1, 3]), filters=filters, kernel=kernel)
    q.given(stride=q.draw.choice([2, 3]), padding=q.draw.integer(1, kernel // 2))
    q.given(window=q.draw.choice([2, 3]), up_kernel=q.draw.integer(3, 5))
    q.given(up_filters=q.draw.choice([4, 8, 12]))
    q.let("image", "(height, width)")
    axes = [gettext("height"), gettext("width"), gettext("channels")]

    padded = "conv_size({}, kernel, stride, padding)"
    q.shape("conv", shape(padded, "filters", "image"), names=axes)
    q.mistake("no-padding", shape("conv_size({}, kernel, stride)", "filters", "image"))
    q.mistake("input-channels", shape(padded, "channels", "image"))

    pooled = "pool_size({}, window, 2)"
    q.shape("pool", shape(pooled, "conv[2]", "conv"), names=axes)
    q.mistake("pooled-channels", shape(pooled, "conv[2] // 2", "conv"))

    grown = "transposed_size({}, up_kernel, 2)"
    q.shape("up", shape(grown, "up_filters", "pool"), names=axes)
    q.mistake("just-doubled", shape("2 * {}", "up_filters", "pool"))
