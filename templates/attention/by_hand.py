import numpy as np

from quizprop import Draft
from quizprop.locale import gettext
from quizprop.questions.ranges import NUMBER, pinnable, whole


@pinnable(query=whole(-20, 20).list(2, 6), keys=whole(-20, 20).list(2, 6), values=NUMBER)
def build(q: Draft) -> None:
    causal, width = q.form.choice([False, True]), q.form.choice([2, 3, 4])
    tokens = 4 if causal else 3
    q.given(
        causal=causal,
        token=3 if causal else q.draw.integer(1, 3),
        query=q.draw.integers(-1, 2, width, nonzero=True),
        keys=q.draw.integers(-1, 2, (tokens, width)),
        values=q.draw.integers(-3, 6, (tokens, 2)),
    )

    names = [gettext("token {number}", number=number) for number in range(1, tokens + 1)]
    scores = q.array("scores", "attention_scores(query, keys)", names=names)
    q.prefer(len(set(scores[:3])) == 3 and scores.max() - scores.min() <= 6, "no weight should vanish")

    q.array("scaled", "scale_scores(scores, len(query))", decimals=3, names=names)
    q.mistake("no-root", "scores / len(query)")

    if causal:
        q.array("weights", "causal_softmax(scaled, token - 1)", decimals=3, names=names)
        q.mistake("mask-ignored", "softmax(scaled)")
        q.mistake("masked-after", "softmax(scaled) * (arange(4) < token)")
        q.mistake("self-masked", "causal_softmax(scaled, token - 2)")
        q.mistake("scores-unscaled", "causal_softmax(scores, token - 1)")
    else:
        q.array("weights", "softmax(scaled)", decimals=3, names=names)
        q.mistake("scores-unscaled", "softmax(scores)")

    q.array("out", "attention_output(weights, values)", decimals=2)
    q.mistake("scores-as-weights", "attention_output(scaled, values)")
    q.mistake("best-value-only", "values[argmax(weights)]")

    q.show(powers=np.exp(q.values["scaled"][:3]))
