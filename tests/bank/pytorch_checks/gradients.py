from tests.bank.pytorch_checks.printed import tensor, value_in
from tests.real_torch import torch


def clipping(question):
    g, prompts = tensor(question.given["g"]), {part.name: part.prompt for part in question.parts}

    def clipped(name):
        w = torch.zeros_like(g, requires_grad=True)
        w.grad = g.clone()
        returned = value_in(prompts[name], w=w)
        return w.grad, returned

    (by_value, _), (by_norm, length) = clipped("by_value"), clipped("by_norm")
    parallel = tuple(torch.allclose(vector / g, vector[0] / g[0]) for vector in (by_value, by_norm))
    return {
        "by_value": by_value,
        "length": length,
        "by_norm": by_norm,
        "direction": {(False, True): "Only the one clipped by norm"}[parallel],
    }
