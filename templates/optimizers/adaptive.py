import numpy as np

from quizprop import Draft

NAMES = ["weight 1", "weight 2"]


def build(q: Draft) -> None:
    method = q.form.choice(["AdaGrad", "RMSprop"])
    # One weight has large gradients and the other small ones, yet their steps come out alike.
    large, small = q.draw.integers(2, 9, 2, distinct=True), q.draw.decimals(0.2, 0.9, 2, distinct=True)
    g1, g2 = np.column_stack([large, small]) * q.draw.choices([-1, 1], 2)
    q.given(method=method, g1=g1, g2=g2, w0=q.draw.decimals(-2, 2, 2, nonzero=True))
    q.given(rate=q.draw.choice([0.05, 0.1, 0.2]))
    if method == "RMSprop":
        q.given(rho=q.draw.choice([0.8, 0.9]))
    gather = "squares_sum({}, {})" if method == "AdaGrad" else "squares_average({}, {}, rho)"
    decimals = 2 if method == "AdaGrad" else 4

    for t, old in ((1, "0"), (2, "s1")):
        slips = {"history-lost": gather.format(0, "g2")} if t == 2 else {}
        if method == "RMSprop":
            slips["rho-swapped"] = f"squares_average({old}, g{t}, 1 - rho)"
        elif t == 2:
            slips["square-of-sum"] = "(g1 + g2)^2"
        q.array(f"s{t}", gather.format(old, f"g{t}"), decimals=decimals, names=NAMES, mistakes=slips)
        slips = {
            "no-root": f"adaptive_step(w{t - 1}, g{t}, s{t}^2, rate)",
            "sign": f"adaptive_step(w{t - 1}, -g{t}, s{t}, rate)",
        }
        q.array(
            f"w{t}", f"adaptive_step(w{t - 1}, g{t}, s{t}, rate)", decimals=3, names=NAMES, mistakes=slips
        )
