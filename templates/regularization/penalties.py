from quizprop import Draft
from quizprop.frameworks import PYTORCH
from quizprop.questions.ranges import NUMBER, above, pinnable


@pinnable(w=NUMBER.list(2, 8), factor=above(0, 10), g=NUMBER.list(2, 8), rate=above(0, 10))
def build(q: Draft) -> None:
    kind = q.form.choice(["L1", "L2"])
    size = q.form.choice([3, 4])
    w = q.draw.decimals(0.2, 2.5, size, distinct=True) * q.draw.shuffled(([1, -1] * 4)[:size])
    w = q.pinned("w", w)
    q.require(kind == "L2" or w.all(), "the L1 penalty has no slope at 0")
    q.given(kind=kind, w=w, factor=q.draw.choice([0.02, 0.05, 0.1, 0.2]))
    q.given(g=q.draw.decimals(-1, 1, size, nonzero=True), rate=q.draw.choice([0.1, 0.2, 0.5]))
    own, other = ("l1", "l2") if kind == "L1" else ("l2", "l1")

    q.number("l1", "l1_penalty(w, factor)", decimals=3)
    q.mistake("signs-kept", "factor * sum(w)")

    q.number("l2", "l2_penalty(w, factor)", decimals=4)
    q.mistake("needless-half", "l2_penalty(w, factor) / 2")
    q.mistake("square-of-sum", "factor * sum(w)^2")

    q.array("pull", f"{own}_gradient(w, factor)", decimals=3)
    q.mistake("other-penalty", f"{other}_gradient(w, factor)")
    if kind == "L2":
        q.mistake("needless-half", "factor * w")

    q.array("new", "descent_step(w, g + pull, rate)", decimals=4)
    q.mistake("no-penalty", "descent_step(w, g, rate)")
    q.mistake("uphill", "descent_step(w, g + pull, -rate)")

    if q.framework is PYTORCH:
        q.number("decay", "l2_gradient(1, factor)", decimals=3)
        q.mistake("decay-as-penalty", "factor")
