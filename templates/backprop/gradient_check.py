from quizprop import Draft
from quizprop.questions.ranges import NUMBER, above, between, pinnable, whole


def loss_at(point: str) -> str:
    return f"a * ({point})^3 + b * ({point})^2 + c"


@pinnable(a=NUMBER, b=NUMBER, c=NUMBER, w=between(-10, 10), h=above(0, 1), shrink=whole(2, 1000))
def build(q: Draft) -> None:
    a, b = q.draw.integer(2, 5), q.draw.choice([-1, 1]) * q.draw.integer(2, 6)
    q.given(a=a, b=q.pinned("b", b), c=q.draw.integer(1, 9))
    q.given(w=q.draw.choice([-2, -1.5, -1, 0.5, 1, 1.5, 2]), h=q.draw.choice([0.1, 0.2]))
    q.given(shrink=q.draw.choice([2, 4, 5, 10]))
    names = ["$L(w + h)$", "$L(w - h)$"]
    q.array("losses", f"[{loss_at('w + h')}, {loss_at('w - h')}]", decimals=3, names=names)

    q.number("estimate", "central_difference(losses[0], losses[1], h)", decimals=3)
    q.mistake("divided-by-h", "(losses[0] - losses[1]) / h")
    q.mistake("one-sided-difference", f"(losses[0] - ({loss_at('w')})) / h")

    exact = q.number("exact", "3 * a * w^2 + 2 * b * w", decimals=3)
    q.mistake("constant-kept", "3 * a * w^2 + 2 * b * w + c")
    q.prefer(abs(exact) >= 1)

    q.number("gap", "abs(estimate - exact)", decimals=3)

    q.number("smaller", "gap / shrink^2", digits=2)
    q.mistake("first-order-error", "gap / shrink")
