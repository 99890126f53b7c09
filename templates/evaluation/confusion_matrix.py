from quizprop import Draft
from quizprop.questions.ranges import COUNT, pinnable, whole


@pinnable(total=COUNT, tp=COUNT, fp=whole(0, 1_000_000), fn=whole(0, 1_000_000), tn=whole(0, 1_000_000))
def build(q: Draft) -> None:
    total, tp = q.draw.choice([800, 1_000, 1_200, 1_500, 2_000]), q.draw.integer(25, 90)
    fp, fn = q.draw.shuffled([q.draw.integer(5, 20), q.draw.integer(30, 70)])
    tn = q.pinned("tn", q.pinned("total", total) - tp - fp - fn)
    q.require(
        tn >= 0 and q.pinned("total", tp + fp + fn + tn) == tp + fp + fn + tn,
        "the four counts must add up to the total",
    )
    q.given(total=tp + fp + fn + tn, tp=tp, fp=fp, fn=fn, tn=tn)
    q.given(positive_first=q.form.choice([True, False]))
    q.show(story=q.draw.integer(0, 3))

    q.number("right", "accuracy_from_counts(tp, fp, fn, tn)", decimals=3)
    q.mistake("error-rate", "(fp + fn) / total")

    q.number("p", "precision(tp, fp)", decimals=3)
    q.mistake("precision-recall-swapped", "recall(tp, fn)")

    q.number("r", "recall(tp, fn)", decimals=3)
    q.mistake("precision-recall-swapped", "precision(tp, fp)")

    q.number("f1", "f1_score(p, r)", decimals=3)
    q.mistake("plain-mean-for-f1", "(p + r) / 2")
    q.mistake("f1-without-two", "f1_score(p, r) / 2")

    q.number("baseline", "accuracy_from_counts(0, 0, tp + fn, tn + fp)", decimals=3)
    q.mistake("true-negatives-only", "tn / total")
