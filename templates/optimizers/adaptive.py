import numpy as np

from quizprop import Draft
from quizprop.locale import gettext
from quizprop.questions.ranges import NUMBER, SHARE, above, pinnable


@pinnable(g1=NUMBER, g2=NUMBER, w0=NUMBER, rate=above(0, 10), rho=SHARE)
def build(q: Draft) -> None:
    method = q.form.choice(["AdaGrad", "RMSprop"])
    # One weight has large gradients and the other small ones, yet their steps come out alike.
    large, small = q.draw.integers(2, 9, 2, distinct=True), q.draw.decimals(0.2, 0.9, 2, distinct=True)
    g1, g2 = np.column_stack([large, small]) * q.draw.choices([-1, 1], 2)
    g1, g2 = q.pinned("g1", g1), q.pinned("g2", g2)
    q.require(g1.all(), "with no epsilon, a first gradient of 0 would divide by 0")
    q.given(method=method, g1=g1, g2=g2, w0=q.draw.decimals(-2, 2, 2, nonzero=True))
    q.given(rate=q.draw.choice([0.05, 0.1, 0.2]))
    if method == "RMSprop":
        q.given(rho=q.draw.choice([0.8, 0.9]))
    gather = "squares_sum({}, {})" if method == "AdaGrad" else "squares_average({}, {}, rho)"
    decimals = 2 if method == "AdaGrad" else 4

    names = [gettext("weight {number}", number=number) for number in (1, 2)]
    for t, old in ((1, "0"), (2, "s1")):
        q.array(f"s{t}", gather.format(old, f"g{t}"), decimals=decimals, names=names)
        if t == 2:
            q.mistake("history-lost", gather.format(0, "g2"))
        if method == "RMSprop":
            q.mistake("average-weights-swapped", f"squares_average({old}, g{t}, 1 - rho)")
        elif t == 2:
            q.mistake("square-of-sum", "(g1 + g2)^2")

        q.array(f"w{t}", f"adaptive_step(w{t - 1}, g{t}, s{t}, rate)", decimals=3, names=names)
        q.mistake("no-root", f"adaptive_step(w{t - 1}, g{t}, s{t}^2, rate)")
        q.mistake("uphill", f"adaptive_step(w{t - 1}, -g{t}, s{t}, rate)")
