import numpy as np

from quizprop import Draft
from quizprop.locale import gettext
from quizprop.questions.ranges import LABEL, SHARE, between, pinnable

EXAMPLES = 12
THRESHOLDS = [30, 40, 50, 60, 70]  # in hundredths, like the scores


@pinnable(scores=between(0, 1).list(4, EXAMPLES), y=LABEL.list(4, EXAMPLES), first=SHARE, second=SHARE)
def build(q: Draft) -> None:
    hundredths = np.sort(q.draw.sample([n for n in range(3, 99) if n not in THRESHOLDS], EXAMPLES))[::-1]
    scores = q.pinned("scores", hundredths / 100)
    # A useful classifier: the higher the score, the likelier a positive.
    y = q.pinned("y", ((100 * scores).round() + q.draw.integers(-45, 45, len(scores)) > 50).astype(int))
    scores = scores if "scores" in q.pins else scores[: len(y)]
    drawn = q.draw.shuffled([q.draw.choice(THRESHOLDS[:2]), q.draw.choice(THRESHOLDS[3:])])
    first, second = q.pinned("first", drawn[0] / 100), q.pinned("second", drawn[1] / 100)
    q.require(len(y) == len(scores), "each score needs one label")
    q.require(
        len({first, second} - set(scores)) == 2,
        "the thresholds must differ from each other and from every score",
    )
    flagged = [int(np.sum(scores > limit)) for limit in sorted([first, second])]
    q.require(flagged[1] and y.any(), "precision and recall need a predicted positive and a real one")
    q.prefer(flagged[0] > flagged[1] > 1 and y[:2].any(), "each threshold should flag its own examples")
    q.prefer(4 <= y.sum() <= len(y) - 4, "one class dominates")
    q.given(scores=scores, y=y, first=first, second=second)
    q.show(shown=[np.format_float_positional(score, min_digits=2) for score in scores])

    for name in ("first", "second"):
        q.let(f"predicted_{name}", f"predicted_labels(scores, {name})")
        kinds = ("true_positives", "false_positives", "false_negatives")
        tp, fp, fn = (f"{kind}(y, predicted_{name})" for kind in kinds)
        counts = f"counts_{name}"
        q.array(counts, f"[{tp}, {fp}, {fn}]", names=["TP", "FP", "FN"])
        q.mistake("fp-fn-swapped", f"[{tp}, {fn}, {fp}]")

        p, r = f"precision({counts}[0], {counts}[1])", f"recall({counts}[0], {counts}[2])"
        q.array(f"scores_{name}", f"[{p}, {r}]", decimals=3, names=[gettext("precision"), gettext("recall")])
        q.mistake("precision-recall-swapped", f"[{r}, {p}]")
