from quizprop import Draft

AXES = ["height", "width", "channels"]


def shape(side: str, channels: str, source: str) -> str:
    """The formula of a shape whose height and width follow one rule, with `{}` for the old length."""
    return f"({side.format(source + '[0]')}, {side.format(source + '[1]')}, {channels})"


def build(q: Draft) -> None:
    height, width = q.draw.integers(28, 96, 2, step=2, distinct=True)
    kernel, filters = q.draw.choice([3, 5, 7]), q.draw.choice([16, 24, 32, 64])
    q.given(height=height, width=width, channels=q.draw.choice([1, 3]), filters=filters, kernel=kernel)
    q.given(stride=q.draw.choice([2, 3]), padding=q.draw.integer(1, kernel // 2))
    q.given(window=q.draw.choice([2, 3]), up_kernel=q.draw.integer(3, 5))
    q.given(up_filters=q.draw.choice([4, 8, 12]))
    q.let("image", "(height, width)")
    padded, pooled = "conv_size({}, kernel, stride, padding)", "pool_size({}, window, 2)"
    slips = {"no-padding": shape("conv_size({}, kernel, stride)", "filters", "image")}
    slips["input-channels"] = shape(padded, "channels", "image")
    q.shape("conv", shape(padded, "filters", "image"), names=AXES, mistakes=slips)
    slips = {"pooled-channels": shape(pooled, "conv[2] // 2", "conv")}
    q.shape("pool", shape(pooled, "conv[2]", "conv"), names=AXES, mistakes=slips)
    grown = "transposed_size({}, up_kernel, 2)"
    slips = {"just-doubled": shape("2 * {}", "up_filters", "pool")}
    q.shape("up", shape(grown, "up_filters", "pool"), names=AXES, mistakes=slips)
