from math import prod

from quizprop import Draft
from quizprop.engine import Network
from quizprop.helpers.datasets import IMAGES
from quizprop.helpers.own_model import plain_dense_widths
from quizprop.locale import gettext
from quizprop.questions.ranges import NUMBER, pinnable, whole


@pinnable(hidden=whole(1, 100_000), code=whole(1, 100_000), batch=whole(1, 100_000), x=NUMBER, x_hat=NUMBER)
def build(q: Draft) -> None:
    data = q.draw.choice(IMAGES)
    hidden = q.draw.choice([100, 128, 150, 200, 256, 300])
    code = q.draw.choice([8, 10, 12, 16, 20, 24, 32, 64])
    x = q.draw.decimals(0.3, 0.7, 4)
    shape = data.shape
    if q.model:
        shape, hidden, code = sizes_of(q, q.model)
    q.require(
        code < min(hidden, prod(shape)), "the code must be narrower than the input and the hidden layers"
    )
    q.given(shape=shape, hidden=hidden, code=code, batch=q.draw.choice([25, 50, 80, 128]))
    q.given(x=x, x_hat=q.pinned("x_hat", (x + q.draw.decimals(-0.3, 0.3, 4, nonzero=True)).round(1)))
    q.show(data=data)
    q.let("n", "prod(shape)")

    q.shape("codes", "(batch, code)", names=[gettext("batch"), gettext("features")])
    q.mistake("reconstruction-for-code", "(batch, n)")

    q.number("ratio", "compression_ratio(n, code)", digits=3)
    q.mistake("inverted-ratio", "compression_ratio(code, n)")
    q.mistake("hidden-layer-for-code", "compression_ratio(n, hidden)")

    encoder = "dense_params(n, hidden) + dense_params(hidden, code)"
    q.integer("encoder", encoder)
    q.mistake("forgot-bias", "(n + code) * hidden")

    decoder = "dense_params(code, hidden) + dense_params(hidden, n)"
    q.integer("decoder", decoder, follows="encoder - code + n")
    q.mistake("decoder-mirrored", "encoder")
    q.mistake("forgot-bias", "(n + code) * hidden")

    q.number("loss", "mse(x, x_hat)", decimals=4)
    q.mistake("sum-for-mean", "sum(squared_error(x, x_hat))")
    q.mistake("not-squared", "mae(x, x_hat)")


def sizes_of(q: Draft, model: Network) -> tuple[tuple[int, ...], int, int]:
    """Return the model's input shape, and the widths of its hidden layers and its code."""
    widths = plain_dense_widths(q, model, fewest=4, most=4)
    is_mirrored = widths == widths[::-1] and widths[2] < min(widths[:2])
    dense = q.framework.layer_name("Dense")
    q.require_model(
        is_mirrored,
        f"that narrows to a code in two {dense} layers, and widens again in their mirror image",
    )
    q.given(model=model)
    return (widths[0],), widths[1], widths[2]
