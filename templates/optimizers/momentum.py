from quizprop import Draft
from quizprop.questions.ranges import NUMBER, SHARE, above, pinnable

# Each step's number, old velocity and gradient.
STEPS = [(t, f"v{t - 1}", f"g[{t - 1}]") for t in (1, 2, 3)]


@pinnable(g=NUMBER, beta=SHARE, w0=NUMBER, rate=above(0, 10))
def build(q: Draft) -> None:
    rule = q.form.choice(["velocity", "average"])
    # Two gradients agree and the third turns back, which shows what momentum is for.
    sizes = q.draw.decimals(1, 8, 3, step=0.5, distinct=True)
    q.given(
        rule=rule,
        g=q.pinned("g", q.draw.choice([-1, 1]) * sizes * [1, 1, -1]),
        beta=q.draw.choice([0.6, 0.7, 0.8, 0.9]),
    )
    q.given(w0=q.draw.decimal(-3, 3, step=0.5, nonzero=True), rate=q.draw.choice([0.1, 0.2, 0.5]), v0=0)

    q.require(rule == "velocity" or q.pins.keys().isdisjoint(["w0", "rate"]), "an average has no w0 or rate")
    if rule == "average":
        ask_average(q)
    elif q.framework.rate_in_velocity:
        ask_velocity_of_steps(q)
    else:
        ask_velocity_of_gradients(q)


def ask_velocity_of_steps(q: Draft) -> None:
    for t, old, g in STEPS:
        q.number(f"v{t}", f"momentum_velocity({old}, {g}, rate, beta)", decimals=t + 1)
        q.mistake("uphill", f"momentum_velocity({old}, -{g}, rate, beta)")
        q.mistake("no-decay", f"momentum_velocity({old}, {g}, rate, 1)" if t > 1 else None)

    q.number("w3", "momentum_step(w0, v1 + v2 + v3)", decimals=3)
    q.mistake("last-step-only", "momentum_step(w0, v3)")
    q.mistake("velocity-subtracted", "momentum_step(w0, -(v1 + v2 + v3))")


def ask_velocity_of_gradients(q: Draft) -> None:
    for t, old, g in STEPS:
        q.number(f"v{t}", f"beta * {old} + {g}", decimals=t)
        q.mistake("rate-in-velocity", f"momentum_velocity({old}, {g}, rate, beta)")
        q.mistake("gradient-damped", f"moving_average({old}, {g}, beta)")
        q.mistake("no-decay", f"{old} + {g}" if t > 1 else None)

    q.number("w3", "descent_step(w0, v1 + v2 + v3, rate)", decimals=3)
    q.mistake("last-step-only", "descent_step(w0, v3, rate)")
    q.mistake("uphill", "descent_step(w0, v1 + v2 + v3, -rate)")
    q.mistake("no-rate", "descent_step(w0, v1 + v2 + v3, 1)")


def ask_average(q: Draft) -> None:
    for t, old, g in STEPS:
        q.number(f"v{t}", f"moving_average({old}, {g}, beta)", decimals=t + 1)
        q.mistake("average-weights-swapped", f"moving_average({g}, {old}, beta)")

    q.number("corrected", "bias_correct(v3, beta, 3)", decimals=3)
    q.mistake("correction-without-power", "bias_correct(v3, beta, 1)")
    q.mistake("correction-multiplied", "v3 * (1 - beta^3)")
