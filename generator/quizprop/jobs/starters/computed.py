from quizprop import Draft


def build(q: Draft) -> None:
    # Each paper draws its own numbers. Use q.form instead of q.draw for what all papers should share.
    q.given(
        w=q.draw.decimals(-1, 1, size=2, nonzero=True),
        x=q.draw.integers(1, 4, size=2),
        b=q.draw.decimal(-1, 1, nonzero=True),
        y=q.draw.choice([0, 1]),
    )
    # A formula that names an earlier part gives follow-through credit.
    q.number("z", "dot(w, x) + b", decimals=2)
    q.mistake("forgot-bias", "dot(w, x)")
    q.number("a", "sigmoid(z)", decimals=3)
    q.mistake("sign-of-exponent", "sigmoid(-z)")
    q.number("loss", "(y - a)^2", decimals=3)
