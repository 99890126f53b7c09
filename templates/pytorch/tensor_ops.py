from quizprop import Draft
from quizprop.helpers.listings import require_different
from quizprop.locale import gettext
from quizprop.questions.ranges import pinnable, whole

# The two orders of three axes that are not their own inverse, each with its inverse.
INVERSES = {(1, 2, 0): (2, 0, 1), (2, 0, 1): (1, 2, 0)}


@pinnable(
    batch=whole(2, 256),
    tokens=whole(2, 512),
    others=whole(3, 1024),
    heads=whole(2, 32),
    size=whole(2, 128),
    token=whole(0, 511),
    feature=whole(0, 4095),
)
def build(q: Draft) -> None:
    batch = q.draw.choice([8, 16, 32, 64])
    tokens, others = q.draw.choice([5, 7, 9, 10, 12]), q.draw.choice([14, 15, 18, 20, 25])
    heads, size = q.draw.choice([2, 3, 4, 6]), q.draw.choice([4, 8, 16])
    token, feature = q.draw.integer(1, 4), q.draw.integer(1, 7)
    width = heads * size
    q.require(tokens < others, "the sequences of y must be the longer ones")
    q.require(token < tokens and feature < width, "the entry must lie inside x")
    require_different(q, batch, tokens, others, heads, size, width)
    q.given(batch=batch, tokens=tokens, others=others, heads=heads, size=size, width=width)
    q.given(token=token, feature=feature)

    ask_shapes(q, (batch, tokens, width))
    ask_scores(q)

    q.let("place", "token * width + feature")
    q.array(
        "lands", "[place // tokens, place % tokens]", whole=True, names=[gettext("row"), gettext("column")]
    )
    q.mistake("reshape-for-transpose", "[feature, token]")

    exchange = q.draw.choice(["transpose(1, 2)", "permute(0, 2, 1, 3)"])
    wanted = (batch, heads, tokens, size)
    expressions = {
        "right": f"x.view{batch, tokens, heads, size}.{exchange}",
        "viewed": f"x.view{wanted}",
        "interleaved": f"x.view{batch, tokens, size, heads}.permute(0, 3, 1, 2)",
        "exchanged-first": f"x.transpose(1, 2).reshape{wanted}",
    }
    q.choice("split", "right", {id: f"`{source}`" for id, source in expressions.items()})
    q.mistake("reshape-for-transpose", "viewed")
    q.mistake("heads-interleaved", "interleaved")


def ask_shapes(q: Draft, shape: tuple[int, int, int]) -> None:
    order, axis = q.draw.choice(INVERSES), q.draw.integer(0, 2)
    q.given(order=order, axis=axis)

    q.shape("pieces", "(batch, tokens * width // size, size)")
    q.mistake("minus-one-kept", "(batch, tokens, size)")

    q.shape("moved", tuple(shape[old] for old in order))
    q.mistake("permutation-inverted", tuple(shape[old] for old in INVERSES[order]))

    q.shape("means", (*shape[:axis], 1, *shape[axis + 1 :]))
    q.mistake("axis-dropped", (*shape[:axis], *shape[axis + 1 :]))


def ask_scores(q: Draft) -> None:
    shapes = {"bij": "(batch, tokens, others)", "bji": "(batch, others, tokens)"}
    result, exchanged = q.draw.shuffled(shapes)
    q.given(result=result)
    q.show(over=result.index("j"))

    q.shape("scores", shapes[result])
    q.mistake("einsum-order", shapes[exchanged])

    options = {letter: f"`scores.softmax(dim={axis})`" for axis, letter in enumerate(result)}
    q.choice("softmax", "j", options, shuffle=False)
    q.mistake("wrong-axis", "i")
