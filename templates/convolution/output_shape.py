from quizprop import Draft
from quizprop.engine import Network
from quizprop.frameworks import current
from quizprop.helpers.own_model import ask_shape, layers_of, with_channels_last
from quizprop.locale import gettext
from quizprop.questions.ranges import pinnable, whole


def shape(rule: str, channels: str, lengths: list[str]) -> str:
    """Write the formula of a shape whose height and width follow one rule, with `{}` for the old length."""
    return f"({', '.join(current().shape((*map(rule.format, lengths), channels)))})"


def entries(part: str) -> list[str]:
    """Write the formulas of the height, the width and the channels in an earlier part's shape."""
    return [f"{part}[{axis}]" for axis in ((1, 2, 0) if current().channels_first else (0, 1, 2))]


@pinnable(
    height=whole(1, 4096),
    width=whole(1, 4096),
    channels=whole(1, 4096),
    filters=whole(1, 4096),
    kernel=whole(1, 31),
    stride=whole(1, 8),
    padding=whole(0, 31),
    window=whole(2, 8),
    up_kernel=whole(2, 31),
    up_filters=whole(1, 4096),
)
def build(q: Draft) -> None:
    if q.model:
        ask_about_model(q, q.model)
        return
    height, width = q.draw.integers(28, 96, 2, step=2, distinct=True)
    kernel = q.draw.choice([3, 5, 7])
    filters = q.draw.choice([16, 24, 32, 64])
    q.given(height=height, width=width, channels=q.draw.choice([1, 3]), filters=filters, kernel=kernel)
    q.given(stride=q.draw.choice([2, 3]), padding=q.draw.integer(1, max(kernel // 2, 1)))
    q.given(window=q.draw.choice([2, 3]), up_kernel=q.draw.integer(3, 5))
    q.given(up_filters=q.draw.choice([4, 8, 12]))
    q.let("image", "(height, width)")
    axes = q.framework.shape((gettext("height"), gettext("width"), gettext("channels")))
    image = ["image[0]", "image[1]"]

    padded = "conv_size({}, kernel, stride, padding)"
    q.require(
        kernel <= min(height, width) + 2 * q.givens["padding"], "the kernel must fit inside the padded image"
    )
    conv = q.shape("conv", shape(padded, "filters", image), names=axes)
    sides = conv[1:] if q.framework.channels_first else conv[:2]
    q.require(q.givens["window"] <= min(sides), "the pooling window must fit inside the feature map")
    q.mistake("no-padding", shape("conv_size({}, kernel, stride)", "filters", image))
    q.mistake("input-channels", shape(padded, "channels", image))
    declare_channels_last(q, conv)

    pooled = "pool_size({}, window, 2)"
    *lengths, channels = entries("conv")
    pool = q.shape("pool", shape(pooled, channels, lengths), names=axes)
    q.mistake("pooled-channels", shape(pooled, f"{channels} // 2", lengths))
    declare_channels_last(q, pool)

    grown = "transposed_size({}, up_kernel, 2)"
    *lengths, _ = entries("pool")
    up = q.shape("up", shape(grown, "up_filters", lengths), names=axes)
    q.mistake("just-doubled", shape("2 * {}", "up_filters", lengths))
    declare_channels_last(q, up)


def declare_channels_last(q: Draft, key: tuple[int, ...]) -> None:
    if q.framework.channels_first:
        q.mistake("channels-last", (*key[1:], key[0]))


def ask_about_model(q: Draft, model: Network) -> None:
    kinds = {"conv": ["Conv2D"], "pool": ["MaxPooling2D", "AveragePooling2D"], "up": ["Conv2DTranspose"]}
    first = {name: found[0] for name, kind in kinds.items() if (found := layers_of(model, *kind))}
    conv, transposed = map(q.framework.layer_name, ["Conv2D", "Conv2DTranspose"])
    q.require_model(first.keys() - {"pool"}, f"with a {conv} or {transposed} layer")
    q.require_model(None not in model.input_shape, "whose input has a known size")
    q.given(model=model)
    asks = []
    for name in sorted(first, key=first.__getitem__):
        asks.append(ask_shape(q, name, model, first[name]))
        q.mistake("channels-last", with_channels_last(model.rows[first[name]]))
    q.show(asks=asks)
