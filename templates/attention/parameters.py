from quizprop import Draft
from quizprop.questions.ranges import COUNT, pinnable, whole


@pinnable(width=whole(1, 100_000), heads=whole(1, 256), key_dim=whole(1, 4096), hidden=COUNT, length=COUNT)
def build(q: Draft) -> None:
    heads, key_dim = q.draw.choice([2, 3, 4, 5, 6, 8]), q.draw.choice([8, 12, 16, 20, 24, 32, 40, 48, 64])
    if q.framework.heads_share_width:
        width = q.pinned("width", heads * key_dim)
        q.require(width % heads == 0, "the heads must share the width equally")
        key_dim = width // heads
    else:  # the heads need not add up to the width, though they often do
        width = q.pinned("width", max(heads * key_dim * q.draw.choice([1, 2, 2, 4]) // 2, 1))
    q.given(
        width=width,
        heads=heads,
        key_dim=key_dim,
        hidden=q.pinned("hidden", width * q.draw.integer(3, 8) // 2),
    )
    q.given(length=q.draw.choice([20, 50, 80, 100, 200]))

    q.integer("query", "dense_params(width, heads * key_dim)")
    q.mistake("one-head", "dense_params(width, key_dim)")
    q.mistake("forgot-bias", "width * heads * key_dim")
    if q.framework.heads_share_width:
        q.mistake("heads-not-split", "dense_params(width, heads * width)")

    q.integer("attention", "3 * query + dense_params(heads * key_dim, width)")
    q.mistake("layer-left-out", "3 * query")
    q.mistake("forgot-bias", "attention_params(width, heads, key_dim, False)")

    q.integer("dense_pair", "feed_forward_params(width, hidden)")
    q.mistake("forgot-bias", "2 * width * hidden")
    q.mistake("shared-weights-repeated", "length * feed_forward_params(width, hidden)")

    sublayers = "attention + dense_pair"
    q.integer("block", f"{sublayers} + 2 * layer_norm_params(width)")
    q.mistake("no-normalization", sublayers)
    q.mistake("one-norm", f"{sublayers} + layer_norm_params(width)")
