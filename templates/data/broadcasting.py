from contextlib import suppress

from quizprop import Draft
from quizprop.engine.data import broadcast_shape
from quizprop.engine.values import Shape
from quizprop.questions.ranges import pinnable, whole


def result(left: Shape, right: Shape) -> Shape | None:
    """Return the shape of an element-wise operation, or None if NumPy refuses it."""
    with suppress(ValueError):
        return broadcast_shape(left, right)
    return None


@pinnable(x=whole(2, 100_000), w=whole(2, 100_000), b=whole(2, 100_000), y=whole(2, 100_000))
def build(q: Draft) -> None:
    rows, features, units = q.draw.sample([8, 10, 12, 16, 20, 24, 32, 48, 50, 64, 100, 128], 3)
    x, w, b, y, p = (rows, features), (features, units), (units,), (rows,), (rows, 1)
    t = (rows, q.draw.integer(3, 7), 1)
    q.given(x=x, w=w, b=b, y=y, p=p, t=t)

    # Each expression, and the shapes of its two sides.
    pairs = {
        "x * p": (x, p),
        "x * y": (x, y),
        "x * w": (x, w),
        "w + b": (w, b),
        "x + b": (x, b),
        "p + b": (p, b),
        "x - x.mean(axis=0)": (x, x[1:]),
        "x - x.mean(axis=1)": (x, y),
        "x.T * y": (x[::-1], y),
    }
    tried = [(text, *pairs[text], result(*pairs[text])) for text in q.draw.sample(pairs, 4)]
    refused = [text for text, *_, shape in tried if shape is None]
    q.require(0 < len(refused) < len(tried), "some expressions should work and some fail")
    q.show(
        shapes=[f"`{shape}`" for shape in (x, w, b, y, p, t)],
        rows=rows,
        features=features,
        units=units,
        tried=tried,
    )

    q.shape("layer", "broadcast_shape((x[0], w[1]), b)")
    q.mistake("shape-unchanged", x)

    q.shape("errors", "broadcast_shape(p, y)")
    q.mistake("paired-not-broadcast", p)

    q.shape("spread", "broadcast_shape(t, b)")
    q.mistake("not-broadcast", t)

    q.choice("refused", refused, {text: f"`{text}`" for text, *_ in tried}, many=True)
