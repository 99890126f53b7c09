from quizprop import Draft


def build(q: Draft) -> None:
    classes = q.form.choice([3, 4])
    q.given(p=q.draw.probabilities(classes), q=q.draw.probabilities(classes, step=0.1))

    slips = {"nats": "entropy(p)", "unweighted": "-sum(log2(p))"}
    q.number("h", "entropy_bits(p)", decimals=3, unit="bits", mistakes=slips)
    slips = {"nats": "cross_entropy(p, q)", "swapped": "cross_entropy_bits(q, p)"}
    q.number("cross", "cross_entropy_bits(p, q)", decimals=3, unit="bits", mistakes=slips)
    q.number("gap", "cross - h", decimals=3, unit="bits", mistakes={"reversed": "h - cross"})
