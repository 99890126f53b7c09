from quizprop import Draft
from quizprop.questions.ranges import above, between, pinnable


@pinnable(z=between(-10, 10), w=above(0, 100))
def build(q: Draft) -> None:
    activation = q.form.choice(["sigmoid", "tanh"])
    other, reach = ("tanh", 3.5) if activation == "sigmoid" else ("sigmoid", 2)
    q.given(
        activation=activation,
        z=q.draw.decimals(-reach, reach, 3, distinct=True, nonzero=True),
        w=q.draw.decimals(0.6, 2.4, 3, step=0.2),
    )
    q.show(symbol=r"\sigma" if activation == "sigmoid" else r"\tanh")
    q.let("a", f"{activation}(z)")
    q.let("steepest", f"{activation}_slope(0)")

    q.array("slopes", f"{activation}_slope(z)", decimals=4, names=["$z_1$", "$z_2$", "$z_3$"])
    q.mistake("value-for-slope", "a")
    q.mistake("sigmoid-tanh-swapped", f"{other}_slope_from_output(a)")

    q.number("gradient", "chain_gradient(slopes, w)")
    q.mistake("weight-left-out", "chain_gradient(slopes)")
    q.mistake("chain-added", "dot(slopes, w)")

    q.number("bound", "chain_gradient(steepest, w)")
    q.mistake("weight-left-out", "steepest^3")
    q.mistake("sigmoid-tanh-swapped", f"chain_gradient({other}_slope(0), w)")
