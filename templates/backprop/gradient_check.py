from quizprop import Draft


def loss_at(point: str) -> str:
    return f"a * ({point})^3 + b * ({point})^2 + c"


def build(q: Draft) -> None:
    q.given(
        a=q.draw.integer(2, 5),
        b=q.draw.choice([-6, -5, -4, -3, -2, 2, 3, 4, 5, 6]),
        c=q.draw.integer(1, 9),
        w=q.draw.choice([-2, -1.5, -1, 0.5, 1, 1.5, 2]),
        h=q.draw.choice([0.1, 0.2]),
        shrink=q.draw.choice([2, 4, 5, 10]),
    )
    q.array("losses", f"[{loss_at('w + h')}, {loss_at('w - h')}]", decimals=3)
    slips = {
        "divided-by-h": "(losses[0] - losses[1]) / h",
        "one-sided": f"(losses[0] - ({loss_at('w')})) / h",
    }
    q.number("estimate", "central_difference(losses[0], losses[1], h)", decimals=3, mistakes=slips)
    slips = {"constant-kept": "3 * a * w^2 + 2 * b * w + c"}
    exact = q.number("exact", "3 * a * w^2 + 2 * b * w", decimals=3, mistakes=slips)
    q.require(abs(exact) >= 1)
    slips = {"first-order": "abs(estimate - exact) / shrink"}
    q.number("gap", "abs(estimate - exact) / shrink^2", digits=2, mistakes=slips)
