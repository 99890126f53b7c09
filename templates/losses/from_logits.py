from quizprop import Draft


def build(q: Draft) -> None:
    classes = q.form.choice([3, 4])
    q.given(z=q.draw.decimals(-1, 2, classes, distinct=True), label=q.draw.integer(0, classes - 1))

    q.let("y", "one_hot(label, len(z))")
    names = [f"class {number}" for number in range(classes)]
    q.array("p", "softmax(z)", decimals=3, names=names, mistakes={"sigmoids": "sigmoid(z)"})
    slips = {"log-base-10": "-log10(p[label])", "all-classes": "-sum(ln(p))"}
    q.number("loss", "sparse_cross_entropy(label, p)", decimals=2, unit="nats", mistakes=slips)
    slips = {"reversed": "y - p", "true-class-only": "y * (p - 1)"}
    q.array("gradient", "logits_gradient(y, p)", decimals=3, names=names, mistakes=slips)
