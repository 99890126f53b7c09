import numpy as np

from quizprop import Draft

EXAMPLES = 5


def build(q: Draft) -> None:
    classes = q.form.choice([3, 4])
    p = np.array([q.draw.probabilities(classes, step=0.01) for _ in range(EXAMPLES)])
    q.require(all(np.sum(line == line.max()) == 1 for line in (*p, *p.T, p)), "a largest entry is tied")
    wrong = np.arange(EXAMPLES) < q.draw.integer(1, EXAMPLES - 1)
    offsets = q.draw.shuffled(wrong * q.draw.integers(1, classes - 1, EXAMPLES))
    q.given(p=p, y=(p.argmax(axis=1) + offsets) % classes, axis=q.form.choice([1, -1]))

    q.array("predicted", "predicted_classes(p)", mistakes={"counted-from-one": "predicted_classes(p) + 1"})
    slips = {"error-rate": "100 - 100 * accuracy(y, predicted)"}
    q.number("right", "100 * accuracy(y, predicted)", decimals=0, unit="%", mistakes=slips)
    q.array("by_column", "argmax(p, 0)", mistakes={"counted-from-one": "argmax(p, 0) + 1"})
    row, column = divmod(int(p.argmax()), classes)
    q.integer(
        "overall",
        "argmax(p)",
        mistakes={"counted-from-one": "argmax(p) + 1", "column-only": column if row else None},
    )
