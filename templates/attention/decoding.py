import numpy as np

from quizprop import Draft

TOKENS = ["token 1", "token 2", "token 3", "token 4"]


def build(q: Draft) -> None:
    k, temperature = q.form.choice([2, 3]), q.draw.choice([0.5, 0.8, 1.5, 2])
    logits = q.draw.decimals(0, 2 if temperature < 1 else 4, 4, step=0.2, distinct=True)
    q.given(k=k, logits=logits, temperature=temperature, true_p=q.draw.decimals(0.05, 0.8, 3, step=0.05))

    slips = {"multiplied": "softmax(logits * temperature)", "no-temperature": "softmax(logits)"}
    q.array("p", "temperature_softmax(logits, temperature)", decimals=3, names=TOKENS, mistakes=slips)
    slips = {"not-rescaled": "p * (top_k(p, k) > 0)"}
    kept = q.array("kept", "top_k(p, k)", decimals=3, names=TOKENS, mistakes=slips) > 0
    slips = {"summed": "-sum(ln(true_p))", "log-base-10": "-mean(log10(true_p))"}
    q.number("loss", "-mean(ln(true_p))", decimals=3, unit="nats", mistakes=slips)
    slips = {"base-2": "2^loss", "sign": "perplexity_from_loss(-loss)"}
    q.number("score", "perplexity_from_loss(loss)", decimals=2, mistakes=slips)
    q.show(powers=np.exp(logits / temperature), survivors=q.values["p"][kept])
