import numpy as np

from quizprop import Draft
from quizprop.locale import gettext
from quizprop.questions.ranges import above, between, pinnable


@pinnable(logits=between(-20, 20).all_different(), temperature=between(0.1, 100), true_p=above(0, 1))
def build(q: Draft) -> None:
    k, temperature = q.form.choice([2, 3]), q.draw.choice([0.5, 0.8, 1.5, 2])
    logits = q.draw.decimals(0, 2 if temperature < 1 else 4, 4, step=0.2, distinct=True)
    q.given(k=k, logits=logits, temperature=temperature, true_p=q.draw.decimals(0.05, 0.8, 3, step=0.05))

    names = [gettext("token {number}", number=number) for number in (1, 2, 3, 4)]
    q.array("p", "temperature_softmax(logits, temperature)", decimals=3, names=names)
    q.mistake("temperature-multiplied", "softmax(logits * temperature)")
    q.mistake("no-temperature", "softmax(logits)")

    kept = q.array("kept", "top_k(p, k)", decimals=3, names=names) > 0
    q.mistake("not-rescaled", "p * (top_k(p, k) > 0)")

    q.number("loss", "-mean(ln(true_p))", decimals=3, unit=gettext("nats"))
    q.mistake("sum-for-mean", "-sum(ln(true_p))")
    q.mistake("log-base-10", "-mean(log10(true_p))")

    q.number("score", "perplexity_from_loss(loss)", decimals=2)
    q.mistake("power-of-2", "2^loss")
    q.mistake("inverted-ratio", "perplexity_from_loss(-loss)")

    q.show(powers=np.exp(logits / temperature), survivors=q.values["p"][kept])
