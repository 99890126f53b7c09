import numpy as np

from quizprop import Draft
from quizprop.questions.ranges import PROBABILITIES, pinnable, whole

SIZE = 5  # examples and classes alike, so that an answer's length does not give its axis away


@pinnable(p=PROBABILITIES, y=whole(0, SIZE - 1))
def build(q: Draft) -> None:
    p = np.array([q.draw.probabilities(SIZE, step=0.01) for _ in range(SIZE)])
    q.require(all(np.sum(line == line.max()) == 1 for line in (*p, *p.T, p)), "a largest entry is tied")
    wrong = np.arange(SIZE) < q.draw.integer(1, SIZE - 1)
    y = (p.argmax(axis=1) + q.draw.shuffled(wrong * q.draw.integers(1, SIZE - 1, SIZE))) % SIZE
    y = q.pinned("y", y)
    q.prefer(all(np.bincount(classes).max() <= 2 for classes in (y, p.argmax(axis=1))), "a class dominates")
    q.given(p=p, y=y, axis=q.form.choice([1, -1]))

    q.array("predicted", "predicted_classes(p)")
    q.mistake("counted-from-one", "predicted_classes(p) + 1")
    q.mistake("wrong-axis", "argmax(p, 0)")

    q.number("right", "100 * accuracy(y, predicted)", decimals=0, unit="%")
    q.mistake("error-rate", "100 - 100 * accuracy(y, predicted)")

    q.array("by_column", "argmax(p, 0)")
    q.mistake("counted-from-one", "argmax(p, 0) + 1")
    q.mistake("wrong-axis", "argmax(p, 1)")

    q.integer("overall", "argmax(p)")
    q.mistake("counted-from-one", "argmax(p) + 1")
    row, column = divmod(int(p.argmax()), SIZE)
    if row > 0:
        q.mistake("column-for-flat-index", column)
