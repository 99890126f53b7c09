from quizprop import Draft
from quizprop.locale import gettext
from quizprop.questions.ranges import COUNT, pinnable, whole


@pinnable(
    width=whole(1, 100_000),
    heads=whole(2, 256),
    length=whole(1, 100_000),
    longer=COUNT,
    batch=whole(1, 100_000),
)
def build(q: Draft) -> None:
    heads, size = q.draw.choice([4, 6, 8, 12]), q.draw.choice([16, 32, 48, 64])
    length = q.draw.choice([20, 30, 40, 50, 60, 80, 100, 120, 200])
    width = q.pinned("width", heads * size)
    longer = q.pinned("longer", length * q.draw.choice([3, 4, 5, 6, 8]))
    q.require(width % heads == 0, "the heads must share the width equally")
    q.require(longer > length and longer % length == 0, "longer must be a multiple of length, and above it")
    q.given(width=width, heads=heads, length=length, longer=longer)
    q.given(batch=q.draw.choice([2, 5, 10, 16, 32]))

    q.shape("queries", "(length, head_size(width, heads))", names=[gettext("tokens"), gettext("features")])
    q.mistake("heads-not-split", "(length, width)")
    q.mistake("tokens-split", None if length % heads else "(length / heads, width)")

    q.shape("weights", "(queries[0], queries[0])")
    q.mistake("features-compared", "(queries[1], queries[1])")

    q.prefer(q.givens["batch"] != heads)
    q.integer("count", "batch * heads * prod(weights)")
    q.mistake("one-head", "batch * prod(weights)")
    q.mistake("one-example", "heads * prod(weights)")

    names = [gettext("batch"), gettext("tokens"), gettext("features")]
    q.shape("joined", "(batch, queries[0], heads * queries[1])", names=names)
    q.mistake("heads-not-joined", "concat(batch, queries)")

    q.integer("growth", "score_count(longer) / score_count(length)")
    q.mistake("linear-in-length", "longer / length")
