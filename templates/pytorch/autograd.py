from quizprop import Draft
from quizprop.questions.ranges import pinnable, whole

SMALL = whole(-50, 50)  # so that every result is exact in 32-bit floats
WITH_GRADIENT = ["w", "b", "u"]
WITHOUT_GRADIENT = ["x", "h", "z", "v"]


@pinnable(w=SMALL, b=SMALL, x=SMALL, target=whole(1, 50), u=SMALL, v=SMALL)
def build(q: Draft) -> None:
    q.given(w=q.draw.integer(-4, 4, nonzero=True), b=q.draw.integer(-5, 5, nonzero=True))
    q.given(x=q.draw.integers(2, 5, 2, distinct=True), target=q.draw.integer(1, 9))
    q.given(u=q.draw.integer(2, 6), v=q.draw.integer(-6, 6, nonzero=True))
    q.let("h", "w * x + b")
    latest = q.let("latest", "2 * (h[1] - target) * x[1]")
    q.prefer(latest != 0, "the second turn should add something")
    q.let("z", "u * v")

    q.integer("first", "2 * (h[0] - target) * x[0]")
    q.mistake("factor-2", "(h[0] - target) * x[0]")
    q.mistake("inner-left-out", "2 * (h[0] - target)")

    q.integer("second", "first + latest")
    q.mistake("gradient-not-accumulated", "latest")

    q.integer("value", "u^2 + u * z")
    q.mistake("detached-as-zero", "u^2")

    q.integer("detached", "2 * u + z")
    q.mistake("detach-ignored", "2 * u + 2 * z")
    q.mistake("detached-as-zero", "2 * u")

    without = q.draw.sample(WITHOUT_GRADIENT, q.draw.integer(1, 3))
    offered = sorted([*without, *q.draw.sample(WITH_GRADIENT, 4 - len(without))])
    q.show(offered=offered)
    q.choice("none", without, {name: f"`{name}.grad`" for name in offered}, many=True, shuffle=False)
