import numpy as np

from quizprop import Draft
from quizprop.locale import gettext

EXAMPLES = 12
THRESHOLDS = [30, 40, 50, 60, 70]  # in hundredths, like the scores


def build(q: Draft) -> None:
    hundredths = np.sort(q.draw.sample([n for n in range(3, 99) if n not in THRESHOLDS], EXAMPLES))[::-1]
    # A useful classifier: the higher the score, the likelier a positive.
    y = (hundredths + q.draw.integers(-45, 45, EXAMPLES) > 50).astype(int)
    first, second = q.draw.shuffled([q.draw.choice(THRESHOLDS[:2]), q.draw.choice(THRESHOLDS[3:])])
    flagged = [int(np.sum(hundredths > limit)) for limit in sorted([first, second])]
    q.require(flagged[0] > flagged[1] > 1 and y[:2].any(), "each threshold should flag its own examples")
    q.require(4 <= y.sum() <= EXAMPLES - 4, "one class dominates")
    q.given(scores=hundredths / 100, y=y, first=first / 100, second=second / 100)
    q.show(shown=[f"{score / 100:.2f}" for score in hundredths])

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
